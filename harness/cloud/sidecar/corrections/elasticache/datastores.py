"""Global datastores, which join replication groups across regions."""

from typing import Any

from correcting import AwsError, Call, Correction, Reply

from .model import Datastore, all_datastores, change, datastore_named, group_named
from .replication import SHARED_GLOBALLY, change_own, slots_of

datastores = Correction(
    "elasticache",
    "global-datastores",
    does="A global datastore has a prefixed id, is seen from every region, and passes its changes on to its members.",
    evidence="API model: the `GlobalReplicationGroup` operations. That there is a prefix for each region: the "
    "documentation of `GlobalReplicationGroupIdSuffix`. Its value is from memory.",
)


def shown(call: Call, datastore: Datastore) -> dict[str, Any]:
    id = datastore.id
    primary = datastore.primary
    shared = {member: primary.settings[member] for member in (*SHARED_GLOBALLY, "AuthTokenEnabled")}
    return shared | {
        "ARN": f"arn:{call.partition}:elasticache::{call.account}:globalreplicationgroup:{id}",
        "ClusterEnabled": primary.is_sharded,
        "GlobalNodeGroups": [
            {"GlobalNodeGroupId": f"{id}-{shard_id}", "Slots": slots_of(primary, shard_id)}
            for shard_id in primary.shards
            if primary.is_sharded
        ],
        "GlobalReplicationGroupDescription": datastore.description,
        "GlobalReplicationGroupId": id,
        "Members": [
            {
                "AutomaticFailover": group.own["AutomaticFailover"],
                "ReplicationGroupId": group.id,
                "ReplicationGroupRegion": group.region,
                "Role": "PRIMARY" if group is primary else "SECONDARY",
                "Status": "associated",
            }
            for group in datastore.groups
        ],
        "Status": "available" if len(datastore.groups) > 1 else "primary-only",
    }


@datastores.on("CreateGlobalReplicationGroup")
def create_datastore(call: Call) -> Reply:
    id = f"ldgnf-{call.input['GlobalReplicationGroupIdSuffix'].lower()}"
    if id in all_datastores(call):
        raise AwsError("GlobalReplicationGroupAlreadyExistsFault", f"Global replication group {id} already exists.")
    datastore = Datastore(id, call.input.get("GlobalReplicationGroupDescription", " "))
    datastore.join(group_named(call, call.input["PrimaryReplicationGroupId"]), "PRIMARY")
    all_datastores(call)[id] = datastore
    return {"GlobalReplicationGroup": shown(call, datastore)}


@datastores.on("DescribeGlobalReplicationGroups")
def describe_datastores(call: Call) -> Reply:
    found = [datastore_named(call)] if "GlobalReplicationGroupId" in call.input else all_datastores(call).values()
    return {"GlobalReplicationGroups": [shown(call, datastore) for datastore in found]}


@datastores.on("ModifyGlobalReplicationGroup")
def modify_datastore(call: Call) -> Reply:
    datastore = datastore_named(call)
    datastore.description = call.input.get("GlobalReplicationGroupDescription", datastore.description)
    for group in datastore.groups:
        change(call, group.settings)
        change_own(call, group)
    return {"GlobalReplicationGroup": shown(call, datastore)}


@datastores.on("DisassociateGlobalReplicationGroup")
def disassociate(call: Call) -> Reply:
    datastore = datastore_named(call)
    group = group_named(call, call.input["ReplicationGroupId"], call.input["ReplicationGroupRegion"])
    if group not in datastore.groups[1:]:
        message = f"{group.id} is not associated with Global Replication Group {datastore.id} as a secondary."
        raise AwsError("InvalidParameterValue", message)
    datastore.groups.remove(group)
    group.own["GlobalReplicationGroupInfo"] = {}
    return {"GlobalReplicationGroup": shown(call, datastore)}


@datastores.on("DeleteGlobalReplicationGroup")
def delete_datastore(call: Call) -> Reply:
    datastore = datastore_named(call)
    if len(datastore.groups) > 1:
        raise AwsError("InvalidGlobalReplicationGroupState", f"{datastore.id} still has secondary members.")
    del all_datastores(call)[datastore.id]
    datastore.primary.own["GlobalReplicationGroupInfo"] = {}
    return {"GlobalReplicationGroup": shown(call, datastore) | {"Status": "deleting"}}
