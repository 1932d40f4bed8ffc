//! `run --shell`, on a pseudo-terminal.

use std::io::Write;
use std::process::Stdio;

use crate::support::clouds::LOCALSTACK_HOME;
use crate::support::processes::spawn;
use crate::support::{PARAMETER, Project, Ran};

/// The step after the symptom would remove what the shell is to find.
fn typed_into_shell(commands: &str) -> Ran {
    let project = Project::new(PARAMETER);
    project.scenario("s", "vars = { value = \"two\" }\napply {\nexpect { that = plan.empty }\n}\ndestroy {}");
    let mut script = project.around("script", &["-qec", "\"$TFREPRO\" run s.hcl --shell", "/dev/null"]);
    script.envs([("SHELL", "/bin/sh"), ("AWS_PROFILE", "production"), ("NO_COLOR", "1")]);
    let mut child = spawn(script.stdin(Stdio::piped()));
    // Held open until the end, because `script` passes an end of input on as Ctrl-D.
    let mut keyboard = child.stdin.take().unwrap();
    writeln!(keyboard, "{commands}; exit").unwrap();
    child.wait_with_output().unwrap().into()
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs util-linux's `script`")]
fn the_shell_opens_at_the_symptom_with_terraform_on_the_same_cloud() {
    let ran = typed_into_shell("test -t 0 && echo \"tty=yes profile=[$AWS_PROFILE]\"; terraform plan -no-color");
    ran.exits(0)
        .says("tty=yes profile=[]")
        .says("Refreshing state... [id=/demo/p]")
        .says("No changes.")
        .says("reproduced");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs util-linux's `script`")]
fn the_aws_cli_reaches_that_cloud_too() {
    typed_into_shell(&format!("'{}/bin/aws' ssm get-parameter --name /demo/p", LOCALSTACK_HOME.display()))
        .exits(0)
        .says("\"Value\": \"two\"");
}
