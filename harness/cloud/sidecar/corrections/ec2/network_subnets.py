"""Subnets."""

from correcting import Call, Correction, Object, Reply

SUBNET = Object(
    key="SubnetId",
    created_by=["CreateSubnet"],
    updated_by=["ModifySubnetAttribute"],
    shown_by={"CreateSubnet": "Subnet", "DescribeSubnets": "Subnets"},
)

attributes = Correction(
    "ec2",
    "subnet-attributes",
    does="A subnet keeps its DNS64, host name and Outpost settings.",
    evidence="API model: the members of `ModifySubnetAttribute` and `Subnet`.",
)
attributes.defaults(SUBNET, EnableDns64=False, MapCustomerOwnedIpOnLaunch=False)
attributes.keeps(
    SUBNET,
    "CustomerOwnedIpv4Pool",
    "EnableLniAtDeviceIndex",
    "OutpostArn",
    ("EnableDns64.Value", "EnableDns64"),
    ("MapCustomerOwnedIpOnLaunch.Value", "MapCustomerOwnedIpOnLaunch"),
    ("PrivateDnsHostnameTypeOnLaunch", "PrivateDnsNameOptionsOnLaunch.HostnameType"),
    (
        "EnableResourceNameDnsAAAARecordOnLaunch.Value",
        "PrivateDnsNameOptionsOnLaunch.EnableResourceNameDnsAAAARecord",
    ),
)

ipv6 = Correction(
    "ec2",
    "subnet-ipv6",
    does="A subnet's IPv6 block is `associated`. An IPv6-only subnet has no IPv4 addresses, and names hosts by id.",
    evidence="API model: `SubnetCidrBlockStateCode`, and the documentation of `Subnet.AvailableIpAddressCount` and "
    "`ModifySubnetAttribute.PrivateDnsHostnameTypeOnLaunch`. The count of 0 is inferred.",
)


@ipv6.amends(SUBNET)
def show_ipv6(_call: Call, subnet: Reply) -> None:
    # moto lists only the associated blocks, and garbles their state.
    for association in subnet.get("Ipv6CidrBlockAssociationSet", []):
        association["Ipv6CidrBlockState"] = {"State": "associated"}
    if subnet.get("Ipv6Native"):
        subnet["AvailableIpAddressCount"] = 0
        subnet["PrivateDnsNameOptionsOnLaunch"]["HostnameType"] = "resource-name"


not_default = Correction(
    "ec2",
    "subnet-not-default",
    does="A subnet from `CreateSubnet` is not its zone's default, and gives out no public addresses at first.",
    evidence="AWS CLI's example of `create-subnet`.",
)


@not_default.on("CreateSubnet")
def create_ordinary_subnet(call: Call) -> Reply:
    reply = call.proceed()
    subnet = call.backend().get_subnet(reply["Subnet"]["SubnetId"])
    subnet.default_for_az = False
    subnet.map_public_ip_on_launch = False
    reply["Subnet"].update(DefaultForAz=False, MapPublicIpOnLaunch=False)
    return reply


deletion = Correction(
    "ec2",
    "subnet-deletion",
    does="A deleted subnet is no longer associated with a network ACL or a route table.",
    evidence="AWS's documentation of deleting a subnet, from memory.",
)


@deletion.on("DeleteSubnet")
def drop_associations(call: Call) -> Reply:
    reply = call.proceed()
    subnet_id = call.input["SubnetId"]
    for acl in call.backend().network_acls.values():
        acl._associations = {name: one for name, one in acl._associations.items() if one.subnet_id != subnet_id}
    for table in call.backend().route_tables.values():
        table._associations = {name: target for name, target in table._associations.items() if target != subnet_id}
    call.confirm()
    return reply


reservation_members = Correction(
    "ec2",
    "subnet-reservation",
    does="A subnet's CIDR reservation keeps its description.",
    evidence="API model: the members of `CreateSubnetCidrReservation` and `SubnetCidrReservation`.",
)
for list_name in ("SubnetIpv4CidrReservations", "SubnetIpv6CidrReservations"):
    reservation_members.keeps(
        Object(
            key="SubnetCidrReservationId",
            created_by=["CreateSubnetCidrReservation"],
            shown_by={"CreateSubnetCidrReservation": "SubnetCidrReservation", "GetSubnetCidrReservations": list_name},
        ),
        "Description",
    )
