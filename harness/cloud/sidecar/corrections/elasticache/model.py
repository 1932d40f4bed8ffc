"""Cache clusters and replication groups. moto's have no nodes, can hardly be changed, and are never deleted."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from correcting import AwsError, Call, stable_hex

from . import engines

# By the names that inputs give them. The clusters of a replication group share one such dictionary.
Settings = dict[str, Any]

KEPT = (
    "AtRestEncryptionEnabled",
    "AutoMinorVersionUpgrade",
    "CacheNodeType",
    "IpDiscovery",
    "NetworkType",
    "NotificationTopicArn",
    "NotificationTopicStatus",
    "Port",
    "SecurityGroupIds",
    "SnapshotRetentionLimit",
    "SnapshotWindow",
    "TransitEncryptionEnabled",
    "TransitEncryptionMode",
)
IN_LOWER_CASE = ("CacheParameterGroupName", "CacheSubnetGroupName", "Engine", "PreferredMaintenanceWindow")


@dataclass(eq=False)
class Cluster:
    id: str
    settings: Settings
    # One for each node.
    zones: list[str]
    group_id: str = ""
    created: datetime = field(default_factory=lambda: datetime.now(UTC))


@dataclass(eq=False)
class Group:
    id: str
    region: str
    settings: Settings
    # The members of the reply that only a group has.
    own: dict[str, Any]
    # By each shard's id, its clusters, the primary first.
    shards: dict[str, list[Cluster]] = field(default_factory=dict)
    # The key ranges that were asked for, by shard.
    slots: dict[str, str] = field(default_factory=dict)

    @property
    def is_sharded(self) -> bool:
        return bool(self.own["ClusterMode"] == "enabled")

    @property
    def first_shard(self) -> list[Cluster]:
        return next(iter(self.shards.values()))

    @property
    def members(self) -> list[Cluster]:
        return [cluster for shard in self.shards.values() for cluster in shard]


@dataclass(eq=False)
class Datastore:
    """A global datastore, which the API calls a global replication group."""

    id: str
    description: str
    # The primary first.
    groups: list[Group] = field(default_factory=list)

    @property
    def primary(self) -> Group:
        return self.groups[0]

    def join(self, group: Group, role: str) -> None:
        self.groups.append(group)
        membership = {"GlobalReplicationGroupId": self.id, "GlobalReplicationGroupMemberRole": role}
        group.own["GlobalReplicationGroupInfo"] = membership


def clusters(call: Call, region: str = "") -> dict[str, Cluster]:
    return call.memory("clusters", region=region)


def groups(call: Call, region: str = "") -> dict[str, Group]:
    return call.memory("replication groups", region=region)


def all_datastores(call: Call) -> dict[str, Datastore]:
    """Every region sees them, so they share the memory of one."""
    return call.memory("global datastores", region="us-east-1")


def cluster_named(call: Call, id: str) -> Cluster:
    if id.lower() not in clusters(call):
        raise AwsError("CacheClusterNotFound", f"CacheCluster not found: {id}")
    return clusters(call)[id.lower()]


def group_named(call: Call, id: str, region: str = "") -> Group:
    if id.lower() not in groups(call, region):
        raise AwsError("ReplicationGroupNotFoundFault", f"ReplicationGroup {id} not found.")
    return groups(call, region)[id.lower()]


def datastore_named(call: Call) -> Datastore:
    id = call.input["GlobalReplicationGroupId"]
    if id not in all_datastores(call):
        raise AwsError("GlobalReplicationGroupNotFoundFault", f"Global replication group {id} not found.")
    return all_datastores(call)[id]


def arn_of(call: Call, kind: str, id: str) -> str:
    return f"arn:{call.partition}:elasticache:{call.region}:{call.account}:{kind}:{id}"


def host(call: Call, name: str) -> str:
    return f"{name}.{stable_hex(6, call.account, call.region)}.{call.region}.cache.amazonaws.com"


def default_port(engine: str) -> int:
    return 11211 if engine == "memcached" else 6379


def zone_for(call: Call, settings: Settings, index: int) -> str:
    """Nodes take turns among the subnet group's zones."""
    subnet_group = call.memory("subnet_group").get((settings.get("CacheSubnetGroupName"),), {})
    zones = [subnet["SubnetAvailabilityZone"]["Name"] for subnet in subnet_group.get("Subnets", [])]
    zones = sorted(set(zones)) or [f"{call.region}{letter}" for letter in "abc"]
    return str(zones[index % len(zones)])


def new_settings(call: Call, inherited: Settings) -> Settings:
    engine = (inherited | call.input).get("Engine", "redis").lower()
    settings = {
        "AtRestEncryptionEnabled": False,
        "AuthTokenEnabled": False,
        "AutoMinorVersionUpgrade": True,
        "CacheSubnetGroupName": "default",
        "Engine": engine,
        "EngineVersion": engines.full_version(engine),
        "IpDiscovery": "ipv4",
        "Logs": {},
        "NetworkType": "ipv4",
        "Port": default_port(engine),
        "PreferredMaintenanceWindow": "wed:06:00-wed:07:00",
        "TransitEncryptionEnabled": False,
    }
    if engine != "memcached":
        settings |= {"SnapshotRetentionLimit": 0, "SnapshotWindow": "04:00-05:00"}
    settings |= inherited
    change(call, settings)
    if "CacheNodeType" not in settings:
        raise AwsError("InvalidParameterValue", "The parameter CacheNodeType must be provided and must not be null.")
    return settings


def change(call: Call, settings: Settings) -> None:
    """At once, whatever `ApplyImmediately` says."""
    given = {member: call.input[member] for member in KEPT if member in call.input}
    given |= {member: call.input[member].lower() for member in IN_LOWER_CASE if call.input.get(member)}
    require(call, "parameter_group", given.get("CacheParameterGroupName"), "CacheParameterGroupNotFound")
    require(call, "subnet_group", given.get("CacheSubnetGroupName"), "CacheSubnetGroupNotFoundFault")
    settings |= given
    if version := call.input.get("EngineVersion"):
        settings["EngineVersion"] = engines.full_version(settings["Engine"], version)
    if call.input.get("AuthTokenUpdateStrategy") == "DELETE":
        settings["AuthTokenEnabled"] = False
    elif call.input.get("AuthToken"):
        settings["AuthTokenEnabled"] = True
    if not settings["TransitEncryptionEnabled"]:
        settings.pop("TransitEncryptionMode", None)
    elif settings["Engine"] != "memcached":
        settings.setdefault("TransitEncryptionMode", "required")
    for log in call.input.get("LogDeliveryConfigurations", []):
        if log.pop("Enabled", True):
            settings["Logs"][log["LogType"]] = log | {"Status": "active"}
        else:
            settings["Logs"].pop(log["LogType"], None)


def require(call: Call, resource: str, name: str | None, code: str) -> None:
    if name and name.split(".")[0] != "default" and (name,) not in call.memory(resource):
        raise AwsError(code, f"The {resource.replace('_', ' ')} {name} does not exist.")
