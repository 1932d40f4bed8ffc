//! The Cloud Control API, for any type that has a schema, and CloudFormation's `DescribeType`.

mod patch;

use crate::models::Kind;
use std::time::SystemTime;

use serde_json::{Value as Json, json};
use uuid::Uuid;

use super::schema::{PropertyPath, Schema, listed};
use super::store::{Properties, Resource};
use super::validation::validate;
use super::{Behaviour, HandlerError, Refusal, Reply, World, model_of, page, text};

const CLOUD_CONTROL: Behaviour = Behaviour {
    name: "cloud-control",
    summary: "Cloud Control is tfrepro's model, driven by today's resource schemas",
    kind: Kind::Ordinary,
};
pub const STORE_ONLY: Behaviour = Behaviour {
    name: "store-only",
    summary: "this type has no model, so Cloud Control only stores it and no service sees it",
    kind: Kind::Ordinary,
};
pub const BEHAVIOURS: &[&Behaviour] = &[&CLOUD_CONTROL, &STORE_ONLY];

/// Every create, update and delete so far.
#[derive(Default)]
pub struct Requests(Vec<Request>);

struct Request {
    operation: String,
    input: Json,
    /// The final progress event.
    event: Json,
}

impl Requests {
    pub fn count(&self) -> usize {
        self.0.len()
    }
}

pub fn answers(service: &str, operation: &str, input: &Json) -> bool {
    service == "cloudcontrol"
        || (service == "cloudformation" && operation == "DescribeType" && input["Type"] == "RESOURCE")
}

pub async fn answer(world: &mut World<'_>, operation: &str, input: &Json) -> Reply {
    world.rely_on(&CLOUD_CONTROL);
    match operation {
        "GetResourceRequestStatus" => return request_status(world, text(input, "RequestToken")),
        "CreateResource" | "UpdateResource" | "DeleteResource" | "GetResource" | "ListResources" | "DescribeType" => {}
        _ => return Err(Refusal::not_modelled()),
    }
    let schema = world.schema(text(input, "TypeName")).await?;
    match operation {
        "GetResource" => {
            let resource = find_now(world, &schema, input)?;
            Ok(json!({ "TypeName": schema.type_name, "ResourceDescription": description(world, &schema, &resource) }))
        }
        "ListResources" => list(world, &schema, input),
        "DescribeType" => Ok(json!({
            "Type": "RESOURCE",
            "TypeName": schema.type_name,
            "Arn": format!("arn:aws:cloudformation:{}::type/resource/{}", world.region, schema.type_name.replace("::", "-")),
            "Description": schema.document["description"],
            "Schema": schema.document.to_string(),
            "ProvisioningType": "FULLY_MUTABLE",
            "DeprecatedStatus": "LIVE",
            "Visibility": "PUBLIC",
            "IsDefaultVersion": true,
        })),
        _ => mutate(world, &schema, operation, input).await,
    }
}

fn request_status(world: &World<'_>, token: &str) -> Reply {
    let request = world.models.requests.0.iter().find(|request| request.event["RequestToken"] == token);
    let unknown = || Refusal::api("RequestTokenNotFoundException", format!("Request with token {token} was not found"));
    Ok(json!({ "ProgressEvent": request.ok_or_else(unknown)?.event }))
}

/// The work is done at once. The reply says "in progress", and the first poll has the result.
async fn mutate(world: &mut World<'_>, schema: &Schema, operation: &str, input: &Json) -> Reply {
    let token = &input["ClientToken"];
    let earlier =
        world.models.requests.0.iter().find(|request| token.is_string() && request.input["ClientToken"] == *token);
    match earlier {
        Some(retried) if retried.operation == operation && retried.input == *input => {
            return Ok(json!({ "ProgressEvent": retried.event }));
        }
        Some(_) => {
            return Err(Refusal::api(
                "ClientTokenConflictException",
                "The client token was already used for another request.",
            ));
        }
        None => {}
    }
    let handled = match operation {
        "CreateResource" => {
            let desired = serde_json::from_str(text(input, "DesiredState"));
            let mut desired = desired.map_err(|error| {
                Refusal::api("ValidationException", format!("DesiredState is not valid JSON: {error}"))
            })?;
            validate(schema, &desired)?;
            schema.read_only_properties.iter().for_each(|path| path.remove_from(&mut desired));
            world.create(schema, into_properties(desired)).await
        }
        "UpdateResource" => {
            let current = find_now(world, schema, input)?;
            let desired = patch::apply(schema, &read(world, schema, &current), text(input, "PatchDocument"))?;
            validate(schema, &desired)?;
            world.update(&schema.type_name, current, into_properties(desired)).await
        }
        _ => match world.find(&schema.type_name, &identifier(schema, input)?) {
            Ok(current) => world.delete(&schema.type_name, &current).await.map(|()| current),
            missing => missing,
        },
    };
    let mut accepted = json!({
        "TypeName": schema.type_name,
        "Identifier": input["Identifier"],
        "RequestToken": Uuid::new_v4().to_string(),
        "Operation": operation.trim_end_matches("Resource").to_uppercase(),
        "OperationStatus": "IN_PROGRESS",
        "EventTime": humantime::format_rfc3339_millis(SystemTime::now()).to_string(),
    });
    let ending = match handled {
        Ok(resource) => {
            accepted["Identifier"] = json!(resource.identifier);
            json!({ "OperationStatus": "SUCCESS" })
        }
        Err(Refusal::Handler(code, message)) => {
            json!({ "OperationStatus": "FAILED", "ErrorCode": format!("{code:?}"), "StatusMessage": message })
        }
        Err(other) => return Err(other),
    };
    let mut event = accepted.clone();
    json_patch::merge(&mut event, &ending);
    world.models.requests.0.push(Request { operation: operation.to_owned(), input: input.clone(), event });
    Ok(json!({ "ProgressEvent": accepted }))
}

fn into_properties(mut document: Json) -> Properties {
    document.as_object_mut().map(std::mem::take).unwrap_or_default()
}

/// Accepts the parts joined by `|`, or as a JSON object.
fn identifier(schema: &Schema, input: &Json) -> Reply<String> {
    let given = text(input, "Identifier");
    let parts = schema.primary_identifier.len();
    let identifier = match serde_json::from_str(given) {
        Ok(Json::Object(properties)) => {
            let unmodelled = || Refusal::Gap("is not modelled for an identifier other than the primary one".to_owned());
            Some(schema.identifier(&properties).ok_or_else(unmodelled)?)
        }
        _ => (parts == 1 || given.split('|').count() == parts).then(|| given.to_owned()),
    };
    let message = || format!("Identifier {given} is not valid for identifier {}", listed(&schema.primary_identifier));
    identifier.ok_or_else(|| Refusal::api("ValidationException", message()))
}

/// For operations that report a missing resource in their own reply, not in a progress event.
fn find_now(world: &World<'_>, schema: &Schema, input: &Json) -> Reply<Resource> {
    world.find(&schema.type_name, &identifier(schema, input)?).map_err(|refusal| match refusal {
        Refusal::Handler(code @ HandlerError::NotFound, message) => Refusal::api(
            "ResourceNotFoundException",
            format!(
                "{} Handler returned status FAILED: {message} (HandlerErrorCode: {code:?}, RequestToken: {})",
                schema.type_name,
                Uuid::new_v4()
            ),
        ),
        other => other,
    })
}

/// What `GetResource` returns, and what a patch applies to.
fn read(world: &mut World<'_>, schema: &Schema, resource: &Resource) -> Json {
    let mut properties = resource.properties.clone();
    if let Some(model) = model_of(&schema.type_name) {
        model.read(world, &schema.type_name, &mut properties);
    }
    let mut document = Json::Object(properties);
    schema.write_only_properties.iter().for_each(|path: &PropertyPath| path.remove_from(&mut document));
    document
}

fn description(world: &mut World<'_>, schema: &Schema, resource: &Resource) -> Json {
    json!({ "Identifier": resource.identifier, "Properties": read(world, schema, resource).to_string() })
}

fn list(world: &mut World<'_>, schema: &Schema, input: &Json) -> Reply {
    let filter: Properties = serde_json::from_str(input["ResourceModel"].as_str().unwrap_or("{}"))
        .map_err(|error| Refusal::api("ValidationException", format!("ResourceModel is not a JSON object: {error}")))?;
    let fits = |resource: &&Resource| filter.iter().all(|(name, value)| resource.properties.get(name) == Some(value));
    let resources: Vec<_> = world.all(&schema.type_name).iter().filter(fits).cloned().collect();
    let descriptions = resources.iter().map(|resource| description(world, schema, resource)).collect();
    let mut reply = page("ResourceDescriptions", descriptions, input, "MaxResults")?;
    reply["TypeName"] = json!(schema.type_name);
    Ok(reply)
}
