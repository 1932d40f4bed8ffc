//! A state as Terraform stores it. It holds secrets, so no message or `Debug` here quotes it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use hcl_edit::Ident;
use itertools::Itertools;
use serde_json::Value as Json;

use crate::files::Files;
use crate::hcl;
use crate::path::AttributePath;
use crate::plan::State;
use crate::provider::ProviderSource;
use crate::schema::Schema;
use crate::secrets::Secrets;
use crate::source::Mistake;
use crate::value::Value;

const STATE_BYTES_LIMIT: u64 = 200_000_000;

const GIVE_A_STATE: &str = "give what `terraform state pull` prints";
const ENCRYPTED_STARTS: &[&str] = &["-----BEGIN PGP", "-----BEGIN AGE", "age-encryption.org", "$ANSIBLE_VAULT"];

pub struct StateFile {
    pub path: PathBuf,
    /// Without its resources.
    rest: Json,
    pub resources: Vec<Stored>,
}

/// All the instances of one block, in one instance of its module.
pub struct Stored {
    pub module: AttributePath,
    pub is_data: bool,
    pub type_name: String,
    pub name: String,
    pub provider: ProviderSource,
    json: Json,
}

impl fmt::Debug for StateFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StateFile").field("path", &self.path).finish_non_exhaustive()
    }
}

impl StateFile {
    pub fn read(files: &dyn Files, path: &Path) -> Result<Self, Mistake> {
        match files.size(path) {
            Some(size) if size > STATE_BYTES_LIMIT => {
                Err(Mistake::new(format!("{} is past the limit of 200 MB for a state", path.display())))
            }
            None if files.exists(path) => {
                Err(Mistake::new(format!("{} is not a regular file", path.display())).help("save the state in one"))
            }
            _ => Self::parse(path, &files.bytes(path)?),
        }
    }

    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, Mistake> {
        let refuse = |what: &str, help: &str| Mistake::new(format!("{} {what}", path.display())).help(help);
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        if bytes.starts_with(b"PK") {
            return Err(refuse("is a saved plan or another zip file, not a state", GIVE_A_STATE));
        }
        if is_malformed || ENCRYPTED_STARTS.iter().any(|start| text.starts_with(start)) {
            return Err(refuse("is encrypted, compressed or damaged: it is not JSON text", GIVE_A_STATE));
        }
        if text.trim().is_empty() {
            return Err(refuse("is empty", GIVE_A_STATE));
        }
        let mut document: Json = serde_json::from_str(&text)
            .map_err(|error| refuse(&format!("is damaged: it is not valid JSON ({error})"), GIVE_A_STATE))?;
        if let Some((what, help)) = other_kind_of(&document) {
            return Err(refuse(what, help));
        }

        if document.get("serial").is_some_and(|serial| !serial.is_u64()) {
            return Err(refuse("is damaged: its `serial` is not a number", GIVE_A_STATE));
        }
        let Json::Array(listed) = document["resources"].take() else {
            return Err(refuse("is damaged: it has no list of resources", GIVE_A_STATE));
        };
        let mut resources = Vec::new();
        for (index, json) in listed.into_iter().enumerate() {
            let needs = "it needs a valid `mode`, `type`, `name`, `provider` and `instances`";
            let incomplete =
                || refuse(&format!("is damaged: its resource {} is not whole; {needs}", index + 1), GIVE_A_STATE);
            resources.push(Stored::parse(json).ok_or_else(incomplete)?);
        }
        // They name blocks that the copy of the config may lack.
        document["check_results"] = Json::Null;
        Ok(Self { path: path.to_owned(), rest: document, resources })
    }

    /// As Terraform is to read it.
    pub fn text_with_only(&self, is_kept: impl Fn(&Stored) -> bool) -> String {
        let mut document = self.rest.clone();
        document["resources"] =
            self.resources.iter().filter(|stored| is_kept(stored)).map(|s| s.json.clone()).collect();
        document.to_string()
    }

    pub fn managed(&self) -> impl Iterator<Item = &Stored> {
        self.resources.iter().filter(|stored| !stored.is_data)
    }

    /// As checks read it, with no provider's upgrade applied.
    pub fn as_state(&self) -> State {
        let mut state = State::default();
        for stored in &self.resources {
            for instance in stored.live_instances() {
                state.resources.insert(stored.address_of(instance), Value::from(&instance["attributes"]));
            }
        }
        for (name, output) in self.rest["outputs"].as_object().into_iter().flatten() {
            state.outputs.insert(name.clone(), Value::from(&output["value"]));
        }
        state
    }

    /// Of the resources of `provider`: each type and attribute that its schema lacks.
    pub fn attributes_unknown_to(&self, schema: &Schema, provider: &ProviderSource) -> Vec<(String, String)> {
        let mut unknown = Vec::new();
        for stored in self.managed().filter(|stored| stored.provider == *provider) {
            let Some(known) = schema.attributes_of("resource", &stored.type_name) else { continue };
            let attributes = stored.instances().flat_map(|instance| instance["attributes"].as_object()).flatten();
            for (name, _) in attributes.filter(|(name, _)| !known.contains(*name)) {
                unknown.push((stored.type_name.clone(), name.clone()));
            }
        }
        unknown
    }

    /// The region in which most of its resources are.
    pub fn region(&self) -> Option<String> {
        let mut counts = BTreeMap::<&str, usize>::new();
        for instance in self.managed().flat_map(Stored::live_instances) {
            let arn = instance["attributes"]["arn"].as_str().unwrap_or_default();
            let region = instance["attributes"]["region"].as_str().or(arn.split(':').nth(3)).unwrap_or_default();
            if region.contains('-') && region.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
                *counts.entry(region).or_default() += 1;
            }
        }
        counts.into_iter().max_by_key(|(_, count)| *count).map(|(region, _)| region.to_owned())
    }

    /// What Terraform or a provider marks, and what looks like a credential.
    pub fn secrets(&self, schema: &Schema) -> Secrets {
        let mut secrets = Secrets::default();
        for stored in &self.resources {
            let place = stored.block_address();
            for instance in stored.instances() {
                let attributes = &instance["attributes"];
                for steps in instance["sensitive_attributes"].as_array().into_iter().flatten() {
                    secrets.add(&place, &Value::from(marked_value(attributes, steps)));
                }
                let mut path = vec![stored.keyword().to_owned(), stored.type_name.clone()];
                add_by_schema(&mut secrets, &place, attributes, &mut path, schema);
                secrets.add_credential_fields(&place, &attributes.into());
                secrets.add_identifiers(&attributes.to_string());
            }
        }
        for (name, output) in self.rest["outputs"].as_object().into_iter().flatten() {
            let place = format!("output.{name}");
            secrets.add_masked(&place, &output["value"], &output["sensitive"]);
            secrets.add_credential_fields(&place, &Value::object([(name, Value::from(&output["value"]))]));
        }
        secrets
    }
}

/// What a document is, and what to do about it, unless it is a state that Terraform 1 writes.
fn other_kind_of(document: &Json) -> Option<(&'static str, &'static str)> {
    let has = |field: &str| document.get(field).is_some();
    if has("encrypted_data") || has("sops") {
        Some(("is encrypted", "decrypt it first, as `tofu state pull` and `sops decrypt` do"))
    } else if has("format_version") {
        Some(("is the output of `terraform show -json`, not a state", GIVE_A_STATE))
    } else if has("backend") && !has("resources") {
        Some(("only says where the state is kept", GIVE_A_STATE))
    } else {
        let first_provider = document["resources"][0]["provider"].as_str().unwrap_or_default();
        match document["version"].as_u64() {
            Some(4) if first_provider.contains("provider.") && !first_provider.contains("provider[") => {
                Some(("has the format of Terraform 0.12", "apply it with a later Terraform first"))
            }
            Some(4) => None,
            Some(..4) => Some(("has the format of Terraform 0.11", "apply it with a later Terraform first")),
            Some(_) => Some(("has a format that is newer than 4", "upgrade tfrepro")),
            None => Some(("is not a state: it has no number as its `version`", GIVE_A_STATE)),
        }
    }
}

/// A step that leads nowhere ends the way, so that more is hidden and never less.
fn marked_value<'a>(mut value: &'a Json, steps: &Json) -> &'a Json {
    for step in steps.as_array().into_iter().flatten() {
        let key = step["value"].get("value").unwrap_or(&step["value"]);
        let inner = match key {
            Json::String(name) => value.get(name),
            other => other.as_u64().and_then(|index| value.get(index as usize)),
        };
        let Some(inner) = inner else { break };
        value = inner;
    }
    value
}

fn add_by_schema(secrets: &mut Secrets, place: &str, value: &Json, path: &mut Vec<String>, schema: &Schema) {
    for item in value.as_array().into_iter().flatten() {
        add_by_schema(secrets, place, item, path, schema);
    }
    for (name, field) in value.as_object().into_iter().flatten() {
        path.push(name.clone());
        if schema.sensitive.contains(path) {
            secrets.add(place, &field.into());
        } else {
            add_by_schema(secrets, place, field, path, schema);
        }
        path.pop();
    }
}

impl Stored {
    fn parse(mut json: Json) -> Option<Self> {
        // Either CLI reads the first of these as its own registry.
        let provider = json["provider"].as_str()?.replace("registry.opentofu.org/", "registry.terraform.io/");
        let source = provider.split("provider[\"").nth(1)?.split('"').next()?.parse().ok()?;
        let module = match json["module"].as_str() {
            Some(module) => module.parse().ok()?,
            None => AttributePath::default(),
        };
        let is_whole = |instance: &Json| instance["attributes"].is_object() || instance["attributes_flat"].is_object();
        if !json["instances"].as_array()?.iter().all(is_whole) {
            return None;
        }
        if !["data", "managed"].contains(&json["mode"].as_str()?) || Ident::try_new(json["name"].as_str()?).is_err() {
            return None;
        }
        json["provider"] = provider.into();
        Some(Self {
            module,
            is_data: json["mode"].as_str()? == "data",
            type_name: json["type"].as_str()?.to_owned(),
            name: json["name"].as_str()?.to_owned(),
            provider: source,
            json,
        })
    }

    pub fn keyword(&self) -> &'static str {
        if self.is_data { "data" } else { "resource" }
    }

    /// How its own module refers to it.
    pub fn reference(&self) -> String {
        format!("{}{}.{}", if self.is_data { "data." } else { "" }, self.type_name, self.name)
    }

    /// Without any instance's key: `module.a.aws_x.y`.
    pub fn block_address(&self) -> String {
        self.module.names().into_iter().chain([self.reference().as_str()]).join(".")
    }

    pub fn address_of(&self, instance: &Json) -> String {
        let module = if self.module.0.is_empty() { String::new() } else { format!("{}.", self.module) };
        let key = instance.get("index_key").map(|key| format!("[{}]", hcl::literal(&key.into())));
        format!("{module}{}{}", self.reference(), key.unwrap_or_default())
    }

    fn instances(&self) -> impl Iterator<Item = &Json> {
        self.json["instances"].as_array().into_iter().flatten()
    }

    /// The blocks that it depends on, directly or not.
    pub fn dependencies(&self) -> impl Iterator<Item = &str> {
        let lists = self.live_instances().filter_map(|instance| instance["dependencies"].as_array());
        lists.flatten().filter_map(Json::as_str)
    }

    pub fn live_instances(&self) -> impl Iterator<Item = &Json> {
        self.instances().filter(|instance| instance.get("deposed").is_none())
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use serde_json::json;

    use super::*;
    use crate::secrets::Scrubber;

    pub fn resource(address: &str, instances: Json) -> Json {
        let (rest, name) = address.rsplit_once('.').unwrap();
        let (rest, type_name) = rest.rsplit_once('.').unwrap_or(("", rest));
        let module = rest.trim_end_matches("data").trim_end_matches('.');
        let mut resource = json!({
            "mode": if rest.ends_with("data") { "data" } else { "managed" },
            "type": type_name,
            "name": name,
            "provider": "provider[\"registry.opentofu.org/hashicorp/aws\"].west",
            "instances": instances,
        });
        if !module.is_empty() {
            resource["module"] = module.into();
        }
        resource
    }

    pub fn state(resources: &[Json]) -> StateFile {
        let document = json!({ "version": 4, "resources": resources });
        StateFile::parse("s".as_ref(), document.to_string().as_bytes()).unwrap()
    }

    #[test]
    fn what_is_no_state_is_named_and_never_quoted() {
        for (text, expected) in [
            (&b" \n"[..], "is empty"),
            (b"{\"version\": 4, \"resources\": [\"hunter2", "is damaged: it is not valid JSON"),
            (b"{\"version\": 4, \"resources\": [{\"name\": \"hunter2\"}]}", "its resource 1 is not whole"),
            (b"{\"version\": 4, \"serial\": \"hunter2\"}", "its `serial` is not a number"),
            (b"{\"encrypted_data\": \"hunter2\"}", "is encrypted"),
            (b"\x1f\x8b\x08hunter2", "is encrypted, compressed or damaged"),
            (b"PK\x03\x04", "is a saved plan"),
            (b"{\"format_version\": \"1.0\"}", "terraform show -json"),
            (b"{\"version\": 3, \"backend\": {}}", "only says where"),
            (b"{\"version\": 3, \"modules\": []}", "Terraform 0.11"),
            (b"{\"version\": 4, \"resources\": [{\"provider\": \"provider.aws\"}]}", "Terraform 0.12"),
            (b"[\"hunter2\"]", "is not a state"),
        ] {
            let message = StateFile::parse("s".as_ref(), text).unwrap_err().to_string();
            assert!(message.contains(expected) && !message.contains("hunter2"), "{message}");
        }
    }

    #[test]
    fn a_state_that_powershell_saved_is_read() {
        let text = "\u{feff}{\"version\": 4,\r\n\"resources\": []}\r\n";
        let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert!(StateFile::parse("s".as_ref(), &bytes).unwrap().resources.is_empty());
    }

    #[test]
    fn marked_values_and_credentials_are_secrets_and_the_region_is_that_of_most() {
        let instance = json!({
            "index_key": "k",
            "attributes": {
                "arn": "arn:aws:sqs:eu-west-1:210987654321:q",
                "env": [{ "A": "marked value", "B": "plain value", "DB_PASSWORD": "named value" }],
                "pin": "in the schema",
            },
            "sensitive_attributes": [[
                { "type": "get_attr", "value": "env" },
                { "type": "index", "value": { "value": 0, "type": "number" } },
                { "type": "index", "value": { "value": "A", "type": "string" } },
            ]],
        });
        let state = state(&[resource("module.m[0].aws_x.y", json!([instance]))]);
        let mut schema = Schema::default();
        schema.sensitive.insert(["resource", "aws_x", "pin"].map(str::to_owned).to_vec());
        let scrubbed = Scrubber::new(&state.secrets(&schema), &[]).text(&state.text_with_only(|_| true));
        for secret in ["marked value", "named value", "in the schema", "210987654321", "opentofu"] {
            assert!(!scrubbed.contains(secret), "{scrubbed}");
        }
        assert!(scrubbed.contains("plain value"));
        assert_eq!(state.region().as_deref(), Some("eu-west-1"));
        assert!(state.as_state().resources.contains_key("module.m[0].aws_x.y[\"k\"]"));
    }
}
