//! What a command printed, and assertions on it.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value as Json;

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        Self {
            code: status.code(),
            stdout: String::from_utf8(stdout).unwrap(),
            stderr: String::from_utf8(stderr).unwrap(),
        }
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no `{text}` in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Self {
        let output = format!("{}{}", self.stdout, self.stderr);
        assert!(!output.contains(text), "`{text}` in:\n{output}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Json {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}{}", self.stdout, self.stderr))
    }

    #[track_caller]
    pub fn results(&self) -> Vec<Json> {
        self.json()["results"].as_array().unwrap().clone()
    }

    /// The first result of `NAME.hcl`.
    #[track_caller]
    pub fn result(&self, name: &str) -> Json {
        let is_it = |result: &Json| Path::new(result["scenario"].as_str().unwrap()).file_stem().unwrap() == name;
        self.results().into_iter().find(is_it).unwrap_or_else(|| panic!("{name} did not run:\n{}", self.stderr))
    }

    /// One field of each entry in a list of the report.
    #[track_caller]
    pub fn each(&self, list: &str, field: &str) -> Json {
        self.json()[list].as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
    }

    /// That of each result, in order.
    #[track_caller]
    pub fn verdicts(&self) -> Vec<Json> {
        self.results().iter().map(|result| result["verdict"].clone()).collect()
    }

    #[track_caller]
    pub fn gives(&self, name: &str, verdict: &str) -> &Self {
        assert_eq!(self.result(name)["verdict"], verdict, "{name}:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn is_inconclusive(&self, name: &str, cause: &str) -> &Self {
        let given = self.gives(name, "inconclusive").result(name)["cause"].as_str().unwrap().to_owned();
        assert!(given.contains(cause), "{name}: no `{cause}` in: {given}");
        self
    }
}
