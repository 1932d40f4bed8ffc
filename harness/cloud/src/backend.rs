//! What answers an AWS request: one of our models, or else the cloud.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value as Json;
use tokio::sync::{Mutex, OnceCell};

use crate::http::{Request, Response};
use crate::models::{self, Models, Refusal};
use crate::upstream::{AwsError, Decoded, OwnCall, Upstream};
use crate::{Emulator, Tenancy};

pub struct Backend {
    pub upstream: Upstream,
    pub models: Mutex<Models>,
    /// For each modelled service, an operation that needs no input, and whether the cloud answers it.
    probes: BTreeMap<&'static str, (&'static str, OnceCell<bool>)>,
}

impl Backend {
    pub fn new(emulator: Emulator, tenancy: Option<Tenancy>) -> Self {
        let upstream = Upstream::new(emulator, tenancy);
        let probes = models::probes().map(|(service, read)| (service, (read, OnceCell::new()))).collect();
        Self { upstream, models: Mutex::default(), probes }
    }

    /// Our models stand in front only where the cloud has nothing of its own.
    async fn leaves_to_cloud(&self, service: &str) -> bool {
        // Cloud Control's schemas are served through CloudFormation.
        let service = if service == "cloudformation" { "cloudcontrol" } else { service };
        let Some((read, has_own)) = self.probes.get(service) else { return false };
        *has_own.get_or_init(|| self.upstream.has_own(service, read)).await
    }

    pub async fn answer(&self, request: &Request, call: &Decoded) -> Response {
        let (Some(service), Some(operation)) = (&call.service, &call.operation) else {
            let path = request.target.split('?').next().unwrap_or_default();
            return self.upstream.serve(request, call, &format!("{} {}{path}", request.method, request.host)).await;
        };
        let name = format!("{service} {operation}");
        let modelled = match &call.input {
            Some(input) if !self.leaves_to_cloud(service).await => {
                self.models.lock().await.answer(&self.upstream, &call.region, service, operation, input).await
            }
            _ => None,
        };
        let encoded = match modelled {
            None => return self.upstream.serve(request, call, &name).await,
            Some(Ok(output)) => self.upstream.encode_reply(request, &output).await,
            Some(Err(Refusal::Api(error))) => self.upstream.encode_error(request, &error, Some(400)).await,
            Some(Err(Refusal::Handler(code, message))) => {
                self.upstream
                    .encode_error(request, &AwsError { code: format!("{code:?}Exception"), message }, Some(400))
                    .await
            }
            Some(Err(Refusal::Gap(shortfall))) => {
                return self.upstream.gap(request, format!("{name} {shortfall}")).await;
            }
        };
        match encoded {
            Ok(response) => response,
            Err(error) => {
                self.upstream.gap(request, format!("the reply to {name} could not be written: {error:#}")).await
            }
        }
    }

    /// For our own requests, which no fault touches and no record holds.
    pub async fn answer_directly(&self, request: &Request) -> Response {
        self.answer(request, &self.upstream.decode(request).await).await
    }

    pub async fn call(&self, call: &OwnCall<'_>) -> Result<Result<Json, AwsError>> {
        let response = self.answer_directly(&self.upstream.encode_call(call).await?).await;
        self.upstream.decode_call(call, &response).await
    }
}
