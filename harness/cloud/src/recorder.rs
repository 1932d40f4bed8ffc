//! Records each of the provider's calls, and lets a fault answer in the backend's place.

use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use tfrepro_core::outcome::Call;
use tfrepro_core::scenario::FaultStep;
use tfrepro_core::value::Value;

use crate::Fault;
use crate::backend::Backend;
use crate::http::{Request, Response};
use crate::moto::AwsError;

pub struct Recorder {
    pub backend: Backend,
    record: Mutex<Record>,
}

#[derive(Default)]
struct Record {
    calls: Vec<Call>,
    faults: Vec<Fault>,
}

impl Recorder {
    pub fn new(backend: Backend) -> Self {
        Self { backend, record: Mutex::default() }
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add_fault(&self, fault: Fault) {
        self.record().faults.push(fault);
    }

    pub fn idle_faults(&self) -> Vec<(usize, String)> {
        self.record()
            .faults
            .iter()
            .filter_map(|fault| Some((fault.step.name.operation.at.line(), fault.complaint()?)))
            .collect()
    }

    pub fn take_calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.record().calls)
    }

    pub async fn handle(&self, request: Request) -> Response {
        let decoded = self.backend.moto.decode(&request).await;
        let mut call = Call {
            service: decoded.service.clone(),
            operation: decoded.operation.clone(),
            region: decoded.region.clone(),
            host: request.host.clone(),
            input: decoded.input.as_ref().map_or_else(|| Value::unknown("could not be decoded"), Value::from),
            status: 0,
            error: String::new(),
        };
        let fault = self.record().faults.iter_mut().find_map(|fault| fault.claims(&call).then(|| fault.step.clone()));
        let response = match fault {
            None => self.backend.answer(&request, &decoded).await,
            Some(fault) => match self.inject(&fault, &request).await {
                Ok(response) => response,
                Err(error) => {
                    self.backend
                        .moto
                        .gap(&request, format!("the fault on {} could not answer: {error:#}", call.name()))
                        .await
                }
            },
        };
        call.status = response.status;
        call.error = self.backend.moto.error_code(&request, &response).await;
        self.record().calls.push(call);
        response
    }

    async fn inject(&self, fault: &FaultStep, request: &Request) -> Result<Response> {
        let message = fault.message.clone().unwrap_or_else(|| "a fault in the scenario refused this call".to_owned());
        self.backend.moto.encode_error(request, &AwsError { code: fault.error.clone(), message }, fault.status).await
    }
}
