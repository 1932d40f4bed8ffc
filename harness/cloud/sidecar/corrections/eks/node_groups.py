"""What EKS adds to a declared node group, and the updates of one."""

import uuid
from typing import Any

from correcting import AwsError, Call, Correction, Reply, paths
from corrections.ec2 import compute_catalogue as catalogue
from corrections.eks.clusters import finished_update, merge, stored

node_groups = Correction(
    "eks",
    "node-group-setup",
    does="A node group has its cluster's version, defaults that depend on its launch template, and an Auto"
    " Scaling group.",
    evidence="API model: the documentation of the members of `CreateNodegroup`, `UpdateNodegroupConfig`,"
    " `UpdateNodegroupVersion` and `NodegroupResources`. The default AMI type, and that a template's version"
    " comes back as a number, are from memory.",
)


def resolve_template(call: Call, reference: dict[str, Any]) -> dict[str, Any]:
    """Completes the reference, and gives the data of that version."""
    request: dict[str, Any] = {"Versions": [reference.get("version", "$Default")]}
    if "id" in reference:
        request["LaunchTemplateId"] = reference["id"]
    else:
        request["LaunchTemplateName"] = reference.get("name")
    try:
        [version] = call.ask("DescribeLaunchTemplateVersions", request, service="ec2")["LaunchTemplateVersions"]
    except AwsError as error:
        raise AwsError("InvalidParameterException", error.message) from error
    # Also for $Latest and $Default, EKS shows the number.
    reference["version"] = str(version["VersionNumber"])
    reference["id"] = version["LaunchTemplateId"]
    reference["name"] = version["LaunchTemplateName"]
    return dict(version["LaunchTemplateData"])


def release_for(ami_type: str, version: str) -> str:
    return catalogue.BOTTLEROCKET_VERSION if ami_type.startswith("BOTTLEROCKET") else catalogue.eks_release(version)


def sizes_of(node_group: Any) -> dict[str, Any]:
    scaling = node_group["scalingConfig"]
    return {"MinSize": scaling["minSize"], "MaxSize": scaling["maxSize"], "DesiredCapacity": scaling["desiredSize"]}


def scaling_group_of(node_group: Any) -> dict[str, Any]:
    return {"AutoScalingGroupName": node_group["resources"]["autoScalingGroups"][0]["name"]}


def template_for(scaling_group_name: str) -> dict[str, Any]:
    # A launch template's name has at most 128 characters.
    return {"LaunchTemplateName": scaling_group_name[-128:]}


@node_groups.on("CreateNodegroup")
def create_node_group(call: Call) -> Reply:
    input = call.input
    cluster = stored(call, "cluster", input["clusterName"])
    version = input.setdefault("version", cluster["version"])
    template_data = resolve_template(call, input["launchTemplate"]) if "launchTemplate" in input else {}
    if template_data.get("ImageId"):
        paths.fill(input, {"amiType": "CUSTOM", "releaseVersion": template_data["ImageId"]})
    input.setdefault("amiType", "AL2023_x86_64_STANDARD" if version >= "1.30" else "AL2_x86_64")
    input.setdefault("releaseVersion", release_for(input["amiType"], version))
    if "launchTemplate" not in input:
        input.setdefault("diskSize", 20)
    if not template_data.get("InstanceType") and not input.get("instanceTypes"):
        input["instanceTypes"] = ["t3.medium"]
    update_limits = input.setdefault("updateConfig", {})
    if "maxUnavailablePercentage" not in update_limits:
        update_limits.setdefault("maxUnavailable", 1)
    call.proceed()

    node_group = stored(call, "node_group", input["nodegroupName"], input["clusterName"])
    add_scaling_group(call, node_group, template_data)
    return call.ask("DescribeNodegroup", {name: input[name] for name in ("clusterName", "nodegroupName")})


def add_scaling_group(call: Call, node_group: Any, template_data: dict[str, Any]) -> None:
    name = f"eks-{node_group['nodegroupName']}-{uuid.uuid4()}"
    node_group["resources"] = {"autoScalingGroups": [{"name": name}]}
    parameter = f"/aws/service/eks/optimized-ami/{catalogue.KUBERNETES_VERSIONS[-1]}/amazon-linux-2023/x86_64/standard"
    template = {
        "ImageId": template_data.get("ImageId")
        or catalogue.parameters(call.region)[f"{parameter}/recommended/image_id"],
        "InstanceType": template_data.get("InstanceType") or node_group["instanceTypes"][0],
    }
    call.ask("CreateLaunchTemplate", template_for(name) | {"LaunchTemplateData": template}, service="ec2")
    tags = {"eks:cluster-name": node_group["clusterName"], "eks:nodegroup-name": node_group["nodegroupName"]}
    request = {
        "AutoScalingGroupName": name,
        "LaunchTemplate": template_for(name),
        "VPCZoneIdentifier": ",".join(node_group["subnets"]),
        "Tags": [{"Key": key, "Value": value, "PropagateAtLaunch": True} for key, value in tags.items()],
    }
    call.ask("CreateAutoScalingGroup", request | sizes_of(node_group), service="autoscaling")


@node_groups.on("DeleteNodegroup")
def delete_node_group(call: Call) -> Reply:
    named = scaling_group_of(stored(call, "node_group", call.input["nodegroupName"], call.input["clusterName"]))
    call.ask("DeleteAutoScalingGroup", named | {"ForceDelete": True}, service="autoscaling")
    call.ask("DeleteLaunchTemplate", template_for(named["AutoScalingGroupName"]), service="ec2")
    return call.proceed()


@node_groups.on("UpdateNodegroupConfig")
def update_config(call: Call) -> Reply:
    changes = paths.clone(call.input)
    node_group = stored(call, "node_group", changes["nodegroupName"], changes["clusterName"])
    if labels := changes.pop("labels", None):
        kept = node_group.get("labels", {}) | labels.get("addOrUpdateLabels", {})
        node_group["labels"] = {key: value for key, value in kept.items() if key not in labels.get("removeLabels", [])}
    if taints := changes.pop("taints", None):
        added = taints.get("addOrUpdateTaints", [])
        replaced = [(taint["key"], taint["effect"]) for taint in [*added, *taints.get("removeTaints", [])]]
        others = [taint for taint in node_group.get("taints", []) if (taint["key"], taint["effect"]) not in replaced]
        node_group["taints"] = others + added
    # A number and a percentage exclude each other.
    if "updateConfig" in changes:
        node_group["updateConfig"] = changes.pop("updateConfig")
    merge(node_group, changes)
    call.ask("UpdateAutoScalingGroup", scaling_group_of(node_group) | sizes_of(node_group), service="autoscaling")
    return finished_update(call, "ConfigUpdate")


@node_groups.on("UpdateNodegroupVersion")
def update_version(call: Call) -> Reply:
    input = call.input
    node_group = stored(call, "node_group", input["nodegroupName"], input["clusterName"])
    template_data = {}
    if "launchTemplate" in input:
        template_data = resolve_template(call, input["launchTemplate"])
        node_group["launchTemplate"] = input["launchTemplate"]
    if node_group["amiType"] == "CUSTOM":
        node_group["releaseVersion"] = template_data.get("ImageId", node_group["releaseVersion"])
    else:
        version = input.get("version") or stored(call, "cluster", input["clusterName"])["version"]
        node_group["version"] = version
        node_group["releaseVersion"] = input.get("releaseVersion") or release_for(node_group["amiType"], version)
    return finished_update(call, "VersionUpdate")
