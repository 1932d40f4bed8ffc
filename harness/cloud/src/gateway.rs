//! The loopback proxy. It ends TLS itself and never opens a connection of its own.

use std::net::{Ipv4Addr, SocketAddr};
use std::pin::Pin;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use bytes::Bytes;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::Method;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::http::{Request, Response};
use crate::recorder::Recorder;
use crate::tls::Authority;

const AWS_DOMAINS: &[&str] = &[".amazonaws.com", ".amazonaws.com.cn", ".api.aws", ".api.amazonwebservices.com.cn"];
const BODY_LIMIT: usize = 256_000_000;
/// These describe one hop, not the message.
const HOP_HEADERS: &[&str] = &["connection", "proxy-connection", "transfer-encoding", "expect"];

pub struct Gateway {
    pub address: SocketAddr,
    proxy: Arc<Proxy>,
    _stop_on_drop: DropGuard,
}

struct Proxy {
    authority: Authority,
    recorder: Arc<Recorder>,
    stop: CancellationToken,
}

impl Gateway {
    pub async fn start(recorder: Arc<Recorder>) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let address = listener.local_addr()?;
        let proxy = Arc::new(Proxy { authority: Authority::new()?, recorder, stop: CancellationToken::new() });
        let accepting = Arc::clone(&proxy);
        proxy.spawn(async move {
            let error = loop {
                match listener.accept().await {
                    Ok((stream, _)) => {
                        let _ = stream.set_nodelay(true);
                        accepting.spawn(Arc::clone(&accepting).serve(stream, None));
                    }
                    Err(error) => break error,
                }
            };
            accepting.recorder.backend.note_trouble(format!("the gateway stopped: {error}"));
        });
        Ok(Self { address, _stop_on_drop: proxy.stop.clone().drop_guard(), proxy })
    }

    pub fn authority_pem(&self) -> String {
        self.proxy.authority.pem()
    }
}

impl Proxy {
    fn spawn<T: Send + 'static>(
        &self,
        task: impl Future<Output = T> + Send + 'static,
    ) -> tokio::task::JoinHandle<Option<T>> {
        tokio::spawn(self.stop.clone().run_until_cancelled_owned(task))
    }

    /// Boxed, because a tunnel is served by a further call of this function.
    fn serve(
        self: Arc<Self>,
        stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
        tunnel_host: Option<String>,
    ) -> Pin<Box<dyn Future<Output = ()> + Send>> {
        let service = service_fn(move |request| {
            let (proxy, tunnel_host) = (Arc::clone(&self), tunnel_host.clone());
            async move {
                let response = Arc::clone(&proxy).respond(request, tunnel_host).await.and_then(into_hyper);
                response.or_else(|error| {
                    proxy.recorder.backend.note_trouble(error.to_string());
                    into_hyper(Response::plain(403, &format!("tfrepro: {error}")))
                })
            }
        });
        Box::pin(async move {
            // A client that hangs up is no trouble of ours.
            let _ = http1::Builder::new().serve_connection(TokioIo::new(stream), service).with_upgrades().await;
        })
    }

    async fn respond(
        self: Arc<Self>,
        request: hyper::Request<Incoming>,
        tunnel_host: Option<String>,
    ) -> Result<Response> {
        let host = tunnel_host.unwrap_or_else(|| request.uri().host().unwrap_or_default().to_ascii_lowercase());
        if !AWS_DOMAINS.iter().any(|domain| host.ends_with(domain)) {
            bail!("the gateway refused {host}, which is not an AWS host");
        }
        if request.method() == Method::CONNECT {
            let (acceptor, proxy) = (self.authority.acceptor(&host)?, Arc::clone(&self));
            self.spawn(async move {
                let tunnel = TokioIo::new(hyper::upgrade::on(request).await.ok()?);
                proxy.serve(acceptor.accept(tunnel).await.ok()?, Some(host)).await;
                Some(())
            });
            return Ok(Response { status: 200, headers: Vec::new(), body: Vec::new() });
        }
        let Some(request) = from_hyper(request, host).await? else {
            return Ok(Response::plain(400, "tfrepro: the request was cut short"));
        };
        let recorder = Arc::clone(&self.recorder);
        // In a task of its own, so that a call is recorded even if its client hangs up.
        self.spawn(async move { recorder.handle(request).await }).await?.ok_or_else(|| anyhow!("the run is over"))
    }
}

/// `None` if the client hung up before it had sent the whole request.
async fn from_hyper(request: hyper::Request<Incoming>, host: String) -> Result<Option<Request>> {
    let (head, body) = request.into_parts();
    let body = match Limited::new(body, BODY_LIMIT).collect().await {
        Ok(body) => body,
        Err(error) if error.is::<LengthLimitError>() => bail!("a request to {host} is past the limit of 256 MB"),
        Err(_) => return Ok(None),
    };
    let headers = head.headers.iter().filter(|(name, _)| !HOP_HEADERS.contains(&name.as_str()));
    Ok(Some(Request {
        method: head.method.to_string(),
        host,
        target: head.uri.path_and_query().map_or("/", |target| target.as_str()).to_owned(),
        headers: headers
            .map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into_owned()))
            .collect(),
        body: body.to_bytes().into(),
    }))
}

fn into_hyper(response: Response) -> Result<hyper::Response<Full<Bytes>>> {
    let headers =
        response.headers.iter().filter(|(name, _)| !HOP_HEADERS.contains(&name.to_ascii_lowercase().as_str()));
    let head = headers.fold(hyper::Response::builder().status(response.status), |head, (name, value)| {
        head.header(name, value.as_bytes())
    });
    Ok(head.body(Full::from(response.body))?)
}
