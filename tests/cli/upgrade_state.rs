//! `upgrade --state`, and scenarios that start from a state.

use rustix::process::Signal;
use serde_json::{Value as Json, json};

use crate::support::processes::{Process, spawn, wait_until};
use crate::support::upgrades::{FROM_STATE, NULL_KEEPER, SECRET, TO_THE_BAD_RANDOM, applied, files_with, upgrade};
use crate::support::{MONITOR, PET, Project, Ran};

#[test]
fn a_change_is_found_and_no_secret_of_the_state_is_shown_or_left() {
    let password = "resource \"random_password\" \"p\" {\n  length = 22\n  min_upper = 2\n}\n";
    let follower = "resource \"random_pet\" \"f\" {\n  keepers = { unset = null, a = nonsensitive(random_password.p.result) }\n}\n";
    let project = applied(&format!("{password}{follower}"), "random", "3.1.0");
    let mut state: Json = serde_json::from_str(&project.read("prod.tfstate")).unwrap();
    state["resources"][0]["instances"][0]["attributes"]["result"] = SECRET.into();
    state["resources"][1]["instances"][0]["attributes"]["keepers"]["a"] = SECRET.into();
    project.write("prod.tfstate", state.to_string());

    let outside = Project::new("");
    let [out, logs] = ["found", "logs"].map(|name| outside.path().join(name).display().to_string());
    let mut command = project.command(&["upgrade", ".", "--json", "-vv", "--out", &out, "--logs", &logs]);
    let ran = Ran::of(command.args(TO_THE_BAD_RANDOM).args(FROM_STATE).env("TMPDIR", outside.path()));
    ran.exits(1).says("only a refresh brings").never_says(SECRET);
    assert_eq!(ran.each("changes", "address"), json!(["random_password.p", "random_pet.f"]));
    assert_eq!(files_with(SECRET, outside.path()), [""; 0]);
    assert_eq!(project.read("prod.tfstate"), state.to_string());

    let saved = "found/01-random_password-p.hcl";
    assert!(outside.read(saved).contains("prod.tfstate"));
    let ran = Ran::of(&mut outside.command(&["run", "found", "--json", "-vv"]));
    assert_eq!(ran.exits(0).never_says(SECRET).verdicts(), ["correct", "reproduced", "correct", "reproduced"]);
    Ran::of(&mut outside.command(&["bundle", saved])).exits(2).says("a state holds secrets");
}

#[test]
fn a_resource_that_no_emulator_has_is_planned_with_data_sources_from_the_state() {
    let queue = r#"data "aws_caller_identity" "me" {}
    resource "aws_sqs_queue" "q" { name = "q-${data.aws_caller_identity.me.account_id}" }
    "#;
    let project = applied(queue, "aws", "5.100.0");
    let mut state: Json =
        serde_json::from_str(&project.read("prod.tfstate").replace("123456789012", "210987654321")).unwrap();
    let attributes =
        json!({ "id": "m", "name": "m", "domain": "example.com", "cw_log_enabled": false, "tags_all": {} });
    state["resources"].as_array_mut().unwrap().push(json!({
        "mode": "managed",
        "type": "aws_rum_app_monitor",
        "name": "m",
        "provider": "provider[\"registry.terraform.io/hashicorp/aws\"]",
        "instances": [{ "schema_version": 0, "attributes": attributes }],
    }));
    project.write("prod.tfstate", state.to_string()).write("monitor.tf", MONITOR);
    let releases = ["--from", "5.100.0", "--to", "6.46.0"];
    let ran = upgrade(&project, releases, &FROM_STATE);
    assert_eq!(ran.exits(0).json()["compared"], 2);

    let unknown = "data \"aws_ssm_parameter\" \"new\" { name = \"/new\" }\n";
    project.write("later.tf", unknown);
    let ran = upgrade(&project, releases, &FROM_STATE);
    assert_eq!(ran.exits(3).each("unchecked", "address"), json!(["data.aws_ssm_parameter.new"]));
}

#[test]
fn the_outputs_of_a_remote_state_come_from_the_state() {
    let other = applied(&format!("{PET}output \"name\" {{ value = \"other\" }}\n"), "random", "3.1.0");
    let config = format!(
        r#"data "terraform_remote_state" "r" {{
          backend = "local"
          config  = {{ path = {:?} }}
        }}
        resource "random_pet" "p" {{ prefix = data.terraform_remote_state.r.outputs.name }}"#,
        other.path().join("prod.tfstate")
    );
    let project = applied(&config, "random", "3.1.0");
    drop(other);
    let ran = upgrade(&project, ["--from", "3.1.0", "--to", "3.1.0"], &FROM_STATE);
    assert_eq!(ran.exits(0).each("noise", "address"), json!([]));
}

#[test]
fn what_another_workspace_would_replace_is_not_checked() {
    let named = "resource \"random_pet\" \"named\" { prefix = \"prod\" }\n";
    let project = applied(&format!("{PET}{named}"), "random", "3.1.0");
    let releases = ["--from", "3.1.0", "--to", "3.1.0"];
    project.write("main.tf", format!("{PET}{}", named.replace("prod", "pending")));
    assert_eq!(upgrade(&project, releases, &FROM_STATE).exits(0).json()["compared"], 1);
    project.write("main.tf", format!("{PET}{}", named.replace("prod", "${terraform.workspace}")));
    let ran = upgrade(&project, releases, &FROM_STATE);
    assert_eq!(ran.exits(3).each("unchecked", "address"), json!(["random_pet.named"]));
}

#[test]
fn a_mistake_in_a_variable_file_is_placed_and_not_quoted() {
    let project = Project::new(PET);
    project.write("a.tfvars", format!("\nundeclared = \"{SECRET}\"\n"));
    upgrade(&project, TO_THE_BAD_RANDOM, &["--var-file", "a.tfvars"]).exits(2).says("a.tfvars:2").never_says(SECRET);
}

#[test]
fn a_state_that_does_not_fit_is_refused_with_the_cause() {
    let project = applied("resource \"random_password\" \"p\" { length = 8 }\n", "random", "3.6.3");
    let state = project.read("prod.tfstate");
    upgrade(&project, TO_THE_BAD_RANDOM, &FROM_STATE).exits(2).says("from a newer provider than 3.1.0");

    let releases = ["--from", "3.6.3", "--to", "3.6.3"];
    project.write("prod.tfstate", &state[..state.len() / 2]);
    upgrade(&project, releases, &FROM_STATE).exits(2).says("is damaged");
    project.write("prod.tfstate", &state).write("main.tf", PET);
    upgrade(&project, releases, &FROM_STATE).exits(2).says("the state of another config");
}

#[test]
fn the_copy_of_a_state_goes_however_the_run_ends() {
    let project = applied(&NULL_KEEPER.replace("unset = null", &format!("a = \"{SECRET}\"")), "random", "3.1.0");
    project.write(
        "main.tf",
        NULL_KEEPER.replace("unset = null", "a = sha256(join(\"\", flatten([for a in range(500) : range(1000)])))"),
    );
    for signal in [Signal::INT, Signal::KILL] {
        let outside = Project::new("");
        let mut command = project.command(&["upgrade", "."]);
        let mut child = spawn(command.args(TO_THE_BAD_RANDOM).args(FROM_STATE).env("TMPDIR", outside.path()));
        wait_until("the state is copied", || {
            assert!(child.try_wait().unwrap().is_none(), "the run ended before its copy was seen");
            !files_with(SECRET, outside.path()).is_empty()
        });
        Process::of(&child).signal(signal);
        child.wait().unwrap();
        wait_until("the copy is gone", || files_with(SECRET, outside.path()).is_empty());
    }
}

#[test]
fn a_scenario_takes_a_state_and_variable_files_and_may_only_plan() {
    let project = applied(
        "variable \"n\" { default = 3 }\nresource \"random_pet\" \"p\" { length = var.n }\n",
        "random",
        "3.6.3",
    );
    let top = "state = \"prod.tfstate\"\nvar_files = [\"a.tfvars\", \"b.tfvars\"]\nprovider \"random\" { versions = [\"3.6.3\"] }\n";
    let plan = "plan {\nrefresh = false\nexpect { that = plan.changes[\"random_pet.p\"].after.length == 5 }\n}\n";
    let settled = "mutate { vars = { n = 3 } }\nplan {\nrefresh = false\nexpect { that = plan.empty }\n}\n";
    project.write("a.tfvars", "n = 4\n").write("b.tfvars", "n = 5\n").write("s.hcl", format!("{top}{plan}{settled}"));
    project.run().exits(0).gives("s", "correct");
    Ran::of(&mut project.command(&["run", "s.hcl", "--keep"])).exits(2).says("would leave a copy of the state");
    Ran::of(&mut project.command(&["run", "s.hcl", "--shell"])).exits(2).says("--shell");

    for step in ["apply {}\n", "plan {}\n"] {
        project.write("s.hcl", format!("{top}{step}{plan}"));
        Ran::of(&mut project.command(&["check", "s.hcl"])).exits(2).says("may only `mutate`").says("s.hcl:4");
    }
}
