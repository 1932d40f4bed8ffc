"""Images: the public ones, and an account's own."""

import functools
import re
from datetime import UTC, datetime, timedelta
from typing import Any

from correcting import AwsError, Call, Correction, Reply, found_at, paths, stable_hex, tag_list

from . import compute_catalogue as catalogue
from .common import tags_for
from .compute_volumes import key_arn, take_snapshot
from .filters import passes

Image = dict[str, Any]

# By image id, the members that moto's image lacks or has wrong.
OWN = "own images"
WELL_FORMED_ID = re.compile(r"ami-([0-9a-f]{8}|[0-9a-f]{17})")
FILTERS = {
    "architecture": "Architecture",
    "block-device-mapping.delete-on-termination": "BlockDeviceMappings.Ebs.DeleteOnTermination",
    "block-device-mapping.device-name": "BlockDeviceMappings.DeviceName",
    "block-device-mapping.encrypted": "BlockDeviceMappings.Ebs.Encrypted",
    "block-device-mapping.snapshot-id": "BlockDeviceMappings.Ebs.SnapshotId",
    "block-device-mapping.volume-size": "BlockDeviceMappings.Ebs.VolumeSize",
    "block-device-mapping.volume-type": "BlockDeviceMappings.Ebs.VolumeType",
    "boot-mode": "BootMode",
    "creation-date": "CreationDate",
    "description": "Description",
    "ena-support": "EnaSupport",
    "hypervisor": "Hypervisor",
    "image-id": "ImageId",
    "image-type": "ImageType",
    "is-public": "Public",
    "kernel-id": "KernelId",
    "manifest-location": "ImageLocation",
    "name": "Name",
    "owner-alias": "ImageOwnerAlias",
    "owner-id": "OwnerId",
    "platform": "Platform",
    "platform-details": "PlatformDetails",
    "product-code": "ProductCodes.ProductCodeId",
    "product-code.type": "ProductCodes.ProductCodeType",
    "root-device-name": "RootDeviceName",
    "root-device-type": "RootDeviceType",
    "source-image-id": "SourceImageId",
    "source-instance-id": "SourceInstanceId",
    "sriov-net-support": "SriovNetSupport",
    "state": "State",
    "virtualization-type": "VirtualizationType",
}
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


def time_text(time: datetime) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S.000Z")


def describe_public(image: catalogue.Image, image_id: str, age_in_minutes: int) -> Image:
    is_windows = image.name.startswith("Windows")
    published = datetime.strptime(catalogue.BUILD, "%Y%m%d") + timedelta(hours=23, minutes=-age_in_minutes)
    root = {
        "SnapshotId": f"snap-0{stable_hex(16, image_id)}",
        "VolumeSize": image.size,
        "VolumeType": image.volume_type,
        "DeleteOnTermination": True,
        "Encrypted": False,
    }
    shown = {
        "ImageId": image_id,
        "Name": image.name,
        "Description": image.name,
        "OwnerId": image.owner,
        "ImageOwnerAlias": "amazon",
        "ImageLocation": f"amazon/{image.name}",
        "CreationDate": time_text(published),
        "State": "available",
        "Public": True,
        "Architecture": image.architecture,
        "ImageType": "machine",
        "Hypervisor": "xen",
        "VirtualizationType": "hvm",
        "EnaSupport": True,
        "SriovNetSupport": "simple",
        "PlatformDetails": "Windows" if is_windows else "Linux/UNIX",
        "UsageOperation": "RunInstances:0002" if is_windows else "RunInstances",
        "RootDeviceType": "ebs",
        "RootDeviceName": image.device,
        "BlockDeviceMappings": [{"DeviceName": image.device, "Ebs": root}],
    }
    if is_windows:
        shown["Platform"] = "windows"
    if image.requires_imdsv2:
        shown["ImdsSupport"] = "v2.0"
    return shown


@functools.cache
def public_images(region: str) -> dict[str, Image]:
    described = [describe_public(image, image.id_in(region), age) for age, image in enumerate(catalogue.images())]
    return {image["ImageId"]: image for image in described}


def describe_motos(ami: Any) -> Image:
    """One of the public images that moto ships. They have no dates."""
    image = catalogue.Image(ami.name or ami.id, ami.owner_id, ami.architecture, ami.root_device_name)
    shown = describe_public(image, ami.id, age_in_minutes=24 * 60)
    shown["VirtualizationType"] = ami.virtualization_type
    shown["Description"] = ami.description
    shown["BlockDeviceMappings"][0]["Ebs"]["SnapshotId"] = ami.ebs_snapshot.id
    shown["ProductCodes"] = [{"ProductCodeId": code, "ProductCodeType": "marketplace"} for code in ami.product_codes]
    return shown


def describe_own(call: Call, ami: Any, region: str = "") -> Image:
    shown = {
        "ImageId": ami.id,
        "Name": ami.name,
        "OwnerId": ami.owner_id,
        "ImageLocation": f"{ami.owner_id}/{ami.name}",
        "CreationDate": time_text(ami.creation_date),
        "State": ami.state,
        "Public": ami.is_public,
        "ImageType": "machine",
        "Hypervisor": "xen",
        "PlatformDetails": "Linux/UNIX",
        "UsageOperation": "RunInstances",
        "RootDeviceType": "ebs",
        "DeregistrationProtection": "disabled",
        "Tags": tag_list(call.backend(region=region).tags.get(ami.id, {})),
    }
    if ami.description:
        shown["Description"] = ami.description
    return shown | dict(paths.clone(call.memory(OWN, region=region)[ami.id]))


def known_image(call: Call, image_id: str, region: str = "") -> Image | None:
    if image := public_images(region or call.region).get(image_id):
        return dict(paths.clone(image))
    ami = call.backend(region=region).amis.get(image_id)
    if ami is None:
        return None
    return describe_own(call, ami, region) if image_id in call.memory(OWN, region=region) else describe_motos(ami)


def stand_in(image_id: str) -> Image:
    shown = describe_public(catalogue.Image(image_id, catalogue.AMAZON_LINUX, device="/dev/sda1"), image_id, 24 * 60)
    del shown["ImageOwnerAlias"]
    return shown


def image_to_launch(call: Call, image_id: str, region: str = "") -> Image:
    return known_image(call, image_id, region) or stand_in(image_id)


@Correction(
    "ec2",
    "unlisted-images",
    does="An image id that is well formed and unknown here is taken for a public Linux image, with a root disk"
    " of 8 GiB.",
    evidence="An assumption: AWS has far more public images than can be listed here, and moto launches any id.",
).on("DescribeImages")
def describe_unlisted(call: Call) -> Reply:
    try:
        return call.proceed()
    except AwsError as error:
        ids = call.input.get("ImageIds", [])
        if error.code != "InvalidAMIID.NotFound" or not all(map(WELL_FORMED_ID.fullmatch, ids)):
            raise
    return {"Images": matching(call, [image_to_launch(call, image_id) for image_id in ids])}


def matching(call: Call, images: list[Image]) -> list[Image]:
    owners = {call.account if owner == "self" else owner for owner in call.input.get("Owners", [])}
    if owners:
        images = [image for image in images if owners & {image["OwnerId"], image.get("ImageOwnerAlias")}]
    if users := {call.account if user == "self" else user for user in call.input.get("ExecutableUsers", [])}:
        images = [image for image in images if users & launchers_of(call, image)]
    if not call.input.get("IncludeDisabled"):
        images = [image for image in images if image["State"] != "disabled"]
    return [image for image in images if passes(image, call.input.get("Filters", []), FILTERS)]


def launchers_of(call: Call, image: Image) -> set[str]:
    if image["Public"]:
        return {"all"}
    return set(found_at(call.backend().amis[image["ImageId"]].launch_permissions, "UserId"))


images = Correction(
    "ec2",
    "images",
    does="The usual public images can be found, and an account's own keep their disks, their attributes and"
    " their tags.",
    evidence="API model: the filters of `DescribeImages`, and the members of `RegisterImage`, `CreateImage`,"
    " `CopyImage` and `Image`. The public images' owners and names are from their publishers' documentation,"
    " from memory.",
)


@images.on("DescribeImages")
def describe_images(call: Call) -> Reply:
    backend = call.backend()
    if ids := call.input.get("ImageIds"):
        found = {image_id: known_image(call, image_id) for image_id in ids if image_id not in backend.deleted_amis}
        if missing := [image_id for image_id, image in found.items() if image is None]:
            if not missing[0].startswith("ami-"):
                return call.proceed()
            raise AwsError("InvalidAMIID.NotFound", f"The image id '[{', '.join(missing)}]' does not exist", 400)
        return {"Images": matching(call, [image for image in found.values() if image])}

    own = [describe_own(call, backend.amis[image_id]) for image_id in call.memory(OWN) if image_id in backend.amis]
    listed = matching(call, [*own, *public_images(call.region).values()])
    # moto's are many builds of a few images. They serve only where nothing else does.
    if not listed:
        listed = matching(call, [describe_motos(ami) for ami in backend.amis.values() if ami.owner_id != call.account])
    return {"Images": paths.clone(listed)}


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
