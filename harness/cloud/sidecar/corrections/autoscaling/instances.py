"""The instances that a group launches and terminates."""

import functools
import math
from typing import Any

from correcting import AwsError, Call, Correction, Reply, paths, tag_list

from .groups import GROUP, group_named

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

    request = launch_request(group) | {
        "MinCount": 1,
        "MaxCount": 1,
        # Termination protection does not hold against a group.
        "DisableApiTermination": False,
        "TagSpecifications": [{"ResourceType": "instance", "Tags": tag_list(tags | {ASG_NAME_TAG: group.name})}],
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
