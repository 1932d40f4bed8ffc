//! Harness trouble is never a verdict. In each scenario any failure would show the symptom.

use rustix::process::Signal;

use crate::support::processes::{HeldRun, wait_until_gone};
use crate::support::{ANY_FAILURE, PARAMETER, PET, Project, RANDOM, Ran, TIME};

#[test]
fn an_operation_that_moto_lacks_is_named_and_not_retried() {
    let config = r#"
        variable "metrics" { default = ["GroupMinSize"] }
        resource "aws_launch_configuration" "c" {
          image_id      = "ami-12c6146b"
          instance_type = "t3.micro"
        }
        resource "aws_autoscaling_group" "g" {
          launch_configuration = aws_launch_configuration.c.name
          availability_zones   = ["us-east-1a"]
          min_size             = 0
          max_size             = 1
          enabled_metrics      = var.metrics
        }"#;
    let call = |service: &str, operation: &str| {
        format!("call {{\nservice = \"{service}\"\noperation = \"{operation}\"\n{ANY_FAILURE}\n}}")
    };
    let disabling = format!("apply {{}}\nmutate {{ vars = {{ metrics = [] }} }}\napply {{\n{ANY_FAILURE}\n}}");
    let deletion = call("s3", "DeleteBucketMetricsConfiguration");
    let deletion = deletion.replace("expect", "input = { Bucket = \"bkt\", Id = \"i\" }\nexpect");
    let ran = Project::new(config)
        .scenario("provider", &format!("corrections_off = [\"autoscaling-metrics\"]\n{disabling}"))
        .scenario("s3", &format!("corrections_off = [\"s3-named-configurations\"]\n{deletion}"))
        .scenario("rest-operation", &call("lambda", "GetAccountSettings"))
        .scenario(
            "whole-service",
            &call("braket", "SearchDevices").replace("expect", "input = { filters = [] }\nexpect"),
        )
        .run();
    ran.exits(3)
        .is_inconclusive("provider", "autoscaling DisableMetricsCollection is not emulated")
        .is_inconclusive("s3", "s3 DeleteBucketMetricsConfiguration is not emulated")
        .is_inconclusive("rest-operation", "lambda GetAccountSettings is not emulated")
        .is_inconclusive("whole-service", "braket SearchDevices is not emulated");
    let calls = ran.result("provider")["steps"][2]["calls"].clone();
    assert_eq!(
        calls.as_array().unwrap().iter().filter(|call| call["operation"] == "DisableMetricsCollection").count(),
        1
    );
}

#[test]
fn a_gap_that_the_provider_retries_ends_the_step() {
    let config = r#"
        variable "release" { default = "16.4" }
        resource "aws_rds_global_cluster" "g" {
          global_cluster_identifier = "g"
          engine                    = "aurora-postgresql"
          engine_version            = var.release
        }"#;
    // Release 5 gives up at once.
    let steps = r#"provider "aws" { versions = ["6.46.0"] }
        corrections_off = ["rds-global-clusters"]
        apply {}
        mutate { vars = { release = "17.1" } }
        apply {
          expect {
            that    = ok
            symptom = timed_out
          }
        }"#;
    let ran = Project::new(config).write("s.hcl", steps).run();
    ran.is_inconclusive("s", "rds ModifyGlobalCluster is not emulated, and the provider kept retrying it");
    ran.never_says("timed out").never_says("was interrupted");
}

#[test]
fn a_refused_host_is_inconclusive() {
    let config =
        "data \"aws_ip_ranges\" \"r\" {\n  services = [\"ec2\"]\n  url = \"https://ranges.invalid/all.json\"\n}\n";
    Project::new(config)
        .scenario("s", &format!("plan {{\n{ANY_FAILURE}\n}}"))
        .run()
        .is_inconclusive("s", "refused ranges.invalid");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /dev/full")]
fn a_full_disk_is_inconclusive() {
    let config = "resource \"aws_sns_topic\" \"t\" {\n  provisioner \"local-exec\" { command = \"echo x | cat > /dev/full\" }\n}\n";
    Project::new(config)
        .scenario("s", &format!("apply {{\n{ANY_FAILURE}\n}}"))
        .run()
        .is_inconclusive("s", "no space left");
}

#[test]
fn a_kill_from_outside_is_inconclusive() {
    for (victim, signal, options, cause) in [
        ("terraform apply", Signal::KILL, &[][..], "Terraform was killed"),
        ("terraform apply", Signal::TERM, &[], "interrupted from outside"),
        ("terraform apply", Signal::QUIT, &[], "Terraform itself crashed (SIGQUIT"),
        ("touch held", Signal::KILL, &[], "a provisioner was killed"),
        ("terraform-provider-aws", Signal::KILL, &[], "ended without a panic"),
        ("terraform-provider-aws", Signal::KILL, &["--no-relay"], "ended without a panic"),
        ("main.py", Signal::KILL, &[], "the emulator stopped"),
    ] {
        let run = HeldRun::start(options);
        let mut victims = run.descendants_named(victim);
        if victim == "touch held" {
            // Any others are passing forks of the provisioner's shell.
            victims.truncate(1);
        }
        for process in victims {
            process.signal(signal);
        }
        let ran = if signal == Signal::TERM { run.finish().1 } else { run.release() };
        ran.exits(3).is_inconclusive("held", cause);
    }
}

#[test]
fn no_protocol_goes_on_retrying_a_dead_emulator() {
    let later = r#"
        resource "aws_sqs_queue" "query" { name = aws_sns_topic.first.name }
        resource "aws_key_pair" "ec2" { public_key = aws_sns_topic.first.name }
        resource "aws_s3_bucket" "s3" { bucket = aws_sns_topic.first.name }
        resource "aws_route53_zone" "rest_xml" { name = aws_sns_topic.first.name }
        resource "aws_ecr_repository" "json" { name = aws_sns_topic.first.name }
        resource "aws_api_gateway_rest_api" "rest_json" { name = aws_sns_topic.first.name }"#;
    // The first is built on version 1 of the Go SDK, which retries an error that it cannot parse.
    for version in ["3.5.0", "6.46.0"] {
        let run = HeldRun::before(later, "20m", &["--provider-version", version]);
        let terraform = run.descendants_named("terraform apply").remove(0);
        for process in run.descendants_named("main.py") {
            process.signal(Signal::KILL);
        }
        run.project.write("released", "");
        // The provider's 25 retries would outlast this wait, as the step's timeout does.
        wait_until_gone(&[terraform]);
        run.finish().1.exits(3).is_inconclusive("held", "the emulator stopped");
    }
}

#[test]
fn a_variables_file_that_terraform_cannot_read_gives_no_verdict() {
    let project = Project::new(&format!("{PET}variable \"n\" {{ default = 1 }}\n"));
    project.write("s.hcl", format!("{RANDOM}plan {{\n{ANY_FAILURE}\n}}"));
    project.write("terraform.tfvars", "n = two\n").run().exits(3).is_inconclusive("s", "Variables not allowed");
}

#[test]
fn a_steps_own_timeout_is_evidence() {
    let project = Project::new("resource \"time_sleep\" \"s\" { create_duration = \"1h\" }");
    let steps = "apply {\ntimeout = \"5s\"\nexpect {\nthat = ok\nsymptom = timed_out\n}\n}";
    project.write("s.hcl", format!("{TIME}{steps}"));
    Ran::of(&mut project.command(&["run", ".", "--json", "--real-time"])).gives("s", "reproduced");
}

#[test]
fn a_provider_that_cannot_start_is_inconclusive() {
    let project = Project::new(PARAMETER);
    project.scenario("s", &format!("plan {{\n{ANY_FAILURE}\n}}"));
    Ran::of(&mut project.command(&["run", ".", "--json", "--provider-path", "/usr/bin/false"]))
        .is_inconclusive("s", "could not start");
}

/// Inside a `check` block, the data source's failure is only a warning.
#[test]
fn trouble_that_fails_no_step_is_listed_with_the_verdict() {
    let config = r#"
        check "reachable" {
          data "aws_ip_ranges" "r" {
            services = ["ec2"]
            url      = "https://ranges.invalid/all.json"
          }
          assert {
            condition     = data.aws_ip_ranges.r.url != ""
            error_message = "unreachable"
          }
        }"#;
    let ran =
        Project::new(&format!("{PARAMETER}{config}")).scenario("s", "plan {\nexpect { that = !plan.empty }\n}").run();
    let listed =
        ran.gives("s", "correct").says("shrugged off: the gateway refused").result("s")["shrugged_off"].to_string();
    assert!(listed.contains("ranges.invalid"), "{listed}");
}
