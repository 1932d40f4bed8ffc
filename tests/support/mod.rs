//! Throwaway projects, run through the real binary, the real Terraform and a real provider.

#![allow(dead_code, unused_imports, reason = "each test target uses a part")]

pub mod browser;
pub mod bundles;
mod cache;
pub mod clouds;
pub mod https;
pub mod processes;
mod ran;
pub mod shelf;
mod snippets;
pub mod upgrades;

use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tempfile::TempDir;

pub use self::cache::*;
pub use self::ran::Ran;
pub use self::snippets::*;

pub struct Project {
    folder: TempDir,
}

impl Project {
    pub fn new(config: &str) -> Self {
        let project = Self { folder: TempDir::new().unwrap() };
        project.write("main.tf", config);
        project
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// Writes `NAME.hcl`, which runs `steps` on the default release.
    pub fn scenario(&self, name: &str, steps: &str) -> &Self {
        self.write(&format!("{name}.hcl"), format!("{AWS}{steps}\n"))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = tfrepro(arguments);
        command.current_dir(self.path());
        command
    }

    /// Another program, in the environment that `command` gives tfrepro, whose path is in `$TFREPRO`.
    pub fn around(&self, program: &str, arguments: &[&str]) -> Command {
        let tfrepro = tfrepro(&[]);
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.path()).env("TFREPRO", tfrepro.get_program());
        for (name, value) in tfrepro.get_envs() {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }

    /// Runs every scenario of the project.
    pub fn run(&self) -> Ran {
        Ran::of(&mut self.command(&["run", ".", "--json"]))
    }
}

pub fn git_repository(files: &[(&str, &str)]) -> Project {
    let repository = Project::new("");
    for (name, text) in files {
        repository.write(name, text);
    }
    for arguments in [
        "init --quiet",
        "add .",
        "-c user.name=test -c user.email=test@example.invalid commit --quiet --message=module",
    ] {
        Ran::of(Command::new("git").args(arguments.split(' ')).current_dir(repository.path())).exits(0);
    }
    repository
}

/// A project whose `s.hcl` applies `PET`, and takes any failure for the symptom.
pub fn pet_project() -> Project {
    let project = Project::new(PET);
    project.write("s.hcl", format!("{RANDOM}apply {{\n{ANY_FAILURE}\n}}\n"));
    project
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn read_in_repository(path: &str) -> String {
    fs::read_to_string(in_repository(path)).unwrap()
}

pub fn tfrepro(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tfrepro"));
    command.args(arguments).current_dir(env!("CARGO_MANIFEST_DIR"));
    command.env("TFREPRO_SOURCES", "conda-forge").env("AWS_EC2_METADATA_DISABLED", "true");
    for name in ["CARGO_PKG_NAME", "CLICOLOR_FORCE", "CLICOLOR", "NO_COLOR"] {
        command.env_remove(name);
    }
    command
}

/// A loopback port that nothing should ever connect to.
pub struct Decoy {
    pub url: String,
    visits: Arc<AtomicUsize>,
}

impl Decoy {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let decoy = Self { url: format!("http://{}", listener.local_addr().unwrap()), visits: Arc::default() };
        let visits = Arc::clone(&decoy.visits);
        std::thread::spawn(move || {
            for _connection in listener.incoming() {
                visits.fetch_add(1, Ordering::SeqCst);
            }
        });
        decoy
    }

    #[track_caller]
    pub fn assert_untouched(&self) {
        assert_eq!(self.visits.load(Ordering::SeqCst), 0, "something connected to the decoy");
    }
}
