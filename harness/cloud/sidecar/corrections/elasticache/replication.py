"""Replication groups."""

import math
from datetime import UTC, datetime
from typing import Any

from correcting import AwsError, Call, Correction, Gap, Reply, tags

from . import clusters as members
from .model import Cluster, Group, arn_of, change, datastore_named, group_named, groups, host, new_settings, zone_for

SLOTS = 16384
SHOWN_AS_GIVEN = (
    "AtRestEncryptionEnabled",
    "AuthTokenEnabled",
    "AutoMinorVersionUpgrade",
    "CacheNodeType",
    "Engine",
    "IpDiscovery",
    "NetworkType",
    "SnapshotRetentionLimit",
    "SnapshotWindow",
    "TransitEncryptionEnabled",
    "TransitEncryptionMode",
)
# From the input's flag to the reply's word.
SWITCHES = {
    "AutomaticFailoverEnabled": "AutomaticFailover",
    "DataTieringEnabled": "DataTiering",
    "MultiAZEnabled": "MultiAZ",
}
# What a secondary takes from the primary of its global datastore.
SHARED_GLOBALLY = ("AtRestEncryptionEnabled", "CacheNodeType", "Engine", "EngineVersion", "TransitEncryptionEnabled")

correction = Correction(
    "elasticache",
    "replication-groups",
    does="A replication group is made of clusters in shards, can be changed and resized, "
    "and is gone once it is deleted.",
    evidence="API model: the `ReplicationGroup` operations and their documented defaults. The members' names: AWS "
    "CLI's example of `create-replication-group`, and from memory for shards.",
)


def slots_of(group: Group, shard_id: str) -> str:
    index = list(group.shards).index(shard_id)
    start = math.ceil(SLOTS * index / len(group.shards))
    end = math.ceil(SLOTS * (index + 1) / len(group.shards))
    return group.slots.get(shard_id) or f"{start}-{end - 1}"


def shown(call: Call, group: Group) -> dict[str, Any]:
    view = group.own | {member: group.settings[member] for member in SHOWN_AS_GIVEN if member in group.settings}
    view |= {
        "ARN": arn_of(call, "replicationgroup", group.id),
        "ClusterEnabled": group.is_sharded,
        "LogDeliveryConfigurations": list(group.settings["Logs"].values()),
        "MemberClusters": sorted(cluster.id for cluster in group.members),
        "NodeGroups": [shown_shard(call, group, id) for id in group.shards],
        "PendingModifiedValues": {},
        "ReplicationGroupId": group.id,
        "Status": "available",
    }
    if group.is_sharded:
        view["ConfigurationEndpoint"] = endpoint(call, group, f"clustercfg.{group.id}")
    elif group.settings["SnapshotRetentionLimit"]:
        view["SnapshottingClusterId"] = group.members[0].id
    return view


def endpoint(call: Call, group: Group, name: str) -> dict[str, Any]:
    return {"Address": host(call, name), "Port": group.settings["Port"]}


def shown_shard(call: Call, group: Group, id: str) -> dict[str, Any]:
    nodes = []
    for cluster in sorted(group.shards[id], key=lambda cluster: cluster.id):
        node: dict[str, Any] = {"CacheClusterId": cluster.id, "CacheNodeId": "0001"}
        node["PreferredAvailabilityZone"] = cluster.zones[0]
        if not group.is_sharded:
            node["CurrentRole"] = "primary" if cluster is group.shards[id][0] else "replica"
            node["ReadEndpoint"] = endpoint(call, group, f"{cluster.id}.0001")
        nodes.append(node)
    shard = {"NodeGroupId": id, "NodeGroupMembers": nodes, "Status": "available"}
    if group.is_sharded:
        return shard | {"Slots": slots_of(group, id)}
    return shard | {
        "PrimaryEndpoint": endpoint(call, group, f"master.{group.id}"),
        "ReaderEndpoint": endpoint(call, group, f"replica.{group.id}"),
    }


def resize(call: Call, group: Group, shard_id: str, size: int, zones: list[str]) -> None:
    shard = group.shards.setdefault(shard_id, [])
    while len(shard) > size:
        members.remove(call, shard.pop())
    prefix = f"{group.id}-{shard_id}" if group.is_sharded else group.id
    for index in range(len(shard), size):
        zone = zones[index] if index < len(zones) else zone_for(call, group.settings, index)
        shard.append(Cluster(first_free_id(shard, prefix), group.settings, [zone], group.id))
        members.add(call, shard[-1], tags.of(call, arn_of(call, "replicationgroup", group.id)) or {})


def first_free_id(shard: list[Cluster], prefix: str) -> str:
    taken = {cluster.id for cluster in shard}
    number = 1
    while f"{prefix}-{number:03}" in taken:
        number += 1
    return f"{prefix}-{number:03}"


def change_own(call: Call, group: Group) -> None:
    own = group.own
    own |= {member: call.input[member] for member in ("ClusterMode", "Durability", "KmsKeyId") if member in call.input}
    own["Description"] = call.input.get("ReplicationGroupDescription", own.get("Description"))
    for flag, member in SWITCHES.items():
        if flag in call.input:
            own[member] = "enabled" if call.input[flag] else "disabled"
        own.setdefault(member, "disabled")
    ids = [*own.get("UserGroupIds", []), *call.input.get("UserGroupIds", []), *call.input.get("UserGroupIdsToAdd", [])]
    unwanted = ids if call.input.get("RemoveUserGroups") else call.input.get("UserGroupIdsToRemove", [])
    own["UserGroupIds"] = [id for id in dict.fromkeys(ids) if id not in unwanted]


def asks_for_shards(call: Call) -> bool:
    name = call.input.get("CacheParameterGroupName", "").lower()
    values = call.memory("parameter_group").get((name,), {}).get("values", {})
    has_several = max(call.input.get("NumNodeGroups", 1), len(call.input.get("NodeGroupConfiguration", []))) > 1
    return has_several or name.endswith(".cluster.on") or values.get("cluster-enabled") == "yes"


@correction.on("CreateReplicationGroup")
def create(call: Call) -> Reply:
    id = call.input["ReplicationGroupId"].lower()
    if id in groups(call):
        raise AwsError("ReplicationGroupAlreadyExists", "Replication group with specified name already exists.")
    if "PrimaryClusterId" in call.input:
        raise Gap("is not emulated with a `PrimaryClusterId`")
    own: dict[str, Any] = {
        "ClusterMode": "enabled" if asks_for_shards(call) else "disabled",
        "GlobalReplicationGroupInfo": {},
        "ReplicationGroupCreateTime": datetime.now(UTC),
    }
    inherited = {"AtRestEncryptionEnabled": call.input.get("Engine", "").lower() == "valkey"}
    shard_count = call.input.get("NumNodeGroups", 1)
    datastore = datastore_named(call) if "GlobalReplicationGroupId" in call.input else None
    if datastore:
        primary = datastore.primary
        inherited = {member: primary.settings[member] for member in SHARED_GLOBALLY}
        own |= {member: primary.own[member] for member in ("AutomaticFailover", "ClusterMode")}
        shard_count = len(primary.shards)

    group = Group(id, call.region, new_settings(call, inherited), own)
    change_own(call, group)
    groups(call)[id] = group
    tags.adopt(call, correction.name, [arn_of(call, "replicationgroup", id)], tags.given_in(call.input))
    make_shards(call, group, shard_count)
    if datastore:
        datastore.join(group, "SECONDARY")
    return {"ReplicationGroup": shown(call, group) | {"Status": "creating"}}


def make_shards(call: Call, group: Group, count: int) -> None:
    zones = call.input.get("PreferredCacheClusterAZs", [])
    usual_size = 2 if group.own["AutomaticFailover"] == "enabled" and not group.is_sharded else 1
    size = call.input.get("NumCacheClusters") or len(zones) or usual_size
    replicas = call.input.get("ReplicasPerNodeGroup", size - 1)
    layouts = call.input.get("NodeGroupConfiguration", [])
    for index in range(max(count, len(layouts))):
        layout = layouts[index] if index < len(layouts) else {}
        shard_id = layout.get("NodeGroupId", f"{index + 1:04}")
        group.slots[shard_id] = layout.get("Slots", "")
        if "PrimaryAvailabilityZone" in layout:
            zones = [layout["PrimaryAvailabilityZone"], *layout.get("ReplicaAvailabilityZones", [])]
        resize(call, group, shard_id, layout.get("ReplicaCount", replicas) + 1, zones)


@correction.on("DescribeReplicationGroups")
def describe(call: Call) -> Reply:
    found = list(groups(call).values())
    if "ReplicationGroupId" in call.input:
        found = [group_named(call, call.input["ReplicationGroupId"])]
    return {"ReplicationGroups": [shown(call, group) for group in found]}


@correction.on("ModifyReplicationGroup")
def modify(call: Call) -> Reply:
    group = group_named(call, call.input["ReplicationGroupId"])
    change(call, group.settings)
    change_own(call, group)
    for shard in group.shards.values():
        # Moves the new primary to the front, and leaves the others in order.
        shard.sort(key=lambda cluster: cluster.id != call.input.get("PrimaryClusterId"))
    return {"ReplicationGroup": shown(call, group)}


@correction.on("IncreaseReplicaCount", "DecreaseReplicaCount")
def change_replicas(call: Call) -> Reply:
    group = group_named(call, call.input["ReplicationGroupId"])
    layouts = {layout["NodeGroupId"]: layout for layout in call.input.get("ReplicaConfiguration", [])}
    for id, shard in group.shards.items():
        for replica in shard[1:]:
            if replica.id in call.input.get("ReplicasToRemove", []):
                shard.remove(replica)
                members.remove(call, replica)
        layout = layouts.get(id, call.input)
        size = layout.get("NewReplicaCount", len(shard) - 1) + 1
        resize(call, group, id, size, layout.get("PreferredAvailabilityZones", []))
    return {"ReplicationGroup": shown(call, group)}


@correction.on("ModifyReplicationGroupShardConfiguration")
def change_shards(call: Call) -> Reply:
    group = group_named(call, call.input["ReplicationGroupId"])
    size = len(group.first_shard)
    retained = call.input.get("NodeGroupsToRetain") or list(group.shards)
    for id in list(group.shards):
        if id not in retained or id in call.input.get("NodeGroupsToRemove", []):
            resize(call, group, id, 0, [])
            del group.shards[id]
    while len(group.shards) < call.input["NodeGroupCount"]:
        resize(call, group, f"{int(max(group.shards)) + 1:04}", size, [])
    group.slots.clear()
    return {"ReplicationGroup": shown(call, group)}


@correction.on("DeleteReplicationGroup")
def delete(call: Call) -> Reply:
    group = group_named(call, call.input["ReplicationGroupId"])
    if group.own["GlobalReplicationGroupInfo"]:
        raise AwsError("InvalidReplicationGroupState", f"{group.id} is a member of a global replication group.")
    view = shown(call, group)
    for index, cluster in enumerate(group.members):
        cluster.group_id = ""
        if index > 0 or not call.input.get("RetainPrimaryCluster"):
            members.remove(call, cluster)
    del groups(call)[group.id]
    tags.forget(call, [view["ARN"]])
    return {"ReplicationGroup": view | {"Status": "deleting"}}
