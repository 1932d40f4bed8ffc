"""Auto Scaling groups and launch configurations."""

import functools
import math
from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply, paths

GROUP = Object(
    key="AutoScalingGroupName",
    created_by=["CreateAutoScalingGroup"],
    updated_by=["UpdateAutoScalingGroup"],
    shown_by={"DescribeAutoScalingGroups": "AutoScalingGroups"},
)
CONFIGURATION = Object(
    key="LaunchConfigurationName",
    created_by=["CreateLaunchConfiguration"],
    shown_by={"DescribeLaunchConfigurations": "LaunchConfigurations"},
)
DISTRIBUTION = {
    "OnDemandAllocationStrategy": "prioritized",
    "OnDemandBaseCapacity": 0,
    "OnDemandPercentageAboveBaseCapacity": 100,
    "SpotAllocationStrategy": "lowest-price",
}
# The memories whose keys begin with a group's name.
PARTS = ("lifecycle_hook", "notifications", "policy", "refreshes", "scheduled_action")


def group_named(call: Call) -> Any:
    name = call.input["AutoScalingGroupName"]
    if name not in call.backend().autoscaling_groups:
        raise AwsError("ValidationError", f"AutoScalingGroup name not found - AutoScalingGroup '{name}' not found", 400)
    return call.backend().autoscaling_groups[name]


settings = Correction(
    "autoscaling",
    "group-settings",
    does="A group keeps each setting as last written, and forgets those that are cleared with -1, 0 or an empty text.",
    evidence="API model: the members that `CreateAutoScalingGroup` and `UpdateAutoScalingGroup` share with"
    " `AutoScalingGroup`, and their documentation.",
)


@settings.amends(GROUP)
def drop_cleared(_call: Call, group: dict[str, Any]) -> None:
    cleared = {
        "DefaultInstanceWarmup": -1,
        "InstanceMaintenancePolicy": {"MinHealthyPercentage": -1, "MaxHealthyPercentage": -1},
        "MaxInstanceLifetime": 0,
        "PlacementGroup": "",
    }
    for name, value in cleared.items():
        if group.get(name) == value:
            del group[name]


@settings.on("CreateAutoScalingGroup")
def default_grace_period(call: Call) -> Reply:
    call.input.setdefault("HealthCheckGracePeriod", 0)
    return call.proceed()


settings.keeps(
    GROUP,
    "AvailabilityZoneImpairmentPolicy",
    "CapacityRebalance",
    "Context",
    "DefaultCooldown",
    "DefaultInstanceWarmup",
    "DeletionProtection",
    "DesiredCapacityType",
    "HealthCheckGracePeriod",
    "InstanceLifecyclePolicy",
    "InstanceMaintenancePolicy",
    "MaxInstanceLifetime",
    "PlacementGroup",
    "ServiceLinkedRoleARN",
    "TerminationPolicies",
    AvailabilityZoneDistribution={"CapacityDistributionStrategy": "balanced-best-effort"},
    CapacityReservationSpecification={"CapacityReservationPreference": "default"},
)

lifetime = Correction(
    "autoscaling",
    "group-lifetime",
    does="A group's name is taken while it exists. It is made with its hooks, and its hooks, policies and"
    " actions go with it.",
    evidence="API model: the errors and `LifecycleHookSpecificationList` of `CreateAutoScalingGroup`, and the "
    "documentation of `DeleteAutoScalingGroup`. That hooks and actions go too is inferred.",
)


@lifetime.on("CreateAutoScalingGroup")
def create_group(call: Call) -> Reply:
    name = call.input["AutoScalingGroupName"]
    if name in call.backend().autoscaling_groups:
        raise AwsError("AlreadyExists", f"AutoScalingGroup by this name already exists - {name}")
    reply = call.proceed()
    for hook in call.input.get("LifecycleHookSpecificationList", []):
        call.ask("PutLifecycleHook", hook | {"AutoScalingGroupName": name})
    return reply


@lifetime.on("DeleteAutoScalingGroup")
def delete_group(call: Call) -> Reply:
    group = group_named(call)
    for state in group.instance_states:
        state.protected_from_scale_in = False
    reply = call.proceed()
    for memory in map(call.memory, PARTS):
        for key in [key for key in memory if key[0] == group.name]:
            del memory[key]
    return reply


@lifetime.on("PutLifecycleHook", "PutScalingPolicy", "PutScheduledUpdateGroupAction")
def require_group(call: Call) -> Reply:
    group_named(call)
    return call.proceed()


source = Correction(
    "autoscaling",
    "launch-source",
    does="A group shows only the last of a configuration, a template and a mixed policy, whose defaults are filled in.",
    evidence="API model: the documentation of the members of `InstancesDistribution`. That the last source displaces "
    "the others is inferred from `UpdateAutoScalingGroup`, which takes only one.",
)


@source.on("UpdateAutoScalingGroup")
def update_source(call: Call) -> Reply:
    group = group_named(call)
    earlier = group.mixed_instances_policy
    if "LaunchConfigurationName" in call.input:
        group.ec2_launch_template = None
    elif "LaunchTemplate" not in call.input and earlier:
        # moto forgets a policy that an update leaves out.
        policy = call.input.setdefault("MixedInstancesPolicy", {})
        template = paths.clone(earlier["LaunchTemplate"])
        del template["LaunchTemplateSpecification"]["LaunchTemplateName"]
        policy.setdefault("LaunchTemplate", template)
        paths.fill(policy, {"InstancesDistribution": earlier.get("InstancesDistribution", {})})
    reply = call.proceed()
    if group.ec2_launch_template:
        group.launch_config = None
        group.launch_configuration_name = None
    return reply


@source.amends(GROUP)
def show_source(call: Call, group: dict[str, Any]) -> None:
    policy = group.get("MixedInstancesPolicy")
    if not policy:
        return
    group.pop("LaunchTemplate", None)
    distribution = policy.setdefault("InstancesDistribution", {})
    paths.fill(distribution, DISTRIBUTION)
    if distribution["SpotAllocationStrategy"] == "lowest-price":
        distribution.setdefault("SpotInstancePools", 2)
    else:
        distribution.pop("SpotInstancePools", None)
    if not distribution.get("SpotMaxPrice"):
        distribution.pop("SpotMaxPrice", None)
    for reference in paths.found_at(policy, "LaunchTemplate.Overrides.LaunchTemplateSpecification"):
        for template in call.backend("ec2").launch_templates.values():
            if template.id == reference.get("LaunchTemplateId") or template.name == reference.get("LaunchTemplateName"):
                reference.update(LaunchTemplateId=template.id, LaunchTemplateName=template.name)


capacity = Correction(
    "autoscaling",
    "capacity",
    does="A group launches instances as EC2 does, spread over its subnets, until their weights meet its desired"
    " capacity.",
    evidence="API model: the documentation of `DesiredCapacity` and `LaunchTemplateOverrides.WeightedCapacity`. The "
    "spread over subnets is from memory.",
)


@capacity.on("CreateAutoScalingGroup")
def launch_first_instances(call: Call) -> Reply:
    desired = call.input.get("DesiredCapacity", call.input["MinSize"])
    call.input["DesiredCapacity"] = 0
    reply = call.proceed()
    group = group_named(call)
    # All of moto's scaling goes through these two methods. moto's versions miscount, and crash on many templates.
    group.set_desired_capacity = functools.partial(scale, call, group)
    group.replace_autoscaling_group_instances = functools.partial(launch, call, group)
    try:
        group.set_desired_capacity(desired)
    except AwsError as error:
        del call.backend().autoscaling_groups[group.name]
        raise AwsError("ValidationError", error.message, 400) from error
    return reply


def first_override(group: Any) -> dict[str, Any]:
    overrides = paths.found_at(group.mixed_instances_policy, "LaunchTemplate.Overrides")
    return dict(overrides[0]) if overrides else {}


def scale(call: Call, group: Any, desired: int | None) -> None:
    group.desired_capacity = group.min_size if desired is None else desired
    weight = int(first_override(group).get("WeightedCapacity") or 1)
    lacking = math.ceil(group.desired_capacity / weight) - len(group.active_instances())
    if lacking > 0:
        launch(call, group, lacking, group.get_propagated_tags())
    elif lacking < 0:
        surplus = [state for state in group.instance_states if not state.protected_from_scale_in][:-lacking]
        for state in surplus:
            group.ec2_backend.terminate_instances([state.instance_id])
            group.instance_states.remove(state)
    call.backend().update_attached_elbs(group.name)
    call.backend().update_attached_target_groups(group.name)


def launch(call: Call, group: Any, count: int, tags: dict[str, str]) -> None:
    from moto.autoscaling.models import ASG_NAME_TAG, InstanceState

    tag_list = [{"Key": key, "Value": value} for key, value in (tags | {ASG_NAME_TAG: group.name}).items()]
    request = launch_request(group) | {
        "MinCount": 1,
        "MaxCount": 1,
        # Termination protection does not hold against a group.
        "DisableApiTermination": False,
        "TagSpecifications": [{"ResourceType": "instance", "Tags": tag_list}],
    }
    places = [{"Placement": {"AvailabilityZone": zone}} for zone in group.availability_zones]
    if group.vpc_zone_identifier:
        places = [{"SubnetId": subnet_id} for subnet_id in group.vpc_zone_identifier.split(",")]
    for _ in range(count):
        place = places[len(group.instance_states) % len(places)]
        [shown] = call.ask("RunInstances", request | place, service="ec2")["Instances"]
        instance = group.ec2_backend.get_instance(shown["InstanceId"])
        is_protected = group.new_instances_protected_from_scale_in
        group.instance_states.append(
            InstanceState(instance, protected_from_scale_in=is_protected, autoscaling_group=group)
        )


def launch_request(group: Any) -> dict[str, Any]:
    if template := group.ec2_launch_template:
        request = {"LaunchTemplate": {"LaunchTemplateId": template.id, "Version": group.launch_template_version}}
        override = first_override(group)
        if "InstanceType" in override:
            request["InstanceType"] = override["InstanceType"]
        return request
    configuration = group.launch_config
    return {
        "ImageId": configuration.image_id,
        "InstanceType": configuration.instance_type,
        "SecurityGroups": configuration.security_groups,
    }


@capacity.amends(GROUP)
def show_weights(_call: Call, group: dict[str, Any]) -> None:
    overrides = paths.found_at(group, "MixedInstancesPolicy.LaunchTemplate.Overrides")
    if overrides and "WeightedCapacity" in overrides[0]:
        for instance in group["Instances"]:
            instance["WeightedCapacity"] = overrides[0]["WeightedCapacity"]


@Correction(
    "autoscaling",
    "scale-in-after-protection",
    does="Instances beyond the desired capacity are terminated once they lose their protection.",
    evidence="AWS's user guide, on instance scale-in protection: a scale-in waits until the protection is disabled.",
).on("SetInstanceProtection")
def resume_scale_in(call: Call) -> Reply:
    reply = call.proceed()
    group = group_named(call)
    group.set_desired_capacity(group.desired_capacity)
    call.confirm()
    return reply


Correction(
    "autoscaling",
    "launch-configuration",
    does="A launch configuration keeps its tenancy, and its disks as they were given.",
    evidence="API model: the members that `CreateLaunchConfiguration` shares with `LaunchConfiguration`.",
).keeps(CONFIGURATION, "BlockDeviceMappings", "PlacementTenancy")
