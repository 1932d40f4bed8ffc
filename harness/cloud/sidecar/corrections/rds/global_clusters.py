"""Global clusters, which every region of an account sees."""

from typing import Any

from correcting import AwsError, Call, Correction, Reply, random_hex, tag_list, tags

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


def shown(call: Call, global_cluster: dict[str, Any]) -> dict[str, Any]:
    """`Members` holds the ARNs of the clusters, the writer's first."""
    members = global_cluster["Members"]
    view = {name: value for name, value in global_cluster.items() if name not in ("Members", "Tags")}
    view["TagList"] = tag_list(global_cluster["Tags"])
    view["GlobalClusterMembers"] = [
        {"DBClusterArn": arn, "IsWriter": index == 0, "Readers": members[1:] if index == 0 else []}
        for index, arn in enumerate(members)
    ]
    if members:
        view["EngineVersion"] = motos_cluster(call, members[0]).engine_version
    return view


def join(call: Call, global_cluster: dict[str, Any], arn: str) -> None:
    global_cluster["Members"].append(arn)
    motos_cluster(call, arn).global_cluster_identifier = global_cluster["GlobalClusterIdentifier"]


def leave(call: Call, global_cluster: dict[str, Any], arn: str) -> None:
    global_cluster["EngineVersion"] = shown(call, global_cluster)["EngineVersion"]
    global_cluster["Members"].remove(arn)
    motos_cluster(call, arn).global_cluster_identifier = None


@correction.on("CreateGlobalCluster")
def create(call: Call) -> Reply:
    name = call.input["GlobalClusterIdentifier"].lower()
    if name in global_clusters(call):
        raise AwsError("GlobalClusterAlreadyExistsFault", f"Global cluster '{name}' already exists")
    source_arn = call.input.get("SourceDBClusterIdentifier")
    has_source = bool(source_arn)
    has_engine = "Engine" in call.input
    if has_source == has_engine:
        # It needs exactly one of the two. moto has the words for both mistakes.
        return call.proceed()
    unique = random_hex(12)
    global_cluster: dict[str, Any] = {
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
    global_cluster |= picked(source or call.input, *SETTINGS)
    version = global_cluster.get("EngineVersion", "")
    global_cluster["EngineVersion"] = engines.full_version(global_cluster["Engine"], version)
    if source:
        join(call, global_cluster, source["DBClusterArn"])
    global_clusters(call)[name] = global_cluster
    tags.adopt(call, correction.name, [global_cluster["GlobalClusterArn"]], global_cluster["Tags"])
    return {"GlobalCluster": shown(call, global_cluster)}


@correction.on("DescribeGlobalClusters")
def describe(call: Call) -> Reply:
    found = [named(call)] if "GlobalClusterIdentifier" in call.input else list(global_clusters(call).values())
    for one in call.input.get("Filters", []):
        if one["Name"] == "db-cluster-id":
            wanted = set(one["Values"])
            found = [global_cluster for global_cluster in found if wanted.intersection(global_cluster["Members"])]
    return {"GlobalClusters": [shown(call, global_cluster) for global_cluster in found]}


@correction.on("ModifyGlobalCluster")
def modify(call: Call) -> Reply:
    global_cluster = named(call)
    if "EngineVersion" in call.input:
        upgrade(call, global_cluster, engines.full_version(global_cluster["Engine"], call.input["EngineVersion"]))
    global_cluster |= picked(call.input, "DeletionProtection")
    if new_name := call.input.get("NewGlobalClusterIdentifier", "").lower():
        global_clusters(call)[new_name] = global_clusters(call).pop(global_cluster["GlobalClusterIdentifier"])
        global_cluster |= {"GlobalClusterIdentifier": new_name, "GlobalClusterArn": arn_of(call, new_name)}
        tags.adopt(call, correction.name, [global_cluster["GlobalClusterArn"]], global_cluster["Tags"])
        for arn in global_cluster["Members"]:
            motos_cluster(call, arn).global_cluster_identifier = new_name
    return {"GlobalCluster": shown(call, global_cluster)}


def upgrade(call: Call, global_cluster: dict[str, Any], version: str) -> None:
    engine = global_cluster["Engine"]
    current = shown(call, global_cluster)["EngineVersion"]
    if engines.major_version(engine, version) == engines.major_version(engine, current):
        raise AwsError("InvalidParameterValue", MYSQL_REFUSAL if engine == "aurora-mysql" else OTHER_REFUSAL, 400)
    global_cluster["EngineVersion"] = version
    for arn in global_cluster["Members"]:
        motos_cluster(call, arn).engine_version = version


@correction.on("DeleteGlobalCluster")
def delete(call: Call) -> Reply:
    global_cluster = named(call)
    if global_cluster["Members"]:
        message = f"Global Cluster {global_cluster['GlobalClusterArn']} is not empty"
        raise AwsError("InvalidGlobalClusterStateFault", message)
    if global_cluster["DeletionProtection"]:
        raise AwsError("InvalidParameterCombination", "Cannot delete protected Global Cluster.", 400)
    del global_clusters(call)[global_cluster["GlobalClusterIdentifier"]]
    tags.forget(call, [global_cluster["GlobalClusterArn"]])
    return {"GlobalCluster": shown(call, global_cluster)}


@correction.on("RemoveFromGlobalCluster")
def remove(call: Call) -> Reply:
    global_cluster = named(call)
    arn = call.input["DbClusterIdentifier"]
    if arn not in global_cluster["Members"]:
        message = f"DBCluster {arn} is not found in global cluster {global_cluster['GlobalClusterIdentifier']}"
        raise AwsError("InvalidParameterValue", message, 400)
    leave(call, global_cluster, arn)
    return {"GlobalCluster": shown(call, global_cluster)}


@correction.on("CreateDBCluster")
def create_member(call: Call) -> Reply:
    if "GlobalClusterIdentifier" not in call.input:
        return call.proceed()
    global_cluster = named(call)
    version = call.input.get("EngineVersion") or shown(call, global_cluster)["EngineVersion"]
    call.input["EngineVersion"] = engines.full_version(global_cluster["Engine"], version)
    if global_cluster["Members"]:
        call.input |= picked(described_cluster(call, global_cluster["Members"][0]), "MasterUsername", "DatabaseName")
    if global_cluster["StorageEncrypted"]:
        call.input["StorageEncrypted"] = True
    reply = call.proceed()
    join(call, global_cluster, reply["DBCluster"]["DBClusterArn"])
    return reply


@correction.on("DeleteDBCluster")
def delete_member(call: Call) -> Reply:
    reply = call.proceed()
    arn = reply["DBCluster"]["DBClusterArn"]
    for global_cluster in global_clusters(call).values():
        if arn in global_cluster["Members"]:
            global_cluster["Members"].remove(arn)
            call.confirm()
    return reply
