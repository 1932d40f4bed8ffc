//! `minimize`.

use std::process::Command;

use rustix::process::Signal;

use crate::support::processes::{FOREVER, Process, spawn, wait_until};
use crate::support::shelf::{BCRYPT_STEPS, LONG_PASSWORD};
use crate::support::{Project, Ran, cached_binary, entries, read_in_repository};

const RELEASES: &str = "provider \"random\" {\n  versions = [\"3.5.0\", \"3.5.1\"]\n}\n";

fn files(project: &Project, folder: &str) -> Vec<String> {
    let all = walkdir::WalkDir::new(project.path().join(folder)).sort_by_file_name().into_iter().flatten();
    all.filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.path().strip_prefix(project.path()).unwrap().display().to_string())
        .collect()
}

#[test]
fn only_what_the_symptom_needs_is_left_formatted_and_running() {
    let config = r#"
variable "size" {}
variable "unused" {
  description = "goes"
}
locals {
  size = var.size
  other = random_pet.a.id
}
# The comment goes with it.
resource "random_pet" "a" { prefix = var.unused }
module "noise" { source = "./noise" }
module "secret" {
      source = "./secret"
      size = local.size
      note = local.other
}
output "o" { value = module.noise.name }
"#;
    let project = Project::new(config);
    project.write("noise/main.tf", "resource \"random_pet\" \"n\" {}\noutput \"name\" { value = random_pet.n.id }\n");
    project
        .write("extra.tf.json", r#"{"resource": {"random_integer": {"i": {"min": 1, "max": 2}}}}"#)
        .write("terraform.tfvars", "unused = \"u\"\n");
    project.write("secret/main.tf", "variable \"size\" {}\nvariable \"note\" { default = \"\" }\nresource \"random_password\" \"p\" {\nlength = var.size\nspecial = false\nkeepers = { note = var.note }\n}\n");
    let steps = format!(
        "vars = {{ size = 8 }}\n\nplan {{}}\n\napply {{}}\n\nmutate {{\n  vars = {{ size = 96, unused = \"v\" }}\n}}\n\n{BCRYPT_STEPS}\ndestroy {{}}\n"
    );
    project.write("s.hcl", format!("{RELEASES}\n{steps}"));
    Ran::of(&mut project.command(&["minimize", "s.hcl"])).exits(0).says("3.5.1 stays correct");

    assert_eq!(project.read("main.tf"), config);
    assert_eq!(
        files(&project, "minimized"),
        ["minimized/config/main.tf", "minimized/config/secret/main.tf", "minimized/scenario.hcl"]
    );
    let root = "variable \"size\" {}\nlocals {\n  size = var.size\n}\nmodule \"secret\" {\n  source = \"./secret\"\n  size   = local.size\n}\n";
    assert_eq!(project.read("minimized/config/main.tf"), root);
    assert_eq!(
        project.read("minimized/config/secret/main.tf"),
        "variable \"size\" {}\nresource \"random_password\" \"p\" {\n  length = var.size\n}\n"
    );
    let scenario = project.read("minimized/scenario.hcl");
    assert!(!["plan", "destroy", "apply {}", "unused"].iter().any(|word| scenario.contains(word)), "{scenario}");
    Ran::of(
        Command::new(cached_binary(&entries(), "terraform", None))
            .args(["fmt", "-check", "-recursive", "minimized"])
            .env("CHECKPOINT_DISABLE", "1")
            .current_dir(project.path()),
    )
    .exits(0);
    Ran::of(&mut project.command(&["run", "minimized", "--provider-version", "3.5.0", "--expect", "reproduced"]))
        .exits(0);
    Ran::of(&mut project.command(&["minimize", "s.hcl"])).exits(2).says("exists already");
}

#[test]
fn a_loose_check_does_not_drift_to_another_failure() {
    let project = Project::new(
        "variable \"n\" {\ndefault = 0\nsensitive = true\n}\nvariable \"word\" {\ndefault = \"planted-value\"\nsensitive = true\n}\nresource \"random_password\" \"p\" { length = var.n + 0 * length(var.word) }\n",
    );
    let steps = "vars = { n = 96 }\napply {\nexpect {\nthat = ok\nsymptom = !ok\n}\n}\n";
    project.write("s.hcl", format!("provider \"random\" {{ versions = [\"3.5.0\"] }}\n{steps}"));
    Ran::of(&mut project.command(&["minimize", "s.hcl"])).exits(0).says("no good release is known");
    Ran::of(&mut project.command(&["run", "minimized"])).says("exceeds 72 bytes");
    assert!(project.read("minimized/config/main.tf").contains("\"planted-value\"\n  sensitive = true"));
    Ran::of(&mut project.command(&["minimize", "s.hcl", "--out", "none", "--provider-version", "3.5.1"]))
        .exits(3)
        .says("nothing to minimize");
}

#[test]
fn an_interrupted_search_keeps_its_best_result() {
    let outside = Project::new("");
    // The sixth apply comes after the unrelated resource has gone.
    let hold = format!(
        "cd '{}'; echo >> runs; [ $(wc -l < runs) != 6 ] || {FOREVER}",
        outside.write("runs", "").path().display()
    );
    let holder = format!(
        "resource \"terraform_data\" \"hold\" {{\ninput = 1\nprovisioner \"local-exec\" {{ command = \"{hold}\" }}\n}}\n"
    );
    let project = Project::new(&format!("{LONG_PASSWORD}{holder}resource \"random_pet\" \"unrelated\" {{}}\n"));
    let check = "that = ok\nsymptom = !ok && can(plan.changes[\"terraform_data.hold\"]) && can(plan.changes[\"random_password.long\"])";
    project.write("s.hcl", format!("{RELEASES}apply {{\nexpect {{\n{check}\n}}\n}}\n"));
    let child = spawn(&mut project.command(&["minimize", "s.hcl"]));
    wait_until("a later run is held", || outside.read("runs").len() == 6);
    Process::of(&child).signal(Signal::INT);
    Ran::from(child.wait_with_output().unwrap()).exits(130).says("the best result so far");
    assert!(!project.read("minimized/config/main.tf").contains("unrelated"));
    Ran::of(&mut project.command(&["run", "minimized"])).exits(0).says("reproduced");
}

#[test]
#[ignore = "takes minutes; run it with --ignored"]
fn the_lifecycle_hook_bug_is_dug_out_of_forty_resources() {
    let unrelated = (0..10).map(|number| {
        r#"
resource "aws_sns_topic" "tN" { name = "topic-N" }
resource "aws_cloudwatch_log_group" "lN" { name = "${aws_sns_topic.tN.name}-log" }
resource "aws_iam_user" "uN" { name = "user-N" }
resource "aws_ssm_parameter" "pN" {
  name  = "/p/N"
  type  = "String"
  value = aws_iam_user.uN.arn
}
"#
        .replace('N', &number.to_string())
    });
    let project = Project::new(
        &(read_in_repository("terraform/aws/asg-lifecycle-hook/main.tf") + &unrelated.collect::<String>()),
    );
    project.write(
        "s.hcl",
        read_in_repository("scenarios/aws/asg-lifecycle-hook.hcl")
            .replace("../../terraform/aws/asg-lifecycle-hook", "."),
    );
    Ran::of(&mut project.command(&["minimize", "s.hcl"])).exits(0).says("5.25.0 stays correct");
    let config = project.read("minimized/config/main.tf");
    let blocks = Vec::from_iter(config.lines().filter(|line| line.ends_with('{') && !line.starts_with(' ')));
    let needed = [
        "variable \"heartbeat\" {",
        "resource \"aws_launch_template\" \"web\" {",
        "resource \"aws_autoscaling_group\" \"web\" {",
    ];
    assert_eq!(blocks, needed, "{config}");
}
