"""How IPAM's objects, which network.hcl declares, hang together, and how its pools give out CIDRs."""

import ipaddress
from typing import Any

from correcting import AwsError, Call, Correction, Gap, Object, Reply, random_hex

from .common import existing, missing
from .filters import Listing, filtered

IPAM = Object(key="IpamId", shown_by={"CreateIpam": "Ipam", "DescribeIpams": "Ipams", "ModifyIpam": "Ipam"})

structure = Correction(
    "ec2",
    "ipam-structure",
    does="An IPAM comes with a private and a public scope. A pool names its scope and its IPAM. Operating regions and "
    "required tags can be added and removed.",
    evidence="API model: `Ipam`, `IpamPool`, and the members of `ModifyIpam` and `ModifyIpamPool`.",
)


def stored(call: Call, resource: str, name: str, code: str) -> Any:
    if (name,) not in call.memory(resource):
        raise missing(code, name)
    return call.memory(resource)[(name,)]


def pool_named(call: Call, pool_id: str) -> Any:
    return stored(call, "ipam_pool", pool_id, "InvalidIpamPoolId.NotFound")


def scopes_of(call: Call, ipam_id: str) -> list[Any]:
    return [scope for scope in call.memory("ipam_scope").values() if scope["IpamId"] == ipam_id]


@structure.amends(IPAM)
def show_scopes(call: Call, ipam: Reply) -> None:
    scopes = scopes_of(call, ipam["IpamId"])
    ipam["ScopeCount"] = len(scopes)
    for scope in scopes:
        if scope["IsDefault"]:
            ipam[f"{scope['IpamScopeType'].title()}DefaultScopeId"] = scope["IpamScopeId"]


@structure.on("CreateIpam")
def add_default_scopes(call: Call) -> Reply:
    reply = call.proceed()
    for kind in ("private", "public"):
        call.ask("CreateIpamScope", {"IpamId": reply["Ipam"]["IpamId"], "IpamScopeType": kind, "IsDefault": True})
    return reply


@structure.on("DeleteIpam")
def delete_scopes(call: Call) -> Reply:
    reply = call.proceed()
    for scope in scopes_of(call, call.input["IpamId"]):
        call.ask("DeleteIpamScope", {"IpamScopeId": scope["IpamScopeId"]})
    return reply


@structure.on("ModifyIpam")
def change_regions(call: Call) -> Reply:
    change_list(call, stored(call, "ipam", call.input["IpamId"], "InvalidIpamId.NotFound"), "OperatingRegions")
    return call.proceed()


@structure.on("ModifyIpamPool")
def change_pool(call: Call) -> Reply:
    pool = pool_named(call, call.input["IpamPoolId"])
    change_list(call, pool, "AllocationResourceTags")
    if call.input.pop("ClearAllocationDefaultNetmaskLength", False):
        pool.pop("AllocationDefaultNetmaskLength", None)
    return call.proceed()


def change_list(call: Call, document: Any, member: str) -> None:
    removed = call.input.pop(f"Remove{member}", [])
    added = call.input.pop(f"Add{member}", [])
    document[member] = [item for item in document.get(member, []) if item not in removed] + added


@structure.on("CreateIpamPool")
def place_pool(call: Call) -> Reply:
    scope = stored(call, "ipam_scope", call.input["IpamScopeId"], "InvalidIpamScopeId.NotFound")
    for member in ("IpamArn", "IpamScopeArn", "IpamScopeType"):
        call.input[member] = scope[member]
    source_id = call.input.get("SourceIpamPoolId")
    call.input["PoolDepth"] = pool_named(call, source_id)["PoolDepth"] + 1 if source_id else 1
    scope["PoolCount"] += 1
    return call.proceed()


@structure.on("DeleteIpamPool")
def uncount_pool(call: Call) -> Reply:
    scope_id = pool_named(call, call.input["IpamPoolId"])["IpamScopeId"]
    if scope := call.memory("ipam_scope").get((scope_id,)):
        scope["PoolCount"] -= 1
    return call.proceed()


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
