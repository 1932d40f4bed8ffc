use super::*;

fn trace(text: &str) -> Result<Trace, Mistake> {
    let after = Value::object([("id", Value::unknown("is known only after apply")), ("note", Value::Null)]);
    let rows = serde_json::json!([{"n": 1, "tags": ["a"]}, {"n": 2.0, "tags": ["b", "c"]}]);
    let names = Fields::from([("after".to_owned(), after), ("rows".to_owned(), Value::from(&rows))]);
    let row = Shape::record([("n", Shape::Any), ("tags", Shape::Any), ("kind", Shape::Choice(&["update"]))]);
    let shape = Shape::record([("after", Shape::Any), ("rows", row.each())]);
    let source = Source::new("test.hcl", format!("x = {text}\n"));
    let body = source.parse_hcl()?;
    Ok(Expr::new(&body.get_attribute("x").unwrap().value, &source, &shape)?.trace(&names))
}

#[test]
fn these_are_true() {
    for text in [
        "1 + 2 * 3 == 7 && 10 - 2 - 3 == 5 && 8 / 4 / 2 == 1 && -2 + 3 == 1",
        "!false && false || true",
        "!(!true && false) && (!true || true)",
        "(false || false ? 1 : true ? 2 : 3) == 2",
        "(1 == 2 ? true : false) == false",
        "rows[1].n == 2 && rows.0.n == 1.0",
        "rows[*].n == [1, 2] && rows[*].tags[0] == [\"a\", \"b\"] && rows.*.tags[0] == [\"a\"]",
        "[for i, r in rows : i if r.n > 1] == [1]",
        "{ for r in rows : \"k\" => r.n... } == { k = [1, 2] }",
        "true || rows[9].n",
        "!(false && rows[9].n)",
        "try(rows[9].n, after.missing, 3) == 3 && !can(1 / 0)",
        "after.note == null && contains(keys(after), \"id\")",
        "\"n=${rows[0].n} %{ for r in rows ~} ${r.n}%{ if r.n < 2 },%{ endif }%{ endfor }\" == \"n=1 1,2\"",
        "toset([2, 1, 2]) == toset([1, 2]) && max([1, 3]...) == 3",
        "\"e\u{301}\" == \"é\"",
        "1 != \"1\"",
        r#"can(regex("^[\\p{L}\\p{N}_-]{1,64}$", "abc")) && can(regex("\\<a\\>", "<a>"))"#,
        r#"alltrue([for a in range(1000) : can(regex("^.{1,64}$", "name ${a}"))])"#,
    ] {
        assert_eq!(trace(text).unwrap().result.map_err(|m| m.to_string()), Ok(Value::Bool(true)), "{text}");
    }
}

#[test]
fn an_unknown_value_is_never_null() {
    for text in [
        "after.id == null",
        "after.id != null",
        "try(after.id, null) == null",
        "can(after.id)",
        "lookup(after, \"id\", null) == null",
        "after == { id = null, note = null }",
        "contains(values(after), \"x\")",
        "[for v in after : v] == []",
        "jsonencode(after)",
        "after",
    ] {
        let mistake = trace(text).unwrap().result.unwrap_err();
        assert!(mistake.message.contains("known only after apply"), "{text}: {mistake}");
    }
}

#[test]
fn a_pattern_that_cannot_be_compiled_is_never_taken_for_no_match() {
    assert!(trace(r#"can(regex("(", rows[0].tags[0]))"#).unwrap_err().message.contains("not valid"));
    for (text, reason) in [(r#"can(regex("(${1}", "a"))"#, "not valid"), (r#"can(regex("\\pL{999}", "a"))"#, "10 MB")] {
        assert!(trace(text).unwrap().result.unwrap_err().message.contains(reason), "{text}");
    }
}

#[test]
fn misspellings_are_found_without_evaluating() {
    for (text, place, help) in [
        ("row[0]", "row", "`rows`"),
        ("[for r in rows : r.tag]", ".tag", "`tags`"),
        ("lenght(rows)", "lenght(rows)", "`length`"),
        ("rows[0].kind == \"updated\"", "\"updated\"", "`update`"),
    ] {
        let mistake = trace(text).unwrap_err();
        assert_eq!(mistake.at.unwrap().text(), place);
        assert!(mistake.help.unwrap().contains(help), "{text}");
    }
}

#[test]
fn a_trace_holds_the_values_that_explain_the_result() {
    let parts = trace("rows[0].n == 1 && length([for r in rows : r.n]) > 5").unwrap().parts;
    let shown: Vec<_> = parts.iter().map(|part| format!("{} is {}", part.at.text(), part.value)).collect();
    assert_eq!(shown, ["rows[0].n is 1", "[for r in rows : r.n] is [1, 2]", "length([for r in rows : r.n]) is 2"]);
}
