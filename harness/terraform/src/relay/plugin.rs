//! One provider process, started with go-plugin's handshake as Terraform would start it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::client::conn::http2::{self, SendRequest};
use hyper::header::{CONTENT_TYPE, TE};
use hyper::http::request::Parts;
use hyper::{Request, Response};
use hyper_util::rt::{TokioExecutor, TokioIo};
use parking_lot::Mutex;
use tfrepro_clock::{Clock, Gate};
use tfrepro_core::outcome::PROVIDER_STACK;
use tfrepro_host::process_group::ProcessGroup;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::UnixStream;
use tokio::process::{ChildStderr, Command};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::cut_off;
use super::grpc::{self, Answer, Body};
use crate::DebugLog;

const HANDSHAKE: [(&str, &str); 2] = [
    ("TF_PLUGIN_MAGIC_COOKIE", "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"),
    ("PLUGIN_PROTOCOL_VERSIONS", "5,6"),
];
/// Both limits are Terraform's own.
const START_LIMIT: Duration = Duration::from_secs(60);
const PANIC_LINES: usize = 100;

pub struct Launcher {
    pub name: String,
    pub binary: PathBuf,
    pub folder: PathBuf,
    pub environment: Vec<(String, OsString)>,
    pub debug_log: Option<DebugLog>,
    pub clock: Clock,
    pub follows_clock: bool,
    pub is_cut_off: bool,
    pub reuses_processes: bool,
}

pub struct Plugin {
    pub protocol: u8,
    sender: SendRequest<Full<Bytes>>,
    panic: tokio::sync::Mutex<Option<JoinHandle<Option<String>>>>,
    group: Mutex<Option<ProcessGroup>>,
}

impl Launcher {
    fn gate(&self) -> Option<&Gate> {
        if self.follows_clock { self.clock.gate() } else { None }
    }

    /// With an empty environment.
    fn program(&self) -> Command {
        let Some(gate) = self.gate() else {
            let mut command = Command::new(&self.binary);
            command.env_clear();
            return command;
        };
        let mut command = Command::new("/bin/sh");
        command.arg(gate.script()).arg(&self.binary).env_clear().envs([gate.variable()]);
        command
    }

    fn command(&self) -> Command {
        let mut command = self.program();
        command.current_dir(&self.folder);
        command.envs(self.environment.iter().cloned()).envs(HANDSHAKE);
        let level = if self.debug_log.is_some() { "DEBUG" } else { "off" };
        let own_level = format!("TF_LOG_PROVIDER_{}", self.name.to_uppercase().replace('-', "_"));
        for variable in ["TF_LOG_SDK", "TF_LOG_SDK_PROTO", &own_level] {
            command.env(variable, level);
        }
        if self.debug_log.is_some() {
            // Older releases log their HTTP requests only under this one.
            command.env("TF_LOG", level);
        }
        command
    }

    pub(super) async fn launch(&self) -> Result<Plugin> {
        let _starting = self.clock.hold();
        let group = ProcessGroup::new()?;
        let mut command = self.command();
        group.adopt(command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).as_std_mut());
        let mut child = if self.is_cut_off { cut_off::spawn(&mut command)? } else { command.spawn()? };
        let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).context("the provider has no pipes")?;
        let panic = tokio::spawn(read_log(self.name.clone(), stderr, self.debug_log.clone()));

        let mut stdout = BufReader::new(stdout);
        let mut greeting = String::new();
        timeout(START_LIMIT, stdout.read_line(&mut greeting)).await??;
        let ["1", protocol @ ("5" | "6"), "unix", socket, "grpc", ..] =
            greeting.trim().split('|').collect::<Vec<_>>()[..]
        else {
            bail!("the provider did not offer plugin protocol 5 or 6");
        };
        if self.gate().is_some() && !child.id().is_some_and(|pid| self.clock.is_followed_by(pid)) {
            self.clock.stop_skipping(format!("the provider {} started past the clock", self.name));
        }
        tracing::debug!(pid = child.id(), protocol, "started the provider {}", self.name);
        let (sender, connection) =
            http2::handshake(TokioExecutor::new(), TokioIo::new(UnixStream::connect(socket).await?)).await?;
        tokio::spawn(connection);
        let plugin =
            Plugin { protocol: protocol.parse()?, sender, panic: Some(panic).into(), group: Some(group).into() };

        // What the provider prints comes down this stream, and would block it if nobody read it.
        let printed = plugin.sender.clone().send_request(request("/plugin.GRPCStdio/StreamStdio", grpc::frame(&[]))?);
        tokio::spawn(async move {
            let drain = async {
                let mut body = printed.await.ok()?.into_body();
                while body.frame().await?.is_ok() {}
                Some(())
            };
            let mut nowhere = tokio::io::sink();
            let _ = tokio::join!(drain, tokio::io::copy(&mut stdout, &mut nowhere), child.wait());
        });
        Ok(plugin)
    }
}

impl Plugin {
    pub async fn forward(&self, head: Parts, body: Bytes) -> Result<Response<Body>> {
        Ok(self.sender.clone().send_request(Request::from_parts(head, Full::new(body))).await?.map(BodyExt::boxed))
    }

    pub async fn call(&self, path: &str, body: Bytes) -> Result<Answer> {
        let (head, body) = self.sender.clone().send_request(request(path, body)?).await?.into_parts();
        let collected = body.collect().await?;
        Ok(Answer { head, trailers: collected.trailers().cloned(), body: collected.to_bytes() })
    }

    /// Waits for a dying process to finish writing. Only the first caller gets the stack.
    pub async fn take_panic(&self) -> Option<String> {
        let mut watcher = self.panic.lock().await;
        timeout(Duration::from_secs(10), watcher.take()?).await.ok()?.ok()?
    }

    pub fn kill(&self) {
        self.group.lock().take();
    }
}

fn request(path: &str, body: Bytes) -> Result<Request<Full<Bytes>>> {
    Ok(Request::post(format!("http://plugin{path}"))
        .header(CONTENT_TYPE, grpc::GRPC)
        .header(TE, "trailers")
        .body(Full::new(body))?)
}

/// Reads the provider's log to its end, and words a panic in it as Terraform does.
async fn read_log(name: String, stderr: ChildStderr, debug_log: Option<DebugLog>) -> Option<String> {
    let mut lines = BufReader::with_capacity(1 << 16, stderr).split(b'\n');
    let mut stack = Vec::new();
    while let Ok(Some(line)) = lines.next_segment().await {
        if let Some(debug_log) = &debug_log {
            debug_log.add_provider_line(&name, &String::from_utf8_lossy(&line));
        }
        let is_start = line.starts_with(b"panic: ") || line.starts_with(b"fatal error: ");
        if (is_start || !stack.is_empty()) && stack.len() < PANIC_LINES {
            stack.push(String::from_utf8_lossy(&line).into_owned());
        }
    }
    if stack.is_empty() {
        return None;
    }
    let plugin = format!("terraform-provider-{name} plugin");
    Some(format!("{PROVIDER_STACK}{plugin}:\n\n{}\n\nError: The {plugin} crashed!", stack.join("\n")))
}
