"""How IPAM's objects, which network.hcl declares, hang together."""

from typing import Any

from correcting import Call, Correction, Object, Reply

from .common import missing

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
    if source_id := call.input.get("SourceIpamPoolId"):
        call.input["PoolDepth"] = pool_named(call, source_id)["PoolDepth"] + 1
    else:
        call.input["PoolDepth"] = 1
    scope["PoolCount"] += 1
    return call.proceed()


@structure.on("DeleteIpamPool")
def uncount_pool(call: Call) -> Reply:
    scope_id = pool_named(call, call.input["IpamPoolId"])["IpamScopeId"]
    if scope := call.memory("ipam_scope").get((scope_id,)):
        scope["PoolCount"] -= 1
    return call.proceed()
