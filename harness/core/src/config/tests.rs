use itertools::Itertools;
use serde_json::json;

use super::in_memory::InMemory;
use super::*;
use crate::source::Source;
use crate::value::Value;

pub fn load(files: &[(&str, &str)]) -> Config {
    let root = Path::new("/home/root");
    let files = files.iter().map(|(name, text)| (child_folder(root, name), (*text).to_owned()));
    Config::load(Arc::new(InMemory(files.collect())), root, None).unwrap()
}

fn path(text: &str) -> Located<AttributePath> {
    Located { value: text.parse().unwrap(), at: Source::new("s.hcl", text).at(0..text.len()) }
}

/// A file of the working copy with its white space folded, or `None` if it was left out.
pub fn copied(config: &Config, name: &str) -> Option<String> {
    let copy = config.working_copy().unwrap();
    let text = match copy.files.get(&child_folder(&copy.root, name))? {
        Content::Text(text) => text.clone(),
        Content::CopyOf(origin) => config.files.text(origin).unwrap().text.clone(),
    };
    Some(text.split_whitespace().join(" "))
}

#[test]
fn set_and_unset_reach_blocks_objects_and_lists() {
    let text = "resource \"a_x\" \"y\" {\n  n = 1 + 1 # why\n  tag { v = 1 }\n  tag { v = 2 }\n  m = { k = [1, 2], gone = 3 }\n}\n";
    let mut config = load(&[("main.tf", text)]);
    config.set(&path("a_x.y.n"), &Value::Number(5.0).into()).unwrap();
    config.set(&path("a_x.y.tag[1].w"), &Value::from("${x} \"q\"").into()).unwrap();
    config.set(&path("a_x.y.m.k[1]"), &Value::Null.into()).unwrap();
    config.set(&path("a_x.y.m[\"a b\"]"), &Value::Bool(true).into()).unwrap();
    config.unset(&path("a_x.y.m.gone")).unwrap();
    config.unset(&path("a_x.y.tag[0]")).unwrap();
    assert_eq!(
        copied(&config, "main.tf").unwrap(),
        r#"resource "a_x" "y" { n = 5 # why tag { v = 2 w = "$${x} \"q\"" } m = { "a b": true, k = [1, null], } }"#
    );
}

#[test]
fn edits_work_in_json_syntax() {
    let text = json!({"resource": {"a_x": {"y": {"tag": {"v": 1}, "last": 1}}, "a_z": {"only": {}}}}).to_string();
    let mut config = load(&[("main.tf.json", &text)]);
    config.set(&path("a_x.y.tag[0].v"), &Value::from("${x}").into()).unwrap();
    config.unset(&path("a_x.y.last")).unwrap();
    config.unset(&path("a_z.only")).unwrap();
    let edited: serde_json::Value = copied(&config, "main.tf.json").unwrap().parse().unwrap();
    assert_eq!(edited, json!({"resource": {"a_x": {"y": {"tag": {"v": "$${x}"}}}}}));
}

#[test]
fn an_override_file_cannot_hide_an_edit() {
    let block = "resource \"a_x\" \"y\" {\n  n = 1\n  m = 1\n}\n";
    let mut config = load(&[("a_override.tf", block), ("main.tf", block)]);
    config.set(&path("a_x.y.n"), &Value::Number(2.0).into()).unwrap();
    config.unset(&path("a_x.y.m")).unwrap();
    assert_eq!(copied(&config, "a_override.tf").unwrap(), "resource \"a_x\" \"y\" { n = 2 }");
    assert_eq!(copied(&config, "main.tf").unwrap(), "resource \"a_x\" \"y\" { n = 1 }");
}

#[test]
fn an_edit_that_matches_nothing_is_a_mistake() {
    let config = load(&[("main.tf", "resource \"a_x\" \"web\" {\n  size = f(1)\n  tag {}\n  tag {}\n}\n")]);
    for (text, expected) in [
        ("a_x.wbe.size", "did you mean `a_x.web`?"),
        ("a_x.web.tags[0].v", "did you mean `tag`?"),
        ("a_x.web.tag[2].v", "the config has 2"),
        ("a_x.web.tag.v", "pick one"),
        ("a_x.web.size.inner", "set the whole of `size`"),
        ("a_x.web[0].size", "drop the key"),
        ("provider.a.region", "no `provider.a`"),
    ] {
        let mistake = config.clone().set(&path(text), &Value::Null.into()).unwrap_err().to_string();
        assert!(mistake.contains(expected), "{text}: {mistake}");
    }
    assert!(config.clone().unset(&path("a_x.web.sise")).unwrap_err().to_string().contains("`size`"));
}

#[test]
fn a_key_that_a_variables_type_would_drop_is_a_mistake() {
    let constraint = "map(object({ name = string, size = optional(object({ most = optional(number) })) }))";
    let call = "module \"m\" {\nsource = \"./m\"\nv = { a = { name = \"a\" } }\n}\n";
    let config = load(&[
        ("main.tf", &format!("{call}variable \"v\" {{ type = {constraint} }}")),
        ("m/main.tf.json", &json!({"variable": {"v": {"type": constraint}}}).to_string()),
    ]);
    let complaint = |result: Result<(), Mistake>| result.err().map(|mistake| mistake.to_string()).unwrap_or_default();
    let set = |text, value: &Value| complaint(config.clone().set(&path(text), &value.clone().into()));
    assert!(set("module.m.v.a.sise", &Value::Null).contains("did you mean `size`?"));
    assert_eq!(set("module.m.v.a.size", &Value::Null), "");
    for (item, expected) in [
        (json!({"name": "b", "sise": {}}), "did you mean `size`?"),
        (json!({"name": "b", "size": {"mots": 1}}), "did you mean `most`?"),
        (json!({"name": "b", "size": {"most": 1}, "wider": true}), ""),
        (json!({"name": "b"}), ""),
    ] {
        let value = Value::from(&json!({"b": item}));
        let name = Located { value: "v".to_owned(), at: path("v").at };
        for said in [set("module.m.v", &value), complaint(config.clone().set_variable(&name, value.clone()))] {
            assert!(said.contains(expected) && said.is_empty() == expected.is_empty(), "{item}: {said}");
        }
    }
}

#[test]
fn the_copy_loses_state_stores_credentials_and_endpoints() {
    let hcl = r#"
        terraform {
          backend "s3" { bucket = "b" }
          required_providers {
            amazon = { source = "hashicorp/aws", version = "1.0.0" }
          }
        }
        provider "amazon" {
          region  = "eu-west-1"
          profile = "p"
          dynamic "endpoints" {
            for_each = [1]
          }
          _ { shared_config_files = ["f"] }
        }
        provider "other" { token = "kept" }
        module "m" { source = "../shared" }"#;
    let json = json!({"terraform": [{"cloud": {}}], "provider": {"awscc": [{"endpoints": {}, "region": "r", "insecure": true, "_": {"profile": "p"}}]}});
    let config = load(&[
        ("main.tf", hcl),
        ("../shared/main.tf.json", &json.to_string()),
        ("terraform.tfstate", "{}"),
        (".terraform/terraform.tfstate", "{}"),
        ("policy.json", "{}"),
    ]);
    assert_eq!(
        copied(&config, "main.tf").unwrap(),
        r#"terraform { required_providers { amazon = { source = "hashicorp/aws", version = ">= 0.0.0" } } } provider "amazon" { region = "eu-west-1" _ { } } provider "other" { token = "kept" } module "m" { source = "../shared" }"#
    );
    assert_eq!(
        copied(&config, "../shared/main.tf.json").unwrap(),
        r#"{"terraform":[{}],"provider":{"awscc":[{"region":"r","_":{}}]}}"#
    );
    assert_eq!(copied(&config, "policy.json").unwrap(), "{}");
    assert_eq!(copied(&config, "terraform.tfstate"), None);
    assert_eq!(copied(&config, ".terraform/terraform.tfstate"), None);
    let providers: Vec<_> = config.requirements().unwrap().providers.iter().map(|(p, c)| format!("{p} {c}")).collect();
    assert_eq!(providers, ["hashicorp/aws 1.0.0", "hashicorp/awscc ", "hashicorp/other "]);
}

#[test]
fn addresses_are_followed_into_local_modules() {
    let config = load(&[("main.tf", "module \"m\" { source = \"./m\" }\n"), ("m/main.tf", "data \"a_x\" \"y\" {}\n")]);
    for address in ["module.m", "module.m[\"k\"].data.a_x.y[0]"] {
        config.find_address(&path(address)).unwrap();
    }
    for address in ["module.n", "module.m.a_x.y", "data.a_x.y"] {
        config.find_address(&path(address)).unwrap_err();
    }
}

#[test]
fn an_edit_changes_only_the_attribute_that_it_names() {
    const PATHS: [&str; 5] = ["a_x.y.n", "a_x.y.tag[1].v", "a_x.y.m.k", "a_x.y.m.l", "a_x.z.n"];
    const VALUES: [&str; 6] = ["1", "\"} # ${var.v}\"", "[1,\n2]", "(true ? 1 : 2)", "f(\"a\", 2)", "{ k = 1 }"];
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut values = PATHS.map(|_| VALUES[rng.usize(..VALUES.len())].to_owned());
        let gap = ["\n", " # n = 1\n", "\n\n/* } */\n"][rng.usize(..3)];
        let render = |[n, v, k, l, other]: &[String; 5]| {
            let tags = format!("tag {{ v = 0 }}{gap}tag {{{gap}v = {v}{gap}}}");
            format!(
                "resource \"a_x\" \"y\" {{{gap}n = {n}{gap}{tags}{gap}m = {{ k = {k}, l = {l} }}{gap}}}{gap}resource \"a_x\" \"z\" {{ n = {other} }}\n"
            )
        };
        let mut config = load(&[("main.tf", &render(&values))]);
        for _ in 0..3 {
            let place = rng.usize(..PATHS.len());
            let value = Value::from(["${x}", "\"}\n", "plain"][rng.usize(..3)]);
            values[place] = crate::hcl::literal(&value);
            config.set(&path(PATHS[place]), &value.into()).unwrap();
            assert_eq!(config.code().next().unwrap().text, render(&values));
        }
    }
}

#[test]
fn add_makes_blocks_and_resources_and_edits_reach_into_modules_and_dynamic_blocks() {
    let inner = "variable \"v\" {}\nresource \"a_x\" \"y\" { n = 1 }\nresource \"a_x\" \"z\" {\n\
        dynamic \"p\" { for_each = [] }\ndynamic \"q\" {\ncontent { n = 1 }\n}\n}\n";
    let mut config = load(&[("main.tf", "module \"m\" {\nsource = \"./m\"\nv = { k = 1 }\n}\n"), ("m/main.tf", inner)]);
    for added in ["module.m.a_x.y.b", "module.m.a_x.y.b", "module.m.a_x.y.b[1].c", "module.m.a_x.new"] {
        config.add(&path(added)).unwrap();
    }
    for place in ["module.m.a_x.y.b[0].n", "module.m.a_x.z.dynamic.q.content.n", "module.m.v.k"] {
        config.set(&path(place), &Value::Number(2.0).into()).unwrap();
    }
    config.unset(&path("module.m.a_x.z.dynamic.p")).unwrap();
    assert!(copied(&config, "main.tf").unwrap().contains("v = { k = 2 }"));
    assert_eq!(
        copied(&config, "m/main.tf").unwrap(),
        "variable \"v\" {} resource \"a_x\" \"y\" { n = 1 b { n = 2 } b { c {} } } \
         resource \"a_x\" \"z\" { dynamic \"q\" { content { n = 2 } } } resource \"a_x\" \"new\" {}"
    );
    for (wrong, words) in
        [("module.m.a_x.y", "already"), ("module.m.a_x.y.n.b", "not written as a block"), ("a_x.no.b", "no `a_x.no`")]
    {
        assert!(config.add(&path(wrong)).unwrap_err().message.contains(words), "{wrong}");
    }
}

#[test]
fn a_misspelt_key_is_a_mistake_inside_a_module_too() {
    let mut config = load(&[
        ("main.tf", "module \"a\" { source = \"./a\" }\n"),
        ("a/main.tf", "module \"b\" {\nsource = \"./b\"\nv = {}\n}\nresource \"x_y\" \"r\" { limits = {} }\n"),
        ("a/b/main.tf", "variable \"v\" { type = object({ size = optional(number) }) }\n"),
    ]);
    let one = Value::from(&json!(1)).into();
    let refusal = config.set(&path("module.a.module.b.v.sise"), &one).unwrap_err();
    assert!(refusal.to_string().contains("did you mean `size`?"), "{refusal}");

    config.set(&path("module.a.x_y.r.limits.sise"), &one).unwrap();
    let change = json!({"actions": ["create"], "after": {"limits": {"size": null}}});
    let plan = crate::plan::Plan::of_changes(&[("module.a[0].x_y.r", change)]);
    let outcome = crate::outcome::Outcome { plan: Some(plan), ..Default::default() };
    let refusal = config.confirm_additions(&outcome).unwrap_err();
    assert!(refusal.to_string().contains("did you mean `size`?"), "{refusal}");
}
