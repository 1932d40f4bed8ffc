//! Records each of the provider's calls, and lets a fault answer in the backend's place.

use parking_lot::Mutex;
use serde_json::json;
use tfrepro_core::outcome::Call;
use tfrepro_core::value::Value;

use crate::backend::Backend;
use crate::fault::{Fault, Injection};
use crate::http::{Request, Response};
use crate::upstream::Decoded;

pub struct Recorder {
    pub backend: Backend,
    record: Mutex<Record>,
}

#[derive(Default)]
struct Record {
    calls: Vec<Call>,
    faults: Vec<Fault>,
    have_faults_ended: bool,
}

impl Recorder {
    pub fn new(backend: Backend) -> Self {
        Self { backend, record: Mutex::default() }
    }

    pub fn add_fault(&self, fault: Fault) {
        self.record.lock().faults.push(fault);
    }

    pub fn end_faults(&self) {
        self.record.lock().have_faults_ended = true;
    }

    pub fn idle_faults(&self) -> Vec<(usize, String)> {
        self.record.lock().faults.iter().filter_map(|fault| Some((fault.line(), fault.complaint()?))).collect()
    }

    pub fn take_calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.record.lock().calls)
    }

    pub async fn handle(&self, request: Request) -> Response {
        let decoded = self.backend.upstream.decode(&request).await;
        let mut call = Call {
            service: decoded.service.clone(),
            operation: decoded.operation.clone(),
            region: decoded.region.clone(),
            host: request.host.clone(),
            input: decoded.input.as_ref().map_or_else(|| Value::unknown("could not be decoded"), Value::from),
            status: 0,
            error: String::new(),
        };
        let claim = Some(self.record.lock()).filter(|record| !record.have_faults_ended).and_then(|mut record| {
            record.faults.iter_mut().enumerate().find_map(|(index, fault)| Some((index, fault.claim(&call)?)))
        });
        let response = match claim {
            None => self.backend.answer(&request, &decoded).await,
            Some((index, injection)) => self.inject(index, injection, &request, &decoded).await,
        };
        call.status = response.status;
        call.error = self.backend.upstream.error_code(&request, &response).await;
        let mut record = self.record.lock();
        record.faults.iter_mut().for_each(|fault| fault.observe(&call));
        record.calls.push(call);
        response
    }

    /// If the effect cannot be had, the call gets the service's own answer and the fault has not fired.
    async fn inject(&self, fault: usize, injection: Injection, request: &Request, decoded: &Decoded) -> Response {
        let (upstream, mut real) = (&self.backend.upstream, None);
        let injected = match injection {
            Injection::Error(error, status) => upstream.encode_error(request, &error, status).await.map(Ok),
            Injection::Reply(output) => {
                upstream.emulator.ask("forge_reply", json!({ "request": request, "output": output })).await
            }
            Injection::Edit(edits) => {
                let response = real.insert(self.backend.answer(request, decoded).await);
                upstream
                    .emulator
                    .ask("edit_reply", json!({ "request": request, "response": response, "edits": edits }))
                    .await
            }
        };
        match injected.unwrap_or_else(|error| Err(format!("{error:#}"))) {
            Ok(response) => return response,
            Err(reason) => self.record.lock().faults[fault].misfired(reason),
        }
        match real {
            Some(response) => response,
            None => self.backend.answer(request, decoded).await,
        }
    }
}
