"""Filters and ids in the listings of networks. Loaded before network_*.py, so it sees their finished replies."""

from correcting import Call, Correction, Reply, found_at

from .common import missing
from .filters import Listing, matching


def permission_paths(prefix: str, member: str) -> dict[str, str]:
    paths = {
        "cidr": "IpRanges.CidrIp",
        "from-port": "FromPort",
        "group-id": "UserIdGroupPairs.GroupId",
        "ipv6-cidr": "Ipv6Ranges.CidrIpv6",
        "prefix-list-id": "PrefixListIds.PrefixListId",
        "protocol": "IpProtocol",
        "to-port": "ToPort",
        "user-id": "UserIdGroupPairs.UserId",
    }
    return {f"{prefix}.{name}": f"{member}.{path}" for name, path in paths.items()}


LISTINGS = {
    "DescribeAddresses": Listing("Addresses", ("allocation-id", "association-id", "instance-id", "public-ip")),
    "DescribeAvailabilityZones": Listing("AvailabilityZones", ("state", "zone-type"), {"message": "Messages.Message"}),
    "DescribeCustomerGateways": Listing("CustomerGateways"),
    "DescribeDhcpOptions": Listing(
        "DhcpOptions", paths={"key": "DhcpConfigurations.Key", "value": "DhcpConfigurations.Values.Value"}
    ),
    "DescribeEgressOnlyInternetGateways": Listing("EgressOnlyInternetGateways"),
    "DescribeInternetGateways": Listing("InternetGateways", ("attachment.vpc-id",)),
    "DescribeManagedPrefixLists": Listing("PrefixLists"),
    "DescribeNatGateways": Listing("NatGateways"),
    "DescribeNetworkAcls": Listing(
        "NetworkAcls",
        ("association.association-id", "association.subnet-id", "default", "entry.cidr", "vpc-id"),
        {"entry.ipv6-cidr": "Entries.Ipv6CidrBlock"},
    ),
    "DescribeNetworkInterfaces": Listing(
        "NetworkInterfaces",
        ("attachment.attachment-id", "attachment.instance-id", "group-id", "subnet-id", "vpc-id"),
        {
            "addresses.association.public-ip": "PrivateIpAddresses.Association.PublicIp",
            "addresses.primary": "PrivateIpAddresses.Primary",
            "addresses.private-ip-address": "PrivateIpAddresses.PrivateIpAddress",
            "group-name": "Groups.GroupName",
        },
    ),
    "DescribePrefixLists": Listing("PrefixLists"),
    "DescribeRegions": Listing("Regions"),
    "DescribeRouteTables": Listing(
        "RouteTables", ("association.main", "association.route-table-association-id", "association.subnet-id", "vpc-id")
    ),
    "DescribeSecurityGroups": Listing(
        "SecurityGroups",
        ("group-id", "group-name", "ip-permission.group-name", "egress.ip-permission.group-name", "vpc-id"),
        permission_paths("ip-permission", "IpPermissions")
        | permission_paths("egress.ip-permission", "IpPermissionsEgress"),
    ),
    "DescribeSubnets": Listing("Subnets", ("cidr", "cidrBlock", "subnet-id", "vpc-id")),
    "DescribeTransitGatewayAttachments": Listing("TransitGatewayAttachments"),
    "DescribeTransitGatewayPeeringAttachments": Listing(
        "TransitGatewayPeeringAttachments",
        paths={
            "local-owner-id": "RequesterTgwInfo.OwnerId",
            "remote-owner-id": "AccepterTgwInfo.OwnerId",
            "transit-gateway-id": "RequesterTgwInfo.TransitGatewayId AccepterTgwInfo.TransitGatewayId",
        },
    ),
    "DescribeTransitGatewayRouteTables": Listing("TransitGatewayRouteTables"),
    "DescribeTransitGatewayVpcAttachments": Listing("TransitGatewayVpcAttachments"),
    "DescribeTransitGateways": Listing("TransitGateways"),
    "DescribeVpcEndpointServiceConfigurations": Listing("ServiceConfigurations"),
    "DescribeVpcEndpoints": Listing("VpcEndpoints", paths={"vpc-endpoint-state": "State"}),
    "DescribeVpcPeeringConnections": Listing("VpcPeeringConnections", paths={"status-code": "Status.Code"}),
    "DescribeVpcs": Listing("Vpcs", ("cidr", "vpc-id")),
    "DescribeVpnConnections": Listing("VpnConnections"),
    "DescribeVpnGateways": Listing(
        "VpnGateways", paths={"attachment.state": "VpcAttachments.State", "attachment.vpc-id": "VpcAttachments.VpcId"}
    ),
}

filters = Correction(
    "ec2",
    "network-filters",
    does="A listing of network objects or zones obeys each of its filters, with wildcards.",
    evidence="API model: the documentation of `Filter`, and of `Filters` in each listing. The wildcards: AWS's page "
    '"List and filter your resources".',
)


@filters.on(*LISTINGS)
def apply_filters(call: Call) -> Reply:
    listing = LISTINGS[call.operation]
    member = "Filter" if "Filter" in call.input else "Filters"
    given = call.input.get(member, [])
    ours = [one for one in given if one.get("Name") not in listing.motos]
    if not ours:
        return call.proceed()
    call.input[member] = [one for one in given if one not in ours]
    if not call.input[member]:
        del call.input[member]
    reply = call.proceed()
    reply[listing.member] = matching(call, listing, reply.get(listing.member, []), ours)
    return reply


# Each listing's member for an id, and its error. The input's member is the plural.
NOT_FOUND = {
    "DescribeCustomerGateways": ("CustomerGatewayId", "InvalidCustomerGatewayID.NotFound"),
    "DescribeManagedPrefixLists": ("PrefixListId", "InvalidPrefixListID.NotFound"),
    "DescribeNatGateways": ("NatGatewayId", "NatGatewayNotFound"),
    "DescribeTransitGatewayRouteTables": ("TransitGatewayRouteTableId", "InvalidRouteTableID.NotFound"),
    "DescribeTransitGateways": ("TransitGatewayId", "InvalidTransitGatewayID.NotFound"),
    "DescribeVpcPeeringConnections": ("VpcPeeringConnectionId", "InvalidVpcPeeringConnectionID.NotFound"),
    "DescribeVpnGateways": ("VpnGatewayId", "InvalidVpnGatewayID.NotFound"),
}

unknown_ids = Correction(
    "ec2",
    "network-unknown-ids",
    does="A listing of gateways, peerings or prefix lists fails if it names an id that does not exist.",
    evidence="AWS's list of EC2's error codes, from memory.",
)


@unknown_ids.on(*NOT_FOUND)
def refuse_unknown_ids(call: Call) -> Reply:
    member, code = NOT_FOUND[call.operation]
    reply = call.proceed()
    shown = found_at(reply, f"{LISTINGS[call.operation].member}.{member}")
    for wanted in call.input.get(f"{member}s", []):
        if wanted not in shown:
            raise missing(code, wanted)
    return reply
