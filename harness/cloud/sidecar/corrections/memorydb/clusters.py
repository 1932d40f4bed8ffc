"""The members of a declared cluster, and of its snapshots, that follow from others."""

from typing import Any

from correcting import Call, Correction, Object, Reply

CLUSTER = Object(
    key="Name",
    shown_by={"CreateCluster": "Cluster", "DescribeClusters": "Clusters", "UpdateCluster": "Cluster"},
)
SLOTS = 16384

clusters = Correction(
    "memorydb",
    "cluster-layout",
    does="A cluster shows its shards, nodes and security groups, and has its engine's default version and parameters.",
    evidence="API model: the shapes `Cluster` and `ClusterConfiguration`. The defaults and the nodes' names, "
    "from memory.",
)


@clusters.amends(CLUSTER)
def show_layout(call: Call, cluster: dict[str, Any]) -> None:
    stored = call.memory("cluster")[(cluster["Name"],)]
    version = cluster.setdefault("EngineVersion", "7.3" if cluster["Engine"] == "valkey" else "7.1")
    cluster["EnginePatchVersion"] = f"{version}.0"
    cluster.setdefault("ParameterGroupName", f"default.memorydb-{cluster['Engine']}{version.split('.')[0]}")
    cluster["MaintenanceWindow"] = cluster["MaintenanceWindow"].lower()
    cluster["AvailabilityMode"] = "multiaz" if stored["NumReplicasPerShard"] else "singleaz"
    cluster["SecurityGroups"] = [
        {"SecurityGroupId": id, "Status": "active"} for id in stored.get("SecurityGroupIds", [])
    ]
    if cluster.get("SnsTopicArn"):
        cluster["SnsTopicStatus"] = cluster.get("SnsTopicStatus", "active").upper()
    if call.input.get("ShowShardDetails"):
        cluster["Shards"] = [shard(call, stored, index) for index in range(cluster["NumberOfShards"])]


def shard(call: Call, stored: dict[str, Any], index: int) -> dict[str, Any]:
    name = f"{index + 1:04}"
    nodes = []
    for number in range(stored["NumReplicasPerShard"] + 1):
        node_name = f"{stored['Name']}-{name}-{number + 1:03}"
        address = stored["ClusterEndpoint"]["Address"].replace("clustercfg", node_name, 1)
        nodes.append(
            {
                "AvailabilityZone": f"{call.region}{'ab'[number % 2]}",
                "CreateTime": stored["made at"],
                "Endpoint": {"Address": address, "Port": stored["Port"]},
                "Name": node_name,
                "Status": "available",
            }
        )
    count = stored["NumberOfShards"]
    slots = f"{SLOTS * index // count}-{SLOTS * (index + 1) // count - 1}"
    return {"Name": name, "Nodes": nodes, "NumberOfNodes": len(nodes), "Slots": slots, "Status": "available"}


@clusters.on("CreateSnapshot")
def describe_source(call: Call) -> Reply:
    (cluster,) = call.ask("DescribeClusters", {"ClusterName": call.input["ClusterName"]})["Clusters"]
    derived = {"NumShards": cluster["NumberOfShards"], "Port": cluster["ClusterEndpoint"]["Port"]}
    call.input["ClusterConfiguration"] = cluster | derived
    return call.proceed()
