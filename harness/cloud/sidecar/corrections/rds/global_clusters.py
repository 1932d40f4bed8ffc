"""Global clusters, which every region of an account sees."""

from typing import Any

from correcting import AwsError, Call, Correction, Reply, random_hex, tags

from . import engines
from .kinds import EXTENDED_SUPPORT, described_cluster, motos_cluster, picked, region_and_name

# Their memory is that of this region.
HOME = "us-east-1"
SETTINGS = ("Engine", "EngineVersion", "EngineLifecycleSupport", "DatabaseName", "StorageEncrypted")
MYSQL_REFUSAL = "Amazon RDS can't perform minor version upgrades through ModifyGlobalCluster for this database engine."
OTHER_REFUSAL = "ModifyGlobalCluster doesn't support minor version upgrades for Aurora global databases."

correction = Correction(
    "rds",
    "global-clusters",
    does="A global cluster has one writer and its readers in any region, and takes minor upgrades only through them.",
    evidence="API model: the `GlobalCluster` operations. The refusals' words: the provider's pull request 47448.",
)


def global_clusters(call: Call) -> dict[str, dict[str, Any]]:
    return call.memory("global clusters", region=HOME)


def named(call: Call) -> dict[str, Any]:
    _, name = region_and_name(call, call.input["GlobalClusterIdentifier"])
    if name.lower() not in global_clusters(call):
        raise AwsError("GlobalClusterNotFoundFault", f"Global cluster '{name}' not found", 404)
    return global_clusters(call)[name.lower()]


def arn_of(call: Call, name: str) -> str:
    return f"arn:{call.partition}:rds::{call.account}:global-cluster:{name}"


def shown(call: Call, world: dict[str, Any]) -> dict[str, Any]:
    """`Members` holds the ARNs of the clusters, the writer's first."""
    members = world["Members"]
    view = {name: value for name, value in world.items() if name not in ("Members", "Tags")}
    view["TagList"] = [{"Key": key, "Value": value} for key, value in world["Tags"].items()]
    view["GlobalClusterMembers"] = [
        {"DBClusterArn": arn, "IsWriter": index == 0, "Readers": members[1:] if index == 0 else []}
        for index, arn in enumerate(members)
    ]
    if members:
        view["EngineVersion"] = motos_cluster(call, members[0]).engine_version
    return view


def join(call: Call, world: dict[str, Any], arn: str) -> None:
    world["Members"].append(arn)
    motos_cluster(call, arn).global_cluster_identifier = world["GlobalClusterIdentifier"]


def leave(call: Call, world: dict[str, Any], arn: str) -> None:
    world["EngineVersion"] = shown(call, world)["EngineVersion"]
    world["Members"].remove(arn)
    motos_cluster(call, arn).global_cluster_identifier = None


@correction.on("CreateGlobalCluster")
def create(call: Call) -> Reply:
    name = call.input["GlobalClusterIdentifier"].lower()
    if name in global_clusters(call):
        raise AwsError("GlobalClusterAlreadyExistsFault", f"Global cluster '{name}' already exists")
    source_arn = call.input.get("SourceDBClusterIdentifier")
    if bool(source_arn) == ("Engine" in call.input):
        # moto has the words for both mistakes.
        return call.proceed()
    unique = random_hex(12)
    world: dict[str, Any] = {
        "GlobalClusterIdentifier": name,
        "GlobalClusterArn": arn_of(call, name),
        "GlobalClusterResourceId": f"cluster-{unique}",
        "Endpoint": f"{name}.global-{unique}.global.rds.amazonaws.com",
        "Status": "available",
        "DeletionProtection": call.input.get("DeletionProtection", False),
        "EngineLifecycleSupport": EXTENDED_SUPPORT,
        "StorageEncrypted": False,
        "Members": [],
        "Tags": tags.given_in(call.input),
    }
    source = described_cluster(call, source_arn) if source_arn else {}
    world |= picked(source or call.input, *SETTINGS)
    world["EngineVersion"] = engines.full_version(world["Engine"], world.get("EngineVersion", ""))
    if source:
        join(call, world, source["DBClusterArn"])
    global_clusters(call)[name] = world
    tags.adopt(call, correction.name, [world["GlobalClusterArn"]], world["Tags"])
    return {"GlobalCluster": shown(call, world)}


@correction.on("DescribeGlobalClusters")
def describe(call: Call) -> Reply:
    found = [named(call)] if "GlobalClusterIdentifier" in call.input else list(global_clusters(call).values())
    for one in call.input.get("Filters", []):
        if one["Name"] == "db-cluster-id":
            found = [world for world in found if not set(world["Members"]).isdisjoint(one["Values"])]
    return {"GlobalClusters": [shown(call, world) for world in found]}


@correction.on("ModifyGlobalCluster")
def modify(call: Call) -> Reply:
    world = named(call)
    if "EngineVersion" in call.input:
        upgrade(call, world, engines.full_version(world["Engine"], call.input["EngineVersion"]))
    world |= picked(call.input, "DeletionProtection")
    if new_name := call.input.get("NewGlobalClusterIdentifier", "").lower():
        global_clusters(call)[new_name] = global_clusters(call).pop(world["GlobalClusterIdentifier"])
        world |= {"GlobalClusterIdentifier": new_name, "GlobalClusterArn": arn_of(call, new_name)}
        tags.adopt(call, correction.name, [world["GlobalClusterArn"]], world["Tags"])
        for arn in world["Members"]:
            motos_cluster(call, arn).global_cluster_identifier = new_name
    return {"GlobalCluster": shown(call, world)}


def upgrade(call: Call, world: dict[str, Any], version: str) -> None:
    engine = world["Engine"]
    if engines.major_version(engine, version) == engines.major_version(engine, shown(call, world)["EngineVersion"]):
        raise AwsError("InvalidParameterValue", MYSQL_REFUSAL if engine == "aurora-mysql" else OTHER_REFUSAL, 400)
    world["EngineVersion"] = version
    for arn in world["Members"]:
        motos_cluster(call, arn).engine_version = version


@correction.on("DeleteGlobalCluster")
def delete(call: Call) -> Reply:
    world = named(call)
    if world["Members"]:
        raise AwsError("InvalidGlobalClusterStateFault", f"Global Cluster {world['GlobalClusterArn']} is not empty")
    if world["DeletionProtection"]:
        raise AwsError("InvalidParameterCombination", "Cannot delete protected Global Cluster.", 400)
    del global_clusters(call)[world["GlobalClusterIdentifier"]]
    tags.forget(call, [world["GlobalClusterArn"]])
    return {"GlobalCluster": shown(call, world)}


@correction.on("RemoveFromGlobalCluster")
def remove(call: Call) -> Reply:
    world = named(call)
    arn = call.input["DbClusterIdentifier"]
    if arn not in world["Members"]:
        message = f"DBCluster {arn} is not found in global cluster {world['GlobalClusterIdentifier']}"
        raise AwsError("InvalidParameterValue", message, 400)
    leave(call, world, arn)
    return {"GlobalCluster": shown(call, world)}


@correction.on("CreateDBCluster")
def create_member(call: Call) -> Reply:
    if "GlobalClusterIdentifier" not in call.input:
        return call.proceed()
    world = named(call)
    version = call.input.get("EngineVersion") or shown(call, world)["EngineVersion"]
    call.input["EngineVersion"] = engines.full_version(world["Engine"], version)
    if world["Members"]:
        call.input |= picked(described_cluster(call, world["Members"][0]), "MasterUsername", "DatabaseName")
    if world["StorageEncrypted"]:
        call.input["StorageEncrypted"] = True
    reply = call.proceed()
    join(call, world, reply["DBCluster"]["DBClusterArn"])
    return reply


@correction.on("DeleteDBCluster")
def delete_member(call: Call) -> Reply:
    reply = call.proceed()
    arn = reply["DBCluster"]["DBClusterArn"]
    for world in global_clusters(call).values():
        if arn in world["Members"]:
            world["Members"].remove(arn)
            call.confirm()
    return reply
