//! Configs and scenario files as people have them. Each must give the verdict of its clean form.

use serde_json::json;

use crate::support::{PET, Project, RANDOM, Ran, tfrepro};

const CONFIG: &str = "variable \"préfixe\" {}\nvariable \"note\" {}\nresource \"random_pet\" \"名前\" {\n  prefix = var.préfixe\n  keepers = {\n    note = var.note\n    text = <<-END\n      two\n      lines\n    END\n  }\n}\n";
const STEPS: &str = "config = \"my config\"\nmutate {\n  vars = { préfixe = \"Zürich-東京\" }\n}\napply {\n  expect {\n    that = state[\"random_pet.名前\"].keepers == { note = \"né\", text = <<-END\n      two\n      lines\n    END\n    }\n  }\n  expect {\n    that = startswith(state[\"random_pet.名前\"].id, \"Zürich-東京\")\n  }\n}\n";

#[test]
fn however_an_editor_saved_them_and_from_any_folder() {
    // UTF-16 with a byte-order mark, CRLF, tabs and no final newline.
    let save = |text: &str| -> Vec<u8> {
        let text = text.trim_end().replace('\n', "\r\n").replace("  ", "\t");
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let project = Project::new("");
    project.write("dossier d'été/my scenario.hcl", save(&format!("{RANDOM}{STEPS}")));
    project.write("dossier d'été/my config/main.tf", save(CONFIG));
    project.write("dossier d'été/my config/terraform.tfvars", save("note = \"né\"\n"));
    Ran::of(tfrepro(&["run", "--json"]).arg(project.path()).current_dir("/")).gives("my scenario", "correct");

    project.write("latin1.hcl", b"\ntitle = \"caf\xe9\"\n");
    Ran::of(&mut project.command(&["check", "latin1.hcl"]))
        .exits(2)
        .says("latin1.hcl:2:")
        .says("save the file as UTF-8");
}

#[test]
fn json_syntax_variable_files_modules_and_instances() {
    let root = json!({
        "variable": { "a": {}, "b": {} },
        "resource": { "random_pet": { "counted": { "count": 2, "prefix": "${var.a}${var.b}", "keepers": { "k": "v" } } } },
        "module": { "near": { "source": "./near", "for_each": { "a b": 1 } }, "far": { "source": "../far" } },
    });
    let steps = r#"config = "root"
        apply {
          expect { that = state["random_pet.counted[1]"].prefix == "AB" }
        }
        mutate {
          set      = { "random_pet.counted.keepers.k" = "$${v}" }
          set_expr = { "random_pet.counted.length" = "1 + length(\"ab\")" }
        }
        plan {
          target  = ["random_pet.counted[0]", "module.near[\"a b\"]"]
          replace = ["module.near[\"a b\"].random_pet.p"]
          expect { that = keys(plan.changes) == ["module.near[\"a b\"].random_pet.p", "random_pet.counted[0]"] }
          expect { that = [for c in [plan.changes["random_pet.counted[0]"].after] : [c.length, c.keepers.k]] == [[3, "$${v}"]] }
          expect { that = can(state["module.far.random_pet.p"]) }
        }"#;
    Project::new("")
        .write("root/main.tf.json", root.to_string())
        .write("root/terraform.tfvars", "a = \"A\"\nb = \"overridden\"\n")
        .write("root/later.auto.tfvars", "b = \"B\"\n")
        .write("root/near/main.tf", PET)
        .write("far/main.tf", PET)
        .write("s.hcl", format!("{RANDOM}{steps}"))
        .run()
        .gives("s", "correct");
}

#[test]
fn pins_lock_files_and_leftovers_do_not_choose_the_release() {
    let config = r#"
        terraform {
          required_providers {
            dice = { source = "hashicorp/random", version = "3.5.1" }
          }
        }
        resource "random_bytes" "only_since_3_6" {
          provider = dice
          length   = 1
        }"#;
    let lock =
        "provider \"registry.terraform.io/hashicorp/random\" {\n  version = \"3.5.1\"\n  hashes = [\"h1:AAAA\"]\n}\n";
    Project::new(config)
        .write(".terraform.lock.hcl", lock)
        .write(
            ".terraform/providers/registry.terraform.io/hashicorp/random/3.6.3/linux_amd64/terraform-provider-random",
            "stale",
        )
        .write(".terraform/environment", "production")
        .write("s.hcl", format!("{RANDOM}apply {{\nexpect {{ that = length(state) == 1 }}\n}}"))
        .run()
        .gives("s", "correct")
        .says("overrides the config's pin");
}

#[test]
fn default_tags_roles_and_the_usual_look_ups() {
    let config = r#"
        provider "aws" {
          default_tags {
            tags = { team = "core" }
          }
        }
        provider "aws" {
          alias = "other"
          assume_role { role_arn = "arn:aws:iam::111122223333:role/deployer" }
        }
        data "aws_caller_identity" "own" {}
        data "aws_caller_identity" "assumed" { provider = aws.other }
        data "aws_availability_zones" "all" {}
        data "aws_iam_policy" "managed" { arn = "arn:aws:iam::aws:policy/ReadOnlyAccess" }
        data "aws_ami" "linux" {
          owners      = ["amazon"]
          most_recent = true
          filter {
            name   = "name"
            values = ["al2023-ami-*-x86_64"]
          }
        }
        resource "aws_sns_topic" "t" {}"#;
    let steps = r#"provider "aws" { versions = ["5.25.0"] }
        mutate { set = { "provider.aws.default_tags[0].tags.stage" = "test", "provider.aws.other.region" = "eu-west-1" } }
        apply {
          expect { that = state["aws_sns_topic.t"].tags_all == { team = "core", stage = "test" } }
          expect { that = [for who in ["own", "assumed"] : state["data.aws_caller_identity.${who}"].account_id] == ["123456789012", "111122223333"] }
          expect { that = contains(state["data.aws_availability_zones.all"].names, "us-east-1a") }
          expect { that = state["data.aws_iam_policy.managed"].name == "ReadOnlyAccess" && startswith(state["data.aws_ami.linux"].id, "ami-") }
        }"#;
    Project::new(config).write("s.hcl", steps).run().gives("s", "correct");
}

#[test]
fn an_editors_leftovers_break_nothing() {
    let project = Project::new(PET);
    project.write("s.hcl", format!("{RANDOM}plan {{\nexpect {{ that = length(plan.changes) == 1 }}\n}}\n"));
    for name in ["main.tf~", "#main.tf#", ".main.tf.swp", "._main.tf", "._s.hcl", "s.hcl~", "main.tf.orig"] {
        project.write(name, [0, 5, 22, 7, 255]);
    }
    for name in [".#main.tf", ".#s.hcl", ".#terraform.tfvars"] {
        std::os::unix::fs::symlink("someone@host.1234", project.path().join(name)).unwrap();
    }
    project.run().exits(0).gives("s", "correct");
}
