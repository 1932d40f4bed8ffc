//! An emulator at a URL.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use aws_smithy_http_client::proxy::ProxyConfig;

use super::container::Container;
use super::localstack::{Health, Info, LocalStackApi};
use super::transport::Transport;
use super::{Forwarded, PLACEHOLDER_KEY};
use crate::http::Request;
use crate::upstream::Decoded;

pub struct RemoteEmulator {
    origin: String,
    api: LocalStackApi,
    health: Option<Health>,
    info: Option<Info>,
    transport: Transport,
}

impl RemoteEmulator {
    /// Waits for it to answer: a little for the user's own, and longer for a container that has just started.
    pub async fn connect(origin: &str, container: Option<&Container>) -> Result<Self> {
        let api = LocalStackApi::new(origin)?;
        let deadline = Instant::now() + Duration::from_secs(if container.is_some() { 180 } else { 10 });
        let health = loop {
            match (api.health().await, container) {
                (Ok(health), None) | (Ok(health @ Some(_)), Some(_)) => break health,
                (Err(error), None) if Instant::now() > deadline => {
                    bail!(
                        "nothing answers at {origin} ({}); start the emulator, or correct --cloud",
                        error.root_cause()
                    )
                }
                (_, Some(container)) => container.check_starting(Instant::now() > deadline).await?,
                (_, None) => {}
            }
            tokio::time::sleep(Duration::from_millis(250)).await;
        };
        let info = if health.is_some() { api.info().await? } else { None };
        Ok(Self { origin: origin.to_owned(), api, health, info, transport: Transport::new(ProxyConfig::disabled())? })
    }

    pub fn name(&self) -> String {
        let release = |info: &Info| {
            format!("LocalStack {} ({} edition)", info.version.split(':').next().unwrap_or_default(), info.edition)
        };
        self.info.as_ref().map_or("the emulator of --cloud".to_owned(), release)
    }

    pub async fn reset(&self) {
        let _ = self.api.reset().await;
    }

    pub async fn forward(&self, request: &Request, call: &Decoded, account: &str) -> Forwarded {
        let mut request = request.clone();
        // Emulators check no signature. LocalStack takes the account from the key, and moto from this header.
        for (_, value) in request.headers.iter_mut().filter(|(name, _)| name.eq_ignore_ascii_case("authorization")) {
            *value = value.replace(&format!("Credential={PLACEHOLDER_KEY}/"), &format!("Credential={account}/"));
        }
        let is_placeholder = request.header("authorization").is_none_or(|header| header.contains(account));
        request.headers.extend(is_placeholder.then(|| ("x-moto-account-id".to_owned(), account.to_owned())));
        let name = self.name();
        let response = self
            .transport
            .send(&self.origin, &request)
            .await
            .map_err(|error| format!("got no answer from {name}: {}", error.root_cause()))?;
        let is_unrouted =
            response.status == 404 && request.method != "HEAD" && response.header("x-amzn-errortype").is_none() && {
                let body = String::from_utf8_lossy(&response.body).to_lowercase();
                body.is_empty() || body.contains("<html")
            };
        let is_listed = |service: &&String| {
            self.health
                .as_ref()
                .is_none_or(|health| health.services.get(*service).is_some_and(|state| state != "disabled"))
        };
        match (response.status, call.service.as_ref().filter(|service| !is_listed(service))) {
            (501, Some(service)) => Err(format!("is not emulated: {name} has no {service}")),
            (501, None) => Err(format!("is not emulated by {name}")),
            (500.., _) => Err(format!("failed in {name} with HTTP {}", response.status)),
            _ if is_unrouted => Err(format!("is not emulated by {name}")),
            _ => Ok(response),
        }
    }
}
