"""Network interfaces."""

import ipaddress
import itertools
from typing import Any

from correcting import Call, Correction, Reply

interfaces = Correction(
    "ec2",
    "network-interface-members",
    does="A network interface keeps its type, its prefixes, an emptied description and whether it goes with its "
    "instance. Only one that a service made has a requester.",
    evidence="API model: the members of `CreateNetworkInterface` and `ModifyNetworkInterfaceAttribute`. That prefixes "
    "are /28 and /80: the schema of AWS::EC2::NetworkInterface. The requester is from memory.",
)


@interfaces.on("CreateNetworkInterface")
def create_interface(call: Call) -> Reply:
    made = call.proceed()["NetworkInterface"]
    interface = call.backend().enis[made["NetworkInterfaceId"]]
    interface.interface_type = call.input.get("InterfaceType", "interface")
    interface.requester_id = None
    interface.availability_zone_id = interface.subnet.availability_zone_id
    for member in ("Ipv4Prefix", "Ipv6Prefix"):
        given = [prefix[member] for prefix in call.input.get(f"{member}es", [])]
        add_prefixes(call, interface, member, given)
    listed = call.ask("DescribeNetworkInterfaces", {"NetworkInterfaceIds": [interface.id]})
    return {"NetworkInterface": listed["NetworkInterfaces"][0]}


def prefixes_of(interface: Any, member: str) -> list[Reply]:
    """moto shows an attribute that is named like a member of the reply."""
    name = "ipv4_prefixes" if member == "Ipv4Prefix" else "ipv6_prefixes"
    prefixes: list[Reply] = vars(interface).setdefault(name, [])
    return prefixes


def add_prefixes(call: Call, interface: Any, member: str, given: list[str]) -> list[str]:
    """Those given, or as many as the input counts."""
    if count := call.input.get(f"{member}Count"):
        taken = {prefix[member] for one in call.backend().enis.values() for prefix in prefixes_of(one, member)}
        if member == "Ipv4Prefix":
            candidates = interface.subnet.cidr.subnets(new_prefix=28)
        else:
            block = interface.subnet.ipv6_cidr_block_association_set[0]["ipv6CidrBlock"]
            candidates = ipaddress.ip_network(block).subnets(new_prefix=80)
        # The first holds the addresses that AWS keeps.
        free = (str(one) for one in itertools.islice(candidates, 1, None) if str(one) not in taken)
        given = list(itertools.islice(free, count))
    prefixes_of(interface, member).extend({member: prefix} for prefix in given)
    return given


@interfaces.on("AssignIpv6Addresses", "AssignPrivateIpAddresses")
def assign_prefixes(call: Call) -> Reply:
    reply = call.proceed()
    interface = call.backend().enis[call.input["NetworkInterfaceId"]]
    if added := add_prefixes(call, interface, "Ipv4Prefix", call.input.get("Ipv4Prefixes", [])):
        reply["AssignedIpv4Prefixes"] = [{"Ipv4Prefix": prefix} for prefix in added]
    if added := add_prefixes(call, interface, "Ipv6Prefix", call.input.get("Ipv6Prefixes", [])):
        reply["AssignedIpv6Prefixes"] = added
    return reply


@interfaces.on("UnassignIpv6Addresses", "UnassignPrivateIpAddresses")
def unassign_prefixes(call: Call) -> Reply:
    reply = call.proceed()
    interface = call.backend().enis[call.input["NetworkInterfaceId"]]
    for member in ("Ipv4Prefix", "Ipv6Prefix"):
        if removed := call.input.get(f"{member}es"):
            prefixes = prefixes_of(interface, member)
            prefixes[:] = [prefix for prefix in prefixes if prefix[member] not in removed]
            call.confirm(f"{member}es")
    return reply


@interfaces.on("ModifyNetworkInterfaceAttribute")
def modify_interface(call: Call) -> Reply:
    reply = call.proceed()
    interface = call.backend().enis[call.input["NetworkInterfaceId"]]
    if "DeleteOnTermination" in call.input.get("Attachment", {}):
        interface.delete_on_termination = call.input["Attachment"]["DeleteOnTermination"]
        call.confirm("DeleteOnTermination")
    if "Description" in call.input and not call.input["Description"].get("Value"):
        interface.description = ""
        call.confirm("Description")
    return reply
