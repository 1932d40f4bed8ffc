"""NAT gateways."""

import itertools
from datetime import UTC, datetime
from typing import Any

from correcting import Call, Correction, Gap, Reply, random_hex

from .common import existing
from .network_addresses import free_addresses

nat = Correction(
    "ec2",
    "nat-gateway",
    does="A NAT gateway is zonal, and public unless told otherwise. It has a primary and any secondary addresses in "
    "its subnet, and frees them when it is deleted.",
    evidence="API model: the documentation of `CreateNatGateway`, its members, and `DeleteNatGateway`.",
)


@nat.on("CreateNatGateway")
def create_nat_gateway(call: Call) -> Reply:
    if call.input.get("AvailabilityMode") == "regional":
        raise Gap("is not emulated for a regional NAT gateway")
    reply = call.proceed()
    gateway = call.backend().nat_gateways[reply["NatGateway"]["NatGatewayId"]]
    gateway.availability_mode = "zonal"
    gateway.connectivity_type = call.input.get("ConnectivityType", "public")

    interface = gateway._eni
    address = call.input.get("PrivateIpAddress") or free_addresses(call, interface.subnet, 1)[0]
    set_primary_address(interface, address)
    interface.description = f"Interface for NAT Gateway {gateway.id}"
    interface.interface_type = "nat_gateway"
    interface.requester_managed = True
    interface.status = "in-use"
    interface._group_set = []
    gateway.address_set[0].update(privateIp=address, isPrimary=True, status="succeeded")

    allocation_ids = call.input.get("SecondaryAllocationIds", [])
    count = call.input.get("SecondaryPrivateIpAddressCount", 0)
    add_nat_addresses(call, gateway, allocation_ids, call.input.get("SecondaryPrivateIpAddresses", []), count)
    reply["NatGateway"] = shown_nat_gateway(call, gateway)
    return reply


def set_primary_address(interface: Any, address: str) -> None:
    interface.private_ip_address = address
    interface.private_ip_addresses = [{"Primary": True, "PrivateIpAddress": address}]
    interface.private_dns_name = None


def shown_nat_gateway(call: Call, gateway: Any) -> Reply:
    shown: Reply = call.ask("DescribeNatGateways", {"NatGatewayIds": [gateway.id]})["NatGateways"][0]
    return shown


def add_nat_addresses(call: Call, gateway: Any, allocation_ids: list[str], private: list[str], count: int) -> None:
    interface = gateway._eni
    addresses = {address.allocation_id: address for address in call.backend().addresses}
    private = private or free_addresses(call, interface.subnet, count or len(allocation_ids))
    for private_ip, allocation_id in itertools.zip_longest(private, allocation_ids):
        added = {"networkInterfaceId": interface.id, "privateIp": private_ip, "isPrimary": False, "status": "succeeded"}
        if allocation_id:
            address = existing(addresses, allocation_id, "InvalidAllocationID.NotFound")
            address.eni = interface
            address.association_id = f"eipassoc-{random_hex(17)}"
            added.update(allocationId=allocation_id, associationId=address.association_id, publicIp=address.public_ip)
        gateway.address_set.append(added)
        interface.private_ip_addresses.append({"Primary": False, "PrivateIpAddress": private_ip})


def nat_gateway_in(call: Call) -> Any:
    return existing(call.backend().nat_gateways, call.input["NatGatewayId"], "NatGatewayNotFound")


@nat.on("AssignPrivateNatGatewayAddress", "AssociateNatGatewayAddress")
def add_secondary_addresses(call: Call) -> Reply:
    gateway = nat_gateway_in(call)
    before = len(gateway.address_set)
    count = call.input.get("PrivateIpAddressCount", 0)
    add_nat_addresses(
        call, gateway, call.input.get("AllocationIds", []), call.input.get("PrivateIpAddresses", []), count
    )
    added = shown_nat_gateway(call, gateway)["NatGatewayAddresses"][before:]
    return {"NatGatewayId": gateway.id, "NatGatewayAddresses": added}


@nat.on("DisassociateNatGatewayAddress", "UnassignPrivateNatGatewayAddress")
def remove_secondary_addresses(call: Call) -> Reply:
    gateway = nat_gateway_in(call)
    names = call.input.get("AssociationIds") or call.input["PrivateIpAddresses"]
    shown = shown_nat_gateway(call, gateway)["NatGatewayAddresses"]
    removed = [one for one in shown if one["PrivateIp"] in names or one.get("AssociationId") in names]
    private = [one["PrivateIp"] for one in removed]
    gateway.address_set = [one for one in gateway.address_set if one["privateIp"] not in private]
    call.backend().unassign_private_ip_addresses(gateway._eni.id, private)
    for address in call.backend().addresses:
        if address.association_id in names:
            address.eni = None
            address.association_id = None
    return {"NatGatewayId": gateway.id, "NatGatewayAddresses": removed}


@nat.on("DeleteNatGateway")
def delete_nat_gateway(call: Call) -> Reply:
    gateway = nat_gateway_in(call)
    reply = call.proceed()
    backend = call.backend()
    for address in backend.addresses:
        if address.eni is gateway._eni:
            backend.disassociate_address(address=address.public_ip)
    backend.enis.pop(gateway._eni.id, None)
    gateway.delete_time = datetime.now(UTC)
    call.confirm()
    return reply
