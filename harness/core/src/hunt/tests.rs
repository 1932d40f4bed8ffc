use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::import::{Id, lost_attribute, needless_change};
use super::readings::{Exchange, divergence, is_sent};
use super::script::Naming;
use super::*;
use crate::config::tests::load;
use crate::outcome::Call;
use crate::plan::Plan;
use crate::scenario::Scenario;
use crate::schema::Body;
use crate::source::Source;
use crate::state_file::StateFile;
use crate::state_file::tests::{resource, state};
use crate::value::Value;

const CONFIG: &str = r#"
resource "aws_queue" "q" {
  mode   = var.fast ? "FAST" : "SLOW"
  size   = 10
  zones  = ["a", "b"]
  key_id = aws_key.one.id
  policy = <<-END
    {"Id": "x1", "Effect": "Allow"}
  END
  labels = { word = var.secret }
  route { port = 80 }
  rule { n = 1 }
  rule { n = 2 }
}
"#;

fn stored() -> StateFile {
    let queue = json!({
        "id": "q-123456", "mode": "SLOW", "size": 10, "zones": ["a", "b"], "key_id": "k1", "name": "orders",
        "policy": r#"{"Id": "x1", "Effect": "Allow"}"#, "rule": [{ "n": 1 }, { "n": 2 }], "bus_name": "default",
        "labels": { "word": "sesame1" }, "route": [{ "port": 80 }],
    });
    state(&[
        resource("aws_queue.q", json!([{ "attributes": queue, "dependencies": ["aws_key.one"] }])),
        resource("aws_key.one", json!([{ "attributes": { "id": "k1", "arn": "arn:k1" } }])),
        resource("aws_key.two", json!([{ "attributes": { "id": "k2", "arn": "arn:k2" } }])),
    ])
}

fn subjects() -> Vec<Subject> {
    Subject::all_in(&stored(), &"aws".parse().unwrap())
}

fn edits() -> Vec<Edit> {
    let optional = |kind: Json| json!({ "type": kind, "optional": true });
    let body = Body::deserialize(json!({
        "attributes": {
            "id": optional(json!("string")), "mode": optional(json!("string")), "policy": optional(json!("string")),
            "size": { "type": "number", "required": true }, "zones": optional(json!(["list", "string"])),
            "key_id": optional(json!("string")), "backup_key_arn": optional(json!("string")),
            "labels": optional(json!(["map", "string"])), "route": optional(json!(["set", ["object", { "port": "number" }]])),
            "role_arn": optional(json!("string")), "tags": optional(json!(["map", "string"])),
        },
        "block_types": {
            "rule": { "nesting_mode": "list", "block": { "attributes": { "n": optional(json!("number")) } } },
            "logging": { "nesting_mode": "list", "block": { "attributes": { "on": optional(json!("bool")) } } },
        },
    }))
    .unwrap();
    let limits = LimitsByPath::from([
        (vec!["size".to_owned()], Limits { least: Some(5.0), most: Some(10.0), ..Limits::default() }),
        (vec!["mode".to_owned()], Limits { choices: vec!["SLOW".into(), "EVEN".into()], ..Limits::default() }),
    ]);
    let all = subjects();
    let written = load(&[("main.tf", CONFIG)]).written(&all[0].block).unwrap();
    [
        edits_of(&all[0], &written, &body, &limits, &all, &|value| value.to_string().contains("sesame")),
        unknowns_of(&all[0], &written, &body),
    ]
    .concat()
}

#[test]
fn edits_come_from_the_schema_the_model_and_the_config() {
    let words = edits().iter().map(Edit::words).collect_vec();
    for expected in [
        r#"changing mode to "FAST""#,
        r#"changing mode to "EVEN""#,
        "changing size to 9",
        "changing size to 5",
        "emptying size",
        "removing zones",
        "reordering zones",
        "changing key_id to aws_key.two.id",
        "adding backup_key_arn = aws_key.one.arn",
        "changing /Id in policy",
        "removing /Effect in policy",
        r#"adding tags = { Hunt = "" }"#,
        "adding an empty logging",
        "adding a block logging",
        "reordering rule[0]",
        "changing route[0].port to 81",
        "removing labels",
        "making rule[1].n unknown until apply",
    ] {
        assert!(words.contains(&expected.to_owned()), "{expected} is not among {words:#?}");
    }
    for unwanted in
        ["sesame", "removing size", "adding id", "changing /Effect", r#"role_arn = "hunted""#, "key_id to \"k"]
    {
        assert!(!words.iter().any(|words| words.contains(unwanted)), "{unwanted}");
    }
}

#[test]
fn each_edit_applies_and_is_a_valid_step() {
    for edit in edits() {
        let mut config = load(&[("main.tf", CONFIG)]);
        let mut steps = edit.step();
        edit.apply(&mut config).unwrap();
        assert_ne!(config.code().next().unwrap().text, CONFIG, "{steps}");
        if let Some(undone) = edit.undone() {
            undone.apply(&mut config).unwrap();
            assert!(config.code().next().unwrap().text.split_whitespace().eq(CONFIG.split_whitespace()), "{steps}");
            steps += &undone.step();
        }
        let scenario = format!("provider \"aws\" {{}}\n{steps}plan {{\nexpect {{ that = plan.empty }}\n}}\n");
        assert!(Scenario::parse(&Source::new("s.hcl", &scenario)).is_ok(), "{scenario}");
    }
}

fn call(operation: &str, input: Json, reply: Json) -> Call {
    Call {
        service: Some("queues".to_owned()),
        operation: Some(operation.to_owned()),
        region: "us-east-1".to_owned(),
        input: Value::from(&input),
        reply: Value::from(&reply),
        error: String::new(),
        ..Call::unanswered("host")
    }
}

#[test]
fn only_a_difference_that_the_edit_explains_is_a_divergence() {
    let read = |id: &str, size: u32, note: &str, revision: u32| {
        vec![call(
            "GetQueue",
            json!({}),
            json!({ "Id": id, "Limits": [{ "Size": size }], "Note": note, "Revision": revision }),
        )]
    };
    let exchange = Exchange::between(&Value::Number(10.0), &Value::Number(11.0));
    let of = |edited: Vec<Call>| {
        let found = divergence(&read("a", 10, "n", 1), &edited, &read("b", 11, "n", 1), &exchange)?;
        Some((found.traversal, found.is_loss))
    };
    assert_eq!(of(read("a", 11, "n", 2)), None);
    assert_eq!(of(read("a", 10, "n", 2)), Some((".Limits[*].Size".to_owned(), false)));
    assert_eq!(of(read("a", 11, "", 2)), Some((".Note".to_owned(), true)));
}

#[test]
fn a_value_is_sent_only_whole_and_in_a_write() {
    let calls = [
        call("SetQueue", json!({ "Size": 311, "Doc": "{\"a\":\"b c\"}" }), json!({})),
        call("GetQueue", json!({ "N": 31 }), json!({})),
    ];
    assert_eq!(["311", "b c", "31"].map(|text| is_sent(&calls, text)), [true, true, false]);
}

#[test]
fn an_import_need_not_give_what_the_api_never_returns() {
    let reads = [call("GetQueue", json!({}), json!({ "QueueName": "orders-2026", "Enabled": true, "Force": true }))];
    let needless = |before: Json, after: Json| {
        let plan = Plan::of_changes(&[("a.b", json!({ "actions": ["update"], "before": before, "after": after }))]);
        needless_change(&plan.changes["a.b"], &reads, |_| false)
    };
    assert_eq!(
        needless(json!({ "wait": "10m" }), json!({ "wait": "0", "force_destroy": true, "password": "hunter2" })),
        None
    );
    assert_eq!(needless(json!({}), json!({ "name_prefix": "orders-" })).as_deref(), Some("name_prefix"));

    let original = Value::from(&json!({ "enabled": true, "force_destroy": true }));
    assert_eq!(lost_attribute(&original, &Value::from(&json!({ "enabled": true })), &reads), None);
    assert_eq!(lost_attribute(&original, &Value::from(&json!({})), &reads).as_deref(), Some("enabled"));
}

#[test]
fn a_replaced_import_is_not_blamed_on_an_attribute_whose_name_only_begins_alike() {
    let reads = [call("GetQueue", json!({}), json!({ "KeyName": "orders-2026" }))];
    let needless = |forcing: &str| {
        let change = json!({
            "actions": ["delete", "create"],
            "before": {},
            "after": { "key": "hunter2", "key_name": "orders-2026" },
            "replace_paths": [[forcing]],
        });
        let plan = Plan::of_changes(&[("a.b", change)]);
        needless_change(&plan.changes["a.b"], &reads, |_| false)
    };
    assert_eq!(needless("key"), None);
    assert_eq!(needless("key_name").as_deref(), Some("key_name"));
}

#[test]
fn an_import_id_is_put_together_as_the_refusal_spells_it() {
    let queue = &subjects()[0];
    for (format, id) in [("BUSNAME/QUEUE_NAME", "default/orders"), ("<key-id>:<queue>", "k1:orders")] {
        let error = format!("unexpected format of ID (q-123456), expected {format}");
        assert_eq!(Id::expected_by(&error, queue).and_then(|id| id.text(queue)).as_deref(), Some(id));
    }
    assert_eq!(Id::expected_by("expected ROLE/POLICY_ARN2", queue), None);
}

#[test]
fn a_signature_is_the_same_for_other_ids() {
    let refusal = [Call { error: "NoSuchQueue".to_owned(), ..call("DeleteQueue", json!({}), json!({})) }];
    let errors = [
        "deleting EC2 Queue (ID): https response error StatusCode: 400, RequestID: ID, NoSuchQueue: ID is gone (main.tf:3)",
        "reading the queue ID before deletion: couldn't find resource",
        "Provider produced inconsistent result after apply: produced an unexpected new value: .rule[0].n: was \"ID\". This is a bug in the provider",
        "Stack trace\n\npanic: nil ID\n\nruntime.x()\ngithub.com/h/terraform-provider-aws/internal/service/q.(*rule).reduce(0xc0)\n",
    ];
    let expected = [
        &["deleting EC2 Queue", "NoSuchQueue"][..],
        &["reading the queue", "before deletion: couldn't find resource"],
        &["Provider produced inconsistent result after apply", ".rule[0].n"],
        &["panic:", "q.(*rule).reduce"],
    ];
    for (error, pieces) in errors.into_iter().zip(expected) {
        for id in ["q-0a1b2c", "AKIAXQUEUEWITHOUTDIGITS"] {
            assert_eq!(Signature::of(&error.replacen("ID", id, 1), &refusal).pieces, pieces);
        }
    }
}

#[test]
fn a_repeated_call_takes_its_ids_from_the_state_and_its_text_stays_text() {
    let input = json!({ "Id": "q-123456", "Mode": "SLOW", "Note": "${x}", "ClientToken": "1" });
    let naming = Naming { state_name: "state", state: &stored().as_state(), addresses: &["aws_queue.q".to_owned()] };
    let arguments = naming.arguments_of(&call("DeleteQueue", input, json!({})));
    assert_eq!(arguments[2].1, r#"{ Id = state["aws_queue.q"].id, Mode = "SLOW", Note = "$${x}" }"#);
}
