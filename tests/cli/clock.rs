//! The run's clock: what follows it, when it stands still, and when time is real.

use std::os::unix::fs::PermissionsExt;

use serde_json::Value as Json;

use crate::support::clouds::{StandIn, moto_python};
use crate::support::processes::spawn;
use crate::support::shelf::{BCRYPT_STEPS, LONG_PASSWORD};
use crate::support::upgrades::upgrade;
use crate::support::{PARAMETER, Project, Ran, TIME, cached_binary, entries, sleep_of};

const APPLY: &str = "apply {\nexpect { that = !plan.empty }\n}\n";
const EITHER_WAY: [&[&str]; 2] = [&[], &["--no-relay"]];

fn run(project: &Project, options: &[&str]) -> Ran {
    Ran::of(project.command(&["run", ".", "--json"]).args(options))
}

fn skipped(result: &Json) -> f64 {
    result["skipped_seconds"].as_f64().unwrap()
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), ignore = "time is real here")]
fn every_provider_follows_the_clock() {
    let config = r#"
        variable "later" { default = 0 }
        resource "time_static" "start" {}
        resource "time_sleep" "nap" {
          create_duration = "5m"
          depends_on      = [time_static.start]
        }
        resource "time_static" "awake" { depends_on = [time_sleep.nap] }
        resource "time_static" "later" { count = var.later }"#;
    let steps = r#"
        apply {
          expect { that = state["time_static.awake"].unix - state["time_static.start"].unix >= 300 }
          expect { that = state["time_static.awake"].unix - state["time_static.start"].unix < 600 }
        }
        wait { duration = "24h" }
        mutate { vars = { later = 1 } }
        apply {
          expect { that = state["time_static.later[0]"].unix - state["time_static.awake"].unix >= 86400 }
        }"#;
    let project = Project::new(config);
    project.write("s.hcl", format!("{TIME}{steps}"));
    for options in EITHER_WAY {
        let result = run(&project, options).gives("s", "correct").never_says("no time is skipped").result("s");
        assert!((86_400.0..86_701.0).contains(&skipped(&result)), "{result}");
        assert!(result["seconds"].as_f64().unwrap() < 86_400.0);
    }
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), ignore = "time is real here")]
fn time_is_real_for_a_config_that_reckons_with_terraforms_clock() {
    let config = r#"
        resource "time_offset" "soon" { offset_seconds = 3 }
        output "has_passed" { value = timecmp(plantimestamp(), time_offset.soon.rfc3339) >= 0 }"#;
    let steps = "apply {}\nwait { duration = \"4s\" }\napply {\nexpect { that = output.has_passed }\n}";
    let project = Project::new(config);
    let ran = project.write("s.hcl", format!("{TIME}{steps}")).run();
    assert!(skipped(&ran.gives("s", "correct").says("reckons with `timestamp()`").result("s")) < 0.001);
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), ignore = "time is real here")]
fn a_timeout_follows_the_clock_and_so_does_the_default_one() {
    let project = Project::new(&sleep_of("30m"));
    let apply = |timeout: &str| format!("{TIME}apply {{\n{timeout}\nexpect {{\nthat = ok\nsymptom = timed_out\n}}\n}}");
    project.write("default.hcl", apply("")).write("long.hcl", apply("timeout = \"1h\""));
    for options in EITHER_WAY {
        let ran = run(&project, options);
        ran.gives("default", "reproduced").gives("long", "correct");
        assert!(skipped(&ran.result("default")) <= 611.0);
    }
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), ignore = "time is real here")]
fn the_clock_stands_still_while_a_provisioner_runs() {
    let config = r#"
        resource "time_static" "start" {}
        resource "time_sleep" "nap" {
          create_duration = "9m"
          depends_on      = [time_static.start]
        }
        resource "terraform_data" "slow" {
          provisioner "local-exec" { command = "sleep 3" }
        }
        resource "time_static" "provisioned" { depends_on = [terraform_data.slow] }"#;
    let check = r#"state["time_static.provisioned"].unix - state["time_static.start"].unix < 500"#;
    let project = Project::new(config);
    project.write("s.hcl", format!("{TIME}apply {{\nexpect {{ that = {check} }}\n}}"));
    for options in EITHER_WAY {
        assert!(skipped(&run(&project, options).gives("s", "correct").result("s")) > 0.0);
    }
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), ignore = "time is real here")]
fn the_emulators_timestamps_follow_the_clock() {
    let queue = |name: &str| {
        let call =
            |operation: &str, input: &str| format!("service = \"sqs\"\noperation = \"{operation}\"\ninput = {input}");
        let create = call("CreateQueue", &format!("{{ QueueName = \"{name}\" }}"));
        let input = format!("{{ QueueUrl = steps.make_{name}.result.QueueUrl, AttributeNames = [\"All\"] }}");
        format!(
            "call \"make_{name}\" {{\n{create}\n}}\ncall \"{name}\" {{\n{}\n}}\n",
            call("GetQueueAttributes", &input)
        )
    };
    let made = |name: &str| format!("tonumber(steps.{name}.result.Attributes.CreatedTimestamp)");
    let check = format!("plan {{\nexpect {{ that = floor(({} - {}) / 3600) == 23 }}\n}}", made("b"), made("a"));
    let steps = format!("{}wait {{ duration = \"23h1m\" }}\n{}{check}", queue("a"), queue("b"));
    Project::new(PARAMETER).scenario("s", &steps).run().gives("s", "correct");
}

/// The provider tries for two minutes, at intervals that double from half a second up to ten, and then once more.
#[test]
#[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), ignore = "time is real here")]
fn a_retry_loop_makes_as_many_attempts_as_in_real_time() {
    let config = "resource \"aws_iam_role\" \"r\" {\n  assume_role_policy = jsonencode({ Statement = [{ Effect = \"Allow\" }] })\n}\n";
    let steps = r#"provider "aws" { versions = ["5.25.0"] }
        fault {
          service   = "iam"
          operation = "CreateRole"
          error     = "MalformedPolicyDocument"
          message   = "Invalid principal in policy"
        }
        apply {
          fails = true
          expect { that = contains([15, 16, 17, 18], length([for c in calls : c if c.operation == "CreateRole"])) }
        }"#;
    let project = Project::new(config);
    project.write("s.hcl", steps);
    for options in EITHER_WAY {
        assert!(skipped(&run(&project, options).gives("s", "correct").result("s")) > 0.0);
    }
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), ignore = "time is real here")]
fn time_is_real_on_request_under_a_shell_and_on_another_cloud() {
    let project = Project::new(&sleep_of("2s"));
    project.write("s.hcl", format!("{TIME}{APPLY}"));
    assert!(skipped(&run(&project, &[]).result("s")) > 0.0);
    let cloud = StandIn::start();
    for options in [&["--real-time"][..], &["--shell"], &["--cloud", &cloud.url()]] {
        let result = run(&project, options).gives("s", "correct").never_says("no time is skipped").result("s");
        assert_eq!(skipped(&result), 0.0, "{options:?}");
    }
}

#[track_caller]
fn assert_real_and_said_once(ran: &Ran, reason: &str) {
    assert_eq!(ran.exits(0).results().iter().map(skipped).collect::<Vec<_>>(), [0.0, 0.0]);
    assert_eq!(ran.says(reason).stderr.matches("no time is skipped").count(), 1, "{}", ran.stderr);
}

fn two_naps(more_config: &str) -> Project {
    let project = Project::new(&(sleep_of("2s") + more_config));
    project.write("a.hcl", format!("{TIME}{APPLY}")).write("b.hcl", format!("{TIME}{APPLY}"));
    project
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), ignore = "time is real here")]
fn time_is_real_beside_a_provider_whose_server_the_gateway_does_not_see() {
    let project = two_naps("terraform {\n  required_providers {\n    restapi = { version = \"3.0.0\" }\n  }\n}\n");
    assert_real_and_said_once(&project.run(), "restapi may talk to a server that the gateway does not see");
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), ignore = "time is real here")]
fn time_is_real_with_a_provider_that_cannot_be_patched() {
    let project = two_naps("");
    project.run().exits(0);
    let outside = Project::new("");
    let script = outside.path().join("wrapper");
    outside.write(
        "wrapper",
        format!("#!/bin/sh\nexec '{}'\n", cached_binary(&entries(), "hashicorp/time", None).display()),
    );
    std::fs::set_permissions(&script, std::fs::Permissions::from_mode(0o755)).unwrap();
    assert_real_and_said_once(&run(&project, &["--provider-path", script.to_str().unwrap()]), "not a Go program");
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), ignore = "time is real here")]
fn time_is_real_where_the_kernel_refuses_and_doctor_says_why() {
    let project = two_naps("");
    let python = moto_python();
    let sandbox = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/support/without_ptrace.py");
    let confined = |arguments: &[&str]| project.around(python.to_str().unwrap(), &[&[sandbox], arguments].concat());
    assert_real_and_said_once(&Ran::of(&mut confined(&["run", ".", "--json"])), "does not let tfrepro trace");
    let doctor = Ran::of(confined(&["doctor"]).env("TFREPRO_SOURCES", "").env("DOCKER_HOST", "unix:///nonexistent"));
    doctor.says("runs take real time").says("does not let tfrepro trace");
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), ignore = "time is real here")]
fn a_kept_copy_works_without_its_clock() {
    let project = Project::new(&sleep_of("1m"));
    project.write("s.hcl", format!("{TIME}{APPLY}"));
    let kept = tempfile::tempdir().unwrap();
    let mut command = project.command(&["run", "s.hcl", "--json", "--keep", "--no-relay"]);
    let result = Ran::of(command.env("TMPDIR", kept.path())).result("s");
    let mut show = std::process::Command::new(cached_binary(&entries(), "terraform", result["terraform"].as_str()));
    show.arg("show").current_dir(result["kept"].as_str().unwrap()).env("CHECKPOINT_DISABLE", "1");
    Ran::of(&mut show).exits(0).says("time_sleep.nap");
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), ignore = "time is real here")]
fn bisect_confirms_in_real_time_or_says_that_it_did_not() {
    for (nap, is_confirmed) in [("1s", true), ("5m", false)] {
        let project = Project::new(&format!("{LONG_PASSWORD}\n{}", sleep_of(nap)));
        project.write("s.hcl", format!("provider \"random\" {{}}\n{BCRYPT_STEPS}"));
        let ran = Ran::of(&mut project.command(&["bisect", "s.hcl", "--from", "3.5.0", "--to", "3.5.1", "--json"]));
        let found = ran.exits(0).json();
        assert_eq!(found["boundaries"][0]["after"], "3.5.1");
        assert_eq!(skipped(&found["confirmations"][1]) == 0.0, is_confirmed);
        let markdown = found["markdown"].as_str().unwrap();
        assert_eq!(markdown.contains("not confirmed in real time"), !is_confirmed, "{markdown}");
    }
}

#[test]
fn a_remote_clouds_latency_is_billed_to_the_cloud() {
    const HELD: f64 = 5.0;
    let cloud = StandIn::start();
    cloud.files.write("hold", "CreateTopic");
    let project = Project::new("resource \"aws_sns_topic\" \"t\" {}");
    project.scenario("s", "apply {\nfails = true\nexpect { that = !plan.empty }\n}");
    let mut command = project.command(&["run", ".", "--json", "--cloud", &cloud.url()]);
    let child = spawn(command.env("TFREPRO_STATE_DIR", cloud.state()));
    cloud.wait_for("CreateTopic");
    std::thread::sleep(std::time::Duration::from_secs_f64(HELD));
    cloud.files.write("hold", "");
    let result = Ran::from(child.wait_with_output().unwrap()).result("s");
    assert!(result["timings"]["cloud"].as_f64().unwrap() >= HELD, "{}", result["timings"]);
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), ignore = "time is real here")]
fn an_upgrade_goes_on_applying_until_only_what_is_stuck_is_left() {
    let config = r#"
        resource "time_sleep" "first" { create_duration = "6m" }
        resource "time_sleep" "second" {
          create_duration = "6m"
          depends_on      = [time_sleep.first]
        }
        resource "random_pet" "last" { depends_on = [time_sleep.second] }
        resource "time_sleep" "stuck" { create_duration = "20h" }
    "#;
    let ran = upgrade(&Project::new(config), ["--from", "3.6.0", "--to", "3.6.3"], &["--provider", "random"]);
    assert_eq!(ran.exits(3).each("unchecked", "address"), serde_json::json!(["time_sleep.stuck"]));
}
