//! `bisect` of a config that has no scenario.

use serde_json::json;

use crate::support::shelf::Build::{Bad, Good, Unusable};
use crate::support::shelf::Shelf;
use crate::support::{PET, Project, Ran, data_that_runs};

fn sides(ran: &Ran) -> Vec<String> {
    let boundaries = ran.exits(0).json()["boundaries"].as_array().unwrap().clone();
    let words =
        |found: &serde_json::Value| ["kind", "before", "after"].map(|key| found[key].as_str().unwrap()).join(" ");
    boundaries.iter().map(words).collect()
}

#[test]
fn the_newest_failure_is_the_symptom_and_another_cannot_steer() {
    // Before 3.4.1 `numeric` is an unsupported argument, which is another failure.
    let project =
        Project::new("variable \"n\" {}\nresource \"random_password\" \"p\" {\nlength = var.n\nnumeric = true\n}\n");
    let outside = Project::new("");
    let values = outside.write("a.tfvars", "\u{feff}n = 96\r\n").path().join("a.tfvars");
    let values = values.to_str().unwrap();
    let out = outside.path().join("found");
    let bisect = |more: &[&str]| {
        Ran::of(project.command(&["bisect", ".", "--from", "3.1.0", "--to", "3.5.0", "--json"]).args(more))
    };

    bisect(&[]).exits(2).says("main.tf:1").says("--var-file");
    let ran = bisect(&["--var-file", values, "--out", out.to_str().unwrap()]);
    assert_eq!(sides(&ran), ["introduced 3.4.3 3.5.0"]);
    assert_eq!(ran.json()["probes"][1]["verdict"], "inconclusive");
    let saved = Ran::of(&mut outside.command(&["run", "found", "--json"]));
    assert_eq!(saved.exits(0).verdicts(), ["correct", "reproduced"]);
    bisect(&["--var-file", values, "--out", out.to_str().unwrap()]).exits(2).says("exists already");
    assert_eq!(std::fs::read_dir(project.path()).unwrap().count(), 1);
}

#[test]
fn a_failure_of_old_releases_hides_no_regression_and_is_followed_if_there_is_none() {
    let shelf = Shelf::new(&[("1.0.0", Bad), ("1.1.0", Good), ("1.2.0", Good), ("1.3.0", Unusable)]);
    assert_eq!(sides(&shelf.run(&["bisect", ".", "--json"])), ["fixed 1.0.0 1.1.0"]);
    shelf.add("1.2.0", Bad);
    assert_eq!(sides(&shelf.run(&["bisect", ".", "--json", "--from", "1.1.0"])), ["introduced 1.1.0 1.2.0"]);
    shelf.run(&["bisect", ".", "--upgrade", "--from", "1.0.0"]).exits(3).says("cannot be applied on 1.0.0");
    shelf.run(&["bisect", ".", "--upgrade", "--from", "0.9.0"]).exits(2).says("no source has");

    let project = Project::new("resource \"random_password\" \"p\" {\nlength = 8\nnumeric = true\n}\n");
    Ran::of(&mut project.command(&["bisect", ".", "--from", "3.1.0", "--to", "3.4.2"]))
        .exits(3)
        .says("needs a newer release");
}

#[test]
fn a_mistake_in_a_variable_file_is_told_without_its_line_of_values() {
    let project = Project::new(&format!("variable \"token\" {{}}\n{PET}"));
    project.write("a.tfvars", "\ntoken = \"open-sesame\" oops\n");
    let ran = Ran::of(&mut project.command(&["bisect", ".", "--var-file", "a.tfvars"]));
    ran.exits(2).says("a.tfvars:2").never_says("open-sesame");
}

#[test]
fn error_names_the_symptom() {
    let shelf = Shelf::new(&[("1.0.0", Good), ("1.1.0", Bad), ("1.2.0", Good)]);
    let ran = shelf.run(&["bisect", ".", "--json", "--error", r#"exceeds \d+ bytes|"\$\{"#]);
    assert_eq!(sides(&ran), ["introduced 1.0.0 1.1.0", "fixed 1.1.0 1.2.0"]);
    shelf.run(&["bisect", ".", "--error", "no such words"]).exits(3).says("| 1.1.0 | inconclusive |");
    shelf.run(&["bisect", ".", "--error", "("]).exits(2);
}

#[test]
fn upgrade_follows_the_paths_that_change() {
    let project = Project::new("resource \"random_pet\" \"p\" {\n  keepers = { unset = null }\n}\n");
    let ran =
        Ran::of(&mut project.command(&["bisect", ".", "--upgrade", "--from", "3.1.0", "--to", "3.4.2", "--json"]));
    assert_eq!(sides(&ran), ["introduced 3.1.0 3.4.1"]);
    assert_eq!(ran.json()["boundaries"][0]["untested"], json!(["3.2.0", "3.3.0", "3.4.0"]));
    ran.says("plan.changes[\"random_pet.p\"]").says("+ plan: replace random_pet.p (keepers)");
}

#[test]
fn what_can_act_on_the_host_needs_trust() {
    let shelf = Shelf::new(&[("1.0.0", Good), ("1.1.0", Bad)]);
    let outside = Project::new("");
    shelf.project.write("call.tf", "module \"m\" { source = \"./m\" }\n").write("m/main.tf", PET);
    shelf.project.write("m/x.tf", data_that_runs(&format!("touch '{}/ran'", outside.path().display())));
    let ran = shelf.run(&["bisect", ".", "--provider", "random"]);
    ran.exits(2).says("a provisioner").says("x.tf:2").says("--trust");
    assert!(!outside.path().join("ran").exists());
    shelf.run(&["bisect", ".", "--trust"]).exits(0);
    assert!(outside.path().join("ran").exists());
}
