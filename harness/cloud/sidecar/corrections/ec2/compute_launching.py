"""What an instance gets at launch from its template, its image and its subnet."""

from typing import Any

from correcting import AwsError, Call, Correction, Reply, found_at, paths, tag_list

from .common import tags_for
from .compute_images import image_to_launch, known_image
from .compute_volumes import settle_encryption

SSM_REFERENCE = "resolve:ssm:"


def launched(call: Call, reply: Reply) -> list[Any]:
    """moto's objects for the instances in a reply of RunInstances."""
    return [call.backend().get_instance(instance_id) for instance_id in found_at(reply, "Instances.InstanceId")]


def resolve_image(call: Call, image_id: str) -> str:
    if not image_id.startswith(SSM_REFERENCE):
        return image_id
    reply = call.ask("GetParameter", {"Name": image_id.removeprefix(SSM_REFERENCE)}, service="ssm")
    return str(reply["Parameter"]["Value"])


@Correction(
    "ec2",
    "launch-from-template",
    does="An instance has all of its launch template's settings that the request does not override.",
    evidence="API model: the documentation of `RunInstances.LaunchTemplate` and `RequestLaunchTemplateData.ImageId`.",
).on("RunInstances")
def merge_template(call: Call) -> Reply:
    if reference := call.input.pop("LaunchTemplate", None):
        versions = [reference.pop("Version", None) or "$Default"]
        listed = call.ask("DescribeLaunchTemplateVersions", reference | {"Versions": versions})
        [version] = listed["LaunchTemplateVersions"]
        fill_from_template(call, version)
    if "ImageId" in call.input:
        call.input["ImageId"] = resolve_image(call, call.input["ImageId"])
    return call.proceed()


def fill_from_template(call: Call, version: dict[str, Any]) -> None:
    input = call.input
    data = {name: value for name, value in version["LaunchTemplateData"].items() if value not in ([], {}, "")}
    own_tags = {
        "aws:ec2launchtemplate:id": version["LaunchTemplateId"],
        "aws:ec2launchtemplate:version": str(version["VersionNumber"]),
    }
    specifications = []
    for resource_type in ("instance", "volume", "network-interface"):
        tags = tags_for(data, resource_type) | tags_for(input, resource_type)
        if resource_type == "instance":
            tags |= own_tags
        if tags:
            specifications.append({"ResourceType": resource_type, "Tags": tag_list(tags)})
    input["TagSpecifications"] = specifications
    input["BlockDeviceMappings"] = overlay(data.get("BlockDeviceMappings", []), input.get("BlockDeviceMappings", []))
    paths.fill(input, {name: value for name, value in data.items() if name in call.model.input_shape.members})

    for index, interface in enumerate(input.get("NetworkInterfaces", [])):
        interface.setdefault("DeviceIndex", index)
        if interface["DeviceIndex"] == 0 and "SubnetId" in input:
            interface["SubnetId"] = input.pop("SubnetId")


def overlay(base: list[dict[str, Any]], changes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Block device mappings, merged by the device's name."""
    by_device = {mapping["DeviceName"]: paths.clone(mapping) for mapping in changes}
    for mapping in base:
        paths.fill(by_device.setdefault(mapping["DeviceName"], {}), mapping)
    return list(by_device.values())


@Correction(
    "ec2",
    "instance-disks",
    does="An instance has its image's architecture and disks, as changed or added to by the request.",
    evidence="API model: the documentation of `EbsBlockDevice`. That a disk from the launch is deleted with its "
    "instance by default: the documentation of `TerminateInstances`, though AWS's page \"Terminate your "
    'instance" says so only of the root disk.',
).on("RunInstances")
def attach_disks(call: Call) -> Reply:
    image = image_to_launch(call, call.input.get("ImageId", ""))
    mappings = overlay(image.get("BlockDeviceMappings", []), call.input.pop("BlockDeviceMappings", []))
    disks = {one["DeviceName"]: one["Ebs"] for one in mappings if "Ebs" in one and "NoDevice" not in one}
    for device, disk in disks.items():
        # Nobody knows which disks such an image has, so this may be one of them.
        if known_image(call, image["ImageId"]) is None and "SnapshotId" not in disk:
            disk.setdefault("VolumeSize", 8)
        settle_encryption(call, disk)
        check_disk(device, disk)

    reply = call.proceed()
    for instance in launched(call, reply):
        instance.architecture = image["Architecture"]
        instance.virtualization_type = image["VirtualizationType"]
        instance.platform = image.get("Platform")
        instance.root_device_name = image.get("RootDeviceName")
        instance.kernel_id = None
        instance.teardown_defaults()
        for device, disk in disks.items():
            attach_disk(call, instance, device, disk)
    call.confirm("BlockDeviceMappings")
    return reply


def check_disk(device: str, disk: dict[str, Any]) -> None:
    volume_type = disk.get("VolumeType", "gp2")
    if not disk.get("VolumeSize") and not disk.get("SnapshotId"):
        raise AwsError("MissingParameter", "The request must contain the parameter size or snapshotId", 400)
    if disk.get("KmsKeyId") and not disk.get("Encrypted"):
        message = f"The parameter KmsKeyId of {device} requires the parameter Encrypted to be set."
        raise AwsError("InvalidParameterDependency", message, 400)
    if volume_type in ("io1", "io2") and not disk.get("Iops"):
        message = f"The parameter iops must be specified for {volume_type} volumes."
        raise AwsError("InvalidParameterCombination", message, 400)


def attach_disk(call: Call, instance: Any, device: str, disk: dict[str, Any]) -> None:
    backend = call.backend()
    snapshot = backend.snapshots.get(disk.get("SnapshotId"))
    size = disk.get("VolumeSize") or (snapshot.volume_size if snapshot else 8)
    volume = backend.create_volume(size, instance.availability_zone)
    # Not given above, since moto knows no snapshot of a public image.
    volume.snapshot_id = disk.get("SnapshotId")
    volume.volume_type = disk.get("VolumeType", "gp2")
    volume.iops = disk.get("Iops")
    volume.throughput = disk.get("Throughput")
    volume.encrypted = disk.get("Encrypted", False)
    volume.kms_key_id = disk.get("KmsKeyId")
    volume.add_tags(tags_for(call.input, "volume"))
    backend.attach_volume(volume.id, instance.id, device, disk.get("DeleteOnTermination", True))


network = Correction(
    "ec2",
    "instance-network",
    does="An instance's zone, groups and source check are its first interface's, and interfaces made for it go"
    " with it.",
    evidence="API model: the documentation of `InstanceNetworkInterfaceSpecification.DeleteOnTermination`. Its "
    "default, and that an instance shows its first interface's settings, are from memory.",
)


@network.on("RunInstances")
def connect(call: Call) -> Reply:
    input = call.input
    requested = {interface.get("DeviceIndex", 0): interface for interface in input.get("NetworkInterfaces", [])}
    # moto would give the instance an address outside its subnet.
    holder = requested.get(0, input)
    if not holder.get("SubnetId") and not holder.get("NetworkInterfaceId") and not input.get("SubnetId"):
        zone = paths.get(input, "Placement.AvailabilityZone") or f"{call.region}a"
        if subnet := call.backend().get_default_subnets().get(zone):
            holder["SubnetId"] = subnet.id

    reply = call.proceed()
    for instance in launched(call, reply):
        # moto adds these to the groups of every interface, for good.
        instance.security_groups = []
        instance.placement.zone = instance.nics[0].subnet.availability_zone
        for index, interface in instance.nics.items():
            wanted = requested.get(index, input)
            if not wanted.get("NetworkInterfaceId"):
                set_up_interface(call, interface, wanted)
    call.confirm("NetworkInterfaces")
    return reply


def set_up_interface(call: Call, interface: Any, wanted: dict[str, Any]) -> None:
    interface.delete_on_termination = wanted.get("DeleteOnTermination", True)
    interface.description = wanted.get("Description", "")
    interface.add_tags(tags_for(call.input, "network-interface"))
    named = {"NetworkInterfaceId": interface.id}
    secondary = [one["PrivateIpAddress"] for one in wanted.get("PrivateIpAddresses", []) if not one.get("Primary")]
    if secondary:
        call.ask("AssignPrivateIpAddresses", named | {"PrivateIpAddresses": secondary})
    if count := wanted.get("SecondaryPrivateIpAddressCount"):
        call.ask("AssignPrivateIpAddresses", named | {"SecondaryPrivateIpAddressCount": count})

    default_count = 1 if interface.subnet.assign_ipv6_address_on_creation else 0
    ipv6_count = wanted.get("Ipv6AddressCount", default_count)
    if addresses := found_at(wanted, "Ipv6Addresses.Ipv6Address"):
        call.ask("AssignIpv6Addresses", named | {"Ipv6Addresses": addresses})
    elif ipv6_count and not interface.ipv6_addresses:
        call.ask("AssignIpv6Addresses", named | {"Ipv6AddressCount": ipv6_count})


def release_interfaces(instance: Any) -> None:
    """Of a terminated instance. They stay in its `nics`, without which moto cannot describe it."""
    for interface in instance.nics.values():
        if interface.instance is instance:
            interface.instance = None
            interface.attachment_id = None
            interface.status = "available"


@network.on("TerminateInstances")
def disconnect(call: Call) -> Reply:
    backend = call.backend()
    for instance_id in call.input["InstanceIds"]:
        instance = backend.get_instance_by_id(instance_id)
        # moto would delete them a second time, and fail.
        if instance and instance.state == "terminated":
            for interface in instance.nics.values():
                interface.delete_on_termination &= interface.id in backend.enis
    reply = call.proceed()
    for instance_id in call.input["InstanceIds"]:
        release_interfaces(backend.get_instance(instance_id))
    return reply


@network.on("ModifyInstanceAttribute")
def modify_first_interface(call: Call) -> Reply:
    change = {name: call.input[name] for name in ("Groups", "SourceDestCheck") if name in call.input}
    instance = call.backend().get_instance_by_id(call.input["InstanceId"])
    if not change or instance is None:
        return call.proceed()
    call.ask("ModifyNetworkInterfaceAttribute", change | {"NetworkInterfaceId": instance.nics[0].id})
    instance.source_dest_check = instance.nics[0].source_dest_check
    return {}


@network.on("DescribeInstanceAttribute")
def describe_groups(call: Call) -> Reply:
    reply = call.proceed()
    if call.input["Attribute"] == "groupSet":
        groups = call.backend().get_instance(call.input["InstanceId"]).nics[0].group_set
        reply["Groups"] = [{"GroupId": group.id, "GroupName": group.name} for group in groups]
    return reply


@network.on("DescribeInstances")
def show_network(call: Call) -> Reply:
    reply = call.proceed()
    for instance in found_at(reply, "Reservations.Instances"):
        if instance["State"]["Name"] == "terminated":
            instance["NetworkInterfaces"] = []
            instance["SecurityGroups"] = []
        for interface in instance["NetworkInterfaces"]:
            # An empty one would stand for a public address.
            if not interface.get("Association"):
                interface.pop("Association", None)
            if paths.get(interface, "Attachment.DeviceIndex") == 0:
                instance["SecurityGroups"] = paths.clone(interface["Groups"])
                instance["SourceDestCheck"] = interface["SourceDestCheck"]
    return reply
