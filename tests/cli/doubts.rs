//! What the emulator or the config may have caused is never laid on the provider without a word.

use serde_json::Value as Json;

use crate::support::{LOG_GROUP, Project, RANDOM, Ran, SmallCache, pet_that_runs};

const ANY_FAILED_APPLY: &str = "apply {\nexpect {\nthat = ok\nsymptom = !ok\n}\n}\n";
const ANY_CHANGE: &str = "apply {}\nplan {\nexpect { that = plan.empty }\n}\n";
const DROPPED: &str = "CreateLogGroup was given logGroupClass, and DescribeLogGroups did not return it";
const STATED: &str = r#"apply {}
    plan {
      expect {
        that    = plan.empty
        symptom = plan.changes["aws_cloudwatch_log_group.g"].replace_paths == ["log_group_class"]
      }
    }"#;

/// With moto's own answers where these tests need a wrong one.
fn on_aws_6(steps: &str) -> String {
    let uncorrected = r#"corrections_off = ["logs-group-class", "sqs-redrive-allow-policy", "ec2-nat-gateway"]"#;
    format!("{uncorrected}\nprovider \"aws\" {{ versions = [\"6.46.0\"] }}\n{steps}")
}

/// Each as "kind operation".
fn bearing(result: &Json) -> Vec<String> {
    let doubts = result["doubts"].as_array().unwrap().iter().filter(|doubt| doubt["bears_on_verdict"] == true);
    doubts
        .map(|doubt| format!("{} {}", doubt["kind"].as_str().unwrap(), doubt["operation"].as_str().unwrap()))
        .collect()
}

#[test]
fn a_dropped_value_satisfies_only_a_stated_symptom_and_is_told_beside_it() {
    let project = Project::new(LOG_GROUP);
    let corrected = "fault {\nservice = \"logs\"\noperation = \"DescribeLogGroups\"\n\
                     edit = { \"logGroups[0].logGroupClass\" = \"STANDARD\" }\n}\n";
    project
        .write("any.hcl", on_aws_6(ANY_CHANGE))
        .write("stated.hcl", on_aws_6(STATED))
        .write("by-a-fault.hcl", on_aws_6(&format!("{corrected}{ANY_CHANGE}")))
        .write("unrelated.hcl", on_aws_6("apply {\nexpect { that = !plan.empty }\n}"));
    let ran = Ran::of(&mut project.command(&["run", ".", "--json", "--junit", "junit.xml"]));
    ran.is_inconclusive("any", DROPPED).is_inconclusive("any", "changed, \"log_group_class\")");
    ran.gives("stated", "reproduced").says(&format!("doubt: {DROPPED}"));
    assert_eq!(bearing(&ran.result("stated")), ["dropped DescribeLogGroups"]);
    assert!(project.read("junit.xml").contains(&format!("doubt: {DROPPED}")));

    assert!(bearing(&ran.gives("by-a-fault", "reproduced").result("by-a-fault")).is_empty());
    let unrelated = ran.gives("unrelated", "correct").result("unrelated");
    assert!(bearing(&unrelated).is_empty());
    assert_eq!(unrelated["doubts"][0]["path"], "logGroupClass");
}

#[test]
fn a_change_that_no_doubt_explains_is_still_a_symptom() {
    let project = Project::new(&LOG_GROUP.replace("name = ", "retention_in_days = 7\nname = "));
    let removal = "call {\nservice = \"logs\"\noperation = \"DeleteRetentionPolicy\"\n\
                   input = { logGroupName = \"g\" }\n}\nplan {";
    project.write("s.hcl", on_aws_6(&ANY_CHANGE.replace("plan {", removal))).run().gives("s", "reproduced");
}

#[test]
fn a_doubt_bears_on_an_output_and_on_a_postcondition() {
    let output = "output \"class\" { value = aws_cloudwatch_log_group.g.log_group_class }";
    let steps = "apply {}\nrefresh {\nexpect { that = output.class == \"INFREQUENT_ACCESS\" }\n}";
    let ran = Project::new(&format!("{LOG_GROUP}{output}")).write("s.hcl", on_aws_6(steps)).run();
    assert_eq!(bearing(&ran.gives("s", "reproduced").result("s")), ["dropped DescribeLogGroups"]);

    let look_up = r#"data "aws_cloudwatch_log_group" "g" {
          name = aws_cloudwatch_log_group.g.id
          lifecycle {
            postcondition {
              condition     = self.log_group_class == "INFREQUENT_ACCESS"
              error_message = "Too dear."
            }
          }
        }"#;
    let project = Project::new(&format!("{LOG_GROUP}{look_up}"));
    project.write("s.hcl", on_aws_6(ANY_FAILED_APPLY)).run().is_inconclusive("s", DROPPED);
}

#[test]
fn a_provisioner_that_outlasts_the_timeout_is_not_the_provider() {
    let steps = ANY_FAILED_APPLY.replace("apply {", "apply {\ntimeout = \"15s\"");
    let ran = Project::new(&pet_that_runs("sleep 600")).write("s.hcl", format!("{RANDOM}{steps}")).run();
    ran.is_inconclusive("s", "a provisioner's failure");
}

#[test]
fn what_never_settles_is_followed_into_templates_and_across_steps_and_no_further() {
    let config = r#"variable "size" { default = 4 }
        locals {
          both = { stamp = plantimestamp(), size = var.size }
        }
        resource "random_id" "stamped" {
          byte_length = 4
          keepers     = { at = templatefile("${path.module}/t.tftpl", {}) }
        }
        resource "random_id" "sized" { byte_length = local.both.size }"#;
    // plantimestamp() counts in seconds, and a fast machine plans twice within one.
    let twice = "apply {}\nwait { duration = \"1s\" }\nplan \"first\" {}\nplan {\nexpect { that = plan.empty && steps.first.plan.empty }\n}";
    let resized = ANY_CHANGE.replace("plan {", "mutate { vars = { size = 5 } }\nplan {");
    Project::new(config)
        .write("t.tftpl", "built\n${plantimestamp()}\n${length(fileset(\"../users\", \"*\"))}")
        .write("twice.hcl", format!("{RANDOM}{twice}"))
        .write("resized.hcl", format!("{RANDOM}{resized}"))
        .run()
        .is_inconclusive("twice", "plantimestamp() at t.tftpl:2")
        .gives("resized", "reproduced")
        .says("t.tftpl:3 names a path above the config");
}

#[test]
fn a_refusal_and_an_endless_wait_are_doubted_and_a_loss_that_a_call_explains_is_not() {
    let project = Project::new("");
    let with = |name: &str, config: &str, steps: &str| {
        project.write(&format!("{name}/main.tf"), config).write(&format!("{name}/{name}.hcl"), on_aws_6(steps));
    };
    with("refused", "data \"aws_ssm_parameter\" \"p\" { name = \"/aws/service/no/such\" }", ANY_FAILED_APPLY);
    let queue = r#"resource "aws_sqs_queue" "q" {}
        resource "aws_sqs_queue_redrive_allow_policy" "p" {
          queue_url            = aws_sqs_queue.q.id
          redrive_allow_policy = jsonencode({ redrivePermission = "allowAll" })
        }"#;
    with("stuck", queue, ANY_FAILED_APPLY);
    let call = |operation: &str, input: &str| {
        format!("call {{\nservice = \"ssm\"\noperation = \"{operation}\"\ninput = {input}\n}}\n")
    };
    let made = call("PutParameter", "{ Name = \"/gone\", Value = \"v\", Type = \"String\" }");
    let deleted = call("DeleteParameter", "{ Name = \"/gone\" }");
    with(
        "deleted",
        "data \"aws_ssm_parameter\" \"p\" { name = \"/gone\" }",
        &format!("{made}{deleted}{ANY_FAILED_APPLY}"),
    );

    let ran = project.run();
    assert_eq!(bearing(&ran.gives("refused", "inconclusive").result("refused")), ["refused GetParameter"]);
    assert_eq!(bearing(&ran.gives("stuck", "inconclusive").result("stuck"))[0], "stuck GetQueueAttributes");
    assert!(bearing(&ran.gives("deleted", "reproduced").result("deleted")).is_empty());
}

#[test]
fn a_field_that_only_a_newer_release_reads_is_doubted_and_so_is_its_boundary() {
    let project = Project::new(
        r#"resource "aws_vpc" "v" { cidr_block = "10.0.0.0/16" }
        resource "aws_subnet" "s" {
          vpc_id     = aws_vpc.v.id
          cidr_block = "10.0.0.0/24"
        }
        resource "aws_nat_gateway" "n" {
          connectivity_type = "private"
          subnet_id         = aws_subnet.s.id
        }"#,
    );
    let upgrade = "mutate { provider = \"5.25.0\" }\napply {}\nmutate { provider = \"under-test\" }\n";
    project.write("s.hcl", on_aws_6(&format!("{upgrade}plan {{\nexpect {{ that = plan.empty }}\n}}")));
    assert_eq!(bearing(&project.run().gives("s", "inconclusive").result("s"))[0], "omitted DescribeNatGateways");

    let stated = "that = plan.empty\nsymptom = contains(plan.changes[\"aws_nat_gateway.n\"].changed, \"secondary_allocation_ids\")";
    project.write("s.hcl", on_aws_6(&format!("{upgrade}plan {{\nexpect {{\n{stated}\n}}\n}}")));
    // With only these at hand, no release between them is fetched.
    let releases = ["5.25.0", "6.46.0"].map(|release| ("hashicorp/aws", Some(release)));
    let cache = SmallCache::with(&[releases[0], releases[1], ("terraform", None), ("moto", None)]);
    let mut bisect = project.command(&["bisect", "s.hcl", "--json"]);
    let found = Ran::of(bisect.env("TFREPRO_CACHE_DIR", cache.path()).env("TFREPRO_SOURCES", "")).json();
    assert_eq!(found["boundaries"][0]["doubted"], true, "{found}");
    assert!(found["markdown"].as_str().unwrap().contains("**Doubted:**"));
}

#[test]
fn terraforms_complaints_and_a_provisioners_failure_count_only_when_quoted() {
    let mistakes = [
        ("resource \"random_pet\" \"p\" { lenght = 2 }", "Unsupported argument"),
        ("resource \"random_pet\" \"p\" { prefix = file(\"no-such\") }", "Invalid function argument"),
        (
            "resource \"random_pet\" \"p\" { prefix = random_pet.q.id }\nresource \"random_pet\" \"q\" { prefix = random_pet.p.id }",
            "Cycle",
        ),
        ("resource \"random_pet\" \"p\" { prefix = var.undeclared }", "Reference to undeclared"),
        ("resource \"random_pet\" \"p\" {\nprovisioner \"local-exec\" { command = \"false\" }\n}", "provisioner error"),
    ];
    for (config, words) in mistakes {
        let apply = |fails: bool, that: &str, symptom: &str| {
            format!("{RANDOM}apply {{\nfails = {fails}\nexpect {{\nthat = {that}\nsymptom = {symptom}\n}}\n}}")
        };
        let quoted = format!("strcontains(error, \"{words}\")");
        Project::new(config)
            .write("any.hcl", apply(false, "ok", "!ok"))
            .write("quoted.hcl", apply(false, "ok", &quoted))
            .write("fails.hcl", apply(true, "!ok", "ok"))
            .write("fails-quoted.hcl", apply(true, &quoted, "ok"))
            .run()
            .is_inconclusive("any", words)
            .gives("quoted", "reproduced")
            .is_inconclusive("fails", words)
            .gives("fails-quoted", "correct");
    }
}

#[test]
fn a_bare_fails_may_expect_a_validation_or_a_providers_refusal() {
    let validated = "variable \"n\" {\ndefault = 0\nvalidation {\ncondition = var.n > 0\nerror_message = \"Too few.\"\n}\n}\n\
                     resource \"random_pet\" \"p\" { length = var.n }";
    for config in [validated, "resource \"random_password\" \"p\" { length = 0 }"] {
        let steps = "apply {\nfails = true\nexpect {\nthat = !ok\nsymptom = ok\n}\n}";
        Project::new(config).write("s.hcl", format!("{RANDOM}{steps}")).run().gives("s", "correct");
    }
}

#[test]
fn a_config_that_can_never_settle_hides_no_other_change() {
    let config = "variable \"length\" { default = 1 }\nresource \"random_id\" \"i\" {\nbyte_length = 4\nkeepers = { at = timestamp() }\n}\n\
                  resource \"random_pet\" \"p\" {\nprefix = random_id.i.hex\nlength = var.length\n}\noutput \"o\" { value = random_pet.p.id }";
    let by_label =
        "apply {}\nplan \"p\" {}\nmutate { vars = { length = 3 } }\nplan {\nexpect { that = steps.p.plan.empty }\n}";
    Project::new(config)
        .write("alone.hcl", format!("{RANDOM}{ANY_CHANGE}"))
        .write("by-label.hcl", format!("{RANDOM}{by_label}"))
        .write(
            "beside.hcl",
            format!("{RANDOM}{}", ANY_CHANGE.replace("plan {", "mutate { vars = { length = 2 } }\nplan {")),
        )
        .run()
        .is_inconclusive("alone", "timestamp() at main.tf:4")
        .is_inconclusive("by-label", "timestamp() at main.tf:4")
        .gives("beside", "reproduced");
}
