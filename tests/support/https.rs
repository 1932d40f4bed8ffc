//! A static HTTPS server on loopback.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::Arc;

use tokio_rustls::rustls::pki_types::PrivatePkcs8KeyDer;
use tokio_rustls::rustls::{ServerConfig, ServerConnection, StreamOwned};

pub struct Server {
    /// `localhost:PORT`
    pub host: String,
    pub authority_pem: String,
}

pub fn serve(files: HashMap<String, Vec<u8>>) -> Server {
    let mut params = rcgen::CertificateParams::default();
    params.distinguished_name.push(rcgen::DnType::CommonName, "test authority");
    params.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
    let authority = rcgen::CertifiedIssuer::self_signed(params, rcgen::KeyPair::generate().unwrap()).unwrap();
    let key = rcgen::KeyPair::generate().unwrap();
    let certificate =
        rcgen::CertificateParams::new(["localhost".to_owned()]).unwrap().signed_by(&key, &authority).unwrap();
    let key = PrivatePkcs8KeyDer::from(key.serialize_der()).into();
    let builder =
        ServerConfig::builder_with_provider(Arc::new(tokio_rustls::rustls::crypto::aws_lc_rs::default_provider()));
    let config = Arc::new(
        builder
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![certificate.into()], key)
            .unwrap(),
    );

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let host = format!("localhost:{}", listener.local_addr().unwrap().port());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let mut stream = StreamOwned::new(ServerConnection::new(Arc::clone(&config)).unwrap(), stream);
            let head: Vec<_> =
                BufReader::new(&mut stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let file = head.first().and_then(|line| files.get(line.split(' ').nth(1)?));
            // Only a request with the token `private` gets what lies under /private.
            let file = file
                .filter(|_| !head[0].contains(" /private") || head.iter().any(|line| line.ends_with("Bearer private")));
            let (status, body) = file.map_or((404, &[][..]), |body| (200, body));
            // A module registry gives the place of a download in a header.
            let location = serde_json::from_slice::<serde_json::Value>(body)
                .ok()
                .and_then(|body| Some(format!("x-terraform-get: {}\r\n", body["location"].as_str()?)));
            let location = location.unwrap_or_default();
            let head = format!(
                "HTTP/1.1 {status} -\r\n{location}connection: close\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\r\n",
                body.len()
            );
            let _ =
                stream.write_all(head.as_bytes()).and_then(|()| stream.write_all(body)).and_then(|()| stream.flush());
        }
    });
    Server { host, authority_pem: authority.pem() }
}
