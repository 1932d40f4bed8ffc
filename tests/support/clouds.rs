//! Clouds that outlive a run, on loopback: a stand-in for AWS, and the real LocalStack.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use tfrepro_host::process_group::ProcessGroup;

use super::processes::wait_until;
use super::{Decoy, Project, Ran, cached_binary, in_repository, usual_entries};

pub const ACCOUNT: &str = "123456789012";

pub fn moto_python() -> PathBuf {
    cached_binary(&usual_entries(), "moto", None)
}

/// It ends with the test's process, however that ends.
fn start(command: &mut Command) -> (Child, ProcessGroup) {
    let group = ProcessGroup::new().unwrap();
    group.adopt(command.stdin(Stdio::null()).stdout(Stdio::null()));
    (command.spawn().unwrap(), group)
}

/// The body of the answer to a call of the query protocol.
fn ask(port: u16, key: &str, service: &str, query: &str) -> String {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    let authorization = format!(
        "AWS4-HMAC-SHA256 Credential={key}/20260101/us-east-1/{service}/aws4_request, SignedHeaders=host, Signature=0"
    );
    let head = format!(
        "POST / HTTP/1.1\r\nHost: {service}.us-east-1.amazonaws.com\r\nAuthorization: {authorization}\r\nx-moto-account-id: {key}\r\n"
    );
    let form = format!("Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {}\r\n", query.len());
    write!(stream, "{head}{form}Connection: close\r\n\r\n{query}").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");
    answer
}

/// The names of an account's SNS topics.
pub fn topics(port: u16, account: &str) -> Vec<String> {
    let answer = ask(port, account, "sns", "Action=ListTopics&Version=2010-03-31");
    answer
        .split("</TopicArn>")
        .filter_map(|before| Some(before.rsplit_once(&format!(":{account}:"))?.1.to_owned()))
        .collect()
}

pub struct StandIn {
    pub files: Project,
    pub port: u16,
    _process: (Child, ProcessGroup),
}

impl StandIn {
    pub fn start() -> Self {
        let files = Project::new("");
        let mut python = Command::new(moto_python());
        python
            .args(["-B", "-W", "ignore"])
            .args(["tests/support/stand_in.py", "harness/cloud/sidecar"].map(in_repository))
            .arg(files.path());
        let mut process = start(python.env_clear().env("AWS_EC2_METADATA_DISABLED", "true"));
        files.write("port", "");
        wait_until("the stand-in listens", || {
            assert!(process.0.try_wait().unwrap().is_none(), "the stand-in has exited");
            files.read("port").ends_with('\n')
        });
        Self { port: files.read("port").trim().parse().unwrap(), files, _process: process }
    }

    /// With credentials, and with no way to any host but the stand-in.
    pub fn command(&self, project: &Project, arguments: &[&str]) -> Command {
        let mut command = project.command(arguments);
        let proxy = self.url();
        for (name, _) in std::env::vars() {
            if name.starts_with("AWS_") || name.to_lowercase().ends_with("_proxy") {
                command.env_remove(name);
            }
        }
        command.envs([("HTTPS_PROXY", &proxy), ("HTTP_PROXY", &proxy)]).env("TFREPRO_SOURCES", "");
        command.envs([
            ("AWS_ACCESS_KEY_ID", "STANDINKEY"),
            ("AWS_SECRET_ACCESS_KEY", "stand-in-secret"),
            ("AWS_SESSION_TOKEN", "stand-in-token"),
        ]);
        command.envs([
            ("AWS_EC2_METADATA_DISABLED", "true"),
            ("AWS_CONFIG_FILE", "/dev/null"),
            ("AWS_SHARED_CREDENTIALS_FILE", "/dev/null"),
        ]);
        command.env("AWS_CA_BUNDLE", self.files.path().join("authority.pem")).env("TFREPRO_STATE_DIR", self.state());
        command
    }

    pub fn run(&self, project: &Project) -> Command {
        self.command(project, &["run", ".", "--json", "--cloud", "aws", "--account", ACCOUNT])
    }

    pub fn state(&self) -> PathBuf {
        self.files.path().join("state")
    }

    pub fn pending(&self) -> usize {
        std::fs::read_dir(self.state()).map_or(0, Iterator::count)
    }

    pub fn topics(&self) -> Vec<String> {
        topics(self.port, ACCOUNT)
    }

    /// As if the user had made it. Returns its ARN.
    pub fn add_topic(&self, name: &str) -> String {
        ask(self.port, ACCOUNT, "sns", &format!("Action=CreateTopic&Version=2010-03-31&Name={name}"));
        format!("arn:aws:sns:us-east-1:{ACCOUNT}:{name}")
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub fn has_seen(&self, operation: &str) -> bool {
        self.files.read("log").contains(operation)
    }

    pub fn wait_for(&self, operation: &str) {
        wait_until(operation, || self.has_seen(operation));
    }
}

/// A Python environment with LocalStack, and with the AWS CLI that it depends on.
pub static LOCALSTACK_HOME: LazyLock<PathBuf> = LazyLock::new(|| {
    let python = moto_python();
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("localstack");
    // cargo-nextest runs each test in a process of its own.
    let installing = std::fs::File::create(home.with_extension("lock")).unwrap();
    installing.lock().unwrap();
    let uv = || Command::new(python.with_file_name("uv"));
    Ran::of(uv().args(["venv", "--quiet", "--allow-existing", "--python"]).args([&python, &home])).exits(0);
    let mut install = uv();
    install
        .args(["pip", "install", "--quiet", "--system-certs", "--no-cache", "--python"])
        .arg(home.join("bin/python"));
    Ran::of(install.arg("--requirement").arg(in_repository("tests/support/localstack.txt"))).exits(0);
    home
});

pub struct LocalStack {
    pub port: u16,
    pub url: String,
    _process: (Child, ProcessGroup),
    _files: Project,
    _proxy: Decoy,
}

/// Tests that use it are `#[serial(localstack)]`.
pub static LOCALSTACK: LazyLock<LocalStack> = LazyLock::new(|| {
    let mut python = Command::new(LOCALSTACK_HOME.join("bin/python"));
    let files = Project::new("");
    let decoy = Decoy::new();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    python
        .args(["-m", "localstack.runtime.main"])
        .env_clear()
        .envs(["HOME", "FILESYSTEM_ROOT"].map(|name| (name, files.path())));
    python
        .env("GATEWAY_LISTEN", format!("127.0.0.1:{port}"))
        .env("PATH", "/usr/bin:/bin")
        .env("DOCKER_HOST", "unix:///nonexistent");
    python.envs([
        ("DNS_ADDRESS", "0"),
        ("DISABLE_EVENTS", "1"),
        ("SKIP_SSL_CERT_DOWNLOAD", "1"),
        ("AWS_EC2_METADATA_DISABLED", "true"),
    ]);
    let (mut child, group) = start(python.env("https_proxy", &decoy.url).stderr(Stdio::null()));
    wait_until("LocalStack listens", || {
        assert!(child.try_wait().unwrap().is_none(), "LocalStack has exited");
        TcpStream::connect(("127.0.0.1", port)).is_ok()
    });
    LocalStack { port, url: format!("http://127.0.0.1:{port}"), _process: (child, group), _files: files, _proxy: decoy }
});
