"""Cache clusters, on their own or as the members of a replication group."""

from typing import Any

from correcting import AwsError, Call, Correction, Reply, shapes, tags

from . import engines
from .model import (
    Cluster,
    arn_of,
    change,
    cluster_named,
    clusters,
    group_named,
    groups,
    host,
    new_settings,
    zone_for,
)

SHOWN_AS_GIVEN = (
    "AtRestEncryptionEnabled",
    "AuthTokenEnabled",
    "AutoMinorVersionUpgrade",
    "CacheNodeType",
    "CacheSubnetGroupName",
    "Engine",
    "EngineVersion",
    "IpDiscovery",
    "NetworkType",
    "PreferredMaintenanceWindow",
    "SnapshotRetentionLimit",
    "SnapshotWindow",
    "TransitEncryptionEnabled",
    "TransitEncryptionMode",
)

correction = Correction(
    "elasticache",
    "clusters",
    does="A cluster has nodes with endpoints and a full engine version, can be changed, "
    "and is gone once it is deleted.",
    evidence="API model: the `CacheCluster` operations and shape. The defaults and the full versions are from memory.",
)


def add(call: Call, cluster: Cluster, its_tags: dict[str, str]) -> None:
    clusters(call)[cluster.id] = cluster
    tags.adopt(call, correction.name, [arn_of(call, "cluster", cluster.id)], shapes.Tags(its_tags))


def remove(call: Call, cluster: Cluster) -> None:
    del clusters(call)[cluster.id]
    tags.forget(call, [arn_of(call, "cluster", cluster.id)])


def parameter_group_of(call: Call, cluster: Cluster) -> str:
    settings = cluster.settings
    is_sharded = bool(cluster.group_id) and groups(call)[cluster.group_id].is_sharded
    default = f"default.{engines.family(settings['Engine'], settings['EngineVersion'])}"
    return str(settings.get("CacheParameterGroupName", f"{default}.cluster.on" if is_sharded else default))


def shown(call: Call, cluster: Cluster) -> dict[str, Any]:
    settings = cluster.settings
    view = {member: settings[member] for member in SHOWN_AS_GIVEN if member in settings}
    view |= {
        "ARN": arn_of(call, "cluster", cluster.id),
        "CacheClusterCreateTime": cluster.created,
        "CacheClusterId": cluster.id,
        "CacheClusterStatus": "available",
        "CacheParameterGroup": {
            "CacheParameterGroupName": parameter_group_of(call, cluster),
            "ParameterApplyStatus": "in-sync",
        },
        "CacheSecurityGroups": [],
        # A member's logs show on its group.
        "LogDeliveryConfigurations": [] if cluster.group_id else list(settings["Logs"].values()),
        "NumCacheNodes": len(cluster.zones),
        "PendingModifiedValues": {},
        "PreferredAvailabilityZone": cluster.zones[0] if len(set(cluster.zones)) == 1 else "Multiple",
        "ReplicationGroupLogDeliveryEnabled": bool(cluster.group_id and settings["Logs"]),
        "SecurityGroups": [{"SecurityGroupId": id, "Status": "active"} for id in settings.get("SecurityGroupIds", [])],
    }
    if cluster.group_id:
        view["ReplicationGroupId"] = cluster.group_id
        if groups(call)[cluster.group_id].members[0] is not cluster:
            view["SnapshotRetentionLimit"] = 0
    if settings["Engine"] == "memcached":
        view["ConfigurationEndpoint"] = {"Address": host(call, f"{cluster.id}.cfg"), "Port": settings["Port"]}
    if topic := settings.get("NotificationTopicArn"):
        status = settings.get("NotificationTopicStatus", "active")
        view["NotificationConfiguration"] = {"TopicArn": topic, "TopicStatus": status}
    if call.input.get("ShowCacheNodeInfo"):
        view["CacheNodes"] = [node(call, cluster, index) for index in range(len(cluster.zones))]
    return view


def node(call: Call, cluster: Cluster, index: int) -> dict[str, Any]:
    id = f"{index + 1:04}"
    return {
        "CacheNodeCreateTime": cluster.created,
        "CacheNodeId": id,
        "CacheNodeStatus": "available",
        "CustomerAvailabilityZone": cluster.zones[index],
        "Endpoint": {"Address": host(call, f"{cluster.id}.{id}"), "Port": cluster.settings["Port"]},
        "ParameterGroupStatus": "in-sync",
    }


def set_node_count(call: Call, cluster: Cluster, count: int, preferred: list[str]) -> None:
    is_spread = call.input.get("AZMode") == "cross-az" or len(set(cluster.zones)) > 1
    first = call.input.get("PreferredAvailabilityZone") or zone_for(call, cluster.settings, 0)
    cluster.zones += preferred
    while len(cluster.zones) < count:
        if is_spread:
            cluster.zones.append(zone_for(call, cluster.settings, len(cluster.zones)))
        else:
            cluster.zones.append(cluster.zones[0] if cluster.zones else first)
    del cluster.zones[count:]


@correction.on("CreateCacheCluster")
def create(call: Call) -> Reply:
    id = call.input["CacheClusterId"].lower()
    if id in clusters(call):
        raise AwsError("CacheClusterAlreadyExists", f"Cache cluster {id} already exists.")
    if "ReplicationGroupId" in call.input:
        group = group_named(call, call.input["ReplicationGroupId"])
        cluster = Cluster(id, group.settings, [], group.id)
        group.first_shard.append(cluster)
    else:
        cluster = Cluster(id, new_settings(call, {}), [])
    set_node_count(
        call, cluster, call.input.get("NumCacheNodes") or 1, call.input.get("PreferredAvailabilityZones", [])
    )
    add(call, cluster, tags.given_in(call.input))
    return {"CacheCluster": shown(call, cluster) | {"CacheClusterStatus": "creating"}}


@correction.on("DescribeCacheClusters")
def describe(call: Call) -> Reply:
    found = list(clusters(call).values())
    if "CacheClusterId" in call.input:
        found = [cluster_named(call, call.input["CacheClusterId"])]
    if call.input.get("ShowCacheClustersNotInReplicationGroups"):
        found = [cluster for cluster in found if not cluster.group_id]
    return {"CacheClusters": [shown(call, cluster) for cluster in found]}


@correction.on("ModifyCacheCluster")
def modify(call: Call) -> Reply:
    cluster = cluster_named(call, call.input["CacheClusterId"])
    change(call, cluster.settings)
    if "NumCacheNodes" in call.input:
        set_node_count(call, cluster, call.input["NumCacheNodes"], call.input.get("NewAvailabilityZones", []))
    return {"CacheCluster": shown(call, cluster)}


@correction.on("DeleteCacheCluster")
def delete(call: Call) -> Reply:
    cluster = cluster_named(call, call.input["CacheClusterId"])
    view = shown(call, cluster)
    if cluster.group_id:
        leave_group(call, cluster)
    remove(call, cluster)
    return {"CacheCluster": view | {"CacheClusterStatus": "deleting"}}


def leave_group(call: Call, cluster: Cluster) -> None:
    for shard in groups(call)[cluster.group_id].shards.values():
        if shard[0] is cluster:
            message = f"Cache cluster {cluster.id} is serving as primary for replication group {cluster.group_id}."
            raise AwsError("InvalidCacheClusterState", message)
        if cluster in shard:
            shard.remove(cluster)
