//! GameLift's own API, as a view of the documents that Cloud Control also serves.

use serde_json::{Value as Json, json};

use super::{BUILD, CONFIGURATION, FLEET, GAME_SERVER_GROUP, RULE_SET, fill_in, find, property};
use crate::models::store::{Properties, Resource};
use crate::models::{HandlerError, Refusal, Reply, World, page};

/// How the API speaks of one type.
struct Kind {
    type_name: &'static str,
    /// The input field that picks a resource.
    key: &'static str,
    /// The reply field that holds one.
    reply: &'static str,
    arn_property: &'static str,
    status: &'static str,
    /// The API's name for a property, and the schema's.
    synonyms: &'static [(&'static str, &'static str)],
}

const BUILDS: Kind =
    Kind { type_name: BUILD, key: "BuildId", reply: "Build", arn_property: "BuildArn", status: "READY", synonyms: &[] };
const FLEETS: Kind = Kind {
    type_name: FLEET,
    key: "FleetId",
    reply: "FleetAttributes",
    arn_property: "FleetArn",
    status: "ACTIVE",
    synonyms: &[("InstanceType", "EC2InstanceType"), ("InstanceRoleArn", "InstanceRoleARN")],
};
const GROUPS: Kind = Kind {
    type_name: GAME_SERVER_GROUP,
    key: "GameServerGroupName",
    reply: "GameServerGroup",
    arn_property: "GameServerGroupArn",
    status: "ACTIVE",
    synonyms: &[],
};
const CONFIGURATIONS: Kind = Kind {
    type_name: CONFIGURATION,
    key: "Name",
    reply: "Configuration",
    arn_property: "Arn",
    status: "",
    synonyms: &[("ConfigurationArn", "Arn")],
};
const RULE_SETS: Kind = Kind {
    type_name: RULE_SET,
    key: "Name",
    reply: "RuleSet",
    arn_property: "Arn",
    status: "",
    synonyms: &[("RuleSetName", "Name"), ("RuleSetArn", "Arn")],
};

pub async fn answer(world: &mut World<'_>, operation: &str, input: &Json) -> Reply {
    match operation {
        "CreateBuild" => create_build(world, input).await,
        "DescribeBuild" => BUILDS.describe(world, input),
        "UpdateBuild" => BUILDS.update(world, input).await,
        "DeleteBuild" => BUILDS.delete(world, input).await,
        "ListBuilds" if input.get("Status").is_some_and(|status| status != BUILDS.status) => {
            Ok(json!({ "Builds": [] }))
        }
        "ListBuilds" => page("Builds", BUILDS.views(world, &Json::Null), input, "Limit"),

        "CreateFleet" => {
            let fleet = FLEETS.create(world, input).await?[FLEETS.reply].take();
            Ok(json!({ FLEETS.reply: fleet_attributes(world, fleet) }))
        }
        "DescribeFleetAttributes" => {
            let fleets =
                FLEETS.views(world, &input["FleetIds"]).into_iter().map(|fleet| fleet_attributes(world, fleet));
            // With a list of ids, the API does not page.
            page(
                "FleetAttributes",
                fleets.collect(),
                if input["FleetIds"].is_array() { &Json::Null } else { input },
                "Limit",
            )
        }
        "DescribeRuntimeConfiguration" => FLEETS.view_of(world, input),
        "DescribeFleetPortSettings" => {
            let fleet = FLEETS.view_of(world, input)?;
            Ok(
                json!({ "FleetId": fleet["FleetId"], "FleetArn": fleet["FleetArn"], "InboundPermissions": fleet["EC2InboundPermissions"] }),
            )
        }
        "DescribeFleetLocationAttributes" => fleet_locations(&FLEETS.view_of(world, input)?, input),
        "DescribeFleetLocationCapacity" => fleet_capacity(&FLEETS.view_of(world, input)?, &input["Location"]),
        "UpdateFleetAttributes" | "UpdateRuntimeConfiguration" => {
            Ok(FLEETS.update(world, input).await?[FLEETS.reply].take())
        }
        "DeleteFleet" => FLEETS.delete(world, input).await,
        "ListFleets" => {
            let fleets = FLEETS.views(world, &Json::Null).into_iter();
            let fleets = fleets.filter(|fleet| {
                ["BuildId", "ScriptId"].iter().all(|by| input.get(by).is_none_or(|id| fleet[by] == *id))
            });
            page("FleetIds", fleets.map(|mut fleet| fleet["FleetId"].take()).collect(), input, "Limit")
        }

        "CreateGameServerGroup" => GROUPS.create(world, input).await,
        "DescribeGameServerGroup" => GROUPS.describe(world, input),
        "UpdateGameServerGroup" => GROUPS.update(world, input).await,
        "DeleteGameServerGroup" => GROUPS.delete(world, input).await,
        "ListGameServerGroups" => page("GameServerGroups", GROUPS.views(world, &Json::Null), input, "Limit"),

        "CreateMatchmakingConfiguration" => CONFIGURATIONS.create(world, input).await,
        "DescribeMatchmakingConfigurations" => {
            let mut found = CONFIGURATIONS.views(world, &input["Names"]);
            found.retain(|one| {
                input
                    .get("RuleSetName")
                    .is_none_or(|wanted| [&one["RuleSetName"], &one["RuleSetArn"]].contains(&wanted))
            });
            page("Configurations", found, input, "Limit")
        }
        "UpdateMatchmakingConfiguration" => CONFIGURATIONS.update(world, input).await,
        "DeleteMatchmakingConfiguration" => CONFIGURATIONS.delete(world, input).await,

        "CreateMatchmakingRuleSet" => RULE_SETS.create(world, input).await,
        "DescribeMatchmakingRuleSets" => page("RuleSets", RULE_SETS.views(world, &input["Names"]), input, "Limit"),
        "DeleteMatchmakingRuleSet" => RULE_SETS.delete(world, input).await,

        "ListTagsForResource" | "TagResource" | "UntagResource" => tags(world, input).await,
        _ => Err(Refusal::not_modelled()),
    }
}

impl Kind {
    /// The sidecar writes only the fields that a reply has, so this may hold more.
    fn view(&self, resource: &Resource) -> Json {
        let mut view = resource.properties.clone();
        for (native, schemas) in self.synonyms {
            view.insert((*native).to_owned(), property(&resource.properties, schemas).clone());
        }
        let created = humantime::format_rfc3339_millis(resource.created).to_string();
        fill_in(&mut view, json!({ "Status": self.status, "CreationTime": created }));
        Json::Object(view)
    }

    fn view_of(&self, world: &World<'_>, input: &Json) -> Reply {
        Ok(self.view(&find(world, self.type_name, &input[self.key])?))
    }

    /// Those of `names` that exist, or all if it is not a list.
    fn views(&self, world: &World<'_>, names: &Json) -> Vec<Json> {
        match names.as_array() {
            Some(names) => {
                names.iter().flat_map(|name| find(world, self.type_name, name)).map(|found| self.view(&found)).collect()
            }
            None => world.all(self.type_name).iter().map(|resource| self.view(resource)).collect(),
        }
    }

    async fn properties(&self, world: &mut World<'_>, input: &Json) -> Reply<Properties> {
        let schema = world.schema(self.type_name).await?;
        let rename = |name: &String| {
            self.synonyms
                .iter()
                .find(|(native, _)| native == name)
                .map_or(name.clone(), |(_, schemas)| (*schemas).to_owned())
        };
        let fields = input.as_object().into_iter().flatten().map(|(name, value)| (rename(name), value.clone()));
        Ok(fields.filter(|(name, _)| schema.has_property(name)).collect())
    }

    async fn create(&self, world: &mut World<'_>, input: &Json) -> Reply {
        let (schema, properties) = (world.schema(self.type_name).await?, self.properties(world, input).await?);
        Ok(json!({ self.reply: self.view(&world.create(&schema, properties).await?) }))
    }

    fn describe(&self, world: &World<'_>, input: &Json) -> Reply {
        Ok(json!({ self.reply: self.view_of(world, input)? }))
    }

    /// The stored properties, with the input's on top. The key may be an ARN, so it is left out.
    async fn merged(&self, world: &mut World<'_>, input: &Json) -> Reply<(Resource, Properties)> {
        let current = find(world, self.type_name, &input[self.key])?;
        let mut properties = current.properties.clone();
        properties.extend(self.properties(world, input).await?.into_iter().filter(|(name, _)| name != self.key));
        Ok((current, properties))
    }

    async fn update(&self, world: &mut World<'_>, input: &Json) -> Reply {
        let (current, properties) = self.merged(world, input).await?;
        Ok(json!({ self.reply: self.view(&world.update(self.type_name, current, properties).await?) }))
    }

    async fn delete(&self, world: &mut World<'_>, input: &Json) -> Reply {
        let (current, properties) = self.merged(world, input).await?;
        let doomed = Resource { properties, ..current };
        world.delete(self.type_name, &doomed).await?;
        Ok(json!({ self.reply: self.view(&doomed) }))
    }
}

/// Given no place for the files, GameLift names one of its own, with credentials for it.
async fn create_build(world: &mut World<'_>, input: &Json) -> Reply {
    let mut reply = BUILDS.create(world, input).await?;
    reply["StorageLocation"] = input["StorageLocation"].clone();
    if reply["StorageLocation"].is_null() {
        reply["StorageLocation"] = json!({ "Bucket": "gamelift-builds", "Key": reply["Build"]["BuildId"] });
        reply["UploadCredentials"] =
            json!({ "AccessKeyId": "upload", "SecretAccessKey": "upload", "SessionToken": "upload" });
    }
    Ok(reply)
}

/// With what this API documents, and Cloud Control does not read back.
fn fleet_attributes(world: &World<'_>, mut fleet: Json) -> Json {
    let build = BUILDS.view_of(world, &fleet).unwrap_or_default();
    let documented = json!({
        "BuildArn": build["BuildArn"],
        "OperatingSystem": build["OperatingSystem"],
        "FleetType": "ON_DEMAND",
        "ComputeType": "EC2",
        "CertificateConfiguration": { "CertificateType": "DISABLED" },
    });
    fleet.as_object_mut().into_iter().for_each(|fleet| fill_in(fleet, documented.clone()));
    fleet
}

fn fleet_locations(fleet: &Json, input: &Json) -> Reply {
    let locations = fleet["Locations"].as_array().into_iter().flatten().map(|location| &location["Location"]);
    let wanted = locations.filter(|name| input["Locations"].as_array().is_none_or(|names| names.contains(name)));
    let attributes =
        wanted.map(|name| json!({ "LocationState": { "Location": name, "Status": FLEETS.status } })).collect();
    let mut reply = page("LocationAttributes", attributes, input, "Limit")?;
    json_patch::merge(&mut reply, &json!({ "FleetId": fleet["FleetId"], "FleetArn": fleet["FleetArn"] }));
    Ok(reply)
}

fn fleet_capacity(fleet: &Json, name: &Json) -> Reply {
    let location = fleet["Locations"].as_array().into_iter().flatten().find(|location| location["Location"] == *name);
    let capacity = &location
        .ok_or_else(|| Refusal::Handler(HandlerError::NotFound, format!("The fleet has no location {name}.")))?["LocationCapacity"];
    Ok(json!({ "FleetCapacity": {
        "FleetId": fleet["FleetId"],
        "FleetArn": fleet["FleetArn"],
        "InstanceType": fleet["InstanceType"],
        "Location": name,
        "InstanceCounts": { "DESIRED": capacity["DesiredEC2Instances"], "MINIMUM": capacity["MinSize"], "MAXIMUM": capacity["MaxSize"] },
    }}))
}

/// Adds `Tags`, removes `TagKeys`, and answers with what is left: that serves all three operations.
async fn tags(world: &mut World<'_>, input: &Json) -> Reply {
    let arn = &input["ResourceARN"];
    let owner = [BUILDS, FLEETS, GROUPS, CONFIGURATIONS, RULE_SETS].into_iter().find_map(|kind| {
        let resource = world
            .all(kind.type_name)
            .iter()
            .find(|resource| property(&resource.properties, kind.arn_property) == arn)?;
        Some((kind.type_name, resource.clone()))
    });
    let (type_name, current) =
        owner.ok_or_else(|| Refusal::Handler(HandlerError::NotFound, format!("There is no resource {arn}.")))?;
    let list = |value: &Json| value.as_array().cloned().unwrap_or_default();
    let (mut tags, added, removed) =
        (list(property(&current.properties, "Tags")), list(&input["Tags"]), list(&input["TagKeys"]));
    if !added.is_empty() || !removed.is_empty() {
        tags.retain(|tag| !removed.contains(&tag["Key"]) && !added.iter().any(|new| new["Key"] == tag["Key"]));
        tags.extend(added);
        let mut properties = current.properties.clone();
        properties.insert("Tags".to_owned(), json!(tags));
        world.update(type_name, current, properties).await?;
    }
    Ok(json!({ "Tags": tags }))
}
