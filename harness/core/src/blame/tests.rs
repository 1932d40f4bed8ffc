use serde_json::{Value as Json, json};

use super::sight::Seen;
use super::*;
use crate::config::Config;
use crate::config::tests::load;
use crate::evidence::CheckResult;
use crate::expr::{self, Expr, Shape};
use crate::outcome::{Author, Diagnostic, Outcome};
use crate::plan::Plan;

fn planned(changes: &[(&str, Json)]) -> Outcome {
    Outcome { plan: Some(Plan::of_changes(changes)), ..Outcome::succeeded() }
}

fn update(attributes: &[&str]) -> Json {
    let with = |value: &str| Json::from_iter(attributes.iter().map(|name| (*name, value)));
    json!({ "actions": ["update"], "before": with("old"), "after": with("new") })
}

fn becomes_unknown(attribute: &str) -> Json {
    json!({ "actions": ["update"], "before": { attribute: "old" }, "after": {}, "after_unknown": { attribute: true } })
}

fn failed(errors: &[(Author, &str)]) -> Outcome {
    let diagnostic = |(author, text): &(Author, &str)| Diagnostic { author: *author, ..Diagnostic::of_provider(text) };
    let error = Vec::from_iter(errors.iter().map(|(_, text)| *text)).join("\n");
    Outcome { error, diagnostics: errors.iter().map(diagnostic).collect(), ..Outcome::default() }
}

/// The cloud doubts the attribute `lost`, and errors that say `refused`.
fn weighed_in(config: &Config, outcome: &Outcome, symptom: &str) -> Weighing {
    let doubt = Doubt {
        kind: DoubtKind::Dropped,
        service: "s".to_owned(),
        operation: "Get".to_owned(),
        path: "Lost".to_owned(),
        write: None,
        summary: "it was lost".to_owned(),
        bears_on_verdict: false,
    };
    let answer = |sight: &Sight| match &sight.seen {
        Seen::Attribute { name: text, .. } | Seen::Error { text, .. } if text == "lost" || text.contains("refused") => {
            Bearing { doubts: vec![doubt.clone()], is_accounted: true }
        }
        _ => Bearing::default(),
    };
    let mut scene = Scene::of(outcome);
    scene.explain(scene.sights().iter().map(answer).collect(), config);

    let (source, tree) = expr::parse(symptom).unwrap();
    let symptom = Expr::new(&tree, &source, &Shape::Any).unwrap();
    weigh(&scene, |outcome| {
        let shows = symptom.trace(&outcome.names(false)).truth() == Some(true);
        CheckResult::of_expect(!shows, shows)
    })
}

/// Whether it is a catch-all, whether it is excused, and how many doubts bear on it.
fn weighed(outcome: &Outcome, symptom: &str) -> (bool, bool, usize) {
    let weighing = weighed_in(&load(&[("main.tf", "")]), outcome, symptom);
    (weighing.is_catch_all, weighing.excuse.is_some(), weighing.doubts.len())
}

#[test]
fn a_catch_all_is_known_however_it_is_written() {
    let changed = planned(&[("a.b", update(&["lost"]))]);
    for symptom in [
        "!plan.empty",
        "plan.empty == false",
        r#"plan.changes["a.b"].action != "no-op""#,
        r#"length(plan.changes["a.b"].changed) > 0"#,
        r#"anytrue([for c in plan.changes : contains(["update", "replace"], c.action)])"#,
    ] {
        assert_eq!(weighed(&changed, symptom), (true, true, 1), "{symptom}");
    }
    for symptom in ["!ok", "error != \"\"", "!ok || strcontains(error, \"refused\")"] {
        assert_eq!(weighed(&failed(&[(Author::Provider, "refused")]), symptom), (true, true, 1), "{symptom}");
    }
}

#[test]
fn a_path_a_value_an_action_or_the_words_of_an_error_are_stated() {
    let changed = planned(&[("a.b", update(&["lost"]))]);
    for part in ["changed == [\"lost\"]", "action == \"update\""] {
        assert_eq!(weighed(&changed, &format!("plan.changes[\"a.b\"].{part}")), (false, true, 1), "{part}");
    }
    assert_eq!(weighed(&failed(&[(Author::Provider, "refused")]), "strcontains(error, \"ref\")"), (false, true, 1));
}

#[test]
fn a_doubt_bears_only_on_the_same_resource_and_value() {
    let both = planned(&[("a.b", update(&["lost", "size"])), ("a.c", update(&["size"]))]);
    assert_eq!(weighed(&both, "!plan.empty"), (true, false, 1));
    assert_eq!(weighed(&both, r#"plan.changes["a.c"].action != "no-op""#), (true, false, 0));
    assert_eq!(weighed(&both, r#"contains(plan.changes["a.b"].changed, "size")"#), (false, false, 0));

    let errors = failed(&[(Author::Provider, "refused"), (Author::Provider, "panic")]);
    assert_eq!(weighed(&errors, "!ok"), (true, false, 1));
    assert_eq!(weighed(&errors, "strcontains(error, \"panic\")"), (false, false, 0));
}

#[test]
fn only_the_providers_errors_go_unexcused() {
    for author in [Author::Terraform, Author::Provisioner, Author::Config] {
        assert_eq!(weighed(&failed(&[(author, "no")]), "!ok"), (true, true, 0));
        assert_eq!(weighed(&failed(&[(author, "no"), (Author::Provider, "no")]), "!ok"), (true, false, 0));
    }
}

#[test]
fn what_comes_from_a_timestamp_is_excused_through_locals_modules_and_other_resources() {
    let main = "locals {\n  now = timestamp()\n}\nmodule \"m\" {\n  source = \"./m\"\n  at = \"t${local.now}\"\n}\n\
                resource \"a\" \"user\" {\n  of = module.m.id\n  size = 1\n}\n";
    let module = "variable \"at\" {}\nresource \"a\" \"b\" {\n  count = 1\n  at = var.at\n}\noutput \"id\" { value = a.b[0].id }\n";
    let config = load(&[("main.tf", main), ("m/main.tf", module)]);
    let excuse = |changes: &[(&str, Json)]| weighed_in(&config, &planned(changes), "!plan.empty").excuse;

    let stamped = ("module.m.a.b[0]", becomes_unknown("at"));
    let excused = excuse(&[stamped.clone(), ("a.user", becomes_unknown("of"))]).unwrap();
    assert!(excused.contains("it calls timestamp() at main.tf:2"), "{excused}");
    assert_eq!(excuse(&[stamped.clone(), ("a.user", update(&["size"]))]), None);
    assert_eq!(excuse(&[stamped, ("a.user", becomes_unknown("computed"))]), None);
    assert_eq!(excuse(&[("a.user", becomes_unknown("of"))]), None);
}
