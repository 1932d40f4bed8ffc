use serde_json::{Value as Json, json};

use super::*;
use crate::blame::{Bearing, DoubtKind};
use crate::config::tests::load;
use crate::outcome::Outcome;

fn update(before: Json, after: Json) -> Json {
    json!({ "actions": ["update"], "before": before, "after": after })
}

fn replace(path: &str) -> Json {
    json!({ "actions": ["delete", "create"], "before": { path: 1 }, "after": { path: 2 }, "replace_paths": [[path]] })
}

fn told(deltas: &[Delta]) -> Vec<String> {
    deltas.iter().map(|delta| format!("{} {} {}", delta.change.action, delta.address, delta.paths.join(" "))).collect()
}

#[test]
fn noise_is_subtracted_path_by_path_and_replacements_come_first() {
    let stamped = update(json!({ "tags": { "at": 1 } }), json!({ "tags": { "at": 2 } }));
    let older = Plan::of_changes(&[
        ("a.both", stamped.clone()),
        ("a.noisy", stamped.clone()),
        ("a.replaced", replace("seed")),
        ("a.worse", update(json!({ "size": 1 }), json!({ "size": 2 }))),
    ]);
    let newer = Plan::of_changes(&[
        (
            "a.both",
            update(json!({ "tags": { "at": 1, "b": 1 }, "l": null }), json!({ "tags": { "at": 3, "b": 2 }, "l": [] })),
        ),
        ("a.noisy", stamped),
        ("a.replaced", replace("seed")),
        ("a.worse", replace("size")),
    ]);
    let comparison = compare(&older, &newer, Ground::Stored(&State::default()));
    assert_eq!(told(&comparison.changes), ["replace a.worse size", "update a.both tags.b"]);
    assert_eq!(comparison.noise.len(), 4);

    let rest = without_noise(&older, &newer);
    assert_eq!(Vec::from_iter(rest.changes.keys()), ["a.both", "a.worse"]);
    assert_eq!(rest.changes["a.both"].causes(), ["tags.b"]);
}

#[test]
fn a_doubt_takes_only_the_path_that_it_accounts_for() {
    let newer =
        Plan::of_changes(&[("aws_x.y", update(json!({ "lost": 1, "real": 1 }), json!({ "lost": 2, "real": 2 })))]);
    let mut scene = Scene::of(&Outcome { plan: Some(newer.clone()), ..Outcome::succeeded() });
    let doubt = Doubt {
        kind: DoubtKind::Omitted,
        service: "x".into(),
        operation: "GetX".into(),
        path: "Lost".into(),
        write: None,
        summary: "GetX left it out".into(),
        bears_on_verdict: false,
    };
    let bearings = vec![Bearing { doubts: vec![doubt], is_accounted: true }, Bearing::default()];
    scene.explain(bearings, &load(&[("main.tf", "resource \"aws_x\" \"y\" {}")]));
    let comparison = compare(&Plan::default(), &newer, Ground::Emulator(&scene));
    assert_eq!(told(&comparison.changes), ["update aws_x.y real"]);
    assert_eq!(told(&comparison.doubted), ["update aws_x.y lost"]);
}

#[test]
fn an_attribute_that_the_state_lacks_may_only_await_a_refresh() {
    let stored = Value::from(&json!({ "old": null, "tags": {}, "rule": [{}] }));
    let state = State { resources: [("aws_x.y".to_owned(), stored)].into(), ..State::default() };
    let before = json!({ "tags": {}, "rule": [{}] });
    let after = json!({ "region": "r", "old": 1, "new": 1, "tags": { "k": 1 }, "rule": [{ "new": 1 }] });
    let comparison =
        compare(&Plan::default(), &Plan::of_changes(&[("aws_x.y", update(before, after))]), Ground::Stored(&state));
    assert_eq!(told(&comparison.changes), ["update aws_x.y old tags.k"]);
    assert_eq!(told(&comparison.doubted), ["update aws_x.y new rule[0].new"]);
}

#[test]
fn new_marks_are_no_change_and_what_follows_a_doubted_change_is_doubted() {
    let state = State { resources: [("aws_x.y".to_owned(), Value::from(&json!({})))].into(), ..State::default() };
    let follows = json!({ "actions": ["update"], "before": { "a": 1 }, "after": {}, "after_unknown": { "a": true } });
    let marked = update(json!({ "a": 1 }), json!({ "a": 1 }));
    let compared =
        |changes: &[(&str, Json)]| compare(&Plan::default(), &Plan::of_changes(changes), Ground::Stored(&state));

    let alone = compared(&[("aws_x.follower", follows.clone()), ("aws_x.marked", marked)]);
    assert_eq!(told(&alone.changes), ["update aws_x.follower a"]);
    let led = compared(&[("aws_x.follower", follows), ("aws_x.y", update(json!({}), json!({ "new": 1 })))]);
    assert!(led.changes.is_empty());
    assert_eq!(told(&led.doubted), ["update aws_x.y new", "update aws_x.follower a"]);
}

#[test]
fn what_plantimestamp_changes_is_noise_even_if_the_older_plan_was_empty() {
    let newer = Plan::of_changes(&[
        ("a.both", update(json!({ "at": 1, "size": 1 }), json!({ "at": 2, "size": 2 }))),
        ("a.only", replace("at")),
    ]);
    let mut scene = Scene::of(&Outcome { plan: Some(newer.clone()), ..Outcome::succeeded() });
    let config = "resource \"a\" \"both\" { at = plantimestamp() }\nresource \"a\" \"only\" { at = plantimestamp() }";
    scene.explain(Vec::new(), &load(&[("main.tf", config)]));
    let comparison = compare(&Plan::default(), &newer, Ground::Emulator(&scene));
    assert_eq!(told(&comparison.changes), ["update a.both size"]);
    assert_eq!(told(&comparison.noise), ["replace a.only at"]);
}

#[test]
fn noise_may_move_within_a_set_but_covers_no_other_name() {
    let older = update(json!({ "ipv4": 1, "set": [1, 5] }), json!({ "ipv4": 2, "set": [2, 5] }));
    let newer = update(json!({ "ipv4": 1, "ipv6": 1, "set": [5, 1] }), json!({ "ipv4": 2, "ipv6": 2, "set": [5, 2] }));
    let comparison = compare(
        &Plan::of_changes(&[("a.b", older)]),
        &Plan::of_changes(&[("a.b", newer)]),
        Ground::Stored(&State::default()),
    );
    assert_eq!(told(&comparison.changes), ["update a.b ipv6"]);
}
