//! Fetching from a conda channel on loopback.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use serde_json::json;
use sha2::{Digest, Sha256};

use super::*;

const CONTENT: &[u8] = b"not a program";

fn package() -> Vec<u8> {
    let mut archive = tar::Builder::new(bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast()));
    let mut header = tar::Header::new_gnu();
    header.set_size(CONTENT.len() as u64);
    header.set_mode(0o755);
    archive.append_data(&mut header, "bin/terraform-provider-demo_v1", CONTENT).unwrap();
    archive.into_inner().unwrap().finish().unwrap()
}

/// Serves releases 1.0.0 and 1.2.0. 1.3.0 does not match its checksum, 1.4.0 is cut short, and 1.5.0 stalls.
fn channel(requests: Arc<Mutex<Vec<String>>>) -> String {
    let subdir = rattler_conda_types::Subdir::current().unwrap();
    let (mut files, mut records) = (HashMap::new(), serde_json::Map::new());
    for (version, hashed) in
        [("1.0.0", package()), ("1.2.0", package()), ("1.3.0", Vec::new()), ("1.4.0", package()), ("1.5.0", package())]
    {
        let name = format!("terraform-provider-demo-{version}-0.tar.bz2");
        let sha256 = hex::encode(Sha256::digest(hashed));
        files.insert(format!("/{subdir}/{name}"), package());
        records.insert(
            name,
            json!({"name": "terraform-provider-demo", "version": version, "build": "0", "build_number": 0, "sha256": sha256}),
        );
    }
    files.insert(
        format!("/{subdir}/repodata.json"),
        json!({"info": {"subdir": subdir}, "packages": records}).to_string().into(),
    );
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut stalled = Vec::new();
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let [method, path, _] = head[0].split(' ').collect::<Vec<_>>()[..] else { continue };
            requests.lock().unwrap().push(path.to_owned());
            let (status, body) = files.get(path).map_or((404, &[][..]), |body| (200, body));
            let _ =
                write!(stream, "HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length: {}\r\n\r\n", body.len());
            let is_partial = path.contains("-1.4.0-") || path.contains("-1.5.0-");
            let _ = stream.write_all(
                &body[..if method == "HEAD" {
                    0
                } else if is_partial {
                    body.len() / 2
                } else {
                    body.len()
                }],
            );
            stalled.extend(path.contains("-1.5.0-").then_some(stream));
        }
    });
    url
}

#[tokio::test]
async fn releases_are_verified_cached_and_listed() {
    let (folder, requests) = (tempfile::tempdir().unwrap(), Arc::<Mutex<Vec<String>>>::default());
    let settings = Settings {
        cache_dir: folder.path().to_owned(),
        cache_max: 0,
        patience: Duration::from_secs(3),
        sources: vec![Source::CondaForge],
        conda_channel: channel(Arc::clone(&requests)),
    };
    let toolchain = Toolchain::new(settings, Arc::new(|_| {})).unwrap();
    let demo = Tool::Provider("demo".parse().unwrap());
    let fetch = async |version: &str| {
        toolchain.fetch(&demo, &version.parse().unwrap()).await.map_err(|error| format!("{error:#}"))
    };

    assert_eq!(std::fs::read(fetch("1.0.0").await.unwrap().binary).unwrap(), CONTENT);
    let damaged = fetch("1.3.0").await.unwrap_err();
    assert!(damaged.contains("mismatch"), "{damaged}");
    for broken in ["1.4.0", "1.5.0"] {
        assert!(fetch(broken).await.unwrap_err().contains("could not fetch"));
    }
    let absent = fetch("1.1.0").await.unwrap_err();
    assert!(absent.contains("nearest: 1.0.0 and 1.2.0"), "{absent}");
    assert_eq!(toolchain.cache().entries().len(), 1);

    requests.lock().unwrap().clear();
    fetch("1.0.0").await.unwrap();
    assert_eq!(toolchain.releases(&demo).await.newest(&"< 1.3".parse().unwrap()).unwrap().to_string(), "1.2.0");
    assert_eq!(*requests.lock().unwrap(), [""; 0]);
}
