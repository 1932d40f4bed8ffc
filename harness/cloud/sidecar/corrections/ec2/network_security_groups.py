"""The rules of security groups. They stay in moto's groups, but moto does not write them."""

import ipaddress
from collections.abc import Iterator
from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply, tag_list, tags

from .common import arn_of, missing

GROUP = Object(key="GroupId", shown_by={"DescribeSecurityGroups": "SecurityGroups"})
RULE = Object(key="SecurityGroupRuleId", shown_by={"DescribeSecurityGroupRules": "SecurityGroupRules"})
PROTOCOL_NAMES = {"1": "icmp", "6": "tcp", "17": "udp", "58": "icmpv6", "all": "-1"}
RULES_PER_GROUP = 60

rules = Correction(
    "ec2",
    "security-group-rules",
    does="A rule is known by its protocol, ports and peer, and keeps a description whatever its peer. Protocols come "
    "back by name, CIDRs in canonical form, and ports only for TCP, UDP and ICMP.",
    evidence="API model: the documentation of `IpPermission`, `IpRange`, `SecurityGroupRule` and "
    "`RevokeSecurityGroupIngress`. The quota of 60: AWS's page \"Amazon VPC quotas\". That a protocol's number "
    "comes back as its name is from memory.",
)


def group_in(call: Call) -> Any:
    return find_group(call, call.input.get("GroupId") or call.input.get("GroupName", ""), call.backend().default_vpc.id)


def find_group(call: Call, name_or_id: str, vpc_id: str) -> Any:
    group = call.backend().get_security_group_by_name_or_id(name_or_id, vpc_id)
    if group is None:
        raise AwsError("InvalidGroup.NotFound", f"The security group '{name_or_id}' does not exist", 400)
    return group


def rules_of(call: Call, group: Any) -> list[Any]:
    held: list[Any] = group.egress_rules if call.operation.endswith("Egress") else group.ingress_rules
    return held


def rule_by_id(held: list[Any], rule_id: str) -> Any:
    for rule in held:
        if rule.id == rule_id:
            return rule
    raise missing("InvalidSecurityGroupRuleId.NotFound", rule_id)


def identity(rule: Any) -> tuple[Any, ...]:
    peer = rule.cidr_ipv4 or rule.cidr_ipv6 or rule.prefix_list_id or rule.source_group.get("GroupId")
    return rule.ip_protocol, rule.from_port, rule.to_port, peer


def permissions_in(call: Call) -> list[Reply]:
    """Old clients give one permission's members in the input itself."""
    if "CidrIp" in call.input:
        return [call.input | {"IpRanges": [{"CidrIp": call.input["CidrIp"]}]}]
    permissions: list[Reply] = call.input.get("IpPermissions", [])
    return permissions


def rules_in(call: Call, group: Any, permission: Reply) -> Iterator[Any]:
    """A new rule for each peer."""
    from moto.ec2.models.security_groups import SecurityGroupRule

    for member in ("IpRanges", "Ipv6Ranges", "PrefixListIds", "UserIdGroupPairs"):
        for peer in permission.get(member, []):
            is_egress = call.operation.endswith("Egress")
            rule = SecurityGroupRule(call.backend(), "-1", group.id, None, None, None, is_egress=is_egress)
            set_traffic(rule, permission)
            set_peer(call, group, rule, peer)
            yield rule


def set_traffic(rule: Any, given: Reply) -> None:
    protocol = given.get("IpProtocol", "").lower()
    protocol = PROTOCOL_NAMES.get(protocol, protocol)
    if protocol not in PROTOCOL_NAMES.values() and not protocol.isdigit():
        raise AwsError("InvalidParameterValue", f"Invalid value '{protocol}' for IP protocol. Unknown protocol.", 400)
    if protocol in ("tcp", "udp") and not ("FromPort" in given and "ToPort" in given):
        message = "Invalid value for portRange. Must specify both from and to ports with TCP/UDP."
        raise AwsError("InvalidParameterValue", message, 400)
    has_ports = protocol in ("icmp", "icmpv6", "tcp", "udp")
    rule.ip_protocol = protocol
    rule.from_port = given.get("FromPort", -1) if has_ports else None
    rule.to_port = given.get("ToPort", -1) if has_ports else None


def set_peer(call: Call, group: Any, rule: Any, peer: Reply) -> None:
    rule.ip_range = {member: canonical(peer[member]) for member in ("CidrIp", "CidrIpv6") if member in peer}
    rule.prefix_list_id = peer.get("PrefixListId")
    rule.source_group = {}
    if name := peer.get("GroupId") or peer.get("GroupName"):
        owner = peer.get("UserId") or call.account
        is_being_revoked = call.operation.startswith("Revoke") and "GroupId" in peer
        if owner == call.account and not is_being_revoked:
            name = find_group(call, name, group.vpc_id).id
        rule.source_group = {"GroupId": name, "UserId": owner}
    set_description(rule, peer.get("Description"))


def set_description(rule: Any, description: str | None) -> None:
    # moto reads a rule's description from `ip_range`, whatever its peer.
    holders = [rule.ip_range]
    if rule.source_group:
        holders.append(rule.source_group)
    for holder in holders:
        holder.pop("Description", None)
        if description:
            holder["Description"] = description


def canonical(cidr: str) -> str:
    try:
        if "/" in cidr:
            return str(ipaddress.ip_network(cidr, strict=False))
    except ValueError:
        pass
    raise AwsError("InvalidParameterValue", f"CIDR block {cidr} is malformed", 400)


@rules.on("AuthorizeSecurityGroupEgress", "AuthorizeSecurityGroupIngress")
def authorize(call: Call) -> Reply:
    if call.input.get("DryRun") or not permissions_in(call):
        return call.proceed()
    group = group_in(call)
    held = rules_of(call, group)
    added = [rule for permission in permissions_in(call) for rule in rules_in(call, group, permission)]
    identities = [identity(rule) for rule in added]
    if len(set(identities)) < len(identities):
        raise AwsError("InvalidParameterValue", "The same permission must not appear multiple times", 400)
    for rule in held:
        if identity(rule) in identities:
            message = f'the specified rule "peer: {identity(rule)[-1]}, {rule.ip_protocol.upper()}" already exists'
            raise AwsError("InvalidPermission.Duplicate", message, 400)
    for_ipv4 = [rule for rule in held + added if not rule.cidr_ipv6]
    for_ipv6 = [rule for rule in held + added if not rule.cidr_ipv4]
    if max(len(for_ipv4), len(for_ipv6)) > RULES_PER_GROUP:
        message = "The maximum number of rules per security group has been reached."
        raise AwsError("RulesPerSecurityGroupLimitExceeded", message, 400)

    for rule in added:
        rule.add_tags(tags.given_in(call.input))
    held.extend(added)
    return {"Return": True, "SecurityGroupRules": [shown_rule(call, rule) for rule in added]}


def shown_rule(call: Call, rule: Any) -> Reply:
    shown = {
        "SecurityGroupRuleId": rule.id,
        "GroupId": rule.group_id,
        "IsEgress": rule.is_egress,
        "IpProtocol": rule.ip_protocol,
        "FromPort": -1 if rule.from_port is None else rule.from_port,
        "ToPort": -1 if rule.to_port is None else rule.to_port,
        "CidrIpv4": rule.cidr_ipv4,
        "CidrIpv6": rule.cidr_ipv6,
        "PrefixListId": rule.prefix_list_id,
        "ReferencedGroupInfo": rule.referenced_group_info,
        "Description": rule.description,
        "Tags": tag_list(tags.given_in(call.input)),
    }
    show_owner(call, shown)
    return {name: value for name, value in shown.items() if value is not None}


@rules.amends(RULE)
def show_owner(call: Call, rule: Reply) -> None:
    rule["GroupOwnerId"] = call.account
    rule["SecurityGroupRuleArn"] = arn_of(call, f"security-group-rule/{rule['SecurityGroupRuleId']}")


@rules.amends(GROUP)
def show_prefix_list_descriptions(call: Call, shown: Reply) -> None:
    group = call.backend().get_security_group_from_id(shown["GroupId"])
    for member, held in (("IpPermissions", group.ingress_rules), ("IpPermissionsEgress", group.egress_rules)):
        descriptions = {identity(rule): rule.description for rule in held}
        for permission in shown.get(member, []):
            traffic = permission["IpProtocol"], permission.get("FromPort"), permission.get("ToPort")
            for peer in permission.get("PrefixListIds", []):
                if description := descriptions.get((*traffic, peer["PrefixListId"])):
                    peer["Description"] = description


@rules.on("RevokeSecurityGroupEgress", "RevokeSecurityGroupIngress")
def revoke(call: Call) -> Reply:
    rule_ids = call.input.get("SecurityGroupRuleIds", [])
    if call.input.get("DryRun") or not (rule_ids or permissions_in(call)):
        return call.proceed()
    group = group_in(call)
    held = rules_of(call, group)
    revoked = {identity(rule_by_id(held, rule_id)) for rule_id in rule_ids}
    unknown = []
    for permission in permissions_in(call):
        named = {identity(rule) for rule in rules_in(call, group, permission)}
        revoked |= named
        if not named <= set(map(identity, held)):
            unknown.append(permission)
    if unknown and group.vpc_id != call.backend().default_vpc.id:
        raise unknown_rule(call)
    held[:] = [rule for rule in held if identity(rule) not in revoked]
    return {"Return": True, "UnknownIpPermissions": unknown} if unknown else {"Return": True}


def unknown_rule(call: Call) -> AwsError:
    call.confirm()
    return AwsError("InvalidPermission.NotFound", "The specified rule does not exist in this security group.", 400)


@rules.on("UpdateSecurityGroupRuleDescriptionsEgress", "UpdateSecurityGroupRuleDescriptionsIngress")
def update_descriptions(call: Call) -> Reply:
    group = group_in(call)
    held = rules_of(call, group)
    for given in call.input.get("SecurityGroupRuleDescriptions", []):
        set_description(rule_by_id(held, given["SecurityGroupRuleId"]), given.get("Description"))
    by_identity = {identity(rule): rule for rule in held}
    for permission in permissions_in(call):
        for rule in rules_in(call, group, permission):
            if identity(rule) not in by_identity:
                raise unknown_rule(call)
            set_description(by_identity[identity(rule)], rule.description)
    return {"Return": True}


@rules.on("ModifySecurityGroupRules")
def modify(call: Call) -> Reply:
    group = group_in(call)
    for update in call.input["SecurityGroupRules"]:
        rule = rule_by_id(group.ingress_rules + group.egress_rules, update["SecurityGroupRuleId"])
        given = update["SecurityGroupRule"]
        peer = {
            "CidrIp": given.get("CidrIpv4"),
            "CidrIpv6": given.get("CidrIpv6"),
            "GroupId": given.get("ReferencedGroupId"),
            "PrefixListId": given.get("PrefixListId"),
        }
        peer = {member: value for member, value in peer.items() if value}
        if len(peer) != 1:
            # moto has the errors for these.
            return call.proceed()
        if list(peer) != [peer_member(rule)]:
            raise AwsError("InvalidParameterValue", f"Invalid rule type for security group rule '{rule.id}'.", 400)
        set_traffic(rule, given)
        set_peer(call, group, rule, peer | {"Description": given.get("Description")})
    return {"Return": True}


def peer_member(rule: Any) -> str:
    if rule.source_group:
        return "GroupId"
    if rule.prefix_list_id:
        return "PrefixListId"
    return "CidrIp" if rule.cidr_ipv4 else "CidrIpv6"
