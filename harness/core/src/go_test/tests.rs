use std::path::PathBuf;
use std::sync::Arc;

use super::*;
use crate::config::in_memory::InMemory;
use crate::files::Files;
use crate::source::Source;

const PET: &str = "variable \"n\" { default = 1 }\nresource \"random_pet\" \"p\" { length = var.n }\n";

fn exported(config: &[(&str, &str)], steps: &str) -> GoTest {
    let in_folder = |(name, text): &(&str, &str)| (PathBuf::from("/c").join(name), text.to_string());
    let files: Arc<dyn Files> = Arc::new(InMemory(config.iter().map(in_folder).collect()));
    let scenario = Scenario::parse(&Source::new("/c/s.hcl", format!("provider \"random\" {{}}\n{steps}"))).unwrap();
    export(&scenario, &scenario.load_configs(&mut crate::config::Library::new(files, None)).unwrap(), "a-pet").unwrap()
}

fn with_check(keyword: &str, that: &str) -> GoTest {
    exported(&[("main.tf", PET)], &format!("{keyword} {{\nexpect {{\nthat = {that}\nsymptom = false\n}}\n}}\n"))
}

#[test]
fn each_kind_of_condition_becomes_a_check() {
    for (that, check) in [
        ("ok && plan.empty", "plancheck.ExpectEmptyPlan()"),
        (
            r#""replace" == plan.changes["a.b"].action"#,
            r#"ExpectResourceAction("a.b", plancheck.ResourceActionReplace)"#,
        ),
        (
            r#"plan.changes["a.b"].after.x[0].y == 1.5"#,
            r#"New("x").AtSliceIndex(0).AtMapKey("y"), knownvalue.Float64Exact(1.5)"#,
        ),
        (r#"contains(plan.changes["a.b"].unknown, "id")"#, r#"ExpectUnknownValue("a.b", tfjsonpath.New("id"))"#),
        (
            r#"(state["a.b"].tags == { k = [null] })"#,
            r#"{"k": knownvalue.ListExact([]knownvalue.Check{knownvalue.Null()})}"#,
        ),
        (r#"!state["a.b"].on"#, "knownvalue.Bool(false)"),
        (r#"length(state["a.b"].ids) == 2"#, "knownvalue.ListSizeExact(2)"),
        (r#"state["a.b"].id == state["a.c"].b_id"#, "statecheck.CompareValuePairs("),
        (
            r#"startswith(output.name, "a.")"#,
            r#"ExpectKnownOutputValue("name", knownvalue.StringRegexp(regexp.MustCompile("^a\\."#,
        ),
    ] {
        let test = with_check("apply", that);
        assert!(test.text.contains(check) && test.warnings.is_empty(), "{that}: {:?}\n{}", test.warnings, test.text);
    }
}

#[test]
fn a_plan_that_must_have_a_change_is_not_applied() {
    let text = with_check("plan", r#"plan.changes["random_pet.p"].action == "create""#).text;
    assert!(text.contains("PlanOnly:           true,") && text.contains("PostApplyPostRefresh:"), "{text}");
}

#[test]
fn what_has_no_equivalent_is_marked_and_a_test_with_no_check_fails() {
    let test = with_check("apply", r#"plan.changes["a.b"].changed == ["x"]"#);
    assert!(
        test.text.contains("// NOT EXPORTED: this check has no equivalent.\n\t\t\t// | plan.changes"),
        "{}",
        test.text
    );
    assert!(test.text.contains("t.Fatal("));
    assert_eq!(test.warnings[0], "/c/s.hcl:4: this check has no equivalent");
}

#[test]
fn an_expected_error_is_matched_across_line_breaks_and_in_any_order() {
    let check = r#"strcontains(error, "too long") && strcontains(error, "a.b")"#;
    let steps = format!("apply {{\nfails = true\nexpect {{\nthat = {check}\nsymptom = ok\n}}\n}}\n");
    let text = exported(&[("main.tf", PET)], &steps).text;
    assert!(text.contains(r#"ExpectError: regexp.MustCompile("(?s)too\\s+long.*a\\.b|a\\.b.*too\\s+long")"#), "{text}");
}

#[test]
fn a_config_is_one_text_without_its_terraform_block_and_its_secrets() {
    let config = [
        ("main.tf", PET),
        ("terraform.tfvars", "n = 3\nword = \"hunter2hunter2\"\n"),
        ("more.tf", "terraform {\n  backend \"s3\" {}\n}\nvariable \"word\" { sensitive = true }\n"),
        ("outputs.tf", "output \"o\" { value = file(\"script.sh\") }\n"),
        ("script.sh", ""),
    ];
    let test = exported(&config, "apply {\nexpect { that = !plan.empty }\n}\n");
    assert!(test.text.contains(r#"{"n": config.IntegerVariable(3), "word": config.StringVariable("redacted-1")}"#));
    assert!(test.text.contains("variable \"word\"") && !test.text.contains("terraform {"), "{}", test.text);
    assert!(test.warnings.iter().any(|warning| warning.contains("script.sh")), "{:?}", test.warnings);
}

#[test]
fn a_space_that_a_pattern_repeats_is_repeated_once() {
    let pattern = conditions::error_pattern(&["a +b c ?d"]);
    assert_eq!(pattern, r#"regexp.MustCompile("(?s)a\\s+b\\s+c\\s?d")"#);
}

#[test]
fn an_automatic_variable_file_wins_over_terraform_tfvars() {
    let config = [("main.tf", PET), ("terraform.tfvars", "n = 3\n"), ("a.auto.tfvars", "n = 4\n")];
    let text = exported(&config, "apply {\nexpect { that = !plan.empty }\n}\n").text;
    assert!(text.contains("config.IntegerVariable(4)"), "{text}");
}

#[test]
fn the_texts_of_an_import_id_are_scrubbed() {
    let config =
        [("main.tf", PET), ("word.tf", "variable \"word\" {\nsensitive = true\ndefault = \"hunter2hunter2\"\n}\n")];
    let import = r#"import {
        address = "random_pet.p"
        id = "hunter2hunter2/${state["random_pet.p"].id}"
    }"#;
    let text = exported(&config, &format!("apply {{\nexpect {{ that = !plan.empty }}\n}}\n{import}\n")).text;
    assert!(text.contains("ImportStateIdFunc") && !text.contains("hunter2"), "{text}");
}

#[test]
fn a_resource_with_for_each_is_marked() {
    let is_marked = |config: &str| {
        let test = exported(&[("main.tf", config)], "apply {\nexpect { that = !plan.empty }\n}\n");
        test.warnings.iter().any(|warning| warning.contains("for_each"))
    };
    assert!(is_marked("resource \"random_pet\" \"p\" { for_each = { a = 1 } }\n"));
    assert!(!is_marked("resource \"random_pet\" \"p\" {\n  dynamic \"c\" { for_each = [] }\n}\n"));
}

#[test]
fn secrets_in_comments_get_stand_ins() {
    let comments = r#"
# The db password is Planted-1.
# mysql -u root -pPlanted-2 shop
// curl -s -u admin:Planted-3 localhost
# password = <<EOT
# Planted-4
# EOT
/*
variable "x" {
  default   = "Planted-5"
  sensitive = true
}
*/
# variable "y" {
#   validation {
#   }
#   sensitive = true
#   default   = "Planted-6"
# }
variable "db_password" {
  default = "Planted-7" # was "Planted-8"
}
# The password is required. mkdir -pv Stays-one-1
# variable "z" {
#   default = "Stays-two-2"
# }
"#;
    let text =
        exported(&[("main.tf", &format!("{comments}{PET}"))], "apply {\nexpect { that = !plan.empty }\n}\n").text;
    assert!(!text.contains("Planted"), "{text}");
    assert!(text.contains("is required. mkdir -pv Stays-one-1") && text.contains("Stays-two-2"), "{text}");
}
