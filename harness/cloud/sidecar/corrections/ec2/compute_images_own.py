"""Making and changing an account's own images."""

from datetime import UTC, timedelta
from typing import Any

from correcting import AwsError, Call, Reply, found_at, paths

from .common import tags_for
from .compute_images import OWN, image_to_launch, images, time_text
from .compute_volumes import key_arn, take_snapshot

INHERITED = (
    "Architecture",
    "BootMode",
    "EnaSupport",
    "ImdsSupport",
    "Platform",
    "PlatformDetails",
    "RootDeviceName",
    "SriovNetSupport",
    "TpmSupport",
    "UsageOperation",
    "VirtualizationType",
)


def register(call: Call, members: dict[str, Any]) -> Reply:
    backend = call.backend()
    name = call.input["Name"]
    for other in backend.amis.values():
        if other.name == name and other.owner_id == call.account and call.operation != "CopyImage":
            raise AwsError("InvalidAMIName.Duplicate", f"AMI name {name} is already in use by AMI {other.id}", 400)
    ami = backend.register_image(name, call.input.get("Description", ""))
    ami.add_tags(tags_for(call.input, "image"))
    del backend.snapshots[ami.ebs_snapshot.id]
    for snapshot_id in found_at(members, "BlockDeviceMappings.Ebs.SnapshotId"):
        snapshot = backend.get_snapshot(snapshot_id)
        snapshot.from_ami = ami.id
        snapshot.add_tags(tags_for(call.input, "snapshot"))
    call.memory(OWN)[ami.id] = members
    return {"ImageId": ami.id}


@images.on("RegisterImage")
def register_image(call: Call) -> Reply:
    members = {"Architecture": "i386", "VirtualizationType": "paravirtual"}
    given = (*INHERITED, "BlockDeviceMappings", "ImageLocation", "KernelId", "RamdiskId")
    members.update({name: call.input[name] for name in given if name in call.input})
    for disk in found_at(members, "BlockDeviceMappings.Ebs"):
        if "SnapshotId" in disk:
            [snapshot] = call.ask("DescribeSnapshots", {"SnapshotIds": [disk["SnapshotId"]]})["Snapshots"]
            paths.fill(disk, {"VolumeSize": snapshot["VolumeSize"], "Encrypted": snapshot["Encrypted"]})
        paths.fill(disk, {"VolumeType": "gp2", "DeleteOnTermination": True, "Encrypted": False})
    return register(call, members)


@images.on("CreateImage")
def create_image(call: Call) -> Reply:
    instance_id = call.input["InstanceId"]
    # For its error, if there is no such instance.
    call.ask("DescribeInstances", {"InstanceIds": [instance_id]})
    backend = call.backend()
    instance = backend.get_instance(instance_id)
    source = image_to_launch(call, instance.image_id)
    members = {name: source[name] for name in INHERITED if name in source}
    members["SourceInstanceId"] = instance_id
    members["BlockDeviceMappings"] = []
    for device, attachment in instance.get_block_device_mapping:
        volume = backend.get_volume(attachment.volume_id)
        disk = {
            "SnapshotId": take_snapshot(call, volume, f"Created by CreateImage({instance_id})").id,
            "VolumeSize": volume.size,
            "VolumeType": volume.volume_type,
            "Encrypted": volume.encrypted,
            "DeleteOnTermination": attachment.delete_on_termination,
        }
        members["BlockDeviceMappings"].append({"DeviceName": device, "Ebs": disk})
    return register(call, members)


@images.on("CopyImage")
def copy_image(call: Call) -> Reply:
    backend = call.backend()
    source = image_to_launch(call, call.input["SourceImageId"], call.input["SourceRegion"])
    members = {name: source[name] for name in (*INHERITED, "BlockDeviceMappings") if name in source}
    members["SourceImageId"] = source["ImageId"]
    members["SourceImageRegion"] = call.input["SourceRegion"]
    for disk in found_at(members, "BlockDeviceMappings.Ebs"):
        disk["Encrypted"] = disk["Encrypted"] or call.input.get("Encrypted", False)
        key = key_arn(call, call.input.get("KmsKeyId")) if disk["Encrypted"] else None
        volume = backend.create_volume(disk["VolumeSize"], f"{call.region}a", None, disk["Encrypted"], key)
        disk["SnapshotId"] = take_snapshot(call, volume, f"Copied from SourceAmi {source['ImageId']}").id
        backend.delete_volume(volume.id)
    reply = register(call, members)
    if call.input.get("CopyImageTags"):
        backend.amis[reply["ImageId"]].add_tags({tag["Key"]: tag["Value"] for tag in source.get("Tags", [])})
    return reply


def own_members(call: Call) -> dict[str, Any]:
    image_id = call.input["ImageId"]
    if image_id not in call.memory(OWN) or image_id not in call.backend().amis:
        raise AwsError("InvalidAMIID.NotFound", f"The image id '[{image_id}]' does not exist", 400)
    members: dict[str, Any] = call.memory(OWN)[image_id]
    return members


@images.on("ModifyImageAttribute")
def modify_image(call: Call) -> Reply:
    members = own_members(call)
    for name in ("Description", "ImdsSupport"):
        if name in call.input:
            members[name] = call.input[name].get("Value", "")
            call.confirm(name)
    return call.proceed()


@images.on("EnableImageDeprecation", "DisableImageDeprecation")
def deprecate_image(call: Call) -> Reply:
    members = own_members(call)
    members.pop("DeprecationTime", None)
    if time := call.input.get("DeprecateAt"):
        nearest_minute = (time.astimezone(UTC) + timedelta(seconds=30)).replace(second=0)
        members["DeprecationTime"] = time_text(nearest_minute)
    return {"Return": True}


@images.on("DescribeImageAttribute")
def describe_attribute(call: Call) -> Reply:
    attribute = call.input["Attribute"]
    if attribute in ("lastLaunchedTime", "uefiData"):
        return {"ImageId": call.input["ImageId"]}
    if attribute == "launchPermission":
        # For its error, if the image is not the account's.
        own_members(call)
    return call.proceed()
