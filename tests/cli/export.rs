//! `export --go`, held against gofmt, the compiler and the library itself.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Project, RANDOM, Ran, cached_binary, entries, in_repository, tfrepro};

const LIBRARY: &str = "github.com/hashicorp/terraform-plugin-testing@v1.16.0";

const AWKWARD_CONFIG: &str = "variable \"note\" { default = {} }\n\
    resource \"random_string\" \"s\" {\n  length  = 4\n  keepers = var.note # `ticks`, 100% and \u{feff}\n}\n\
    output \"note\" { value = random_string.s.keepers }\n";

/// With every kind of step that the library has, and text that Go could take for code.
const AWKWARD_STEPS: &str = r#"
title = "*/ ends\n+build nothing\t`"
vars  = { note = { "a\"b" = "`\\\n%s", "a key that is much longer than forty characters" = "" } }

apply "first\n}" {
  expect { that = output.note["a\"b"] == "`\\\n%s" && state["random_string.s"].length == 4 }
}
wait { duration = "1s" }
refresh {
  expect { that = plan.empty }
}
import {
  address = "random_string.s"
  id      = "${state["random_string.s"].result}"
  expect { that = imported.length == 4 }
}
mutate { set = { "random_string.s.length" = 5 } }
plan {
  expect { that = plan.changes["random_string.s"].action == "replace" && plan.changes["random_string.s"].after.length == 5 }
}
apply { replace = ["random_string.s"] }
mutate { set = { "random_string.s.length" = 0 } }
plan {
  fails = true
  expect {
    that    = strcontains(error, "Attribute length value must be at least 1, got: 0")
    symptom = ok
  }
}
mutate { set = { "random_string.s.length" = 5 } }
destroy {}
"#;

fn exported(scenario: &Path) -> Ran {
    let ran = Ran::of(tfrepro(&["export", "--go"]).arg(scenario));
    ran.exits(0);
    ran
}

/// A Go module with the whole corpus, and `awkward.hcl`.
fn module() -> Project {
    let project = Project::new(AWKWARD_CONFIG);
    project.write("awkward.hcl", format!("{RANDOM}{AWKWARD_STEPS}"));
    let corpus = walkdir::WalkDir::new(in_repository("scenarios"));
    let mut scenarios: Vec<PathBuf> = corpus.into_iter().map(|entry| entry.unwrap().into_path()).collect();
    scenarios.retain(|path| path.extension().is_some_and(|extension| extension == "hcl"));
    assert!(scenarios.len() > 40);
    scenarios.push(project.path().join("awkward.hcl"));
    for (number, scenario) in scenarios.iter().enumerate() {
        project.write(&format!("s{number}_test.go"), &exported(scenario).stdout);
    }
    project
}

/// With the cached Terraform, and a mirror of the cached releases as its only source.
fn go_test(project: &Project, releases: &[&str]) -> impl Fn(&str, &str) -> Ran {
    let entries = entries();
    let platform = tfrepro_host::platform();
    for release in releases {
        let folder = project.path().join(format!("mirror/registry.terraform.io/hashicorp/random/{release}/{platform}"));
        fs::create_dir_all(&folder).unwrap();
        let binary = cached_binary(&entries, "hashicorp/random", Some(release));
        fs::copy(binary, folder.join(format!("terraform-provider-random_v{release}"))).unwrap();
    }
    let mirror = project.path().join("mirror");
    project.write("cli.tfrc", format!("provider_installation {{\n  filesystem_mirror {{ path = {mirror:?} }}\n}}\n"));
    let terraform = cached_binary(&entries, "terraform", None);
    move |name, release| {
        let mut command = Command::new("go");
        command.args(["test", "-count=1", "-v", "-run", &format!("^{name}$")]).current_dir(project.path());
        command.env("TF_ACC", "1").env("TF_ACC_TERRAFORM_PATH", &terraform).env("CHECKPOINT_DISABLE", "1");
        Ran::of(command.env("TF_CLI_CONFIG_FILE", project.path().join("cli.tfrc")).env("PROVIDER_VERSION", release))
    }
}

#[test]
fn a_step_with_no_equivalent_is_a_marked_comment_and_a_warning() {
    let ran = exported(Path::new("scenarios/aws/tgw-encryption-support-panic.hcl"));
    assert!(ran.stdout.contains("// NOT EXPORTED: a `fault` has no equivalent"), "{}", ran.stdout);
    assert!(ran.stdout.contains("// |   operation = \"DescribeTransitGateways\""), "{}", ran.stdout);
    assert!(ran.stderr.starts_with("warning: scenarios/aws/tgw-encryption-support-panic.hcl:"), "{}", ran.stderr);
}

#[test]
#[ignore = "needs Go and its module proxy"]
fn with_go_the_corpus_compiles_and_a_test_fails_on_the_bug_alone() {
    let project = module();
    let run = |program: &str, arguments: &[&str]| Ran::of(&mut project.around(program, arguments));
    assert_eq!(run("gofmt", &["-d", "."]).exits(0).stdout, "");
    for arguments in [&["mod", "init", "example.com/exported"][..], &["get", LIBRARY], &["mod", "tidy"]] {
        run("go", arguments).exits(0);
    }

    let scenario = "scenarios/random/password-too-long-for-bcrypt.hcl";
    let releases = ["3.5.0", "3.5.1", "3.6.3"];
    Ran::of(tfrepro(&["run", scenario]).args(releases.map(|release| format!("--provider-version={release}")))).exits(0);
    let test = go_test(&project, &releases);
    test("TestAccPasswordTooLongForBcrypt", "3.5.0").exits(1).says("--- FAIL").says("72 bytes");
    test("TestAccPasswordTooLongForBcrypt", "3.5.1").exits(0).says("--- PASS");

    assert_eq!(exported(&project.path().join("awkward.hcl")).stderr, "");
    Ran::of(&mut project.command(&["run", "awkward.hcl", "--json"])).gives("awkward", "correct");
    test("TestAccAwkward", "3.6.3").exits(0).says("--- PASS");
}
