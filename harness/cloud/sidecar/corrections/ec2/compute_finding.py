"""Finding instances. This module is loaded before the others about instances, and so filters what they have amended."""

from correcting import Call, Correction, Reply

from .filters import passes

# Those that moto lacks, or answers from what it has wrong.
FILTERS = {
    "block-device-mapping.volume-id": "BlockDeviceMappings.Ebs.VolumeId",
    "group-id": "SecurityGroups.GroupId",
    "group-name": "SecurityGroups.GroupName",
    "iam-instance-profile.arn": "IamInstanceProfile.Arn",
    "instance-lifecycle": "InstanceLifecycle",
    "instance-state-code": "State.Code",
    "instance.group-id": "SecurityGroups.GroupId",
    "instance.group-name": "SecurityGroups.GroupName",
    "network-interface.addresses.private-ip-address": "NetworkInterfaces.PrivateIpAddresses.PrivateIpAddress",
    "network-interface.group-id": "NetworkInterfaces.Groups.GroupId",
    "network-interface.network-interface-id": "NetworkInterfaces.NetworkInterfaceId",
    "network-interface.subnet-id": "NetworkInterfaces.SubnetId",
    "network-interface.vpc-id": "NetworkInterfaces.VpcId",
    "placement-group-name": "Placement.GroupName",
    "platform": "Platform",
    "root-device-type": "RootDeviceType",
    "spot-instance-request-id": "SpotInstanceRequestId",
    "tenancy": "Placement.Tenancy",
}


@Correction(
    "ec2",
    "instance-filters",
    does="Instances can be found by their groups, interfaces, volumes, placement and profile.",
    evidence="API model: the documentation of `DescribeInstances.Filters`.",
).on("DescribeInstances")
def filter_instances(call: Call) -> Reply:
    filters = [one for one in call.input.get("Filters", []) if one["Name"] in FILTERS]
    if not filters:
        return call.proceed()
    call.input["Filters"] = [one for one in call.input["Filters"] if one not in filters]
    reply = call.proceed()
    for reservation in reply["Reservations"]:
        reservation["Instances"] = [one for one in reservation["Instances"] if passes(one, filters, FILTERS)]
    reply["Reservations"] = [reservation for reservation in reply["Reservations"] if reservation["Instances"]]
    return reply
