//! The functions and operators agree with `terraform console`.

use std::fs::File;
use std::process::Command;

use serde_json::Value as Json;

use crate::support::{PET, Project, RANDOM, Ran, cached_binary, entries};

const EXPRESSIONS: &str = r#"
    [abs(-1.5), ceil(1.2), floor(-1.2), max(1, "3"), min([4, 2]...), sum([1, 2.5]), 7 % 3, -7 % 3, 1 / 4, "2" * 3]
    [alltrue([]), alltrue([true, "true"]), alltrue([true, null]), anytrue([]), anytrue([false, true])]
    [base64encode("é>"), base64decode("w6k+"), can(base64decode("!"))]
    [try({ a = 1 }.b, [1][3], "last"), can({ a = 1 }.a), can(tonumber("x")), can(regex("z", "a"))]
    [coalesce("", null, "x"), compact(["a", "", null]), concat([1], [], [2]), distinct([2, 1, 2]), reverse([1, 2])]
    [contains(["a"], "a"), contains([1], "1"), index(["a", "b"], "b"), can(index([], 1)), element([1, 2], 3)]
    [flatten([[1, [2]], [], 3]), slice([1, 2, 3], 1, 3), can(slice([1], 0, 2)), range(3), range(5, 1, -2), range(0)]
    [keys({ b = 1, a = 2, B = 3 }), values({ b = 1, a = 2 }), lookup({ a = 1 }, "b", 2), lookup({ a = null }, "a", 2), merge({ a = 1 }, null, { a = 2, b = 3 })]
    [length("né👍🏽"), length([1]), length({}), can(length(1)), one([]), one([1]), can(one([1, 2]))]
    [sort(["b", "B", "10", "9"]), toset(["b", "a", "b"]), toset([10, 9]), setunion([2], [1]), setsubtract([1, 2], [2]), setintersection([1, 2], [2, 3])]
    [startswith("ab", ""), endswith("ab", "b"), strcontains("ab", "ba"), lower("ÀB"), upper("àb"), trimspace(" a\n")]
    [trimprefix("aab", "a"), trimsuffix("abb", "b"), join("-", [1, "b"], [true]), split(",", "a,,b"), split(",", ""), split("", "ab")]
    [substr("héllo", 1, 3), substr("hello", -3, -1), substr("hi", 5, 1), substr("hello", 1, 0), replace("a.b", ".", "-"), replace("ab12", "/([0-9])+/", "<$1>")]
    [regex("[a-z]+", "12ab"), regex("(a)(x)?", "a"), regex("(?P<n>\\d+)", "a12"), regexall("\\d", "1a2"), regexall("z", ""), regexall("\\b\\w+", "né x1"), regexall("[\\d\\s]|\\\\d", "٣ 1\\d")]
    [for class in ["[^[]", "[a-z&&_-]", "[]~~]", "[^]a]", "[+--]", "[--/]", "[\\w-.]", "[a-c--/]", "[[:upper:][]", "[\\p{Greek}\\x41-\\x{43}]", "[\\]\\\\]", "\\[a]"] : regexall(class, "ab[a]&_-~+,./\\BZπ")]
    [jsonencode({ b = [1.5, null], a = "<é&>" }), jsondecode("{\"a\":[1.0,true]}"), can(jsondecode("{"))]
    [tostring(1.50), tostring(true), tostring(null), can(tostring([])), tonumber("1e3"), tobool("false"), can(tobool("yes")), tolist([1]), tomap({ a = 1 })]
    [1 == 1.0, 1 == "1", [1] == [1], { a = null } == {}, !true || true, true ? 1 : 2 + 1, 2 - 1 - 1, "${1}", "a${1}%{ if false }b%{ else }c%{ endif }"]
    [[{ a = [1] }, { a = [2] }][*].a[0], null[*], { for k, v in { a = 1, b = 1 } : v => k... }, [for i, v in ["x", "y"] : i if v != "x"]]"#;

#[test]
fn the_functions_agree_with_terraform_console() {
    let manual = std::fs::read_to_string("docs/language.md").unwrap();
    let table = manual.split("These functions work as in Terraform:").nth(1).unwrap().split("\n#").next().unwrap();
    for function in table.split('`').skip(1).step_by(2) {
        assert!(EXPRESSIONS.contains(&format!("{function}(")), "`{function}` is not compared");
    }

    let project = Project::new(PET);
    project.write("s.hcl", format!("{RANDOM}plan {{\nexpect {{ that = !plan.empty }}\n}}")).run().exits(0);
    let (console, expressions) = (Project::new(""), EXPRESSIONS.trim().lines().map(str::trim));
    console.write(
        "input",
        format!("base64encode(jsonencode([{}]))\n", expressions.clone().collect::<Vec<_>>().join(", ")),
    );
    let mut terraform = Command::new(cached_binary(&entries(), "terraform", None));
    terraform
        .arg("console")
        .current_dir(console.path())
        .env_clear()
        .env("CHECKPOINT_DISABLE", "1")
        .env("HOME", console.path());
    let answer = Ran::of(terraform.stdin(File::open(console.path().join("input")).unwrap()));
    let answers: Json = answer.exits(0).json();

    let check = |(index, expression)| {
        format!("expect {{\nthat = {expression} == jsondecode(base64decode({answers}))[{index}]\n}}\n")
    };
    project
        .write("s.hcl", format!("{RANDOM}plan {{\n{}}}", expressions.enumerate().map(check).collect::<String>()))
        .run()
        .gives("s", "correct");
}
