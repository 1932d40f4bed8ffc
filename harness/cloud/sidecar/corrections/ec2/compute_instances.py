"""The settings of an instance."""

import base64
from typing import Any

from correcting import AwsError, Call, Correction, Reply, found_at, paths

from .compute_images import image_to_launch
from .compute_launching import launched

# By instance id, the members that moto's instance lacks.
SETTINGS = "instance settings"
CREDITS = "instance credits"
DEFAULT_CREDITS = "default credits"
METADATA_DEFAULTS = "metadata defaults"
KEPT = (
    "CapacityReservationSpecification",
    "CpuOptions",
    "EnclaveOptions",
    "HibernationOptions",
    "MaintenanceOptions",
    "NetworkPerformanceOptions",
    "Placement",
    "PrivateDnsNameOptions",
)
DEFAULTS = {
    "CapacityReservationSpecification": {},
    "EnaSupport": True,
    "EnclaveOptions": {"Enabled": False},
    "HibernationOptions": {"Configured": False},
    "MaintenanceOptions": {"AutoRecovery": "default"},
    "PrivateDnsNameOptions": {
        "HostnameType": "ip-name",
        "EnableResourceNameDnsARecord": False,
        "EnableResourceNameDnsAAAARecord": False,
    },
}
METADATA_OPTIONS = ("HttpEndpoint", "HttpProtocolIpv6", "HttpPutResponseHopLimit", "HttpTokens", "InstanceMetadataTags")


def instance_named(call: Call, instance_id: str) -> Any:
    instance = call.backend().get_instance_by_id(instance_id)
    if instance is None:
        raise AwsError("InvalidInstanceID.NotFound", f"The instance ID '{instance_id}' does not exist", 400)
    return instance


def settings_of(call: Call, instance_id: str) -> dict[str, Any]:
    settings: dict[str, Any] = call.memory(SETTINGS).setdefault(instance_id, {})
    return settings


def facts_about(instance_type: str) -> dict[str, Any]:
    from moto.ec2.models.instance_types import INSTANCE_TYPES

    facts: dict[str, Any] = INSTANCE_TYPES.get(instance_type, {})
    return facts


settings = Correction(
    "ec2",
    "instance-settings",
    does="An instance keeps its placement, processor, DNS, maintenance, reservation, monitoring and protection"
    " settings.",
    evidence="API model: the members that `RunInstances` and the operations that modify an instance share with "
    "`Instance`. Most of the defaults are from memory.",
)


@settings.on("RunInstances")
def keep_settings(call: Call) -> Reply:
    kept = {name: paths.clone(call.input[name]) for name in KEPT if name in call.input}
    settle_placement(call, kept.setdefault("Placement", {}))
    reply = call.proceed()
    for instance in launched(call, reply):
        settings_of(call, instance.id).update(paths.clone(kept))
        instance.disable_api_termination = call.input.get("DisableApiTermination", False)
    call.confirm(*kept)
    return reply


def settle_placement(call: Call, placement: dict[str, Any]) -> None:
    placement.pop("AvailabilityZone", None)
    if placement.get("GroupId"):
        named = {"GroupIds": [placement["GroupId"]]}
    elif placement.get("GroupName"):
        named = {"GroupNames": [placement["GroupName"]]}
    else:
        return
    [group] = call.ask("DescribePlacementGroups", named)["PlacementGroups"]
    placement["GroupName"] = group["GroupName"]
    placement["GroupId"] = group["GroupId"]
    if group["Strategy"] == "partition":
        placement.setdefault("PartitionNumber", 1)


@settings.on("DescribeInstances")
def show_settings(call: Call) -> Reply:
    reply = call.proceed()
    for instance in found_at(reply, "Reservations.Instances"):
        for name, value in paths.clone(settings_of(call, instance["InstanceId"])).items():
            if isinstance(value, dict):
                instance[name] = instance.get(name, {}) | value
            else:
                instance[name] = value
        paths.fill(instance, DEFAULTS)
        reservation = instance["CapacityReservationSpecification"]
        if not reservation:
            reservation["CapacityReservationPreference"] = "open"
        if target := paths.get(reservation, "CapacityReservationTarget.CapacityReservationId"):
            instance["CapacityReservationId"] = target
        processor = facts_about(instance["InstanceType"]).get("VCpuInfo", {})
        if "DefaultCores" in processor:
            cores = {"CoreCount": processor["DefaultCores"], "ThreadsPerCore": processor["DefaultThreadsPerCore"]}
            paths.fill(instance, {"CpuOptions": cores})
        instance["PlatformDetails"] = "Windows" if instance.get("Platform") else "Linux/UNIX"
    return reply


MODIFIED_BY = {
    "ModifyInstanceCpuOptions": "CpuOptions",
    "ModifyInstanceMaintenanceOptions": "MaintenanceOptions",
    "ModifyInstancePlacement": "Placement",
    "ModifyPrivateDnsNameOptions": "PrivateDnsNameOptions",
}


@settings.on(*MODIFIED_BY, "ModifyInstanceCapacityReservationAttributes")
def modify_settings(call: Call) -> Reply:
    changes = dict(call.input)
    changes.pop("DryRun", None)
    instance = instance_named(call, changes.pop("InstanceId"))
    kept = settings_of(call, instance.id)
    if call.operation not in MODIFIED_BY:
        kept.update(changes)
        return {"Return": True}
    if "PrivateDnsHostnameType" in changes:
        changes["HostnameType"] = changes.pop("PrivateDnsHostnameType")
    if "GroupName" in changes or "GroupId" in changes:
        for name in ("GroupName", "GroupId", "PartitionNumber"):
            kept.get("Placement", {}).pop(name, None)
        settle_placement(call, changes)
    kept.setdefault(MODIFIED_BY[call.operation], {}).update(changes)
    reply = call.input | {"Return": True}
    return {name: value for name, value in reply.items() if name in call.model.output_shape.members}


@settings.on("ModifyInstanceAttribute")
def modify_attribute(call: Call) -> Reply:
    if "InstanceInitiatedShutdownBehavior" in call.input:
        instance = instance_named(call, call.input["InstanceId"])
        instance.instance_initiated_shutdown_behavior = call.input["InstanceInitiatedShutdownBehavior"]["Value"]
        return {}
    # moto would decode it twice, and garble an empty one.
    if "UserData" in call.input:
        from moto.ec2.utils import parse_user_data

        encoded = base64.b64encode(call.input["UserData"].get("Value", b""))
        instance_named(call, call.input["InstanceId"]).user_data = parse_user_data(encoded or None)
        return {}
    reply = call.proceed()
    if "InstanceType" in call.input:
        settings_of(call, call.input["InstanceId"]).pop("CpuOptions", None)
    return reply


@settings.on("MonitorInstances", "UnmonitorInstances")
def monitor(call: Call) -> Reply:
    state = "enabled" if call.operation == "MonitorInstances" else "disabled"
    ids = call.input["InstanceIds"]
    for instance_id in ids:
        instance_named(call, instance_id).monitoring_state = state
    return {"InstanceMonitorings": [{"InstanceId": instance_id, "Monitoring": {"State": state}} for instance_id in ids]}


@Correction(
    "ec2",
    "instance-profile",
    does="An instance shows the ARN and id of the profile that it has now.",
    evidence="API model: `Instance.IamInstanceProfile` and `ReplaceIamInstanceProfileAssociation`.",
).on("DescribeInstances")
def show_profile(call: Call) -> Reply:
    reply = call.proceed()
    for instance in found_at(reply, "Reservations.Instances"):
        if association := call.backend().iam_instance_profile_associations.get(instance["InstanceId"]):
            profile = association.iam_instance_profile
            instance["IamInstanceProfile"] = {"Arn": profile.arn, "Id": profile.id}
    return reply


metadata = Correction(
    "ec2",
    "instance-metadata",
    does="Metadata options default to the account's and then the image's, and a change leaves the others as they are.",
    evidence="API model: the documentation of `InstanceMetadataOptionsRequest.HttpTokens`, `Image.ImdsSupport` and"
    " `ModifyInstanceMetadataDefaults`.",
)


@metadata.on("RunInstances")
def default_metadata(call: Call) -> Reply:
    defaults = {name: value for name, value in call.memory(METADATA_DEFAULTS).items() if name in METADATA_OPTIONS}
    if image_to_launch(call, call.input.get("ImageId", "")).get("ImdsSupport") == "v2.0":
        defaults = {"HttpTokens": "required", "HttpPutResponseHopLimit": 2} | defaults
    if defaults:
        paths.fill(call.input, {"MetadataOptions": defaults})
    return call.proceed()


@metadata.on("ModifyInstanceMetadataOptions")
def modify_metadata(call: Call) -> Reply:
    reply = call.ask("DescribeInstances", {"InstanceIds": [call.input["InstanceId"]]})
    [current] = found_at(reply, "Reservations.Instances.MetadataOptions")
    paths.fill(call.input, {name: current[name] for name in METADATA_OPTIONS})
    return call.proceed()


@metadata.on("ModifyInstanceMetadataDefaults")
def modify_metadata_defaults(call: Call) -> Reply:
    defaults = call.memory(METADATA_DEFAULTS)
    for name, value in call.input.items():
        if value in ("no-preference", -1):
            defaults.pop(name, None)
        elif name != "DryRun":
            defaults[name] = value
    return {"Return": True}


@metadata.on("GetInstanceMetadataDefaults")
def get_metadata_defaults(call: Call) -> Reply:
    return {"AccountLevel": call.memory(METADATA_DEFAULTS) | {"ManagedBy": "account"}}


credits = Correction(
    "ec2",
    "instance-credits",
    does="A burstable instance keeps its credit option, which by default is standard for T2 and unlimited for"
    " later ones.",
    evidence="API model: the documentation of `RunInstances.CreditSpecification` and"
    " `ModifyDefaultCreditSpecification`.",
)


def default_credits(call: Call, instance_type: str) -> str:
    family = instance_type.partition(".")[0]
    built_in = "unlimited" if family in ("t3", "t3a", "t4g") else "standard"
    return str(call.memory(DEFAULT_CREDITS).get(family, built_in))


@credits.on("RunInstances")
def keep_credits(call: Call) -> Reply:
    reply = call.proceed()
    given = paths.get(call.input, "CreditSpecification.CpuCredits")
    for instance in reply["Instances"]:
        call.memory(CREDITS)[instance["InstanceId"]] = given or default_credits(call, instance["InstanceType"])
    return reply


@credits.on("DescribeInstanceCreditSpecifications")
def show_credits(call: Call) -> Reply:
    reply = call.proceed()
    for shown in reply["InstanceCreditSpecifications"]:
        shown["CpuCredits"] = call.memory(CREDITS).get(shown["InstanceId"], shown["CpuCredits"])
    return reply


@credits.on("ModifyInstanceCreditSpecification")
def modify_credits(call: Call) -> Reply:
    changed = []
    for change in call.input["InstanceCreditSpecifications"]:
        instance = instance_named(call, change["InstanceId"])
        call.memory(CREDITS)[instance.id] = change["CpuCredits"]
        changed.append({"InstanceId": instance.id})
    return {"SuccessfulInstanceCreditSpecifications": changed, "UnsuccessfulInstanceCreditSpecifications": []}


@credits.on("GetDefaultCreditSpecification", "ModifyDefaultCreditSpecification")
def family_credits(call: Call) -> Reply:
    family = call.input["InstanceFamily"]
    if "CpuCredits" in call.input:
        call.memory(DEFAULT_CREDITS)[family] = call.input["CpuCredits"]
    return {
        "InstanceFamilyCreditSpecification": {"InstanceFamily": family, "CpuCredits": default_credits(call, family)}
    }
