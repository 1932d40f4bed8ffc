"""Load balancers, and the tags of the whole service."""

from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply, paths

BALANCER = Object(
    key="LoadBalancerArn",
    created_by=["CreateLoadBalancer"],
    updated_by=["SetSecurityGroups", "SetSubnets", "SetIpAddressType"],
    shown_by={"CreateLoadBalancer": "LoadBalancers", "DescribeLoadBalancers": "LoadBalancers"},
)
TYPE_IN_ARN = {"network": "net", "gateway": "gwy"}
MOST_TAGS = 50

settings = Correction(
    "elbv2",
    "load-balancer-settings",
    does="A load balancer keeps its address type, its pools and its setting for PrivateLink traffic. It faces the "
    "internet unless it is made internal.",
    evidence="API model: `LoadBalancer` has these members of `CreateLoadBalancer` and of the `Set` operations.",
).keeps(
    BALANCER,
    "CustomerOwnedIpv4Pool",
    "EnablePrefixForIpv6SourceNat",
    "EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic",
    "IpAddressType",
    "IpamPools",
)


@settings.on("CreateLoadBalancer", "SetIpAddressType")
def fit_to_moto(call: Call) -> Reply:
    if call.input.get("IpAddressType") == "dualstack-without-public-ipv4":
        call.input["IpAddressType"] = "dualstack"
    if call.operation == "CreateLoadBalancer" and call.input.get("Type") != "gateway":
        call.input.setdefault("Scheme", "internet-facing")
    return call.proceed()


subnets = Correction(
    "elbv2",
    "subnet-mappings",
    does="A load balancer keeps the addresses that its subnets are mapped to. Only an Application Load Balancer "
    "needs two zones.",
    evidence="API model: `LoadBalancerAddress` has the members of `SubnetMapping`; the documentation of `SetSubnets`.",
)


@subnets.on("CreateLoadBalancer", "DescribeLoadBalancers")
def show_addresses(call: Call) -> Reply:
    reply = call.proceed()
    memory = call.memory("subnet mappings")
    for balancer in reply["LoadBalancers"]:
        if call.operation == "CreateLoadBalancer":
            memory[balancer["LoadBalancerArn"]] = call.input.get("SubnetMappings", [])
        mappings = {mapping["SubnetId"]: mapping for mapping in memory.get(balancer["LoadBalancerArn"], [])}
        for zone in balancer["AvailabilityZones"]:
            if address := address_in(mappings.get(zone["SubnetId"], {})):
                zone["LoadBalancerAddresses"] = [address]
    return reply


def address_in(mapping: dict[str, Any]) -> dict[str, Any]:
    members = ("AllocationId", "PrivateIPv4Address", "IPv6Address")
    return {member: mapping[member] for member in members if mapping.get(member)}


@subnets.on("SetSubnets")
def set_subnets(call: Call) -> Reply:
    arn = call.input["LoadBalancerArn"]
    balancer = call.backend().load_balancers.get(arn)
    subnet_ids = call.input.get("Subnets") or paths.found_at(call.input, "SubnetMappings.SubnetId")
    if balancer is not None and balancer.type != "application" and len(subnet_ids) == 1:
        subnet = call.backend("ec2").get_subnet(subnet_ids[0])
        balancer.subnets = [subnet]
        reply = {"AvailabilityZones": [{"SubnetId": subnet.id, "ZoneName": subnet.availability_zone}]}
    else:
        reply = call.proceed()
    call.memory("subnet mappings")[arn] = call.input.get("SubnetMappings", [])
    return reply


@Correction(
    "elbv2",
    "load-balancer-arn",
    does="The ARN of a Network Load Balancer has `net`, and that of a Gateway Load Balancer `gwy`, in place of `app`.",
    evidence="AWS CLI's example of `create-load-balancer`.",
).on("CreateLoadBalancer")
def name_by_type(call: Call) -> Reply:
    reply = call.proceed()
    shown = reply["LoadBalancers"][0]
    if shown["Type"] in TYPE_IN_ARN:
        backend = call.backend()
        balancer = backend.load_balancers.pop(shown["LoadBalancerArn"])
        backend.tagging_service.delete_all_tags_for_resource(balancer.arn)
        balancer.arn = balancer.arn.replace(":loadbalancer/app/", f":loadbalancer/{TYPE_IN_ARN[shown['Type']]}/")
        backend.load_balancers[balancer.arn] = balancer
        backend.tagging_service.tag_resource(balancer.arn, call.input.get("Tags"))
        shown["LoadBalancerArn"] = balancer.arn
    return reply


@Correction(
    "elbv2",
    "capacity-reservation",
    does="A load balancer keeps its minimum capacity until that is reset.",
    evidence="API model: the shapes of `ModifyCapacityReservation` and `DescribeCapacityReservation`.",
).on("ModifyCapacityReservation", "DescribeCapacityReservation")
def reserve_capacity(call: Call) -> Reply:
    arn = call.input["LoadBalancerArn"]
    memory = call.memory("capacity reservations")
    if call.operation == "DescribeCapacityReservation":
        reserved: Reply = memory.get(arn, {})
        return call.proceed() | reserved
    memory.pop(arn, None)
    if not call.input.get("ResetCapacityReservation"):
        memory[arn] = {"MinimumLoadBalancerCapacity": call.input.get("MinimumLoadBalancerCapacity", {})}
    return call.ask("DescribeCapacityReservation", {"LoadBalancerArn": arn})


@Correction(
    "elbv2",
    "fifty-tags",
    does="A resource may have 50 tags.",
    evidence='AWS\'s page "Tags for your Application Load Balancer".',
).on("AddTags")
def add_more_than_ten(call: Call) -> Reply:
    try:
        return call.proceed()
    except AwsError as error:
        if "TooManyTags" not in error.code:
            raise
        tagger = call.backend().tagging_service
        for arn in call.input["ResourceArns"]:
            keys = {*tagger.get_tag_dict_for_resource(arn), *paths.found_at(call.input, "Tags.Key")}
            if len(keys) > MOST_TAGS:
                raise
            tagger.tag_resource(arn, call.input["Tags"])
    return {}
