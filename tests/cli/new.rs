//! `new`.

use crate::support::{Project, Ran, pet_that_runs, read_in_repository};

#[test]
fn a_report_that_does_not_say_what_is_wrong_leaves_a_gap_that_check_points_at() {
    let project = Project::new("");
    project.write("report.md", include_str!("../fixtures/report.md").replace('\n', "\r\n"));
    let new = || Ran::of(&mut project.command(&["new", "delay", "--from-report", "report.md"]));
    new().exits(0).says("made stand-ins for aws_kms_key.queue, local.owner, var.team").says("fill in each TODO");
    let scenario = project.read("scenarios/aws/delay.hcl");
    let config = project.read("terraform/aws/delay/main.tf");
    assert!(
        scenario.contains("versions = [\"3.5.0\", \"3.6.0\"]") && scenario.contains("version = \"3.6.3\""),
        "{scenario}"
    );
    assert!(scenario.contains("set = { \"aws_sqs_queue.jobs.delay_seconds\" = 20 }"), "{scenario}");
    Ran::of(&mut project.command(&["check"])).exits(2).says("this gap is yours to fill in").says("that    = TODO");
    new().exits(2).says("exists already");
    assert_eq!(project.read("terraform/aws/delay/main.tf"), config);

    project.write("scenarios/aws/delay.hcl", scenario.replace("that    = TODO", "that = ok").replace("TODO", "!ok"));
    Ran::of(&mut project.command(&["check"])).exits(0);
    project.write("prose.txt", "It is broken.\n");
    Ran::of(&mut project.command(&["new", "other", "--from-report", "prose.txt"]))
        .exits(2)
        .says("no Terraform resource");
}

const RENAMED_FUNCTION: &str = r#"Renaming replaces a function

+ provider registry.terraform.io/hashicorp/aws v5.25.0

### Terraform Configuration Files

```hcl
resource "aws_lambda_function" "f" {
  function_name = var.name
  role          = aws_iam_role.runner.arn
  kms_key_arn   = data.aws_kms_key.shared.arn
  filename      = "build/code.zip"
  handler       = "main.run"
  runtime       = "python3.11"

  vpc_config {
    subnet_ids         = module.network.private_subnets
    security_group_ids = ["sg-0123abcd"]
  }
}

resource "aws_s3_bucket_versioning" "v" {
  bucket = var.bucket
  versioning_configuration { status = "Enabled" }
}
```

### Expected Behavior

An update in place.

### Actual Behavior

```
  # aws_lambda_function.f must be replaced
-/+ resource "aws_lambda_function" "f" {
      ~ function_name = "a" -> "b" # forces replacement
    }
```

### Steps to Reproduce

1. `terraform apply`
2. Change `function_name` to `"renamed"`, and run `terraform plan`
"#;

#[test]
fn stand_ins_apply_and_a_quoted_plan_gives_a_verdict_with_no_edit() {
    let project = Project::new("");
    project.write("my report.md", RENAMED_FUNCTION);
    Ran::of(&mut project.command(&["new", "my bugs/rename.hcl", "--from-report", "my report.md"]))
        .exits(0)
        .says("tfrepro run 'my bugs/rename.hcl'");
    Ran::of(&mut project.command(&["run", "my bugs", "--json"])).gives("rename", "reproduced");
}

#[test]
#[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), ignore = "time is real here")]
fn every_usual_stand_in_applies() {
    let usual = read_in_repository("harness/core/src/intake/stand_ins/usual.tf");
    let mut addresses = Vec::new();
    for line in usual.lines() {
        match Vec::from_iter(line.split('"'))[..] {
            ["resource ", type_name, ..] => addresses.push(format!("{type_name}.wanted.id")),
            ["data ", type_name, ..] => addresses.push(format!("data.{type_name}.wanted.id")),
            _ => {}
        }
    }
    let config =
        format!("resource \"aws_sns_topic\" \"t\" {{}}\noutput \"ids\" {{ value = [{}] }}", addresses.join(", "));
    let project = Project::new("");
    project.write("report.md", format!("```\n{config}\n```\n\nError: the topic has no name at all\n"));
    Ran::of(&mut project.command(&["new", "usual.hcl", "--from-report", "report.md"])).exits(0);
    Ran::of(&mut project.command(&["run", "usual.hcl", "--json", "--provider-version", "6.46.0"]))
        .gives("usual", "correct");
}

#[test]
fn a_data_source_finds_its_stand_in_and_plain_words_give_a_verdict() {
    let config = r#"data "aws_instance" "web" {
          filter {
            name   = "tag:Name"
            values = ["web"]
          }
        }
        resource "aws_spot_instance_request" "r" {
          ami           = data.aws_instance.web.ami
          instance_type = "t3.micro"
          metadata_options { http_tokens = "required" }
        }"#;
    let project = Project::new("");
    project.write("report.md", format!("aws_spot_instance_request ignores metadata_options\n\n```\n{config}\n```\n"));
    Ran::of(&mut project.command(&["new", "s.hcl", "--from-report", "report.md"])).exits(0);
    let run = || Ran::of(&mut project.command(&["run", "s.hcl", "--json", "--provider-version", "5.25.0"]));
    run().gives("s", "reproduced");
    project.write("s/main.tf", project.read("s/main.tf").replace("\"aws_spot_instance_request\"", "\"aws_instance\""));
    run().gives("s", "correct");
}

#[test]
fn a_draft_that_could_act_on_the_host_does_not_run() {
    let project = Project::new("");
    let config = pet_that_runs(&format!("touch '{}/ran'", project.path().display()));
    project.write("report.md", format!("```\n{config}```\n\nError: the pet has no name at all\n"));
    Ran::of(&mut project.command(&["new", "pet.hcl", "--from-report", "report.md"]))
        .exits(0)
        .says("main.tf:2: a provisioner");
    Ran::of(&mut project.command(&["run", "pet.hcl"])).exits(2).says("this gap is yours to fill in");
    assert!(!project.path().join("ran").exists());
}

#[test]
fn a_scenario_is_started_around_a_config_and_runs_once_filled_in() {
    let project = Project::new("");
    project.write("my \"infra\"/main.tf", "variable \"n\" {}\nresource \"random_pet\" \"p\" { length = var.n }\n");
    Ran::of(&mut project.command(&["new", "bugs/pet.hcl", "--config", "my \"infra\""])).exits(0);
    let filled = project
        .read("bugs/pet.hcl")
        .replace("n = TODO", "n = 1")
        .replace("that    = TODO", "that = plan.empty")
        .replace("TODO", "!plan.empty");
    project.write("bugs/pet.hcl", filled);
    Ran::of(&mut project.command(&["run", "bugs", "--json", "--provider-version", "3.6.3"]))
        .exits(0)
        .gives("pet", "correct");
    Ran::of(&mut project.command(&["new", "../escape"])).exits(2);
    Ran::of(&mut project.command(&["new", "blank"])).exits(0).says("terraform/aws/blank/main.tf");
}
