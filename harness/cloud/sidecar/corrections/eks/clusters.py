"""What EKS adds to a declared cluster, and the updates of one."""

import base64
import uuid
from datetime import UTC, datetime, timedelta
from typing import Any

from correcting import AwsError, Call, Correction, Reply, paths
from corrections.ec2.compute_catalogue import KUBERNETES_VERSIONS

DEFAULT_VERSION = KUBERNETES_VERSIONS[-1]
LOG_TYPES = ["api", "audit", "authenticator", "controllerManager", "scheduler"]
# Declared resources whose identity ends in the cluster's name.
BLOCKING_PARTS = ("node_group", "fargate_profile")
OTHER_PARTS = (
    "access_entry",
    "access_policy_association",
    "addon",
    "identity_provider_config",
    "pod_identity_association",
)


def stored(call: Call, resource: str, *identity: str) -> Any:
    """A declared object, to be changed in place."""
    document = call.memory(resource).get(identity)
    if document is None:
        raise AwsError("ResourceNotFoundException", f"No {resource.replace('_', ' ')} found for name: {identity[0]}.")
    return document


def finished_update(call: Call, kind: str) -> Reply:
    update = {
        "id": str(uuid.uuid4()),
        "status": "Successful",
        "type": kind,
        "createdAt": datetime.now(UTC),
        "errors": [],
    }
    call.memory("updates")[update["id"]] = update
    return {"update": update | {"status": "InProgress"}}


def merge(document: Any, changes: dict[str, Any]) -> None:
    """A structure keeps the members that a change leaves out."""
    for name, value in changes.items():
        if isinstance(value, dict) and isinstance(document.get(name), dict):
            merge(document[name], value)
        elif name != "clientRequestToken":
            document[name] = value


def logging_after(*settings: Any) -> dict[str, Any]:
    """A type of log is off until a setting names it, and then as the last of those says."""
    is_enabled = dict.fromkeys(LOG_TYPES, False)
    for setup in paths.found_at(list(settings), "clusterLogging"):
        for name in setup.get("types", []):
            is_enabled[name] = setup.get("enabled", False)
    setups = [
        {"types": [name for name in LOG_TYPES if is_enabled[name]], "enabled": True},
        {"types": [name for name in LOG_TYPES if not is_enabled[name]], "enabled": False},
    ]
    return {"clusterLogging": [setup for setup in setups if setup["types"]]}


def certificate_authority() -> str:
    """A real certificate, since the providers for Kubernetes parse it. Its key is thrown away."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=kubernetes")
    now = datetime.now(UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=3650))
    return base64.b64encode(builder.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)).decode()


setup = Correction(
    "eks",
    "cluster-setup",
    does="A cluster has a version, a certificate, a service range and a security group in its VPC, and its parts"
    " go with it.",
    evidence="API model: the documentation of `VpcConfigResponse`, `KubernetesNetworkConfigRequest.serviceIpv4Cidr` "
    "and `DeleteCluster`. That add-ons and access entries go with it is inferred: it asks only for node "
    "groups and Fargate profiles to be deleted first.",
)


@setup.on("CreateCluster")
def create_cluster(call: Call) -> Reply:
    name = call.input["name"]
    subnet_ids = call.input["resourcesVpcConfig"].get("subnetIds", [])
    try:
        subnets = call.ask("DescribeSubnets", {"SubnetIds": subnet_ids}, service="ec2")["Subnets"]
    except AwsError as error:
        raise AwsError("InvalidParameterException", error.message) from error
    call.input.setdefault("version", DEFAULT_VERSION)
    call.input["logging"] = logging_after(call.input.get("logging"))
    call.proceed()

    cluster = stored(call, "cluster", name)
    tags = [{"Key": "aws:eks:cluster-name", "Value": name}, {"Key": f"kubernetes.io/cluster/{name}", "Value": "owned"}]
    group = {
        "GroupName": f"eks-cluster-sg-{name}-{uuid.uuid4().int % 10**9}",
        "Description": "The security group that EKS made for the cluster",
        "VpcId": subnets[0]["VpcId"],
        "TagSpecifications": [{"ResourceType": "security-group", "Tags": tags}],
    }
    group_id = call.ask("CreateSecurityGroup", group, service="ec2")["GroupId"]
    cluster["resourcesVpcConfig"].update(vpcId=subnets[0]["VpcId"], clusterSecurityGroupId=group_id)
    cluster["certificateAuthority"] = {"data": certificate_authority()}
    network = cluster["kubernetesNetworkConfig"]
    if network["ipFamily"] == "ipv6":
        network["serviceIpv6Cidr"] = "fd00:ec2:1::/108"
    else:
        is_in_ten = subnets[0].get("CidrBlock", "").startswith("10.")
        network.setdefault("serviceIpv4Cidr", "172.20.0.0/16" if is_in_ten else "10.100.0.0/16")
    return call.ask("DescribeCluster", {"name": name})


@setup.on("DeleteCluster")
def delete_cluster(call: Call) -> Reply:
    name = call.input["name"]
    cluster = stored(call, "cluster", name)
    if cluster["deletionProtection"]:
        raise AwsError("InvalidRequestException", "The cluster has deletion protection enabled.")
    if any(key[-1] == name for part in BLOCKING_PARTS for key in call.memory(part)):
        raise AwsError("ResourceInUseException", "Cluster has nodegroups or Fargate profiles attached")
    for part in OTHER_PARTS:
        memory = call.memory(part)
        for key in [key for key in memory if key[-1] == name]:
            del memory[key]
    network = cluster["resourcesVpcConfig"]
    # Not by a call, which a rule that still refers to the group would make fail.
    call.backend("ec2").groups[network.get("vpcId")].pop(network.get("clusterSecurityGroupId"), None)
    return call.proceed()


updates = Correction(
    "eks",
    "cluster-updates",
    does="An update changes only what it names, and can be followed by its id until it is successful.",
    evidence="API model: `UpdateClusterConfig`, `UpdateClusterVersion`, `AssociateEncryptionConfig` and"
    " `DescribeUpdate`.",
)
UPDATE_TYPES = {
    "accessConfig": "AccessConfigUpdate",
    "computeConfig": "AutoModeUpdate",
    "encryptionConfig": "AssociateEncryptionConfig",
    "logging": "LoggingUpdate",
    "resourcesVpcConfig": "EndpointAccessUpdate",
    "version": "VersionUpdate",
}


@updates.on("UpdateClusterConfig", "UpdateClusterVersion", "AssociateEncryptionConfig")
def update_cluster(call: Call) -> Reply:
    cluster = stored(call, "cluster", call.input.get("name") or call.input["clusterName"])
    changes = paths.clone(call.input)
    if "logging" in changes:
        changes["logging"] = logging_after(cluster.get("logging"), changes["logging"])
    merge(cluster, changes)
    kinds = [UPDATE_TYPES[name] for name in changes if name in UPDATE_TYPES]
    return finished_update(call, kinds[0] if kinds else "ConfigUpdate")


@updates.on("DescribeUpdate")
def describe_update(call: Call) -> Reply:
    if call.input["updateId"] not in call.memory("updates"):
        raise AwsError("ResourceNotFoundException", f"No update found for ID: {call.input['updateId']}")
    return {"update": dict(call.memory("updates")[call.input["updateId"]])}


@updates.on("AssociateIdentityProviderConfig", "DisassociateIdentityProviderConfig")
def change_identity_provider(call: Call) -> Reply:
    stored(call, "cluster", call.input["clusterName"])
    return call.proceed() | finished_update(call, call.operation)


@Correction(
    "eks",
    "access-entry-names",
    does="An access entry with no user name gets one from its type and principal, and a node's is in system:nodes.",
    evidence="AWS CLI's example of `create-access-entry`, for a user and a Linux node. The other names are from "
    "memory.",
).on("CreateAccessEntry")
def name_access_entry(call: Call) -> Reply:
    stored(call, "cluster", call.input["clusterName"])
    principal = call.input["principalArn"]
    entry_type = call.input.get("type", "STANDARD")
    if entry_type != "STANDARD":
        node = "{{EC2PrivateDNSName}}" if entry_type.startswith("EC2_") else "{{SessionName}}"
        defaults: dict[str, Any] = {"username": f"system:node:{node}", "kubernetesGroups": ["system:nodes"]}
    elif ":role/" in principal:
        session = f"arn:{call.partition}:sts::{principal.split(':')[4]}:assumed-role/{principal.rpartition('/')[2]}"
        defaults = {"username": session + "/{{SessionName}}"}
    else:
        defaults = {"username": principal}
    paths.fill(call.input, defaults)
    return call.proceed()
