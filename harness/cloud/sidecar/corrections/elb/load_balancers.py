"""Classic Load Balancers."""

from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply, found_at, paths

BALANCER = Object(key="LoadBalancerName", shown_by={"DescribeLoadBalancers": "LoadBalancerDescriptions"})
DESYNC_MODE = "elb.http.desyncmitigationmode"


def held_balancer(call: Call) -> Any:
    name = call.input["LoadBalancerName"]
    if name not in call.backend().load_balancers:
        raise AwsError("LoadBalancerNotFound", f"There is no ACTIVE Load Balancer named '{name}'")
    return call.backend().load_balancers[name]


@Correction(
    "elb",
    "description",
    does="A load balancer has the zones of its subnets, its own security group as the source group, and a TCP health "
    "check on its first listener's instance port until one is configured.",
    evidence="API model: the shape `LoadBalancerDescription`. The zones, the source group and the first health check "
    "are from memory.",
).amends(BALANCER)
def fill_description(call: Call, balancer: dict[str, Any]) -> None:
    ec2 = call.backend("ec2")
    zones = [zone for zone, subnets in ec2.subnets.items() if set(subnets) & set(balancer.get("Subnets", []))]
    if not balancer.get("AvailabilityZones"):
        balancer["AvailabilityZones"] = sorted(zones)
    if group_ids := balancer.get("SecurityGroups"):
        group = ec2.get_security_group_from_id(group_ids[0])
        if group:
            balancer["SourceSecurityGroup"]["GroupName"] = group.name
    ports = found_at(balancer, "ListenerDescriptions.Listener.InstancePort")
    if ports and not balancer.get("HealthCheck"):
        limits = {"Interval": 30, "Timeout": 5, "UnhealthyThreshold": 2, "HealthyThreshold": 10}
        balancer["HealthCheck"] = {"Target": f"TCP:{ports[0]}", **limits}


listeners = Correction(
    "elb",
    "listeners",
    does="A listener keeps its instance protocol, in upper case. Deleting listeners leaves each of the others once.",
    evidence="API model: the documentation of `Listener.InstanceProtocol` and `DeleteLoadBalancerListeners`. The "
    "upper case is inferred from the values that it lists.",
)


@listeners.on("CreateLoadBalancer", "CreateLoadBalancerListeners")
def remember_protocols(call: Call) -> Reply:
    from moto.elb.models import FakeBackend

    reply = call.proceed()
    balancer = held_balancer(call)
    for listener in call.input["Listeners"]:
        protocol = listener.get("InstanceProtocol") or listener["Protocol"]
        call.memory("instance protocols")[balancer.name, listener["LoadBalancerPort"]] = protocol.upper()
        # Without one, moto ignores the policies that are set for this port.
        if all(backend.instance_port != listener["InstancePort"] for backend in balancer.backends):
            balancer.backends.append(FakeBackend(listener["InstancePort"]))
    return reply


@listeners.amends(BALANCER)
def show_protocols(call: Call, balancer: dict[str, Any]) -> None:
    for listener in found_at(balancer, "ListenerDescriptions.Listener"):
        place = balancer["LoadBalancerName"], listener["LoadBalancerPort"]
        listener["InstanceProtocol"] = call.memory("instance protocols").get(place, listener["Protocol"])


@listeners.on("DeleteLoadBalancerListeners")
def delete_listeners(call: Call) -> Reply:
    balancer = held_balancer(call)
    ports = call.input["LoadBalancerPorts"]
    balancer.listeners = [listener for listener in balancer.listeners if int(listener.load_balancer_port) not in ports]
    return {}


@Correction(
    "elb",
    "attributes",
    does="A load balancer keeps each attribute until it is set again. Draining takes 300 seconds and desync "
    "mitigation is defensive, unless they are set.",
    evidence="API model: the documentation of `AdditionalAttribute.Key`. The draining time: AWS CLI's example of "
    "`describe-load-balancer-attributes`.",
).on("ModifyLoadBalancerAttributes", "DescribeLoadBalancerAttributes")
def keep_attributes(call: Call) -> Reply:
    defaults = {
        "CrossZoneLoadBalancing": {"Enabled": False},
        "AccessLog": {"Enabled": False},
        "ConnectionDraining": {"Enabled": False, "Timeout": 300},
        "ConnectionSettings": {"IdleTimeout": 60},
        "AdditionalAttributes": [{"Key": DESYNC_MODE, "Value": "defensive"}],
    }
    balancer = held_balancer(call)
    # The time tells it from an earlier one of the same name.
    identity = balancer.name, balancer.created_time
    memory = call.memory("attributes")
    attributes = {name: value for name, value in call.input.get("LoadBalancerAttributes", {}).items() if value}
    earlier = memory.get(identity, defaults)
    if "AccessLog" in attributes:
        del earlier["AccessLog"]
    paths.fill(attributes, earlier)
    memory[identity] = attributes
    reply: Reply = {"LoadBalancerAttributes": paths.clone(attributes)}
    if call.operation == "ModifyLoadBalancerAttributes":
        reply["LoadBalancerName"] = balancer.name
    return reply


@Correction(
    "elb",
    "instances",
    does="An instance is registered once however often that is asked for, and the reply lists those that are.",
    evidence="API model: the replies of `RegisterInstancesWithLoadBalancer` and `DeregisterInstancesFromLoadBalancer`.",
).on("RegisterInstancesWithLoadBalancer", "DeregisterInstancesFromLoadBalancer")
def register_once(call: Call) -> Reply:
    balancer = held_balancer(call)
    instance_ids = found_at(call.input, "Instances.InstanceId")
    call.backend().deregister_instances(balancer.name, instance_ids)
    if call.operation == "RegisterInstancesWithLoadBalancer":
        call.backend().register_instances(balancer.name, instance_ids)
    return {"Instances": balancer.instances}


@Correction(
    "elb",
    "cookie-policies",
    does="A cookie policy describes its cookie's name or lifetime as an attribute.",
    evidence="AWS CLI's example of `describe-load-balancer-policies`.",
).on("DescribeLoadBalancerPolicies")
def describe_cookies(call: Call) -> Reply:
    reply = call.proceed()
    held = {policy.policy_name: policy for policy in held_balancer(call).policies}
    for shown in reply["PolicyDescriptions"]:
        policy = held[shown["PolicyName"]]
        if hasattr(policy, "cookie_name"):
            shown["PolicyAttributeDescriptions"] = [
                {"AttributeName": "CookieName", "AttributeValue": policy.cookie_name}
            ]
        if hasattr(policy, "cookie_expiration_period"):
            seconds = str(policy.cookie_expiration_period or 0)
            shown["PolicyTypeName"] = "LBCookieStickinessPolicyType"
            shown["PolicyAttributeDescriptions"] = [
                {"AttributeName": "CookieExpirationPeriod", "AttributeValue": seconds}
            ]
    return reply
