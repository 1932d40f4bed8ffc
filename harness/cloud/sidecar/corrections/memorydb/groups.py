"""Subnet groups, parameter groups and ACLs. Each is declared, so it keeps whatever is added to an input."""

from correcting import AwsError, Call, Correction, Reply

groups = Correction(
    "memorydb",
    "group-contents",
    does="A subnet group shows its VPC and subnets, a parameter group keeps its values, and an ACL its users.",
    evidence="API model: the shape `SubnetGroup`, `UpdateParameterGroup`, `ResetParameterGroup` and `UpdateACL`.",
)


@groups.on("CreateSubnetGroup", "UpdateSubnetGroup")
def look_up_subnets(call: Call) -> Reply:
    if ids := call.input.get("SubnetIds"):
        try:
            found = call.ask("DescribeSubnets", {"SubnetIds": ids}, service="ec2")["Subnets"]
        except AwsError:
            raise AwsError("InvalidSubnet", f"Some input subnets in {ids} are invalid.") from None
        call.input["VpcId"] = found[0]["VpcId"]
        call.input["Subnets"] = [
            {"Identifier": subnet["SubnetId"], "AvailabilityZone": {"Name": subnet["AvailabilityZone"]}}
            for subnet in found
        ]
    return call.proceed()


def values_of(call: Call) -> dict[str, str]:
    name = call.input["ParameterGroupName"]
    if name.startswith("default."):
        return {}
    group = call.memory("parameter_group").get((name,))
    if group is None:
        raise AwsError("ParameterGroupNotFoundFault", f"Parameter group {name} not found.")
    values: dict[str, str] = group.setdefault("values", {})
    return values


@groups.on("UpdateParameterGroup", "ResetParameterGroup")
def change_parameters(call: Call) -> Reply:
    values = values_of(call)
    if call.input.get("AllParameters"):
        values.clear()
    for name in call.input.get("ParameterNames", []):
        values.pop(name, None)
    for parameter in call.input.get("ParameterNameValues", []):
        values[parameter["ParameterName"]] = parameter["ParameterValue"]
    described = call.ask("DescribeParameterGroups", {"ParameterGroupName": call.input["ParameterGroupName"]})
    return {"ParameterGroup": described["ParameterGroups"][0]}


@groups.on("DescribeParameters")
def describe_parameters(call: Call) -> Reply:
    return {"Parameters": [{"Name": name, "Value": value} for name, value in sorted(values_of(call).items())]}


@groups.on("UpdateACL")
def change_users(call: Call) -> Reply:
    acl = call.memory("acl").get((call.input["ACLName"],), {})
    names = dict.fromkeys([*acl.get("UserNames", []), *call.input.get("UserNamesToAdd", [])])
    call.input["UserNames"] = [name for name in names if name not in call.input.get("UserNamesToRemove", [])]
    return call.proceed()
