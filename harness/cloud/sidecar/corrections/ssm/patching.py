"""Patch groups, default baselines, and the baselines that AWS provides."""

from typing import Any

from correcting import AwsError, Call, Correction, Reply, stable_hex

# By operating system. From AWS's list of predefined baselines, from memory.
PREDEFINED = {
    "AMAZON_LINUX": "AWS-AmazonLinuxDefaultPatchBaseline",
    "AMAZON_LINUX_2": "AWS-AmazonLinux2DefaultPatchBaseline",
    "AMAZON_LINUX_2023": "AWS-AmazonLinux2023DefaultPatchBaseline",
    "CENTOS": "AWS-CentOSDefaultPatchBaseline",
    "DEBIAN": "AWS-DebianDefaultPatchBaseline",
    "REDHAT_ENTERPRISE_LINUX": "AWS-RedHatDefaultPatchBaseline",
    "SUSE": "AWS-SuseDefaultPatchBaseline",
    "UBUNTU": "AWS-UbuntuDefaultPatchBaseline",
    "WINDOWS": "AWS-DefaultPatchBaseline",
}
PUBLISHER = "075727635805"
DEFAULTS = "default baselines"
# By a group's name and an operating system, the id of the baseline.
GROUPS = "patch groups"

patching = Correction(
    "ssm",
    "patching",
    does="Each operating system has a default baseline, at first one of AWS's, and a patch group has one"
    " baseline for each.",
    evidence="API model: `DescribePatchBaselines`, `RegisterDefaultPatchBaseline`,"
    " `RegisterPatchBaselineForPatchGroup` and `DescribePatchGroups`. The names of AWS's baselines are from"
    " its documentation, from memory. They have no rules here.",
)


def predefined_id(call: Call, system: str) -> str:
    return f"arn:{call.partition}:ssm:{call.region}:{PUBLISHER}:patchbaseline/pb-0{stable_hex(16, call.region, system)}"


def default_id(call: Call, system: str) -> str:
    return str(call.memory(DEFAULTS).get(system, predefined_id(call, system)))


def identities(call: Call) -> list[dict[str, Any]]:
    predefined = [
        {"BaselineId": predefined_id(call, system), "Name": name, "OperatingSystem": system}
        for system, name in PREDEFINED.items()
    ]
    return [
        {
            "BaselineId": baseline["BaselineId"],
            "BaselineName": baseline["Name"],
            "BaselineDescription": baseline.get("Description", ""),
            "OperatingSystem": baseline["OperatingSystem"],
            "DefaultBaseline": baseline["BaselineId"] == default_id(call, baseline["OperatingSystem"]),
        }
        for baseline in [*predefined, *call.memory("patch_baseline").values()]
    ]


def identity_of(call: Call, baseline_id: str) -> dict[str, Any]:
    for identity in identities(call):
        if identity["BaselineId"].rpartition("/")[2] == baseline_id.rpartition("/")[2]:
            return identity
    raise AwsError("DoesNotExistException", f"Patch baseline {baseline_id} does not exist")


def is_predefined(identity: dict[str, Any]) -> bool:
    return bool(identity["BaselineId"].startswith("arn:"))


def passes(call: Call, name: str, identity: dict[str, Any]) -> bool:
    for one in call.input.get("Filters", []):
        values = one.get("Values", [])
        owner = "AWS" if is_predefined(identity) else "Self"
        if one["Key"] == "OWNER" and not {owner, "All"} & set(values):
            return False
        if one["Key"] == "NAME_PREFIX" and not name.startswith(tuple(values)):
            return False
        if one["Key"] == "OPERATING_SYSTEM" and identity["OperatingSystem"] not in values:
            return False
    return True


@patching.on("DescribePatchBaselines")
def describe_baselines(call: Call) -> Reply:
    return {"BaselineIdentities": [one for one in identities(call) if passes(call, one["BaselineName"], one)]}


@patching.on("GetPatchBaseline")
def get_baseline(call: Call) -> Reply:
    identity = identity_of(call, call.input["BaselineId"])
    baseline_id = identity["BaselineId"]
    if is_predefined(identity):
        reply = {
            "BaselineId": baseline_id,
            "Name": identity["BaselineName"],
            "OperatingSystem": identity["OperatingSystem"],
            "ApprovalRules": {"PatchRules": []},
            "GlobalFilters": {"PatchFilters": []},
        }
    else:
        call.input["BaselineId"] = baseline_id
        reply = call.proceed()
    reply["PatchGroups"] = [name for (name, _), used in call.memory(GROUPS).items() if used == baseline_id]
    return reply


@patching.on("GetDefaultPatchBaseline")
def get_default(call: Call) -> Reply:
    system = call.input.get("OperatingSystem", "WINDOWS")
    return {"BaselineId": default_id(call, system), "OperatingSystem": system}


@patching.on("RegisterDefaultPatchBaseline")
def register_default(call: Call) -> Reply:
    identity = identity_of(call, call.input["BaselineId"])
    call.memory(DEFAULTS)[identity["OperatingSystem"]] = identity["BaselineId"]
    return {"BaselineId": identity["BaselineId"]}


@patching.on("RegisterPatchBaselineForPatchGroup", "DeregisterPatchBaselineForPatchGroup")
def register_group(call: Call) -> Reply:
    identity = identity_of(call, call.input["BaselineId"])
    key = call.input["PatchGroup"], identity["OperatingSystem"]
    groups = call.memory(GROUPS)
    if call.operation.startswith("Deregister"):
        groups.pop(key, None)
    elif groups.setdefault(key, identity["BaselineId"]) != identity["BaselineId"]:
        raise AwsError("AlreadyExistsException", "The patch group has a baseline for that operating system.")
    return {"BaselineId": identity["BaselineId"], "PatchGroup": call.input["PatchGroup"]}


@patching.on("DescribePatchGroups")
def describe_groups(call: Call) -> Reply:
    mappings = []
    for (name, _), baseline_id in call.memory(GROUPS).items():
        identity = identity_of(call, baseline_id)
        if passes(call, name, identity):
            mappings.append({"PatchGroup": name, "BaselineIdentity": identity})
    return {"Mappings": mappings}


@patching.on("DeletePatchBaseline")
def refuse_if_used(call: Call) -> Reply:
    if call.input["BaselineId"] in call.memory(GROUPS).values():
        raise AwsError("ResourceInUseException", "The patch baseline is registered for a patch group.")
    return call.proceed()
