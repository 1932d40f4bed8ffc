//! A config runs as written, and touches nothing of the user's.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use rustix::process::Signal;

use crate::support::processes::{HeldRun, eventually, living};
use crate::support::{Decoy, PARAMETER, Project, Ran, usual_entries};

fn contents(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .map(|entry| (entry.path().to_owned(), fs::read(entry.path()).ok()))
        .collect()
}

#[test]
fn a_config_needs_no_provider_block() {
    let check = r#"alltrue([for c in calls : c.region == "us-east-1" && endswith(c.host, ".amazonaws.com")]) && length(calls) > 0"#;
    Project::new(PARAMETER)
        .scenario("s", &format!("apply {{\nexpect {{ that = {check} }}\n}}"))
        .run()
        .gives("s", "correct");
}

#[test]
fn the_users_state_folder_and_endpoint_stay_untouched() {
    let decoy = Decoy::new();
    let project = Project::new("");
    let url = &decoy.url;
    let folder = project.path().display();
    let config = format!(
        r#"
        terraform {{
          backend "http" {{ address = "{url}" }}
        }}
        provider "aws" {{
          region              = "eu-west-1"
          profile             = "production"
          access_key          = "key"
          secret_key          = "secret"
          allowed_account_ids = ["111111111111"]
          endpoints {{ sts = "{url}" }}
          _ {{
            endpoints {{ ssm = "{url}" }}
          }}
        }}
        module "shared" {{ source = "../shared" }}"#
    );
    let nested = serde_json::json!({
        "provider": {"aws": {"region": "eu-west-2", "endpoints": {"sns": url}}},
        "resource": {"aws_sns_topic": {"t": {"name": "t"}}},
    });
    project
        .write("live/main.tf", config)
        .write(
            "live/zz_override.tf",
            format!("terraform {{\n  backend \"local\" {{ path = \"{folder}/precious.tfstate\" }}\n}}\n"),
        )
        .write("live/terraform.tfstate", "the user's own state")
        .write("live/.terraform/terraform.tfstate", "the user's own backend")
        .write("live/zz.auto.tfvars", "value = \"from the user's file\"\n")
        .write("shared/main.tf.json", nested.to_string())
        .write("precious.tfstate", "the user's own state")
        .write("linked.tf", PARAMETER)
        .scenario(
            "s",
            r#"config = "live"
            vars = { value = "from the scenario" }
            apply {
              expect { that = state["aws_ssm_parameter.p"].value == "from the scenario" }
              expect { that = strcontains(state["aws_ssm_parameter.p"].arn, ":eu-west-1:") }
              expect { that = strcontains(state["module.shared.aws_sns_topic.t"].arn, ":eu-west-2:") }
            }
            mutate { set = { "aws_ssm_parameter.p.value" = "edited" } }
            destroy {}"#,
        );
    std::os::unix::fs::symlink("../linked.tf", project.path().join("live/linked.tf")).unwrap();

    let before = contents(project.path());
    let ran = project.run();
    ran.gives("s", "correct")
        .says("`backend` (zz_override.tf)")
        .says("`profile` (main.tf)")
        .says("`endpoints` (main.tf.json)");
    assert_eq!(contents(project.path()), before);
    decoy.assert_untouched();
}

#[test]
fn the_users_environment_does_not_reach_terraform() {
    usual_entries();
    let decoy = Decoy::new();
    let project = Project::new("");
    let seen = project.path().join("environment");
    let recorder = format!(
        "resource \"aws_sns_topic\" \"t\" {{\n  provisioner \"local-exec\" {{ command = \"env > '{}'\" }}\n}}\n",
        seen.display()
    );
    project.write("main.tf", format!("{PARAMETER}{recorder}"));
    project.scenario("s", "apply {\nexpect { that = state[\"aws_ssm_parameter.p\"].value == \"one\" }\n}");

    let mut command = project.command(&["run", ".", "--json"]);
    command.envs(["HTTPS_PROXY", "HTTP_PROXY", "AWS_ENDPOINT_URL"].map(|name| (name, &decoy.url)));
    command.envs(
        ["AWS_PROFILE", "AWS_SECRET_ACCESS_KEY", "AWS_CA_BUNDLE", "TF_VAR_value", "TF_CLI_ARGS"]
            .map(|name| (name, "canary")),
    );
    Ran::of(&mut command).gives("s", "correct");

    let seen = fs::read_to_string(seen).unwrap();
    let home = format!("HOME={}\n", std::env::var("HOME").unwrap());
    assert!(!seen.contains("canary") && !seen.contains(&decoy.url) && !seen.contains(&home), "{seen}");
    // The decoy was the installers' proxy too, so this run on a warm cache used no network.
    decoy.assert_untouched();
}

#[test]
fn the_emulator_cannot_call_out_and_the_verdict_says_so() {
    let decoy = Decoy::new();
    let steps = format!(
        r#"apply {{}}
        call {{
          service   = "sns"
          operation = "Subscribe"
          input     = {{ TopicArn = state["aws_sns_topic.t"].arn, Protocol = "http", Endpoint = "{}" }}
        }}
        call {{
          service   = "sns"
          operation = "Publish"
          input     = {{ TopicArn = state["aws_sns_topic.t"].arn, Message = "hello" }}
          expect {{
            that    = ok
            symptom = !ok
          }}
        }}"#,
        decoy.url
    );
    Project::new("resource \"aws_sns_topic\" \"t\" {}\n")
        .scenario("s", &steps)
        .run()
        .is_inconclusive("s", "sns Publish")
        .says("blocked");
    decoy.assert_untouched();
}

#[test]
fn runs_do_not_share_a_cloud() {
    let steps = r#"call {
          service   = "s3"
          operation = "ListBuckets"
          require { that = result.Buckets == [] }
        }
        apply {
          expect { that = one([for c in calls : c.status if c.operation == "CreateBucket"]) == 200 }
        }"#;
    let project = Project::new(
        "provider \"aws\" { region = \"eu-west-1\" }\nresource \"aws_s3_bucket\" \"b\" { bucket = \"same-name\" }\n",
    );
    project.scenario("first", steps).scenario("second", steps);
    // Side by side, each could list the buckets before the other had made one.
    let ran = Ran::of(&mut project.command(&["run", ".", "--json", "--jobs", "1"]));
    ran.gives("first", "correct").gives("second", "correct");
}

fn assert_nothing_outlives(signal: Signal) -> Ran {
    let run = HeldRun::start(&[]);
    for part in ["terraform apply", "terraform-provider-aws", "main.py", "touch held"] {
        run.descendants_named(part);
    }
    let started = run.descendants();
    run.harness().signal(signal);
    let (_project, ran) = run.finish();
    let survivors = || {
        let mut alive = living();
        alive.retain(|now| started.iter().any(|then| then.id == now.id && then.command == now.command));
        alive
    };
    if !eventually(|| survivors().is_empty()) {
        let survivors = survivors();
        for process in &survivors {
            process.signal_if_alive(Signal::KILL);
        }
        panic!("these outlived the run: {survivors:#?}");
    }
    ran
}

#[test]
fn no_child_outlives_ctrl_c() {
    assert!(assert_nothing_outlives(Signal::INT).exits(130).results().is_empty());
}

#[test]
fn no_child_outlives_sigkill() {
    assert_eq!(assert_nothing_outlives(Signal::KILL).code, None);
}
