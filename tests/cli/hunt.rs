//! `hunt`. No test rests on its budget: each plays all the trials that it asks for.

use rustix::process::Signal;
use serde_json::{Value as Json, json};

use crate::support::processes::{Process, descendants_of, spawn, wait_until, wait_until_gone};
use crate::support::{Decoy, PET, Project, Ran, SHUFFLE, pet_that_runs, read_in_repository};

fn hunt(project: &Project, release: &str, options: &str) -> Ran {
    let mut command = project.command(&["hunt", ".", "--json", "--budget", "1h", "--provider-version", release]);
    Ran::of(command.args(options.split_whitespace()))
}

/// The one undoubted finding at `address`, whose scenario must tell the bad release from the good.
#[track_caller]
fn finds(project: &Project, ran: &Ran, check: &str, address: &str, [bad, good]: [&str; 2]) -> Json {
    let report = ran.exits(1).json();
    let is_it = |finding: &&Json| finding["address"] == address && finding["doubted"] == false;
    let found = Vec::from_iter(report["findings"].as_array().unwrap().iter().filter(is_it));
    let [finding] = found[..] else { panic!("{report:#}") };
    assert_eq!(finding["check"], check);
    let scenario = finding["scenario"].as_str().unwrap();
    let run = ["run", scenario, "--json", "--provider-version", bad, "--provider-version", good];
    assert_eq!(Ran::of(&mut project.command(&run)).exits(0).verdicts(), ["reproduced", "correct"]);
    finding.clone()
}

fn of_corpus(name: &str) -> Project {
    Project::new(&read_in_repository(&format!("terraform/aws/{name}/main.tf")))
}

#[test]
fn an_edit_inside_a_module_is_found_and_minimized() {
    let reader = PET.replace("{}", "{ keepers = module.m }");
    let project = Project::new(&format!("module \"m\" {{ source = \"./m\" }}\n{reader}"));
    let output = "output \"id\" { value = random_shuffle.s.id }\n";
    project.write("m/main.tf", SHUFFLE.replace("}\n", "  seed = \"needless\"\n}\n") + output);
    let ran = hunt(&project, "3.6.0", "--checks edit --out out");
    let finding = finds(&project, &ran, "always", "module.m.random_shuffle.s", ["3.6.0", "3.6.1"]);
    assert_eq!(finding["minimized"], true);
    let folder = finding["scenario"].as_str().unwrap().trim_end_matches("scenario.hcl");
    assert!(!project.read(&format!("{folder}config/main.tf")).contains("random_pet"));
    assert!(!project.read(&format!("{folder}config/m/main.tf")).contains("needless"));
}

#[test]
fn against_keeps_only_what_the_other_release_does_not_show() {
    let project = Project::new(SHUFFLE);
    let against = |other: &str| hunt(&project, "3.6.0", &format!("--checks edit --no-minimize --against {other}"));
    assert_eq!(against("previous").exits(0).json()["findings"], json!([]));
    assert_eq!(against("3.6.1").exits(1).each("findings", "check"), json!(["always"]));
}

#[test]
fn shards_share_the_trials_and_a_sound_config_gives_nothing() {
    let project = Project::new("resource \"random_id\" \"i\" { byte_length = 4 }\n");
    let trials = |options: &str| hunt(&project, "3.6.3", options).exits(0).json()["trials"].as_u64().unwrap();
    let parts = [trials("--shard 1/2"), trials("--shard 2/2 --seed 7")];
    assert!(!parts.contains(&0));
    assert_eq!(parts[0] + parts[1], trials(""));
    assert!(!project.path().join("findings").exists());
}

#[test]
fn an_import_that_loses_what_the_api_returns_is_found() {
    let project = of_corpus("iam-role-policy-import-name-prefix");
    let ran = hunt(&project, "3.5.0", "--checks import --no-minimize");
    finds(&project, &ran, "import", "aws_iam_role_policy.metrics", ["3.5.0", "5.25.0"]);
}

#[test]
fn a_destroy_that_fails_over_what_is_gone_is_found() {
    let project = of_corpus("dhcp-options-already-gone");
    let ran = hunt(&project, "5.25.0", "--checks vanish --no-minimize");
    finds(&project, &ran, "vanish", "aws_vpc_dhcp_options.office", ["5.25.0", "5.100.0"]);
}

#[test]
fn an_update_that_never_reaches_the_cloud_is_found() {
    let project = of_corpus("asg-lifecycle-hook");
    // The share that has the edit of the hook's timeout.
    let ran = hunt(&project, "5.24.0", "--checks edit --no-minimize --shard 27/100");
    finds(&project, &ran, "edit", "aws_autoscaling_group.web", ["5.24.0", "5.25.0"]);
    ran.says("never sends the value");
}

#[test]
fn an_unknown_value_that_is_taken_for_an_empty_one_is_found_once() {
    let project = of_corpus("cloudcontrol-write-only");
    let ran = hunt(&project, "5.25.0", "--checks unknown --no-minimize");
    assert_eq!(ran.exits(1).says("DescribeTypeInput.TypeName").each("findings", "check"), json!(["unknown"]));
}

#[test]
fn a_panic_is_found_whichever_checks_are_asked_for() {
    let project = of_corpus("glue-connection-empty-block-panic");
    let ran = hunt(&project, "5.29.0", "--checks import --no-minimize");
    finds(&project, &ran, "always", "aws_glue_connection.warehouse", ["5.29.0", "5.30.0"]);
}

#[test]
fn a_refused_config_is_a_finding_only_if_another_release_takes_it() {
    let project = of_corpus("alarm-percentile-stat-rejected");
    let options = "--checks settle --no-minimize --against 3.45.0";
    finds(
        &project,
        &hunt(&project, "3.44.0", options),
        "settle",
        "aws_cloudwatch_metric_alarm.checkout",
        ["3.44.0", "3.45.0"],
    );

    project.write(
        "main.tf",
        project.read("main.tf").replace("GreaterThanOrEqualToThreshold\"", "Above\"\nunit = 1\nnone = 1"),
    );
    assert_eq!(hunt(&project, "3.44.0", options).exits(3).json()["findings"], json!([]));
}

#[test]
fn what_the_emulator_or_the_config_causes_is_no_finding() {
    let project = Project::new(
        r#"resource "aws_rum_app_monitor" "gap" {
          name   = "m"
          domain = "example.com"
        }
        resource "aws_sns_topic" "stamped" { display_name = timestamp() }
        resource "aws_s3_bucket" "sound" {}
        resource "aws_s3_bucket_versioning" "ignoring" {
          bucket = aws_s3_bucket.sound.id
          versioning_configuration { status = "Enabled" }
          lifecycle { ignore_changes = all }
        }"#,
    );
    let ran = hunt(&project, "5.100.0", "--checks settle,import,vanish");
    assert_eq!(ran.exits(0).says("CreateAppMonitor is not emulated").json()["findings"], json!([]));
    assert_eq!(ran.each("unchecked", "address"), json!(["aws_rum_app_monitor.gap"]));
    assert!(ran.json()["trials"].as_u64() >= Some(2));
}

#[test]
fn nothing_runs_on_this_machine_or_is_saved_that_would() {
    let outside = Project::new("");
    let touch = format!("touch {}/ran", outside.path().display());
    let decoy = Decoy::new();
    let provisioned =
        SHUFFLE.replace("}\n", &format!("  provisioner \"local-exec\" {{ command = \"{touch}\" }}\n}}\n"));
    let reaching = format!(
        "data \"external\" \"x\" {{ program = [\"sh\", \"-c\", \"{touch}\"] }}\n\
         resource \"random_id\" \"follower\" {{ byte_length = data.external.x.result.n }}\n\
         data \"http\" \"page\" {{ url = \"{}\" }}\n",
        decoy.url
    );
    let project = Project::new(&format!("{}{provisioned}{reaching}", pet_that_runs(&touch)));
    let options = "--provider random --checks edit --no-minimize";
    hunt(&project, "3.6.0", options).exits(2).says("--trust");
    if cfg!(target_os = "linux") {
        let ran = hunt(&project, "3.6.0", &format!("{options} --trust"));
        ran.says("a provisioner (main.tf:2)").says("data.external.x").says("network is unreachable");
        finds(&project, &ran, "always", "random_shuffle.s", ["3.6.0", "3.6.1"]);
    }
    assert!(!outside.path().join("ran").exists());
    decoy.assert_untouched();
}

#[test]
fn a_report_holds_no_secret() {
    let project = Project::new(
        "variable \"word\" {\n  sensitive = true\n  default = \"open-sesame\"\n}\n\
         resource \"random_id\" \"i\" { byte_length = tonumber(nonsensitive(var.word)) }\n",
    );
    hunt(&project, "3.6.3", "").exits(3).says("cannot convert").never_says("open-sesame");
}

#[test]
fn an_interruption_keeps_what_was_found() {
    let many: String = (0..40).map(|n| format!("resource \"random_id\" \"i{n}\" {{ byte_length = 4 }}\n")).collect();
    let project = Project::new(&format!("{SHUFFLE}{many}"));
    let child =
        spawn(&mut project.command(&["hunt", ".", "--json", "--checks", "edit", "--provider-version", "3.6.0"]));
    wait_until("a finding", || project.path().join("findings/01-always-random_shuffle/scenario.hcl").exists());
    let harness = Process::of(&child);
    let children = descendants_of(&harness);
    harness.signal(Signal::INT);
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!(ran.exits(130).each("findings", "address"), json!(["random_shuffle.s"]));
    assert!(ran.json()["trials"].as_u64() > Some(0));
    wait_until_gone(&children);
}

#[test]
fn a_hunt_that_could_not_look_does_not_pass() {
    let project = Project::new(SHUFFLE);
    hunt(&project, "3.6.0", "--checks vanish").exits(3).says("no trial");
    Ran::of(&mut project.command(&["hunt", ".", "--provider-version", "3.6.0", "--budget", "0s"]))
        .exits(3)
        .says("ran out");
    let against_nothing = hunt(&project, "3.6.0", "--against 3.6.99");
    assert!(matches!(against_nothing.says("3.6.99").code, Some(2 | 3)));
}

#[test]
fn bad_usage_is_refused_before_any_work() {
    let project = Project::new(SHUFFLE);
    for (options, words) in [
        ("--checks edit,drift", "the checks are settle, import"),
        ("--cloud localstack", "reaches no real system"),
        ("--against 3.6.0", "the release to hunt on"),
        ("--shard 3/2", "write I/N"),
        ("--out .", "exists already"),
        ("--out main.tf/below", "cannot write to"),
    ] {
        hunt(&project, "3.6.0", options).exits(2).says(words);
    }
}
