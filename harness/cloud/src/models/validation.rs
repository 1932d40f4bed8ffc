//! Checks a resource's document against its schema, in Cloud Control's words.

use jsonschema::error::{ValidationError, ValidationErrorKind};
use serde_json::{Value as Json, json};

use super::schema::Schema;
use super::{Refusal, Reply};

pub fn validate(schema: &Schema, document: &Json) -> Reply<()> {
    let mut rules = schema.document.clone();
    if let Some(keywords) = rules.as_object_mut() {
        keywords.retain(|keyword, _| !matches!(keyword.as_str(), "$schema" | "$id" | "handlers"));
    }
    drop_foreign_patterns(&mut rules);
    let validator = jsonschema::draft7::options().should_validate_formats(false).build(&rules);
    let validator = validator.map_err(|error| {
        Refusal::Gap(format!("needs the schema of {}, which is not valid: {error}", schema.type_name))
    })?;
    // Read-only values are ours, and made up without regard to their patterns.
    let is_the_callers = |error: &ValidationError<'_>| {
        !schema.read_only_properties.iter().any(|path| path.contains(error.instance_path().as_str()))
    };
    let violations: Vec<_> =
        validator.iter_errors(document).filter(is_the_callers).flat_map(|error| describe(&error, &rules)).collect();
    if violations.is_empty() {
        return Ok(());
    }
    Err(Refusal::api("ValidationException", format!("Model validation failed ({})", violations.join("\n"))))
}

/// The patterns are Java's. One that cannot be compiled here accepts everything.
fn drop_foreign_patterns(rules: &mut Json) {
    let compiles = |pattern: &str| jsonschema::draft7::new(&json!({ "pattern": pattern })).is_ok();
    match rules {
        Json::Object(keywords) => {
            keywords.retain(|keyword, value| keyword != "pattern" || value.as_str().is_none_or(compiles));
            if let Some(Json::Object(by_pattern)) = keywords.get_mut("patternProperties") {
                let lenient = |(pattern, rule): (String, Json)| {
                    (if compiles(&pattern) { pattern } else { ".*".to_owned() }, rule)
                };
                *by_pattern = std::mem::take(by_pattern).into_iter().map(lenient).collect();
            }
            keywords.values_mut().for_each(drop_foreign_patterns);
        }
        Json::Array(items) => items.iter_mut().for_each(drop_foreign_patterns),
        _ => {}
    }
}

fn describe(error: &ValidationError<'_>, rules: &Json) -> Vec<String> {
    let problems = match error.kind() {
        ValidationErrorKind::Required { property } => {
            vec![format!("required key [{}] not found", property.as_str().unwrap_or_default())]
        }
        ValidationErrorKind::AdditionalProperties { unexpected } => {
            unexpected.iter().map(|key| format!("extraneous key [{key}] is not permitted")).collect()
        }
        ValidationErrorKind::Type { .. } => {
            let wanted = rules.pointer(error.schema_path().as_str()).map(|kinds| kinds.get(0).unwrap_or(kinds));
            let wanted = wanted.and_then(Json::as_str).unwrap_or_default();
            vec![format!("expected type: {}, found: {}", java_type(wanted), java_type(json_type(error.instance())))]
        }
        other => vec![format!("failed validation constraint for keyword [{}]", other.keyword())],
    };
    problems.into_iter().map(|problem| format!("#{}: {problem}", error.instance_path())).collect()
}

fn json_type(value: &Json) -> &'static str {
    match value {
        Json::Null => "null",
        Json::Bool(_) => "boolean",
        Json::Number(number) if number.is_f64() => "number",
        Json::Number(_) => "integer",
        Json::String(_) => "string",
        Json::Array(_) => "array",
        Json::Object(_) => "object",
    }
}

fn java_type(json_type: &str) -> &'static str {
    match json_type {
        "null" => "Null",
        "boolean" => "Boolean",
        "number" => "Number",
        "integer" => "Integer",
        "string" => "String",
        "array" => "JSONArray",
        _ => "JSONObject",
    }
}
