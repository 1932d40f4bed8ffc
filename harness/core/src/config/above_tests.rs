use std::path::Path;
use std::sync::Arc;

use super::in_memory::InMemory;
use super::{Config, Layout, child_folder};
use crate::source::{Located, Mistake, Source};

const ROOT: &str = "/home/project/live";
const AROUND: &[&str] = &[
    "../users/a.txt",
    "../users/deep/b.txt",
    "../users/c.md",
    "../users/.env",
    "../users/old.tfstate",
    "../top.txt",
    "../other/d.txt",
    "../../far.txt",
];

fn load_within(code: &[(&str, &str)], boundary: Option<&Path>) -> Config {
    let files = AROUND.iter().map(|name| (*name, "text")).chain(code.iter().copied());
    let files = files.map(|(name, text)| (child_folder(Path::new(ROOT), name), text.to_owned()));
    Config::load(Arc::new(InMemory(files.collect())), Path::new(ROOT), boundary).unwrap()
}

fn load(main: &str) -> Config {
    load_within(&[("main.tf", main)], None)
}

/// The names of the files that the copy has from above.
fn copied(config: &Config) -> Result<String, Mistake> {
    let files = config.files_above()?.files;
    let mut names = Vec::from_iter(files.keys().map(|path| path.file_name().unwrap().display().to_string()));
    names.sort();
    Ok(names.join(" "))
}

fn local(expression: &str) -> String {
    format!(
        "variable \"name\" {{ default = \"users\" }}\nlocals {{\n  up = \"${{path.module}}/..\"\n  it = {expression}\n}}\n"
    )
}

#[test]
fn what_a_function_names_is_copied_and_nothing_else() {
    for (expression, expected) in [
        (r#"file("../top.txt")"#, "top.txt"),
        (r#""%{ for word in split(",", file("../top.txt")) }${word}%{ endfor }""#, "top.txt"),
        (r#"templatefile("${path.root}/../../far.txt", {})"#, "far.txt"),
        (r#"fileexists("../missing.txt")"#, ""),
        (r#"fileset("${path.module}/../users", "*.txt")"#, "a.txt"),
        (r#"fileset("${local.up}/${var.name}", "**/*.txt")"#, "a.txt b.txt"),
        (r#"fileset(local.up, "*.txt")"#, "top.txt"),
        (r#"fileset(local.up, "{users,other}/*.txt")"#, "a.txt d.txt"),
        (r#"filemd5(format("%s/../%s/c.md", path.cwd, lower("USERS")))"#, "c.md"),
        (r#"file(join("/", [dirname(abspath(path.module)), "top.txt"]))"#, "top.txt"),
        (r#"file("../users/${random_pet.p.id}.md")"#, "c.md"),
        (r#"[for f in fileset("../users", "*.txt") : file("../users/${f}")]"#, ".env a.txt b.txt c.md"),
        (r#"[for folder in ["other", "users"] : fileset("../${folder}", "*.txt")]"#, "a.txt d.txt"),
        (r#"file(["../top.txt", "../users/c.md"][random_integer.i.result])"#, "c.md top.txt"),
        (r#"var.name == "" ? "../top.txt" : file("inside.txt")"#, ""),
        (r#"file("/home/project/top.txt")"#, ""),
    ] {
        assert_eq!(copied(&load(&local(expression))).unwrap(), expected, "{expression}");
    }
}

#[test]
fn a_path_argument_brings_its_file_or_folder() {
    for (arguments, expected) in [
        ("source_dir = \"../other\"\noutput_path = \"../top.txt\"", "d.txt"),
        ("for_each = toset([\"../top.txt\"])\nsource = each.value", "top.txt"),
        ("program = [\"sh\", \"${path.module}/../top.txt\"]", "top.txt"),
        ("description = \"../top.txt\"\ncommand = \"${path.module}/../${a_b.c.id} -x\"", ""),
        ("count = 0\nsource = \"../${a_b.c.id}\"", ""),
    ] {
        assert_eq!(
            copied(&load(&format!("data \"a_x\" \"y\" {{\n{arguments}\n}}\n"))).unwrap(),
            expected,
            "{arguments}"
        );
    }
}

#[test]
fn a_file_that_is_written_needs_no_known_path() {
    let writer = "resource \"local_file\" \"f\" { filename = \"../${random_pet.p.id}\" }\n";
    assert_eq!(copied(&load(writer)).unwrap(), "");
    assert!(copied(&load(&writer.replace("resource", "data"))).is_err());
}

#[test]
fn a_path_is_followed_through_modules_json_and_variables() {
    let main = r#"{"variable": {"dir": {}}, "module": {"m": {"source": "./m", "dir": "${path.module}/${var.dir}"}}}"#;
    let module = "variable \"dir\" {}\nlocals {\n  a = fileset(var.dir, \"*.txt\")\n  b = file(\"${path.module}/../../top.txt\")\n}\n";
    let files = [("main.tf.json", main), ("m/main.tf", module), ("terraform.tfvars", "dir = \"../users\"")];
    let mut config = load_within(&files, None);
    assert_eq!(copied(&config).unwrap(), "a.txt top.txt");
    let name = Located { value: "dir".to_owned(), at: Source::new("s.hcl", "").at(0..0) };
    config.set_variable(&name, "../other".into()).unwrap();
    assert_eq!(copied(&config).unwrap(), "d.txt top.txt");
}

#[test]
fn a_path_that_leaves_for_an_unknown_place_is_a_mistake_at_its_line() {
    for expression in [
        r#"fileset("${path.module}/../${random_pet.p.id}", "*")"#,
        r#"fileset("${random_pet.p.id}/../users", "*")"#,
        r#"fileset(one(formatlist("../%s", ["users"])), "*")"#,
    ] {
        let mistake = copied(&load(&local(expression))).unwrap_err().to_string();
        assert!(mistake.contains("main.tf:4: this path leaves"), "{expression}: {mistake}");
    }
}

#[test]
fn names_that_define_themselves_or_keep_doubling_come_to_an_end() {
    let doubling = String::from_iter((0..80).map(|n| format!("a{n} = \"${{local.a{0}}}${{local.a{0}}}\"\n", n + 1)));
    let config = load(&format!("locals {{\n{doubling}a80 = local.a0\nit = file(\"../other/${{local.a0}}\")\n}}\n"));
    assert_eq!(copied(&config).unwrap(), "d.txt");
}

#[test]
fn a_bundle_reads_nothing_outside_itself() {
    let within = |expression| load_within(&[("main.tf", &local(expression))], Some(Path::new("/home/project")));
    assert_eq!(copied(&within(r#"file("../top.txt")"#)).unwrap(), "top.txt");
    assert!(copied(&within(r#"file("../../far.txt")"#)).unwrap_err().message.contains("outside the bundle"));
}

#[test]
fn an_export_keeps_the_layout_and_leaves_out_hidden_files() {
    let config = load(&local(r#"fileset("../users", "*")"#));
    let export = config.export(&Layout::of([&config]), &|_| false).unwrap();
    assert_eq!(export.root, Path::new("live"));
    assert_eq!(Vec::from_iter(export.files.keys()), ["live/main.tf", "users/a.txt", "users/c.md"].map(Path::new));
    assert_eq!(Vec::from_iter(&export.left_out), [Path::new("users/.env")]);
}

#[test]
fn what_is_left_out_or_real_gets_a_warning() {
    let main = r#"terraform {
          backend "s3" {}
        }
        resource "kubernetes_namespace" "n" {}
        resource "aws_vpc" "v" {}
        resource "local_file" "f" { content = file("../users/old.tfstate") }
        locals { listed = fileset(aws_vpc.v.id, "*") }"#;
    let warnings = load_within(&[("main.tf", main), ("terraform.tfstate", "{}")], None).warnings(None).unwrap();
    let expected = [
        "empty state, and leaves out terraform.tfstate, the `backend` block of main.tf",
        "hashicorp/kubernetes, so it will act on a real system",
        "old.tfstate, which main.tf:6 names, is left out",
        "`fileset` lists (main.tf:7) cannot be worked out",
    ];
    assert_eq!(warnings.len(), expected.len(), "{warnings:?}");
    for (warning, expected) in warnings.iter().zip(expected) {
        assert!(warning.contains(expected), "{warning}");
    }
    assert!(load(&local("1")).warnings(None).unwrap().is_empty());
}
