//! What answers an AWS request, and what it could not answer.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use tfrepro_core::source::Mistake;

use crate::http::{Request, Response};
use crate::{Emulator, Operation};

/// With status 400, no SDK retries this. moto's own 500 would be retried 25 times.
const GAP_CODE: &str = "NotImplemented";

/// A request's meaning, as far as it could be read.
#[derive(Debug, Default, Deserialize)]
pub struct Decoded {
    pub service: Option<String>,
    pub operation: Option<String>,
    pub region: String,
    pub input: Option<Json>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct AwsError {
    pub code: String,
    pub message: String,
}

impl fmt::Display for AwsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code, self.message)
    }
}

#[derive(Deserialize)]
enum Served {
    Served { response: Response, blocked: bool },
    Gap(String),
}

pub struct Backend {
    emulator: Emulator,
    troubles: Mutex<Vec<String>>,
}

impl Backend {
    pub fn new(emulator: Emulator) -> Self {
        Self { emulator, troubles: Mutex::default() }
    }

    pub fn emulator(&self) -> &Emulator {
        &self.emulator
    }

    pub fn note_trouble(&self, trouble: String) {
        let mut troubles = self.troubles.lock().unwrap_or_else(PoisonError::into_inner);
        if !troubles.contains(&trouble) {
            troubles.push(trouble);
        }
    }

    pub fn take_troubles(&self) -> Vec<String> {
        std::mem::take(&mut self.troubles.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// A request that cannot be decoded is still served.
    pub async fn decode(&self, request: &Request) -> Decoded {
        self.emulator.ask("decode_request", json!({ "request": request })).await.unwrap_or_default()
    }

    pub async fn error_code(&self, request: &Request, response: &Response) -> String {
        if response.status < 300 {
            return String::new();
        }
        let code = self.emulator.ask("decode_error", json!({ "request": request, "response": response })).await;
        code.ok().filter(|code: &String| !code.is_empty()).unwrap_or_else(|| response.status.to_string())
    }

    pub async fn encode_error(&self, request: &Request, error: &AwsError, status: Option<u16>) -> Result<Response> {
        let arguments = json!({ "request": request, "code": error.code, "message": error.message, "status": status });
        self.emulator.ask("encode_error", arguments).await
    }

    pub async fn answer(&self, request: &Request, call: &Decoded) -> Response {
        let name = match (&call.service, &call.operation) {
            (Some(service), Some(operation)) => format!("{service} {operation}"),
            _ => format!("{} {}{}", request.method, request.host, request.target.split('?').next().unwrap_or_default()),
        };
        match self.emulator.ask("serve", json!({ "request": request })).await {
            Ok(Served::Served { response, blocked }) => {
                if blocked {
                    self.note_trouble(format!("{name} would have left the emulator, and that part of it was blocked"));
                }
                response
            }
            Ok(Served::Gap(shortfall)) => self.gap(request, format!("{name} {shortfall}")).await,
            Err(error) => self.gap(request, format!("{error:#}")).await,
        }
    }

    pub async fn gap(&self, request: &Request, trouble: String) -> Response {
        let error = AwsError { code: GAP_CODE.to_owned(), message: format!("tfrepro: {trouble}") };
        self.note_trouble(trouble);
        self.encode_error(request, &error, Some(400)).await.unwrap_or_else(|_| Response::plain(400, &error.to_string()))
    }

    /// Fails with a `Mistake` if `input` does not fit the operation.
    pub async fn call(&self, operation: &Operation, region: &str, input: Json) -> Result<Result<Json, AwsError>> {
        let call =
            json!({ "service": operation.service, "operation": operation.operation, "region": region, "input": input });
        let request: Result<Request, String> = self.emulator.ask("encode_call", json!({ "call": call })).await?;
        let request =
            request.map_err(|reason| Mistake::new(format!("{operation} cannot be called this way")).help(reason))?;
        let response = self.answer(&request, &self.decode(&request).await).await;
        self.emulator.ask("decode_call", json!({ "call": call, "response": response })).await
    }
}
