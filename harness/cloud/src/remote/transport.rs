//! Sends a request on, byte for byte. reqwest would tidy paths that S3 treats as distinct keys.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use aws_smithy_http_client::Connector;
use aws_smithy_http_client::proxy::ProxyConfig;
use aws_smithy_http_client::tls::rustls_provider::CryptoMode;
use aws_smithy_http_client::tls::{Provider, TlsContext, TrustStore};
use aws_smithy_runtime_api::client::http::{HttpConnector, SharedHttpConnector};
use aws_smithy_types::body::SdkBody;
use aws_smithy_types::byte_stream::ByteStream;
use tokio_rustls::rustls::RootCertStore;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;

use crate::http::{Request, Response};

/// Longer than any long poll, and than a large upload should take.
const PATIENCE: Duration = Duration::from_secs(300);

#[derive(Clone)]
pub struct Transport(pub SharedHttpConnector);

impl Transport {
    /// With the system's certificates, and the user's `SSL_CERT_FILE`, `SSL_CERT_DIR` and `AWS_CA_BUNDLE`.
    pub fn new(proxy: ProxyConfig) -> Result<Self> {
        let mut trust = TrustStore::default();
        if let Some(file) = std::env::var_os("AWS_CA_BUNDLE").filter(|file| !file.is_empty()) {
            let unfit = || format!("AWS_CA_BUNDLE is {}, which is not a file of PEM certificates", file.display());
            // The connector would panic over a bad one.
            let certificates: Vec<_> =
                CertificateDer::pem_file_iter(&file).and_then(Iterator::collect).with_context(unfit)?;
            certificates
                .into_iter()
                .try_for_each(|certificate| RootCertStore::empty().add(certificate))
                .with_context(unfit)?;
            trust.add_pem_certificate(std::fs::read(&file)?);
        }
        // An idle connection dies with the runtime that opened it, or is closed by the cloud just as it is reused.
        let builder = Connector::builder()
            .proxy_config(proxy)
            .pool_max_idle_per_host(0)
            .tls_provider(Provider::Rustls(CryptoMode::AwsLc));
        Ok(Self(SharedHttpConnector::new(
            builder.tls_context(TlsContext::builder().with_trust_store(trust).build()?).build(),
        )))
    }

    /// `origin` is a scheme, a host and a port.
    pub async fn send(&self, origin: &str, request: &Request) -> Result<Response> {
        let head = hyper::Request::builder().method(request.method.as_str()).uri(format!("{origin}{}", request.target));
        let headers = request.headers.iter().filter(|(name, _)| !name.eq_ignore_ascii_case("host"));
        let head = headers.fold(head.header("host", &request.host), |head, (name, value)| head.header(name, value));
        let exchange = async {
            let response = self.0.call(head.body(SdkBody::from(request.body.clone()))?.try_into()?).await?;
            let headers = response.headers().iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
            let status = response.status().as_u16();
            anyhow::Ok(Response {
                status,
                headers,
                body: ByteStream::new(response.into_body()).collect().await?.to_vec(),
            })
        };
        tokio::time::timeout(PATIENCE, exchange).await.map_err(|_| anyhow!("there was no answer in 5 minutes"))?
    }
}
