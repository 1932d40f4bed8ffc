//! What the relay knows of plugin protocols 5 and 6, whose field numbers agree where we look.

use std::collections::BTreeSet;

use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Schema,
    IdentitySchemas,
    ValidateProvider,
    Configure,
    Stop,
    Other,
}

/// Resources, data sources, ephemeral resources, list resources and actions.
const SCHEMAS_BY_TYPE: &[u32] = &[2, 3, 8, 9, 11];
const IDENTITIES_BY_TYPE: &[u32] = &[1];

impl Method {
    /// `None` for go-plugin's own services, which concern a process that Terraform does not own.
    pub fn of(path: &str) -> Option<Self> {
        Some(match path.strip_prefix("/tfplugin")?.rsplit('/').next()? {
            "GetSchema" | "GetProviderSchema" => Self::Schema,
            "GetResourceIdentitySchemas" => Self::IdentitySchemas,
            "PrepareProviderConfig" | "ValidateProviderConfig" => Self::ValidateProvider,
            "Configure" | "ConfigureProvider" => Self::Configure,
            "Stop" | "StopProvider" => Self::Stop,
            _ => Self::Other,
        })
    }

    /// A reply that cannot be read counts as an error.
    pub fn reports_error(self, reply: &[u8]) -> bool {
        const SEVERITY: u32 = 1;
        const WARNING: &[u8] = &[2];
        let diagnostics = if self == Self::Schema { 4 } else { 2 };
        let is_error = |field: &Field<'_>| field.number == diagnostics && first(field.value, SEVERITY) != Some(WARNING);
        fields(reply).is_none_or(|fields| fields.iter().any(is_error))
    }

    /// Drops the schemas of types that are not in use.
    pub fn trim(self, reply: &[u8], types: &BTreeSet<String>) -> Vec<u8> {
        let maps = match self {
            Self::Schema => SCHEMAS_BY_TYPE,
            Self::IdentitySchemas => IDENTITIES_BY_TYPE,
            _ => return reply.to_vec(),
        };
        let Some(fields) = fields(reply) else { return reply.to_vec() };
        let type_of = |field: &Field<'_>| {
            maps.contains(&field.number)
                .then(|| String::from_utf8_lossy(first(field.value, 1).unwrap_or_default()).into_owned())
        };
        // Terraform words its error for a missing type from the whole list.
        if self == Self::Schema && !types.is_subset(&fields.iter().filter_map(type_of).collect()) {
            return reply.to_vec();
        }
        fields
            .iter()
            .filter(|field| type_of(field).is_none_or(|name| types.contains(&name)))
            .map(|field| field.whole)
            .collect::<Vec<_>>()
            .concat()
    }
}

pub fn schema_path(protocol: u8) -> &'static str {
    if protocol == 5 { "/tfplugin5.Provider/GetSchema" } else { "/tfplugin6.Provider/GetProviderSchema" }
}

pub fn schema_call_is_optional(schema: &[u8]) -> bool {
    const CAPABILITIES: u32 = 6;
    const GET_PROVIDER_SCHEMA_OPTIONAL: u32 = 2;
    first(schema, CAPABILITIES).and_then(|capabilities| first(capabilities, GET_PROVIDER_SCHEMA_OPTIONAL)) == Some(&[1])
}

struct Field<'a> {
    number: u32,
    /// Without the key, and without the length if it has one.
    value: &'a [u8],
    whole: &'a [u8],
}

fn fields(mut message: &[u8]) -> Option<Vec<Field<'_>>> {
    let mut found = Vec::new();
    while !message.is_empty() {
        let start = message;
        let (number, wire_type) = decode_key(&mut message).ok()?;
        let mut value = message;
        skip_field(wire_type, number, &mut message, DecodeContext::default()).ok()?;
        if wire_type == WireType::LengthDelimited {
            decode_varint(&mut value).ok()?;
        }
        found.push(Field {
            number,
            value: &value[..value.len() - message.len()],
            whole: &start[..start.len() - message.len()],
        });
    }
    Some(found)
}

fn first(message: &[u8], number: u32) -> Option<&[u8]> {
    fields(message)?.into_iter().find(|field| field.number == number).map(|field| field.value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn field(number: u8, value: &[u8]) -> Vec<u8> {
        [&[number << 3 | 2, value.len() as u8], value].concat()
    }

    fn entry(number: u8, name: &str) -> Vec<u8> {
        field(number, &[field(1, name.as_bytes()), field(2, b"schema")].concat())
    }

    #[test]
    fn trimming_keeps_the_types_in_use_and_all_else() {
        let (functions, unknown) = (entry(7, "arn_parse"), field(15, b"from a later protocol"));
        let whole = [
            entry(2, "a_used"),
            entry(2, "a_other"),
            entry(3, "a_used"),
            entry(8, "a_other"),
            functions.clone(),
            unknown.clone(),
        ]
        .concat();
        let trim = |types: &[&str]| Method::Schema.trim(&whole, &types.iter().map(|name| name.to_string()).collect());
        assert_eq!(trim(&["a_used"]), [entry(2, "a_used"), entry(3, "a_used"), functions, unknown].concat());
        assert_eq!(trim(&["a_used", "a_misspelt"]), whole);
    }

    #[test]
    fn errors_are_told_from_warnings() {
        let diagnostic = |severity| field(2, &[1 << 3, severity]);
        assert!(!Method::ValidateProvider.reports_error(&diagnostic(2)));
        assert!(Method::ValidateProvider.reports_error(&[diagnostic(2), diagnostic(1)].concat()));
        assert!(Method::ValidateProvider.reports_error(&[0xff]));
    }
}
