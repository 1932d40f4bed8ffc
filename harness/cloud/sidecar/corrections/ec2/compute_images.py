"""Finding and describing images: the public ones, and an account's own."""

import functools
import re
from datetime import datetime, timedelta
from typing import Any

from correcting import AwsError, Call, Correction, Reply, found_at, paths, stable_hex, tag_list

from . import compute_catalogue as catalogue
from .common import accounts_in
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
    if owners := set(accounts_in(call, "Owners")):
        images = [image for image in images if owners & {image["OwnerId"], image.get("ImageOwnerAlias")}]
    if users := set(accounts_in(call, "ExecutableUsers")):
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
