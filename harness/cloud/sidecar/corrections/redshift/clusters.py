"""Redshift clusters."""

import json
from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply, random_hex, stable_hex

CLUSTER = Object(
    key="ClusterIdentifier",
    created_by=["CreateCluster", "RestoreFromClusterSnapshot"],
    updated_by=["ModifyCluster", "ModifyClusterIamRoles"],
    shown_by={
        "CreateCluster": "Cluster",
        "DescribeClusters": "Clusters",
        "ModifyCluster": "Cluster",
        "ModifyClusterIamRoles": "Cluster",
        "RestoreFromClusterSnapshot": "Cluster",
    },
)


def motos_cluster(call: Call) -> Any:
    name = call.input["ClusterIdentifier"]
    if name not in call.backend().clusters:
        raise AwsError("ClusterNotFound", f"Cluster {name} not found.")
    return call.backend().clusters[name]


def described(call: Call) -> Reply:
    reply = call.ask("DescribeClusters", {"ClusterIdentifier": call.input["ClusterIdentifier"]})
    return {"Cluster": reply["Clusters"][0]}


status = Correction(
    "redshift",
    "cluster-status",
    does="A cluster shows its availability, nodes and VPC, and whether it can be relocated or spans zones.",
    evidence="API model: the shape `Cluster`. The spelling of the statuses, from memory.",
)


@status.amends(CLUSTER)
def show_status(call: Call, cluster: dict[str, Any]) -> None:
    name = cluster["ClusterIdentifier"]
    cluster["ClusterAvailabilityStatus"] = "Paused" if cluster["ClusterStatus"] == "paused" else "Available"
    cluster["PreferredMaintenanceWindow"] = cluster["PreferredMaintenanceWindow"].lower()
    # `cluster-members` gives these two as they were written.
    can_relocate = cluster.get("AvailabilityZoneRelocationStatus") == "true"
    cluster["AvailabilityZoneRelocationStatus"] = "enabled" if can_relocate else "disabled"
    cluster["MultiAZ"] = "Enabled" if cluster.get("MultiAZ") == "true" else "Disabled"
    cluster["AquaConfiguration"] = {"AquaConfigurationStatus": "auto", "AquaStatus": "disabled"}
    namespace = stable_hex(32, call.account, call.region, name)
    cluster["ClusterNamespaceArn"] = f"arn:{call.partition}:redshift:{call.region}:{call.account}:namespace:{namespace}"
    count = cluster["NumberOfNodes"]
    roles = ["SHARED"] if count == 1 else ["LEADER", *(f"COMPUTE-{index}" for index in range(count))]
    cluster["ClusterNodes"] = [{"NodeRole": role} for role in roles]
    if subnet_group := call.backend().subnet_groups.get(cluster.get("ClusterSubnetGroupName")):
        cluster["VpcId"] = subnet_group.vpc_id
    # Those are for clusters outside a VPC, of which there are none any more.
    cluster["ClusterSecurityGroups"] = []


Correction(
    "redshift",
    "cluster-members",
    does="A cluster keeps its maintenance track, retention periods, default role, address type and the like.",
    evidence="API model: the members of `CreateCluster` and `ModifyCluster` that `Cluster` has too, "
    "and their defaults.",
).keeps(
    CLUSTER,
    "AutomatedSnapshotRetentionPeriod",
    "AvailabilityZone",
    "DefaultIamRoleArn",
    "KmsKeyId",
    "MultiAZ",
    ("AvailabilityZoneRelocation", "AvailabilityZoneRelocationStatus"),
    ("ElasticIp", "ElasticIpStatus.ElasticIp"),
    ("Port", "Endpoint.Port"),
    IpAddressType="ipv4",
    MaintenanceTrackName="current",
    ManualSnapshotRetentionPeriod=-1,
)

changes = Correction(
    "redshift",
    "cluster-changes",
    does="A cluster is encrypted by default, its password may be kept in a secret, and its roles can be changed.",
    evidence="API model: `Encrypted` and `ManageMasterPassword` of `CreateCluster`, and `ModifyClusterIamRoles`.",
)


@changes.on("CreateCluster")
def create(call: Call) -> Reply:
    call.input.setdefault("Encrypted", True)
    reply = call.proceed()
    if call.input.get("ManageMasterPassword"):
        user = call.input["MasterUsername"]
        secret = call.backend("secretsmanager").create_managed_secret(
            service_name="redshift",
            secret_id=f"redshift!{call.input['ClusterIdentifier']}-{user}",
            secret_string=json.dumps({"username": user, "password": random_hex(16)}),
            kms_key_id=call.input.get("MasterPasswordSecretKmsKeyId"),
        )
        cluster = motos_cluster(call)
        cluster.master_password_secret_arn = secret.arn
        cluster.master_password_secret_kms_key_id = call.input.get("MasterPasswordSecretKmsKeyId")
        reply["Cluster"]["MasterPasswordSecretArn"] = secret.arn
    return reply


@changes.on("ModifyClusterIamRoles")
def change_roles(call: Call) -> Reply:
    cluster = motos_cluster(call)
    arns = dict.fromkeys([*cluster.iam_roles_arn, *call.input.get("AddIamRoles", [])])
    cluster.iam_roles_arn = [arn for arn in arns if arn not in call.input.get("RemoveIamRoles", [])]
    return described(call)


@changes.on("RebootCluster")
def reboot(call: Call) -> Reply:
    return described(call)
