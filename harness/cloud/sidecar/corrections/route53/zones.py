"""Hosted zones, and the look-ups that the other corrections share."""

from datetime import UTC, datetime
from typing import Any

from correcting import AwsError, Call, Correction, Reply, paths, random_hex


def zone_of(call: Call, zone_id: str) -> Any:
    """moto's own object."""
    zone = call.backend().zones.get(zone_id.rpartition("/")[2])
    if zone is None:
        call.confirm()
        raise AwsError("NoSuchHostedZone", f"No hosted zone found with ID: {zone_id}", 404)
    return zone


def change_info() -> dict[str, Any]:
    return {"Id": f"/change/C{random_hex(20).upper()}", "Status": "INSYNC", "SubmittedAt": datetime.now(UTC)}


def zone_memory(call: Call, name: str, zone_id: str) -> dict[Any, Any]:
    """Route 53 is global, so this is the same whichever region a call is signed for."""
    zone = zone_of(call, zone_id)
    memory: dict[Any, Any] = call.memory(name, region=call.partition).setdefault(zone.resource_id, {})
    return memory


@Correction(
    "route53",
    "zone-creation",
    does="A zone that is given a VPC is private, and a zone's name comes back in lower case.",
    evidence='API model: the documentation of `CreateHostedZone.VPC`. The case: the Route 53 Developer Guide, "DNS '
    'domain name format".',
).on("CreateHostedZone")
def create_zone(call: Call) -> Reply:
    call.input["Name"] = call.input["Name"].lower()
    if "VPC" in call.input:
        paths.put(call.input, "HostedZoneConfig.PrivateZone", True)
    return call.proceed()


recovery = Correction(
    "route53",
    "accelerated-recovery",
    does="A zone shows whether accelerated recovery has been turned on or off.",
    evidence="API model: `UpdateHostedZoneFeatures` and `HostedZoneFeatures.AcceleratedRecoveryStatus`.",
)


@recovery.on("UpdateHostedZoneFeatures")
def update_features(call: Call) -> Reply:
    features = zone_memory(call, "features", call.input["HostedZoneId"])
    if "EnableAcceleratedRecovery" in call.input:
        features["AcceleratedRecoveryStatus"] = "ENABLED" if call.input["EnableAcceleratedRecovery"] else "DISABLED"
    return {}


@recovery.on("GetHostedZone")
def show_features(call: Call) -> Reply:
    reply = call.proceed()
    if features := zone_memory(call, "features", call.input["Id"]):
        reply["HostedZone"]["Features"] = dict(features)
    return reply
