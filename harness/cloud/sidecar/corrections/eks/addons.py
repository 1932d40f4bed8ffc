"""Add-ons, and the versions that EKS offers."""

from typing import Any

from correcting import Call, Correction, Reply
from corrections.ec2.compute_catalogue import KUBERNETES_VERSIONS
from corrections.eks.clusters import DEFAULT_VERSION, finished_update, merge, stored

# The names are from AWS's list of its add-ons, from memory. Each version has the usual form, and serves any cluster.
ADDONS = {
    "adot": "0.131.0",
    "amazon-cloudwatch-observability": "4.6.0",
    "aws-ebs-csi-driver": "1.52.1",
    "aws-efs-csi-driver": "2.1.13",
    "aws-fsx-csi-driver": "1.6.0",
    "aws-guardduty-agent": "1.11.0",
    "aws-mountpoint-s3-csi-driver": "2.1.0",
    "aws-network-flow-monitoring-agent": "1.1.0",
    "aws-secrets-store-csi-driver-provider": "2.1.1",
    "cert-manager": "1.19.1",
    "coredns": "1.12.4",
    "eks-node-monitoring-agent": "1.4.1",
    "eks-pod-identity-agent": "1.3.9",
    "external-dns": "0.19.0",
    "fluent-bit": "4.1.1",
    "kube-proxy": "{cluster}.0",
    "kube-state-metrics": "2.17.0",
    "metrics-server": "0.8.0",
    "prometheus-node-exporter": "1.10.2",
    "snapshot-controller": "8.3.0",
    "vpc-cni": "1.20.4",
}
DEFAULT_BUILD = 1
BUILDS = (2, DEFAULT_BUILD)
VERSIONS_IN_STANDARD_SUPPORT = 3
VERSIONS_IN_SUPPORT = 6

versions = Correction(
    "eks",
    "versions",
    does="EKS lists its versions of Kubernetes and of its add-ons, the newest first, and one of each is the default.",
    evidence="API model: `DescribeClusterVersions` and `DescribeAddonVersions`. The numbers are made up.",
)


def version_of(addon: str, cluster_version: str, build: int) -> str:
    return f"v{ADDONS.get(addon, '1.0.0').format(cluster=cluster_version)}-eksbuild.{build}"


@versions.on("DescribeAddonVersions")
def describe_addon_versions(call: Call) -> Reply:
    cluster_version = call.input.get("kubernetesVersion", DEFAULT_VERSION)
    addons = []
    for name in ADDONS:
        if call.input.get("addonName", name) != name:
            continue
        offered = [
            {
                "addonVersion": version_of(name, cluster_version, build),
                "architecture": ["amd64", "arm64"],
                "compatibilities": [{"clusterVersion": cluster_version, "defaultVersion": build == DEFAULT_BUILD}],
            }
            for build in BUILDS
        ]
        addons.append({"addonName": name, "addonVersions": offered, "owner": "aws", "publisher": "eks"})
    return {"addons": addons}


@versions.on("DescribeClusterVersions")
def describe_cluster_versions(call: Call) -> Reply:
    named_versions = call.input.get("clusterVersions")
    supported = KUBERNETES_VERSIONS[-VERSIONS_IN_SUPPORT:]
    found = []
    for age, version in enumerate(reversed(supported)):
        status = "STANDARD_SUPPORT" if age < VERSIONS_IN_STANDARD_SUPPORT else "EXTENDED_SUPPORT"
        is_default = version == DEFAULT_VERSION
        is_named = not named_versions or version in named_versions
        has_status = call.input.get("versionStatus", status) == status
        if is_named and has_status and (is_default or not call.input.get("defaultOnly")):
            shown = {"clusterVersion": version, "versionStatus": status, "defaultVersion": is_default}
            found.append(shown | {"clusterType": "eks", "defaultPlatformVersion": "eks.1"})
    return {"clusterVersions": found}


addons = Correction(
    "eks",
    "addon-setup",
    does="An add-on has the default version unless one is given, and owns the pod identity associations that it names.",
    evidence="API model: the documentation of `Addon.podIdentityAssociations` and "
    "`UpdateAddon.podIdentityAssociations`. The default version is from memory.",
)


def associate(call: Call, addon: Any, wanted: list[dict[str, Any]]) -> None:
    named = {"clusterName": addon["clusterName"]}
    for arn in addon.get("podIdentityAssociations", []):
        call.ask("DeletePodIdentityAssociation", named | {"associationId": arn.rpartition("/")[2]})
    owned = named | {"namespace": "kube-system", "ownerArn": addon["addonArn"]}
    arns = []
    for association in wanted:
        made = call.ask("CreatePodIdentityAssociation", owned | association)
        arns.append(made["association"]["associationArn"])
    addon["podIdentityAssociations"] = arns


@addons.on("CreateAddon")
def create_addon(call: Call) -> Reply:
    name = call.input["addonName"]
    cluster = stored(call, "cluster", call.input["clusterName"])
    call.input.setdefault("addonVersion", version_of(name, cluster["version"], DEFAULT_BUILD))
    wanted = call.input.pop("podIdentityAssociations", [])
    call.proceed()
    associate(call, stored(call, "addon", name, cluster["name"]), wanted)
    return call.ask("DescribeAddon", {"addonName": name, "clusterName": cluster["name"]})


@addons.on("UpdateAddon")
def update_addon(call: Call) -> Reply:
    addon = stored(call, "addon", call.input["addonName"], call.input["clusterName"])
    if "podIdentityAssociations" in call.input:
        associate(call, addon, call.input.pop("podIdentityAssociations"))
    merge(addon, call.input)
    return finished_update(call, "AddonUpdate")


@addons.on("DeleteAddon")
def delete_addon(call: Call) -> Reply:
    associate(call, stored(call, "addon", call.input["addonName"], call.input["clusterName"]), [])
    return call.proceed()
