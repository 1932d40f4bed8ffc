"""Look-ups and errors that EC2's corrections share."""

from typing import Any

from correcting import AwsError, Call, found_at


def missing(code: str, name: str) -> AwsError:
    return AwsError(code, f"The ID '{name}' does not exist", 400)


def existing(objects: dict[str, Any], name: str, code: str) -> Any:
    """One of moto's objects."""
    if name not in objects:
        raise missing(code, name)
    return objects[name]


def subnet_named(call: Call, subnet_id: str) -> Any:
    subnets = {subnet.id: subnet for subnet in call.backend().describe_subnets()}
    return existing(subnets, subnet_id, "InvalidSubnetID.NotFound")


def arn_of(call: Call, resource: str) -> str:
    return f"arn:{call.partition}:ec2:{call.region}:{call.account}:{resource}"


def accounts_in(call: Call, member: str) -> list[str]:
    """A list of the input's, in which `self` stands for the caller."""
    return [call.account if account == "self" else account for account in call.input.get(member, [])]


def tags_for(input: dict[str, Any], resource_type: str) -> dict[str, str]:
    """Those that a request gives to one type of the resources that it makes."""
    wanted = [one for one in input.get("TagSpecifications", []) if one.get("ResourceType") == resource_type]
    return {tag["Key"]: tag.get("Value", "") for tag in found_at(wanted, "Tags")}
