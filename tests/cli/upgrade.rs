//! `upgrade` from a config.

use serde_json::json;

use crate::support::upgrades::{NULL_KEEPER, TO_THE_BAD_RANDOM, upgrade};
use crate::support::{Decoy, MONITOR, PET, Project, Ran, pet_that_runs};

const TO_AWS_6: [&str; 4] = ["--from", "5.100.0", "--to", "6.46.0"];
const NEVER_SETTLES: &str = "resource \"random_pet\" \"clock\" {\n  keepers = { now = uuid() }\n}\n";
const QUEUE: &str = "resource \"aws_sqs_queue\" \"q\" { name = \"q\" }\n";

#[test]
fn noise_is_subtracted_and_a_saved_scenario_can_be_minimized_and_bundled() {
    let project = Project::new(&format!("{PET}{NULL_KEEPER}{NEVER_SETTLES}"));
    let outside = Project::new("");
    let out = outside.path().join("found");
    let ran = upgrade(&project, TO_THE_BAD_RANDOM, &["--bisect", "--out", out.to_str().unwrap()]);
    ran.exits(1).says("Introduced after 3.1.0, by [3.4.1](https://github.com/hashicorp/terraform-provider-random/");
    assert_eq!(ran.each("changes", "address"), json!(["random_pet.kept"]));
    assert_eq!(ran.each("noise", "address"), json!(["random_pet.clock"]));
    assert_eq!(std::fs::read_dir(project.path()).unwrap().count(), 1);

    let saved = "found/01-random_pet-kept.hcl";
    assert_eq!(Ran::of(&mut outside.command(&["run", saved, "--json"])).exits(0).verdicts(), ["correct", "reproduced"]);
    Ran::of(&mut outside.command(&["minimize", saved, "--out", "small"])).exits(0);
    Ran::of(&mut outside.command(&["bundle", "small/scenario.hcl"])).exits(0);
}

#[test]
fn the_release_in_use_is_that_of_the_lock_file() {
    let project = Project::new(PET);
    let run = || Ran::of(&mut project.command(&["upgrade", ".", "--to", "3.4.2"]));
    run().exits(2).says("--from");
    project.write(
        ".terraform.lock.hcl",
        "provider \"registry.terraform.io/hashicorp/random\" {\n  version = \"3.1.0\"\n}\n",
    );
    run().exits(0).says("random 3.1.0 → 3.4.2: no change");
    upgrade(&project, ["--from", "3.4.2", "--to", "3.1.0"], &[]).exits(2).says("is older than");
    upgrade(&project, TO_THE_BAD_RANDOM, &["--cloud", "http://127.0.0.1:9"]).exits(2).says("no other cloud");
}

#[test]
fn all_that_a_release_removed_or_deprecated_is_shown_in_one_run() {
    let config = r#"resource "aws_eip" "old" {
  vpc = true
}
resource "aws_launch_template" "old" {
  elastic_gpu_specifications { type = "eg1.medium" }
}
data "aws_region" "here" {}
resource "aws_sqs_queue" "q" { name = data.aws_region.here.name }
resource "aws_simpledb_domain" "gone" { name = "gone" }
"#;
    let ran = upgrade(&Project::new(config), TO_AWS_6, &[]);
    assert_eq!(ran.exits(1).each("errors", "line"), json!([2, 5, 9]), "{}", ran.stdout);
    assert_eq!(ran.each("deprecations", "line"), json!([8]));
    assert_eq!(ran.each("changes", "address"), json!([]));
    ran.says("`main.tf:2`");
}

#[test]
fn what_the_emulator_cannot_create_is_named_and_the_rest_is_checked() {
    let follower = "resource \"aws_sns_topic\" \"t\" { display_name = aws_rum_app_monitor.m.app_monitor_id }\n";
    let ran = upgrade(&Project::new(&format!("{QUEUE}{MONITOR}{follower}")), TO_AWS_6, &[]);
    ran.exits(3).says("cannot tell").says("CreateAppMonitor is not emulated");
    assert_eq!(ran.each("unchecked", "address"), json!(["aws_rum_app_monitor.m", "aws_sns_topic.t"]));
    assert_eq!(ran.json()["compared"], 1);
}

#[test]
fn nothing_runs_on_this_machine_even_with_trust() {
    let outside = Project::new("");
    let touch = format!("touch {}/ran", outside.path().display());
    let decoy = Decoy::new();
    let reaching = format!(
        r#"data "external" "x" {{ program = ["sh", "-c", "{touch}"] }}
        data "terraform_remote_state" "r" {{
          backend = "http"
          config  = {{ address = "{}" }}
        }}
        resource "random_pet" "follower" {{ prefix = data.external.x.result.name }}"#,
        decoy.url
    );
    let project = Project::new(&format!("{}{reaching}", pet_that_runs(&touch)));
    let ran = upgrade(&project, ["--from", "3.5.1", "--to", "3.6.3"], &["--trust", "--provider", "random"]);
    ran.exits(3).says("a provisioner (main.tf:2)").says("data.external.x").says("data.terraform_remote_state.r");
    assert_eq!(ran.json()["compared"], 1);
    assert!(!outside.path().join("ran").exists());
    decoy.assert_untouched();
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux can cut off a provider's network")]
fn a_provider_that_is_not_inert_needs_trust_and_has_no_network() {
    let decoy = Decoy::new();
    let project = Project::new(&format!("{PET}data \"http\" \"page\" {{ url = \"{}\" }}\n", decoy.url));
    let releases = ["--from", "3.5.1", "--to", "3.6.3"];
    upgrade(&project, releases, &["--provider", "random"]).exits(2).says("--trust");
    upgrade(&project, releases, &["--provider", "random", "--trust", "--no-relay"]).exits(2).says("--no-relay");
    let ran = upgrade(&project, releases, &["--provider", "random", "--trust"]);
    assert_eq!(ran.exits(3).each("unchecked", "address"), json!(["data.http.page"]));
    ran.says("network is unreachable");
    decoy.assert_untouched();
}

#[test]
fn bisect_subtracts_the_same_noise() {
    let project = Project::new(&format!("{NULL_KEEPER}{NEVER_SETTLES}"));
    let bisect =
        |from, to| Ran::of(&mut project.command(&["bisect", ".", "--upgrade", "--from", from, "--to", to, "--json"]));
    let ran = bisect("3.1.0", "3.4.1");
    assert_eq!(ran.exits(0).each("boundaries", "after"), json!(["3.4.1"]));
    assert!(!ran.json()["symptom"].as_str().unwrap().contains("clock"));

    project.write("main.tf", NEVER_SETTLES);
    let ran = bisect("3.1.0", "3.4.1");
    ran.exits(3).says("No boundary").says("left out as noise");
    ran.says("No source had these releases: 3.2.0, 3.3.0, 3.4.0");
}

#[test]
fn a_folder_that_cannot_be_written_is_refused_before_any_work() {
    let project = Project::new(NULL_KEEPER);
    upgrade(&project, TO_THE_BAD_RANDOM, &["--out", "main.tf/below"]).exits(2).says("cannot write to");
}
