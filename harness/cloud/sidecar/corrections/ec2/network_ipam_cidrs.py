"""How IPAM's pools give out CIDRs."""

import ipaddress

from correcting import AwsError, Call, Correction, Gap, Reply, random_hex

from .common import existing
from .filters import Listing, filtered
from .network_ipam import pool_named

cidrs = Correction(
    "ec2",
    "ipam-cidrs",
    does="A pool gives the first free CIDR of the asked length to an allocation, a child pool or a VPC, until that is "
    "released or deleted.",
    evidence="API model: `ProvisionIpamPoolCidr`, `AllocateIpamPoolCidr` and `CreateVpc.Ipv4IpamPoolId`. The error for "
    "releasing a missing allocation is inferred from the code and phrase that the provider's delete looks for. The "
    "order in which CIDRs are given, and the other errors' codes, are from memory.",
)


def provisioned_in(call: Call, pool_id: str) -> dict[str, Reply]:
    """By CIDR."""
    pool_named(call, pool_id)
    provisioned: dict[str, Reply] = call.memory("ipam pool cidrs").setdefault(pool_id, {})
    return provisioned


def allocations_in(call: Call, pool_id: str) -> dict[str, Reply]:
    """By id."""
    pool_named(call, pool_id)
    allocations: dict[str, Reply] = call.memory("ipam allocations").setdefault(pool_id, {})
    return allocations


def next_cidr(call: Call, pool_id: str, length: int | None) -> str:
    length = length or pool_named(call, pool_id).get("AllocationDefaultNetmaskLength")
    if not length:
        raise AwsError("InvalidParameterCombination", "A CIDR or a netmask length is required.", 400)
    allocated = [allocation["Cidr"] for allocation in allocations_in(call, pool_id).values()]
    taken = [ipaddress.ip_network(cidr) for cidr in allocated + call.input.get("DisallowedCidrs", [])]
    for block in map(ipaddress.ip_network, provisioned_in(call, pool_id)):
        if block.prefixlen > length:
            continue
        for candidate in block.subnets(new_prefix=length):
            if not any(candidate.overlaps(other) for other in taken):
                return str(candidate)
    raise AwsError("InsufficientCidrBlocks", f"The pool {pool_id} has no free /{length} CIDR.", 400)


def allocate(call: Call, pool_id: str, cidr: str, kind: str, **members: str) -> Reply:
    allocation_id = f"ipam-pool-alloc-{random_hex(32)}"
    allocation = {"Cidr": cidr, "IpamPoolAllocationId": allocation_id, "ResourceOwner": call.account}
    allocations_in(call, pool_id)[allocation_id] = allocation | {"ResourceType": kind} | members
    return allocations_in(call, pool_id)[allocation_id]


def release(call: Call, resource_id: str, cidr: str | None = None) -> None:
    for allocations in call.memory("ipam allocations").values():
        for allocation_id, allocation in list(allocations.items()):
            if allocation.get("ResourceId") == resource_id and cidr in (None, allocation["Cidr"]):
                del allocations[allocation_id]
                call.confirm()


@cidrs.on("ProvisionIpamPoolCidr")
def provision(call: Call) -> Reply:
    pool_id = call.input["IpamPoolId"]
    source_id = pool_named(call, pool_id).get("SourceIpamPoolId")
    cidr = call.input.get("Cidr")
    if source_id:
        cidr = cidr or next_cidr(call, source_id, call.input.get("NetmaskLength"))
        allocate(call, source_id, cidr, "ipam-pool", ResourceId=pool_id)
    if not cidr:
        raise Gap("is not emulated for a CIDR that Amazon provides")
    shown = {"Cidr": cidr, "IpamPoolCidrId": f"ipam-pool-cidr-{random_hex(32)}", "State": "provisioned"}
    shown["NetmaskLength"] = ipaddress.ip_network(cidr).prefixlen
    provisioned_in(call, pool_id)[cidr] = shown
    return {"IpamPoolCidr": shown}


@cidrs.on("DeprovisionIpamPoolCidr")
def deprovision(call: Call) -> Reply:
    provisioned = provisioned_in(call, call.input["IpamPoolId"])
    shown = existing(provisioned, call.input.get("Cidr", ""), "InvalidParameterValue")
    del provisioned[shown["Cidr"]]
    release(call, call.input["IpamPoolId"], shown["Cidr"])
    return {"IpamPoolCidr": shown | {"State": "pending-deprovision"}}


@cidrs.on("GetIpamPoolCidrs")
def list_cidrs(call: Call) -> Reply:
    listed = list(provisioned_in(call, call.input["IpamPoolId"]).values())
    return filtered(call, Listing("IpamPoolCidrs"), listed)


@cidrs.on("AllocateIpamPoolCidr")
def allocate_custom(call: Call) -> Reply:
    pool_id = call.input["IpamPoolId"]
    cidr = call.input.get("Cidr") or next_cidr(call, pool_id, call.input.get("NetmaskLength"))
    if call.input.get("PreviewNextCidr"):
        return {"IpamPoolAllocation": {"Cidr": cidr}}
    allocation = allocate(call, pool_id, cidr, "custom")
    if "Description" in call.input:
        allocation["Description"] = call.input["Description"]
    return {"IpamPoolAllocation": allocation}


@cidrs.on("ReleaseIpamPoolAllocation")
def release_custom(call: Call) -> Reply:
    allocations = allocations_in(call, call.input["IpamPoolId"])
    if allocations.pop(call.input["IpamPoolAllocationId"], None) is None:
        raise AwsError("InvalidParameterCombination", f"No allocation found for {call.input['Cidr']}.", 400)
    return {"Success": True}


@cidrs.on("GetIpamPoolAllocations")
def list_allocations(call: Call) -> Reply:
    allocations = allocations_in(call, call.input["IpamPoolId"])
    listed = list(allocations.values())
    if allocation_id := call.input.get("IpamPoolAllocationId"):
        listed = [existing(allocations, allocation_id, "InvalidIpamPoolAllocationId.NotFound")]
    return filtered(call, Listing("IpamPoolAllocations"), listed)


@cidrs.on("AssociateVpcCidrBlock", "CreateVpc")
def allocate_to_vpc(call: Call) -> Reply:
    if "Ipv6IpamPoolId" in call.input:
        raise Gap("is not emulated for an IPv6 pool")
    pool_id = call.input.get("Ipv4IpamPoolId")
    if not pool_id:
        return call.proceed()
    pool_named(call, pool_id)
    cidr = call.input.get("CidrBlock") or next_cidr(call, pool_id, call.input.get("Ipv4NetmaskLength"))
    call.input["CidrBlock"] = cidr
    reply = call.proceed()
    vpc_id = reply.get("VpcId") or reply["Vpc"]["VpcId"]
    allocate(call, pool_id, cidr, "vpc", ResourceId=vpc_id, ResourceRegion=call.region)
    call.confirm("Ipv4IpamPoolId", "Ipv4NetmaskLength")
    return reply


@cidrs.on("DeleteVpc", "DisassociateVpcCidrBlock")
def release_from_vpc(call: Call) -> Reply:
    reply = call.proceed()
    if call.operation == "DeleteVpc":
        release(call, call.input["VpcId"])
    elif "CidrBlockAssociation" in reply:
        release(call, reply["VpcId"], reply["CidrBlockAssociation"]["CidrBlock"])
    return reply
