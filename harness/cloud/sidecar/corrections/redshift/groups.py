"""Subnet groups and parameter groups."""

from correcting import AwsError, Call, Correction, Reply

groups = Correction(
    "redshift",
    "group-changes",
    does="A subnet group can be changed, and a parameter that was set has the source `user`.",
    evidence="API model: `ModifyClusterSubnetGroup`, "
    "`ModifyClusterParameterGroup` and `DescribeClusterParameters.Source`.",
)


@groups.on("ModifyClusterSubnetGroup")
def change_subnets(call: Call) -> Reply:
    named = {"ClusterSubnetGroupName": call.input["ClusterSubnetGroupName"]}
    group = call.backend().subnet_groups.get(named["ClusterSubnetGroupName"])
    if group is not None:
        group.subnet_ids = call.input["SubnetIds"]
        group.description = call.input.get("Description", group.description)
    return {"ClusterSubnetGroup": call.ask("DescribeClusterSubnetGroups", named)["ClusterSubnetGroups"][0]}


def values_of(call: Call) -> dict[str, str]:
    name = call.input["ParameterGroupName"]
    if name not in call.backend().parameter_groups:
        raise AwsError("ClusterParameterGroupNotFound", f"ClusterParameterGroup not found: {name}")
    # By moto's group, so that a new one of the same name starts afresh.
    values: dict[str, str] = call.memory("parameters").setdefault(call.backend().parameter_groups[name], {})
    return values


@groups.on("ModifyClusterParameterGroup")
def change_parameters(call: Call) -> Reply:
    values = values_of(call)
    for parameter in call.input["Parameters"]:
        values[parameter["ParameterName"]] = parameter.get("ParameterValue", "")
    return {"ParameterGroupName": call.input["ParameterGroupName"]}


@groups.on("DescribeClusterParameters")
def describe_parameters(call: Call) -> Reply:
    values = values_of(call)
    found = [
        {"ParameterName": name, "ParameterValue": value, "Source": "user" if name in values else "engine-default"}
        for name, value in sorted((call.backend().default_params | values).items())
    ]
    if "Source" in call.input:
        found = [parameter for parameter in found if parameter["Source"] == call.input["Source"]]
    return {"Parameters": found}
