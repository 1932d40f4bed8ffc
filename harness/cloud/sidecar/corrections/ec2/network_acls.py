"""Network ACLs and their entries."""

from correcting import AwsError, Call, Correction, Reply


def add_acl_entry(call: Call, acl_id: str, number: int, action: str, is_egress: bool, cidr: str) -> None:
    """For all protocols."""
    call.backend().create_network_acl_entry(
        network_acl_id=acl_id,
        rule_number=number,
        protocol="-1",
        rule_action=action,
        egress=is_egress,
        cidr_block=None if ":" in cidr else cidr,
        ipv6_cidr_block=cidr if ":" in cidr else None,
        icmp_code=None,
        icmp_type=None,
        port_range_from=None,
        port_range_to=None,
    )


acl_entries = Correction(
    "ec2",
    "network-acl-entries",
    does="A network ACL ends in rules that deny all. Its entries come in order, with ports only for TCP and UDP, and "
    "an ICMP type only for ICMP.",
    evidence="API model: the documentation of `CreateNetworkAclEntry.Protocol`. The last rules: AWS CLI's example of "
    "`describe-network-acls`. The order, and that unused ports are left out, are from memory.",
)


@acl_entries.on("CreateNetworkAcl")
def add_last_entries(call: Call) -> Reply:
    acl_id = call.proceed()["NetworkAcl"]["NetworkAclId"]
    for is_egress in (True, False):
        add_acl_entry(call, acl_id, 32767, "deny", is_egress, "0.0.0.0/0")
    return {"NetworkAcl": call.ask("DescribeNetworkAcls", {"NetworkAclIds": [acl_id]})["NetworkAcls"][0]}


@acl_entries.on("CreateNetworkAclEntry", "ReplaceNetworkAclEntry")
def write_entry(call: Call) -> Reply:
    if call.input["Protocol"] not in ("6", "17", "tcp", "udp"):
        call.input.pop("PortRange", None)
    if call.input["Protocol"] not in ("1", "58", "icmp"):
        call.input.pop("IcmpTypeCode", None)
    reply = call.proceed()
    entries = call.backend().get_network_acl(call.input["NetworkAclId"]).network_acl_entries
    for entry in entries:
        is_written = entry.rule_number == call.input["RuleNumber"] and entry.egress == call.input["Egress"]
        if is_written and "IcmpTypeCode" in call.input:
            entry.icmp_code = call.input["IcmpTypeCode"].get("Code")
            entry.icmp_type = call.input["IcmpTypeCode"].get("Type")
            call.confirm("IcmpTypeCode")
    entries.sort(key=lambda entry: (not entry.egress, entry.rule_number))
    return reply


acl_errors = Correction(
    "ec2",
    "network-acl-not-found",
    does="A missing network ACL is `InvalidNetworkAclID.NotFound`, and a missing entry "
    "`InvalidNetworkAclEntry.NotFound`.",
    evidence="The provider's ec2/errors.go.",
)


@acl_errors.on("DescribeNetworkAcls")
def refuse_missing_acl(call: Call) -> Reply:
    for acl_id in call.input.get("NetworkAclIds", []):
        if acl_id not in call.backend().network_acls:
            raise AwsError("InvalidNetworkAclID.NotFound", f"The network ACL '{acl_id}' does not exist", 400)
    return call.proceed()


@acl_errors.on("DeleteNetworkAclEntry", "ReplaceNetworkAclEntry")
def refuse_missing_entry(call: Call) -> Reply:
    acl = call.backend().network_acls.get(call.input["NetworkAclId"])
    number = call.input["RuleNumber"]
    if acl and (number, call.input["Egress"]) not in [(entry.rule_number, entry.egress) for entry in acl.entries]:
        raise AwsError("InvalidNetworkAclEntry.NotFound", f"The network ACL {acl.id} has no entry {number}", 400)
    return call.proceed()
