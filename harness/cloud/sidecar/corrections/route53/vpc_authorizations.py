"""Private zones that are associated with the VPCs of other accounts."""

from typing import Any

import moto.backends

from correcting import AwsError, Call, Correction, Reply, paths
from corrections.route53.zones import change_info, zone_of

authorizations = Correction(
    "route53",
    "vpc-authorizations",
    does="A zone's owner may authorize a VPC of another account, which can then associate it, see the zone among the "
    "VPC's, and disassociate it.",
    evidence="API model: the documentation of `AssociateVPCWithHostedZone` and `CreateVPCAssociationAuthorization`.",
)


def authorized_vpcs(zone: Any) -> dict[str, Any]:
    """They are on moto's object, where a call of another account can find them."""
    authorized: dict[str, Any] = vars(zone).setdefault("authorized_vpcs", {})
    return authorized


def zones_of_others(call: Call) -> list[tuple[str, Any]]:
    backends = moto.backends.get_backend("route53")
    accounts = [account for account in backends if account != call.account]
    return [(account, zone) for account in accounts for zone in backends[account][call.partition].zones.values()]


@authorizations.on("CreateVPCAssociationAuthorization")
def authorize(call: Call) -> Reply:
    zone = zone_of(call, call.input["HostedZoneId"])
    authorized_vpcs(zone)[call.input["VPC"]["VPCId"]] = call.input["VPC"]
    return {"HostedZoneId": zone.resource_id, "VPC": call.input["VPC"]}


@authorizations.on("ListVPCAssociationAuthorizations")
def list_authorized(call: Call) -> Reply:
    zone = zone_of(call, call.input["HostedZoneId"])
    return {"HostedZoneId": zone.resource_id, "VPCs": list(authorized_vpcs(zone).values())}


@authorizations.on("DeleteVPCAssociationAuthorization")
def withdraw(call: Call) -> Reply:
    vpc_id = call.input["VPC"]["VPCId"]
    if authorized_vpcs(zone_of(call, call.input["HostedZoneId"])).pop(vpc_id, None) is None:
        raise AwsError("VPCAssociationAuthorizationNotFound", f"The VPC {vpc_id} is not authorized.")
    return {}


@authorizations.on("AssociateVPCWithHostedZone", "DisassociateVPCFromHostedZone")
def associate_across_accounts(call: Call) -> Reply:
    zone_id = call.input["HostedZoneId"].rpartition("/")[2]
    vpc = call.input["VPC"]
    zone = next((zone for _, zone in zones_of_others(call) if zone.resource_id == zone_id), None)
    if zone is None:
        return call.proceed()
    if call.operation == "DisassociateVPCFromHostedZone":
        zone.delete_vpc(vpc["VPCId"])
    elif vpc["VPCId"] in authorized_vpcs(zone):
        zone.add_vpc(vpc["VPCId"], vpc.get("VPCRegion"))
    else:
        raise AwsError("NotAuthorizedException", f"The VPC {vpc['VPCId']} is not authorized for this hosted zone.")
    return {"ChangeInfo": change_info()}


@authorizations.on("ListHostedZonesByVPC")
def list_across_accounts(call: Call) -> Reply:
    reply = call.proceed()
    for account, zone in zones_of_others(call):
        if call.input["VPCId"] in paths.found_at(zone.vpcs, "vpc_id"):
            summary = {"HostedZoneId": zone.resource_id, "Name": zone.name, "Owner": {"OwningAccount": account}}
            reply.setdefault("HostedZoneSummaries", []).append(summary)
    return reply
