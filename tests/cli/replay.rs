//! A bundle is a stranger's file.

use crate::support::bundles::{self, Entries, text};
use crate::support::shelf::Build;
use crate::support::{Project, Ran, data_that_runs, in_repository, tfrepro};

const FORMAT_1: &str = "tests/fixtures/bundle-format-1.zip";

fn stored() -> Entries {
    bundles::read(&in_repository(FORMAT_1))
}

fn replay_with(changes: &[(&str, &str)], options: &[&str]) -> Ran {
    let project = Project::new("");
    let mut entries = stored();
    entries.extend(changes.iter().map(|(name, content)| (name.to_string(), content.as_bytes().to_vec())));
    bundles::write(&project.path().join("b.zip"), &entries);
    Ran::of(project.command(&["replay", "b.zip"]).args(options))
}

#[test]
fn a_bundle_of_format_1_replays_and_another_release_is_held_against_it() {
    let ran = Ran::of(&mut tfrepro(&["replay", FORMAT_1, "--json"]));
    assert_eq!(ran.exits(0).verdicts(), ["reproduced", "correct"]);
    ran.says(&format!("replay {FORMAT_1} --provider-version 3.5.0"));
    Ran::of(&mut tfrepro(&["replay", FORMAT_1, "--provider-version", "3.5.1"])).exits(0);
    Ran::of(&mut tfrepro(&["replay", FORMAT_1, "--provider-version", "3.6.3"]))
        .exits(1)
        .says("3.6.3 is correct, which does not match");
    Ran::of(tfrepro(&["replay", FORMAT_1, "--provider-path"]).arg(Build::Good.binary()))
        .exits(1)
        .says("reproduced on 3.5.0")
        .says("The bug is fixed in");
    Ran::of(tfrepro(&["replay", FORMAT_1, "--expect", "correct", "--provider-path"]).arg(Build::Good.binary()))
        .exits(0);
    Ran::of(&mut tfrepro(&["replay", FORMAT_1, "--expect", "correct", "--provider-version", "3.5.0"]))
        .exits(1)
        .never_says("is fixed");
    replay_with(&[("config/main.tf", "resource \"random_password\" \"p\" { length = 8 }")], &[])
        .exits(1)
        .says("config/main.tf was edited");
}

#[test]
fn a_bundle_replays_when_unpacked_or_packed_again_and_its_changes_are_named() {
    let project = Project::new("");
    let mut repacked = Entries::new();
    for (name, content) in stored() {
        project.write(&format!("my bug/{name}"), &content);
        repacked.insert(format!("__MACOSX/bug/._{name}"), vec![0]);
        repacked.insert(format!("bug\\{}", name.replace('/', "\\")), content);
    }
    repacked.insert("bug/config/.DS_Store".to_owned(), vec![0]);
    bundles::write(&project.path().join("again.zip"), &repacked);
    Ran::of(&mut project.command(&["replay", "again.zip"])).exits(0).never_says("after the bundle was made");

    project.write("my bug/config/notes.txt", "").write("my bug/.DS_Store", "");
    std::fs::remove_file(project.path().join("my bug/issue.md")).unwrap();
    Ran::of(&mut project.command(&["replay", "my bug"]))
        .exits(0)
        .says("config/notes.txt was added")
        .says("issue.md was removed")
        .says("replay 'my bug'")
        .never_says("DS_Store");
    std::os::unix::fs::symlink(project.path().join("main.tf"), project.path().join("my bug/config/link.tf")).unwrap();
    Ran::of(&mut project.command(&["replay", "my bug"])).exits(2).says("is a link");
}

#[test]
fn an_unfit_zip_is_refused_before_anything_runs() {
    let newer = text(&stored(), "manifest.json").replace("\"format_version\": 1", "\"format_version\": 2");
    for (name, content, message) in [
        ("../escape", "x", "has `..` in its name"),
        ("a/..\\..\\escape", "x", "has `..` in its name"),
        ("/absolute", "x", "an absolute path"),
        ("config/link.tf", "->/etc/hostname", "is a link"),
        ("scenario.hcl/inside", "x", "inside a file"),
        ("large", &"0".repeat(100_000_001), "limit of 100 MB"),
        ("manifest.json", &newer, "upgrade tfrepro"),
        ("manifest.json", "[]", "is not a bundle's manifest"),
    ] {
        replay_with(&[(name, content)], &["--trust"]).exits(2).says(message);
    }
    Ran::of(&mut tfrepro(&["replay", "README.md"])).exits(2).says("cannot be replayed");
}

#[test]
fn nothing_outside_the_bundle_is_read_even_with_trust() {
    let outside = Project::new("resource \"random_pet\" \"p\" {}\n");
    let module = format!("module \"m\" {{ source = \"{}\" }}\n", outside.path().display());
    replay_with(&[("config/more.tf", &module)], &["--trust"]).exits(2).says("lies outside the bundle");
}

#[test]
fn every_step_needs_trust_to_act_on_the_host() {
    let outside = Project::new("");
    let acting = data_that_runs(&format!("touch '{}/ran'", outside.path().display()));
    let scenario = text(&stored(), "scenario.hcl").to_owned();
    let overlaid = format!("{scenario}mutate {{ overlay = \"later\" }}\napply {{}}\n");
    let by_overlay = [("scenario.hcl", overlaid.as_str()), ("later/x.tf", &acting)];
    replay_with(&by_overlay, &[]).exits(2).says("x.tf:2").says("--trust");

    // Only the run can tell which module this edit chooses.
    let edit = "set = { \"module.m.source\" = steps.first.ok ? \"./acting\" : \"./inert\" }";
    let computed = scenario.replace("apply {", &format!("plan \"first\" {{}}\nmutate {{ {edit} }}\napply {{"));
    let module = [
        ("config/m.tf", "module \"m\" { source = \"./inert\" }"),
        ("config/inert/x.tf", ""),
        ("config/acting/x.tf", &acting),
    ];
    replay_with(&[&module[..], &[("scenario.hcl", &computed)]].concat(), &[]).exits(2).says("must be a plain string");
    assert!(!outside.path().join("ran").exists());
    replay_with(&by_overlay, &["--trust"]).exits(0);
    assert!(outside.path().join("ran").exists());
}
