"""What is attached to a group: metrics, notifications, traffic sources and refreshes."""

import uuid
from datetime import UTC, datetime
from typing import Any

from correcting import AwsError, Call, Correction, Reply, direct, found_at

from .groups import GROUP, group_named

METRICS = [
    "GroupMinSize",
    "GroupMaxSize",
    "GroupDesiredCapacity",
    "GroupInServiceInstances",
    "GroupPendingInstances",
    "GroupStandbyInstances",
    "GroupTerminatingInstances",
    "GroupTotalInstances",
    "GroupInServiceCapacity",
    "GroupPendingCapacity",
    "GroupStandbyCapacity",
    "GroupTerminatingCapacity",
    "GroupTotalCapacity",
]


@Correction(
    "autoscaling",
    "metrics",
    does="Enabling or disabling some of a group's metrics leaves the others as they are.",
    evidence="API model: the documentation of `EnableMetricsCollection.Metrics` and"
    " `DisableMetricsCollection.Metrics`.",
).on("EnableMetricsCollection", "DisableMetricsCollection")
def switch_metrics(call: Call) -> Reply:
    group = group_named(call)
    if call.operation == "EnableMetricsCollection":
        group.metrics = sorted({*group.metrics, *(call.input.get("Metrics") or METRICS)})
    else:
        group.metrics = sorted(set(group.metrics) - set(call.input.get("Metrics") or group.metrics))
    return {}


notifications = Correction(
    "autoscaling",
    "notifications",
    does="A group keeps the types of notification for each topic, and lists each type on its own.",
    evidence="API model: `PutNotificationConfiguration` and `NotificationConfiguration`.",
)


@notifications.on("PutNotificationConfiguration", "DeleteNotificationConfiguration")
def put_notifications(call: Call) -> Reply:
    types = call.input.get("NotificationTypes", [])
    call.memory("notifications")[group_named(call).name, call.input["TopicARN"]] = types
    return {}


@notifications.on("DescribeNotificationConfigurations")
def describe_notifications(call: Call) -> Reply:
    names = call.input.get("AutoScalingGroupNames")
    found = []
    for (name, topic), types in call.memory("notifications").items():
        if not names or name in names:
            found += [{"AutoScalingGroupName": name, "TopicARN": topic, "NotificationType": one} for one in types]
    return {"NotificationConfigurations": found}


traffic = Correction(
    "autoscaling",
    "traffic-sources",
    does="A group's traffic sources are its load balancers and target groups, however they were attached.",
    evidence="API model: the documentation of `AttachTrafficSources`, `DescribeTrafficSources` and"
    " `TrafficSourceIdentifier`.",
)


def type_of(identifier: str) -> str:
    if not identifier.startswith("arn:"):
        return "elb"
    return "vpc-lattice" if ":vpc-lattice:" in identifier else "elbv2"


def lattice_groups(call: Call, group: Any) -> list[str]:
    identifiers: list[str] = call.memory("lattice target groups").setdefault(group.arn, [])
    return identifiers


def sources_of(call: Call, group: Any) -> list[dict[str, str]]:
    identifiers = [*group.load_balancer_names, *group.target_group_arns, *lattice_groups(call, group)]
    return [{"Identifier": identifier, "Type": type_of(identifier)} for identifier in identifiers]


@traffic.on("CreateAutoScalingGroup", "AttachTrafficSources", "DetachTrafficSources")
def change_sources(call: Call) -> Reply:
    reply = call.proceed() if call.operation == "CreateAutoScalingGroup" else {}
    group = group_named(call)
    verb = "Detach" if call.operation == "DetachTrafficSources" else "Attach"
    named = {"AutoScalingGroupName": group.name}
    for identifier in found_at(call.input, "TrafficSources.Identifier"):
        if type_of(identifier) == "elb":
            call.ask(f"{verb}LoadBalancers", named | {"LoadBalancerNames": [identifier]})
        elif type_of(identifier) == "elbv2":
            call.ask(f"{verb}LoadBalancerTargetGroups", named | {"TargetGroupARNs": [identifier]})
        elif verb == "Attach":
            lattice_groups(call, group).append(identifier)
        elif identifier in lattice_groups(call, group):
            lattice_groups(call, group).remove(identifier)
    return reply


@traffic.on("DescribeTrafficSources")
def describe_sources(call: Call) -> Reply:
    wanted = call.input.get("TrafficSourceType")
    sources = [source for source in sources_of(call, group_named(call)) if wanted in (None, source["Type"])]
    return {"TrafficSources": [source | {"State": "InService"} for source in sources]}


@traffic.amends(GROUP)
def show_sources(call: Call, group: dict[str, Any]) -> None:
    if sources := sources_of(call, call.backend().autoscaling_groups[group["AutoScalingGroupName"]]):
        group["TrafficSources"] = sources


refreshes = Correction(
    "autoscaling",
    "instance-refresh",
    does="An instance refresh succeeds and gives the group its desired configuration. Here it replaces no instance.",
    evidence="API model: the documentation of `StartInstanceRefresh.DesiredConfiguration`, and `InstanceRefresh`.",
)


@refreshes.on("StartInstanceRefresh")
def start_refresh(call: Call) -> Reply:
    named = {"AutoScalingGroupName": group_named(call).name}
    if desired := call.input.get("DesiredConfiguration"):
        call.ask("UpdateAutoScalingGroup", named | desired)
    refresh_id = str(uuid.uuid4())
    now = datetime.now(UTC)
    outcome = {"Status": "Successful", "PercentageComplete": 100, "StartTime": now, "EndTime": now}
    call.memory("refreshes")[named["AutoScalingGroupName"], refresh_id] = call.input | outcome
    return {"InstanceRefreshId": refresh_id}


@refreshes.on("DescribeInstanceRefreshes")
def describe_refreshes(call: Call) -> Reply:
    group = group_named(call)
    ids = call.input.get("InstanceRefreshIds")
    found = []
    for (name, refresh_id), refresh in reversed(call.memory("refreshes").items()):
        if name == group.name and (not ids or refresh_id in ids):
            found.append(refresh | {"InstanceRefreshId": refresh_id})
    return {"InstanceRefreshes": found}


@refreshes.on("CancelInstanceRefresh")
def cancel_refresh(call: Call) -> Reply:
    raise AwsError("ActiveInstanceRefreshNotFound", f"No refresh is in progress for {group_named(call).name}")


@Correction(
    "autoscaling",
    "policies-of-services",
    does="A group's policies include those that another service put on it, as GameLift does.",
    evidence="The provider's read of `aws_gamelift_game_server_group`, which finds its policy with `DescribePolicies`.",
).on("DescribePolicies")
def add_motos_policies(call: Call) -> Reply:
    reply = call.proceed()
    # The harness's model of GameLift writes to moto itself, and not to the declared resource.
    if call.backend().policies:
        motos = direct.ask_moto(direct.request_for(call.caller, call.model, call.input))
        reply["ScalingPolicies"] += motos["ScalingPolicies"]
    return reply
