//! What answers an AWS request: one of our models, or else moto.

use anyhow::Result;
use serde_json::Value as Json;
use tokio::sync::Mutex;

use crate::Emulator;
use crate::http::{Request, Response};
use crate::models::{Models, Refusal};
use crate::moto::{AwsError, Decoded, Moto, OwnCall};

pub struct Backend {
    pub moto: Moto,
    pub models: Mutex<Models>,
}

impl Backend {
    pub fn new(emulator: Emulator) -> Self {
        Self { moto: Moto::new(emulator), models: Mutex::default() }
    }

    pub async fn answer(&self, request: &Request, call: &Decoded) -> Response {
        let (Some(service), Some(operation)) = (&call.service, &call.operation) else {
            let path = request.target.split('?').next().unwrap_or_default();
            return self.moto.serve(request, &format!("{} {}{path}", request.method, request.host)).await;
        };
        let name = format!("{service} {operation}");
        let modelled = match &call.input {
            Some(input) => self.models.lock().await.answer(&self.moto, &call.region, service, operation, input).await,
            None => None,
        };
        let encoded = match modelled {
            None => return self.moto.serve(request, &name).await,
            Some(Ok(output)) => self.moto.encode_reply(request, &output).await,
            Some(Err(Refusal::Api(error))) => self.moto.encode_error(request, &error, Some(400)).await,
            Some(Err(Refusal::Handler(code, message))) => {
                self.moto
                    .encode_error(request, &AwsError { code: format!("{code:?}Exception"), message }, Some(400))
                    .await
            }
            Some(Err(Refusal::Gap(shortfall))) => return self.moto.gap(request, format!("{name} {shortfall}")).await,
        };
        match encoded {
            Ok(response) => response,
            Err(error) => self.moto.gap(request, format!("the reply to {name} could not be written: {error:#}")).await,
        }
    }

    /// For our own requests, which no fault touches and no record holds.
    pub async fn answer_directly(&self, request: &Request) -> Response {
        self.answer(request, &self.moto.decode(request).await).await
    }

    pub async fn call(&self, call: &OwnCall<'_>) -> Result<Result<Json, AwsError>> {
        let response = self.answer_directly(&self.moto.encode_call(call).await?).await;
        self.moto.decode_call(call, &response).await
    }
}
