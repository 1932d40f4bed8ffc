//! What the gateway refuses, and tells the run as its own trouble.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};

use tfrepro_cloud::{Cloud, Emulator};

use crate::support::processes::wait_until;

#[tokio::test(flavor = "multi_thread")]
async fn the_gateway_refuses_a_request_past_256_mb_and_a_foreign_host_inside_its_tunnel() {
    let cloud = Cloud::start(Emulator::default(), None, Default::default()).unwrap();
    let send = |head: &str| {
        let mut stream = TcpStream::connect(cloud.gateway_address()).unwrap();
        write!(stream, "{head}\r\n\r\n").unwrap();
        stream
    };
    // Version 1 of the Go SDK retries an error unless it reads as JSON, or as XML with no markup.
    let refusal = |mut stream: TcpStream| {
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        assert!(!body.contains(['<', '&']), "{body}");
        let message = serde_json::from_str::<serde_json::Value>(body).unwrap()["message"].take();
        (format!("{} {}", &head[9..12], message.as_str().unwrap()), troubles_of(&cloud))
    };
    let put = "PUT http://s3.amazonaws.com/b/k HTTP/1.1\r\nconnection: close";

    let declared = send(&format!("{put}\r\ncontent-length: 256000001"));
    let (answer, trouble) = refusal(declared);
    assert!(answer.starts_with("403") && trouble.contains("limit of 256 MB"), "{answer} {trouble}");

    let mut chunked = send(&format!("{put}\r\ntransfer-encoding: chunked"));
    write!(chunked, "{:x}\r\n", 256_000_001).unwrap();
    std::io::copy(&mut std::io::repeat(0).take(256_000_001), &mut chunked).unwrap();
    let (answer, trouble) = refusal(chunked);
    assert!(answer.starts_with("403") && trouble.contains("limit of 256 MB"), "{answer} {trouble}");

    let cut = send(&format!("{put}\r\ncontent-length: 1"));
    cut.shutdown(Shutdown::Write).unwrap();
    assert_eq!(refusal(cut), ("400 tfrepro: the request was cut short".to_owned(), String::new()));

    let (answer, _) = refusal(send("GET http://a&b.invalid/ HTTP/1.1\r\nconnection: close"));
    assert!(answer.starts_with("403") && answer.contains("refused a&b.invalid"), "{answer}");

    // An SDK would retry a refused tunnel.
    let mut status = [0; 12];
    send("CONNECT other.invalid:443 HTTP/1.1").read_exact(&mut status).unwrap();
    assert!(status.ends_with(b"200") && troubles_of(&cloud).contains("refused other.invalid"));
}

fn troubles_of(cloud: &Cloud) -> String {
    cloud.take_troubles().iter().map(ToString::to_string).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_failed_handshake_is_the_gateways_trouble() {
    let cloud = Cloud::start(Emulator::default(), None, Default::default()).unwrap();
    let proxy = reqwest::Proxy::all(format!("http://{}", cloud.gateway_address())).unwrap();
    let distrustful = reqwest::Client::builder().proxy(proxy).build().unwrap();
    distrustful.get("https://sts.amazonaws.com/").send().await.unwrap_err();
    wait_until("the trouble is noted", || troubles_of(&cloud).contains("TLS handshake"));
}
