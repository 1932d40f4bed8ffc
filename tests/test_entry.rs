//! Tests of `tfrepro::test_main`. Each starts this program again, as a user's suite of scenarios.

mod support;

use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Completion, Trial};

use self::support::{PARAMETER, Project, Ran};

const AS_SUITE: &str = "TFREPRO_TEST_ENTRY_AS_SUITE";
const IS_APPLE_SILICON: bool = cfg!(all(target_os = "macos", target_arch = "aarch64"));

fn main() -> ExitCode {
    if std::env::var_os(AS_SUITE).is_some() {
        return tfrepro::test_main(".");
    }
    let mut trials = vec![
        trial("lists_a_test_for_each_release_without_fetching", lists_a_test_for_each_release_without_fetching),
        trial("a_release_with_no_build_here_is_ignored", a_release_with_no_build_here_is_ignored),
        trial_on_aws_3_5("only_an_expected_verdict_passes", only_an_expected_verdict_passes),
        trial_on_aws_3_5("takes_the_options_of_run", takes_the_options_of_run),
    ];
    if IS_APPLE_SILICON {
        // libtest cannot ignore a whole target, so `tests/cli` is empty there, and this stands for it.
        trials.push(ignored_on_apple_silicon("every_test_of_the_command_line"));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn trial(name: &str, test: fn()) -> Trial {
    Trial::test(name, move || {
        test();
        Ok(())
    })
}

fn trial_on_aws_3_5(name: &str, test: fn()) -> Trial {
    if IS_APPLE_SILICON { ignored_on_apple_silicon(name) } else { trial(name, test) }
}

fn ignored_on_apple_silicon(name: &str) -> Trial {
    Trial::ignorable_test(name, || Ok(Completion::ignored_with("aws 3.5.0 has no build for Apple silicon")))
}

fn suite(project: &Project, arguments: &[&str]) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(arguments).current_dir(project.path()).env(AS_SUITE, "1").env_remove("TFREPRO_TEST_ARGS");
    command
}

fn scenario(provider: &str, that: &str) -> String {
    format!("provider \"aws\" {{\n{provider}\n}}\nplan {{\nexpect {{ that = {that} }}\n}}\n")
}

fn lists_a_test_for_each_release_without_fetching() {
    let project = Project::new(PARAMETER);
    project.write("pinned.hcl", scenario("versions = [\"3.4.0\", \"3.5.0\"]", "plan.empty"));
    project.write("slow.hcl", format!("nightly = true\n{}", scenario("", "plan.empty")));
    let cache = project.path().join(".cache");
    let list = |extra: &[&str]| {
        Ran::of(suite(&project, &["--list", "--format", "terse"]).args(extra).env("TFREPRO_CACHE_DIR", &cache)).stdout
    };
    assert_eq!(list(&[]), "pinned@3.4.0: test\npinned@3.5.0: test\nslow@latest: test\n");
    assert_eq!(list(&["--ignored"]), "slow@latest: test\n");
    assert_eq!(list(&["--exact", "pinned@3.5.0"]), "pinned@3.5.0: test\n");
    assert!(!cache.exists());
}

fn only_an_expected_verdict_passes() {
    let project = Project::new(PARAMETER);
    let affected = |range: &str| format!("affected = \"{range}\"\nversions = [\"3.5.0\"]");
    project
        .write("known.hcl", scenario(&affected("<= 3.5.0"), "plan.empty"))
        .write("regression.hcl", scenario(&affected("< 3.5.0"), "plan.empty"))
        .write("fixed.hcl", scenario(&affected("<= 3.5.0"), "!plan.empty"))
        .write("undecided.hcl", scenario(&affected("<= 3.5.0"), "state.none"))
        .write("invalid.hcl", scenario("", "plan.emtpy"));
    let ran = Ran::of(&mut suite(&project, &[]));
    ran.exits(101)
        .says("1 passed; 4 failed")
        .says("did you mean `empty`?")
        .says("fixed: narrow")
        .says("regression: this release");
    assert!(
        ran.stdout.lines().any(|line| line.starts_with("test known@3.5.0") && line.ends_with("ok")),
        "{}",
        ran.stdout
    );
}

fn takes_the_options_of_run() {
    let project = Project::new(PARAMETER);
    project.write("s.hcl", scenario("affected = \"1.0.0\"", "plan.empty"));
    let options = "--provider-version 3.5.0 --expect reproduced --junit 'a report.xml'";
    Ran::of(suite(&project, &[]).env("TFREPRO_TEST_ARGS", options)).exits(0).says("s@3.5.0").says("1 passed");
    assert!(std::fs::read_to_string(project.path().join("a report.xml")).unwrap().contains("aws 3.5.0"));
    Ran::of(suite(&project, &[]).env("TFREPRO_TEST_ARGS", "--no-such-option")).exits(2).says("TFREPRO_TEST_ARGS");
}

fn a_release_with_no_build_here_is_ignored() {
    let project = Project::new(PARAMETER);
    let mirror = Project::new("");
    mirror.write("registry.terraform.io/hashicorp/aws/terraform-provider-aws_0.0.7_plan9_arm.zip", "");
    mirror.write(
        "cli.tfrc",
        format!("provider_installation {{\n  filesystem_mirror {{ path = {:?} }}\n}}\n", mirror.path()),
    );
    project.write("s.hcl", scenario("versions = [\"0.0.7\", \"0.0.8\"]", "plan.empty"));
    let mut command = suite(&project, &[]);
    command.env("TFREPRO_SOURCES", "registry").env("TF_CLI_CONFIG_FILE", mirror.path().join("cli.tfrc"));
    // 0.0.8 exists nowhere, which is a failure.
    Ran::of(&mut command).exits(101).says("hashicorp/aws 0.0.7 has no build for").says("1 failed; 1 ignored");
}
