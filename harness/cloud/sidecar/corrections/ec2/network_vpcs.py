"""VPCs, what they have from the start, and their peerings."""

from typing import Any

from correcting import Call, Correction, Object, Reply

from .network_acls import add_acl_entry

VPC = Object(key="VpcId", shown_by={"CreateVpc": "Vpc", "CreateDefaultVpc": "Vpc", "DescribeVpcs": "Vpcs"})
PEERING = Object(
    key="VpcPeeringConnectionId",
    shown_by={
        "AcceptVpcPeeringConnection": "VpcPeeringConnection",
        "DescribeVpcPeeringConnections": "VpcPeeringConnections",
    },
)

border_group = Correction(
    "ec2",
    "vpc-ipv6-border-group",
    does="A VPC's IPv6 block from Amazon names its network border group, which is the region unless one is given.",
    evidence="API model: `VpcIpv6CidrBlockAssociation.NetworkBorderGroup`. The default: AWS CLI's example of "
    "`create-vpc`.",
)


@border_group.amends(VPC)
def show_border_group(call: Call, vpc: Reply) -> None:
    for association in vpc.get("Ipv6CidrBlockAssociationSet", []):
        held = call.backend().get_vpc(vpc["VpcId"])._cidr_block_association_set[association["AssociationId"]]
        association["NetworkBorderGroup"] = held.get("ipv6_cidr_block_network_border_group") or call.region


default_rules = Correction(
    "ec2",
    "vpc-default-rules",
    does="A new VPC's default security group admits its own members. Its default network ACL allows any IPv6 too.",
    evidence="API model: the documentation of `CreateSecurityGroup`. AWS's page \"Control traffic to subnets using "
    'Network ACLs".',
)


@default_rules.on("CreateVpc")
def add_default_rules(call: Call) -> Reply:
    reply = call.proceed()
    vpc_id = reply["Vpc"]["VpcId"]
    admit_own_members(call, vpc_id)
    if reply["Vpc"].get("Ipv6CidrBlockAssociationSet"):
        [acl] = call.backend().describe_network_acls(filters={"vpc-id": [vpc_id]})
        for is_egress in (True, False):
            add_acl_entry(call, acl.id, 101, "allow", is_egress, "::/0")
            add_acl_entry(call, acl.id, 32768, "deny", is_egress, "::/0")
    call.confirm()
    return reply


def admit_own_members(call: Call, vpc_id: str) -> None:
    backend = call.backend()
    group = backend.get_default_security_group(vpc_id)
    backend.authorize_security_group_ingress(group.id, "-1", None, None, [], source_groups=[{"GroupId": group.id}])


default_gateway = Correction(
    "ec2",
    "default-vpc-gateway",
    does="The default VPC has an internet gateway, to which its main route table sends 0.0.0.0/0.",
    evidence='AWS\'s page "Default VPCs".',
)


@default_gateway.on("CreateRoute", "DescribeInternetGateways", "DescribeRouteTables")
def add_default_gateway(call: Call) -> Reply:
    backend = call.backend()
    vpc = backend.get_default_vpc()
    gateways = call.memory("default gateways")
    if vpc and vpc.id not in gateways:
        gateways[vpc.id] = backend.create_internet_gateway().id
        backend.attach_internet_gateway(gateways[vpc.id], vpc.id)
        [table] = backend.describe_route_tables(filters={"vpc-id": [vpc.id], "association.main": ["true"]})
        backend.create_route(table.id, "0.0.0.0/0", gateway_id=gateways[vpc.id])
    reply = call.proceed()
    if vpc and gateways[vpc.id] in str(reply):
        call.confirm()
    return reply


vpc_deletion = Correction(
    "ec2",
    "vpc-deletion",
    does="Deleting a VPC deletes its default network ACL, and leaves its DHCP options.",
    evidence="API model: the documentation of `DeleteVpc`. That the DHCP options stay is inferred: it does not list "
    "them.",
)


@vpc_deletion.on("DeleteVpc")
def delete_vpc(call: Call) -> Reply:
    backend = call.backend()
    vpc_id = call.input["VpcId"]
    options_sets = dict(backend.dhcp_options_sets)
    reply = call.proceed()
    backend.dhcp_options_sets.update(options_sets)
    for acl in backend.describe_network_acls(filters={"vpc-id": [vpc_id], "default": ["true"]}):
        del backend.network_acls[acl.id]
    call.confirm()
    return reply


peering_blocks = Correction(
    "ec2",
    "peering-blocks",
    does="An active peering lists the CIDR blocks of both VPCs.",
    evidence="API model: `VpcPeeringConnectionVpcInfo`, and the documentation of `AccepterVpcInfo`.",
)


@peering_blocks.amends(PEERING)
def show_peered_blocks(call: Call, shown: Reply) -> None:
    peering = call.backend().vpc_pcxs[shown["VpcPeeringConnectionId"]]
    if shown["Status"]["Code"] == "active":
        shown["RequesterVpcInfo"].update(blocks_of(peering.vpc))
        shown["AccepterVpcInfo"].update(blocks_of(peering.peer_vpc))


def blocks_of(vpc: Any) -> Reply:
    return {
        "CidrBlockSet": [{"CidrBlock": cidr} for cidr in associated_cidrs(vpc, is_ipv6=False)],
        "Ipv6CidrBlockSet": [{"Ipv6CidrBlock": cidr} for cidr in associated_cidrs(vpc, is_ipv6=True)],
    }


def associated_cidrs(vpc: Any, is_ipv6: bool) -> list[str]:
    associations = vpc.get_cidr_block_association_set(ipv6=is_ipv6)
    return [one["cidr_block"] for one in associations if one["cidr_block_state"]["state"] == "associated"]
