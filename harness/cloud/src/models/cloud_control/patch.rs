//! `UpdateResource`'s patch: strict RFC 6902, then the schema's rules on what may change.

use json_patch::{PatchErrorKind, PatchOperation};
use serde_json::Value as Json;
use tfrepro_core::value::Value;

use crate::models::schema::{PropertyPath, Schema, listed};
use crate::models::{Refusal, Reply};

pub fn apply(schema: &Schema, current: &Json, patch: &str) -> Reply {
    let operations = parse(patch)
        .map_err(|error| Refusal::api("ValidationException", format!("PatchDocument is not a valid patch: {error}")))?;
    let is_not_added = |path: &PropertyPath| {
        operations
            .iter()
            .any(|operation| !matches!(operation, PatchOperation::Add(_)) && path.contains(operation.path().as_str()))
    };
    refuse(
        "ValidationException",
        "writeOnly",
        &schema.write_only_properties,
        is_not_added,
        "can only be updated using 'add' operation",
    )?;

    let mut patched = current.clone();
    json_patch::patch(&mut patched, &operations).map_err(|error| {
        let name = serde_json::to_value(&operations[error.operation]).unwrap_or_default()["op"]
            .as_str()
            .unwrap_or_default()
            .to_uppercase();
        let problem = match error.kind {
            PatchErrorKind::InvalidPointer => format!("noSuchPath in source, path provided : /{}", error.path),
            other => format!("{other}, path provided : /{}", error.path),
        };
        Refusal::api("ValidationException", format!("[{name} Operation] {problem}"))
    })?;

    // As check values, 1 and 1.0 are the same.
    let values = |path: &PropertyPath, document| Value::list(path.select(document));
    let is_changed = |path: &PropertyPath| values(path, current) != values(path, &patched);
    refuse("NotUpdatableException", "createOnly", &schema.create_only_properties, is_changed, "cannot be updated")?;
    refuse("ValidationException", "readOnly", &schema.read_only_properties, is_changed, "cannot be updated")?;
    Ok(patched)
}

/// Cloud Control accepts a path without its leading slash.
fn parse(patch: &str) -> serde_json::Result<Vec<PatchOperation>> {
    let mut operations: Vec<Json> = serde_json::from_str(patch)?;
    for operation in &mut operations {
        if let Some(Json::String(path)) = operation
            .get_mut("path")
            .filter(|path| path.as_str().is_some_and(|path| !path.is_empty() && !path.starts_with('/')))
        {
            path.insert(0, '/');
        }
    }
    serde_json::from_value(operations.into())
}

fn refuse(
    code: &str,
    kind: &str,
    paths: &[PropertyPath],
    offends: impl Fn(&PropertyPath) -> bool,
    rule: &str,
) -> Reply<()> {
    let offending: Vec<_> = paths.iter().filter(|path| offends(path)).collect();
    if offending.is_empty() {
        return Ok(());
    }
    Err(Refusal::api(code, format!("Invalid patch update: {kind}Properties {} {rule}", listed(offending))))
}
