"""Managed prefix lists."""

from typing import Any

from correcting import AwsError, Call, Correction, Reply, stable_hex

from .common import existing

# Configs often have these written out. From memory; the other lists' ids are made up.
KNOWN_IDS = {
    "eu-west-1": {"s3": "pl-6da54004", "dynamodb": "pl-6fa54006", "cloudfront.origin-facing": "pl-4fa04526"},
    "us-east-1": {"s3": "pl-63a5400a", "dynamodb": "pl-02cd2c6b", "cloudfront.origin-facing": "pl-3b927c52"},
    "us-east-2": {"s3": "pl-7ba54012", "dynamodb": "pl-4ca54025", "cloudfront.origin-facing": "pl-b6a144df"},
    "us-west-2": {"s3": "pl-68a54001", "dynamodb": "pl-00a54069", "cloudfront.origin-facing": "pl-82a045eb"},
}
# Lists that moto lacks. Their entries are from the ranges that are reserved for documentation.
MORE_LISTS = {
    "global.ipv6.cloudfront.origin-facing": "2001:db8:1::/48",
    "{region}.ec2-instance-connect": "192.0.2.0/29",
    "{region}.ipv6.ec2-instance-connect": "2001:db8:2::/56",
    "{region}.ipv6.route53-healthchecks": "2001:db8:3::/53",
    "{region}.route53-healthchecks": "198.51.100.0/24",
    "{region}.s3express": "203.0.113.0/24",
}
GATEWAY_LISTS = (".dynamodb", ".s3", ".s3express")

aws_lists = Correction(
    "ec2",
    "aws-prefix-lists",
    does="AWS's prefix lists have fixed ids. `DescribePrefixLists` has the gateway services', with their CIDRs.",
    evidence="API model: `PrefixList`. AWS's list of its managed prefix lists, from memory. The entries are moto's, "
    "or made up.",
)


@aws_lists.on(
    "CreateRoute",
    "CreateVpcEndpoint",
    "DescribeManagedPrefixLists",
    "DescribePrefixLists",
    "GetManagedPrefixListEntries",
)
def add_aws_lists(call: Call) -> Reply:
    ids = call.memory("aws prefix lists")
    if not ids:
        backend = call.backend()
        for name, cidr in MORE_LISTS.items():
            family = "IPv6" if ":" in cidr else "IPv4"
            full_name = "com.amazonaws." + name.format(region=call.region)
            backend._create_aws_managed_prefix_list(full_name, family, [{"Cidr": cidr}])
        for prefix_list in list(backend.managed_prefix_lists.values()):
            if prefix_list.owner_id == "AWS":
                fix_id(call, prefix_list)
                ids[prefix_list.id] = True
    reply = call.proceed()
    if any(shown["PrefixListId"] in ids for shown in reply.get("PrefixLists", [])):
        call.confirm("PrefixListId")
    return reply


def fix_id(call: Call, prefix_list: Any) -> None:
    lists = call.backend().managed_prefix_lists
    del lists[prefix_list.id]
    service = prefix_list.prefix_list_name.split(".", 3)[-1]
    prefix_list.id = KNOWN_IDS.get(call.region, {}).get(service) or "pl-" + stable_hex(8, call.region, service)
    prefix_list.prefix_list_arn = prefix_list.arn(call.region, "aws")
    lists[prefix_list.id] = prefix_list


@aws_lists.on("DescribePrefixLists")
def show_gateway_lists(call: Call) -> Reply:
    listed = [shown for shown in call.proceed()["PrefixLists"] if shown["PrefixListName"].endswith(GATEWAY_LISTS)]
    for shown in listed:
        entries = call.backend().managed_prefix_lists[shown["PrefixListId"]].entries[1]
        shown["Cidrs"] = [entry["Cidr"] for entry in entries]
    return {"PrefixLists": listed}


changes = Correction(
    "ec2",
    "prefix-list-changes",
    does="A change to a prefix list keeps what it does not name, can resize the list, and fails on an old version. "
    "Adding a CIDR that is there sets its description.",
    evidence="API model: the documentation of `ModifyManagedPrefixList` and its members. The error's code: the "
    "provider's ec2/errors.go. The rule for descriptions is from memory.",
)


def list_in(call: Call) -> Any:
    return existing(call.backend().managed_prefix_lists, call.input["PrefixListId"], "InvalidPrefixListID.NotFound")


@changes.on("ModifyManagedPrefixList")
def modify_list(call: Call) -> Reply:
    prefix_list = list_in(call)
    if call.input.get("CurrentVersion", prefix_list.version) != prefix_list.version:
        raise AwsError("PrefixListVersionMismatch", "The prefix list has the incorrect version number.", 400)
    call.input.setdefault("PrefixListName", prefix_list.prefix_list_name)
    prefix_list.max_entries = call.input.get("MaxEntries", prefix_list.max_entries)
    reply = call.proceed()
    latest = {entry["Cidr"]: entry for entry in prefix_list.entries.get(prefix_list.version, [])}
    prefix_list.entries[prefix_list.version] = list(latest.values())
    call.confirm("MaxEntries")
    return reply


@changes.on("DeleteManagedPrefixList", "GetManagedPrefixListEntries")
def refuse_missing_list(call: Call) -> Reply:
    list_in(call)
    return call.proceed()
