"""Settings of a whole account in one region, and the defaults of its placement groups."""

from typing import Any

from correcting import Call, Correction, Object, Reply

SWITCHES = "account switches"
PLACEMENT_GROUP = Object(
    key="GroupName",
    shown_by={"CreatePlacementGroup": "PlacementGroup", "DescribePlacementGroups": "PlacementGroups"},
)

switches = Correction(
    "ec2",
    "account-switches",
    does="An account keeps whether it allows the serial console, and the public sharing of snapshots and of images.",
    evidence="API model: the operations that enable, disable and get each. That a new account blocks only public images"
    " is from AWS's documentation of block public access, from memory.",
)


@switches.on("EnableSerialConsoleAccess", "DisableSerialConsoleAccess", "GetSerialConsoleAccessStatus")
def serial_console(call: Call) -> Reply:
    states = call.memory(SWITCHES)
    if not call.operation.startswith("Get"):
        states["console"] = call.operation.startswith("Enable")
    return {"SerialConsoleAccessEnabled": states.get("console", False)}


@switches.on("EnableSnapshotBlockPublicAccess", "DisableSnapshotBlockPublicAccess", "GetSnapshotBlockPublicAccessState")
def public_snapshots(call: Call) -> Reply:
    states = call.memory(SWITCHES)
    if not call.operation.startswith("Get"):
        states["snapshots"] = call.input.get("State", "unblocked")
    return {"State": states.get("snapshots", "unblocked")}


@switches.on("EnableImageBlockPublicAccess", "DisableImageBlockPublicAccess", "GetImageBlockPublicAccessState")
def public_images(call: Call) -> Reply:
    states = call.memory(SWITCHES)
    if not call.operation.startswith("Get"):
        states["images"] = call.input.get("ImageBlockPublicAccessState", "unblocked")
    return {"ImageBlockPublicAccessState": states.get("images", "block-new-sharing")}


@Correction(
    "ec2",
    "placement-group-defaults",
    does="A spread placement group spreads over racks, and a partition group has two partitions, unless told"
    " otherwise.",
    evidence="AWS's documentation of placement groups, from memory.",
).amends(PLACEMENT_GROUP)
def default_by_strategy(_call: Call, group: dict[str, Any]) -> None:
    if group.get("Strategy") == "spread":
        group.setdefault("SpreadLevel", "rack")
    if group.get("Strategy") == "partition":
        group.setdefault("PartitionCount", 2)
