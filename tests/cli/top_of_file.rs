//! `setup`, `env`, `skip` and `attempts`, and how releases are named.

use crate::support::{PARAMETER, PET, Project, RANDOM, Ran, SmallCache};

const CREATES: &str = "plan {\nexpect { that = !plan.empty }\n}";

#[test]
fn setup_makes_what_data_sources_find_and_env_reaches_the_provider() {
    let steps = r#"setup = "before"
        env = { AWS_REGION = "eu-north-1" }
        apply {
          expect { that = keys(state) == ["data.aws_ssm_parameter.p"] && state["data.aws_ssm_parameter.p"].value == "one" }
          expect { that = contains(calls[*].region, "eu-north-1") }
          expect { that = !contains(calls[*].operation, "PutParameter") }
        }
        call {
          service   = "SSM"
          operation = "get-parameter"
          input     = { Name = "/demo/p" }
          expect { that = strcontains(result.Parameter.ARN, ":eu-north-1:") }
        }
        call {
          service   = "s3api"
          operation = "list-buckets"
          expect { that = result.Buckets == [] }
        }"#;
    Project::new("data \"aws_ssm_parameter\" \"p\" { name = \"/demo/p\" }\n")
        .write("before/main.tf", PARAMETER)
        .write("broken/main.tf", PARAMETER.replace("String", "Text"))
        .scenario("s", steps)
        .scenario("broken", "setup = \"broken\"\nplan {\nexpect {\nthat = ok\nsymptom = !ok\n}\n}")
        .run()
        .gives("s", "correct")
        .is_inconclusive("broken", "`setup` config could not be applied");
}

#[test]
fn a_skipped_release_is_listed_and_not_run() {
    let project = Project::new(PET);
    project.write(
        "s.hcl",
        format!("provider \"random\" {{\nversions = [\"0.0.9\", \"v3.6.3\"]\nskip = [\"< 1\"]\n}}\n{CREATES}"),
    );
    let ran = Ran::of(&mut project.command(&["run", ".", "--json", "--junit", "junit.xml"]));
    assert_eq!(ran.exits(0).says("1 as expected, 1 skipped").json()["skipped"][0]["version"], "0.0.9");
    assert_eq!(ran.results().iter().map(|result| &result["version"]).collect::<Vec<_>>(), ["3.6.3"]);
    assert!(std::fs::read_to_string(project.path().join("junit.xml")).unwrap().contains("<skipped"));
}

#[test]
fn one_symptom_in_several_attempts_reproduces() {
    let project = Project::new("");
    let counter = project.path().join(".attempts").display().to_string();
    let flaky = format!("echo >> '{counter}'; [ $(wc -l < '{counter}') -ne 2 ] || {{ echo flaked; exit 1; }}");
    project.write(
        "main.tf",
        format!("resource \"random_pet\" \"p\" {{\n  provisioner \"local-exec\" {{ command = \"{flaky}\" }}\n}}\n"),
    );
    project.write("s.hcl", format!("{RANDOM}attempts = 3\napply {{\nexpect {{\nthat = ok\nsymptom = strcontains(error, \"Output: flaked\")\n}}\n}}"));
    let result = project.run().gives("s", "reproduced").says("reproduced in 1 of 3").result("s");
    assert_eq!((result["attempts_reproduced"].as_u64(), result["attempts"].as_u64()), (Some(1), Some(3)));
    let temporary = tempfile::tempdir().unwrap();
    let ran = Ran::of(project.command(&["run", ".", "--json", "--keep"]).env("TMPDIR", temporary.path()));
    ran.gives("s", "correct").says("correct after 3 attempts");
    let copies = Vec::from_iter(std::fs::read_dir(temporary.path()).unwrap().flatten());
    assert_eq!(copies.iter().filter(|copy| ran.stderr.contains(copy.path().to_str().unwrap())).count(), 3);
}

#[test]
fn a_release_that_cannot_be_run_says_why() {
    let project = Project::new(PET);
    let with = |version: &str| {
        project.write("s.hcl", format!("provider \"random\" {{\nversions = [\"{version}\"]\n}}\nplan {{\nexpect {{\nthat = ok\nsymptom = !ok\n}}\n}}"))
    };
    with("3.5").run().exits(2).says("write one of: 3.5.0, 3.5.1").says("s.hcl:2:");
    Ran::of(&mut project.command(&["check", "."])).exits(2).says("write all three parts");
    Ran::of(&mut project.command(&["run", ".", "--provider-version", "3.6"])).exits(2).says("3.6.0, 3.6.1");
    with("3.5.7").run().exits(3).is_inconclusive("s", "nearest: 3.5.1 and 3.6.0");
    with("1.3.1").run().exits(3).is_inconclusive("s", "too old for Terraform 1.0");
}

#[test]
fn a_provider_that_needs_no_cloud_starts_no_moto() {
    let project = Project::new(PET);
    project.write("s.hcl", format!("{RANDOM}{CREATES}")).run().exits(0);
    let without_moto = SmallCache::with(&[("hashicorp/random", Some("3.6.3")), ("terraform", None)]);
    let mut command = project.command(&["run", ".", "--json"]);
    Ran::of(command.env("TFREPRO_CACHE_DIR", without_moto.path()).env("TFREPRO_SOURCES", "")).gives("s", "correct");
}
