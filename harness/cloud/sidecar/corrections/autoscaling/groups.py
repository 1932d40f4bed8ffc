"""Auto Scaling groups and launch configurations."""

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


Correction(
    "autoscaling",
    "launch-configuration",
    does="A launch configuration keeps its tenancy, and its disks as they were given.",
    evidence="API model: the members that `CreateLaunchConfiguration` shares with `LaunchConfiguration`.",
).keeps(CONFIGURATION, "BlockDeviceMappings", "PlacementTenancy")
