"""Parameter groups, option groups and subnet groups."""

from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply

from . import engines
from .kinds import CLUSTER, INSTANCE, picked

default_groups = Correction(
    "rds",
    "default-groups",
    does="Each engine family has default parameter and option groups, and the default VPC has a subnet group.",
    evidence="API model: `DBParameterGroupName` and `DBClusterParameterGroupName` of the create operations. The "
    "names follow the AWS CLI's examples for `rds create-db-instance` and `rds create-db-cluster`.",
)


@default_groups.on(
    "CreateDBCluster",
    "CreateDBInstance",
    "DescribeDBClusterParameterGroups",
    "DescribeDBClusterParameters",
    "DescribeDBParameterGroups",
    "DescribeDBParameters",
    "DescribeDBSubnetGroups",
    "DescribeOptionGroups",
    "ModifyDBInstance",
)
def make_named_defaults(call: Call) -> Reply:
    """They are made when they are first named."""
    if call.operation.startswith("Create"):
        call.input.setdefault("DBSubnetGroupName", "default")
    if call.input.get("DBSubnetGroupName") == "default":
        make_default_subnet_group(call)
    if call.input.get("OptionGroupName", "").startswith("default:"):
        make_default_option_group(call, call.input["OptionGroupName"])
    if call.input.get("DBParameterGroupName", "").startswith("default."):
        make_default_parameter_groups(call, call.input["DBParameterGroupName"])
    if call.input.get("DBClusterParameterGroupName", "").startswith("default."):
        make_default_parameter_groups(call, call.input["DBClusterParameterGroupName"])
    return call.proceed()


def make_default_subnet_group(call: Call) -> None:
    backend = call.backend()
    if "default" in backend.subnet_groups:
        return
    subnets = [subnet for subnet in call.backend("ec2").describe_subnets() if subnet.default_for_az]
    if subnets:
        backend.create_db_subnet_group("default", "default", subnets, [])


def make_default_option_group(call: Call, name: str) -> None:
    from moto.rds.models import OptionGroup

    backend = call.backend()
    for engine, versions in engines.VERSIONS.items():
        for version in versions:
            if name == engines.default_option_group(engine, version) and name not in backend.option_groups:
                major = engines.major_version(engine, version)
                description = f"Default option group for {engine} {major}"
                backend.option_groups[name] = OptionGroup(backend, name, engine, major, description)


def make_default_parameter_groups(call: Call, name: str) -> None:
    from moto.rds.models import DBClusterParameterGroup, DBParameterGroup

    backend = call.backend()
    family = name.removeprefix("default.")
    if name not in backend.db_parameter_groups:
        description = f"Default parameter group for {family}"
        backend.db_parameter_groups[name] = DBParameterGroup(backend, name, description, family)
    if name not in backend.db_cluster_parameter_groups:
        description = f"Default cluster parameter group for {family}"
        backend.db_cluster_parameter_groups[name] = DBClusterParameterGroup(backend, name, description, family)


@default_groups.amends(INSTANCE)
def name_an_instances_defaults(call: Call, instance: dict[str, Any]) -> None:
    engine = instance["Engine"]
    version = instance["EngineVersion"]
    for group in instance["DBParameterGroups"]:
        if group["DBParameterGroupName"].startswith("default."):
            group["DBParameterGroupName"] = f"default.{engines.family(engine, version)}"
    for group in instance["OptionGroupMemberships"]:
        if group["OptionGroupName"].startswith("default:"):
            group["OptionGroupName"] = engines.default_option_group(engine, version)


@default_groups.amends(CLUSTER)
def name_a_clusters_default(call: Call, cluster: dict[str, Any]) -> None:
    if cluster["DBClusterParameterGroup"].startswith("default."):
        cluster["DBClusterParameterGroup"] = f"default.{engines.family(cluster['Engine'], cluster['EngineVersion'])}"


parameters = Correction(
    "rds",
    "parameters",
    does="A parameter that was set has the source `user` until it is reset, and a missing group is an error.",
    evidence="API model: `DescribeDBParameters.Source`, "
    "`ResetDBParameterGroup` and the errors of `DescribeDBParameterGroups`.",
)


def motos_parameter_group(call: Call) -> Any:
    name = call.input["DBParameterGroupName"]
    if name not in call.backend().db_parameter_groups:
        raise AwsError("DBParameterGroupNotFound", f"DBParameterGroup not found: {name}")
    return call.backend().db_parameter_groups[name]


@parameters.on("DescribeDBParameters", "DescribeDBClusterParameters")
def show_source(call: Call) -> Reply:
    reply = call.proceed()
    if call.input.get("Source", "user") != "user":
        return {"Parameters": []}
    for parameter in reply["Parameters"]:
        parameter["Source"] = "user"
        parameter["IsModifiable"] = True
    return reply


@parameters.on("DescribeDBParameterGroups")
def refuse_a_missing_group(call: Call) -> Reply:
    if "DBParameterGroupName" in call.input:
        call.input["DBParameterGroupName"] = motos_parameter_group(call).name
    return call.proceed()


@parameters.on("ResetDBParameterGroup")
def reset(call: Call) -> Reply:
    group = motos_parameter_group(call)
    if call.input.get("ResetAllParameters"):
        group.parameters.clear()
    for parameter in call.input.get("Parameters", []):
        group.parameters.pop(parameter["ParameterName"], None)
    return {"DBParameterGroupName": group.name}


options = Correction(
    "rds",
    "option-groups",
    does="An option group can be for any current major version, and its options keep their port, version and groups.",
    evidence="API model: the shapes `OptionConfiguration` and `Option`; versions as in `rds-engine-catalogue`.",
)
OPTION_GROUP = Object(
    key="OptionGroupName",
    shown_by={"DescribeOptionGroups": "OptionGroupsList", "ModifyOptionGroup": "OptionGroup"},
)


@options.on("CreateOptionGroup")
def create_option_group(call: Call) -> Reply:
    engine = call.input["EngineName"]
    major = call.input["MajorEngineVersion"]
    if major not in {engines.major_version(engine, version) for version in engines.VERSIONS.get(engine, [])}:
        return call.proceed()
    # moto's own list of versions is years old.
    call.input |= {"EngineName": "mysql", "MajorEngineVersion": "8.0"}
    reply = call.proceed()
    group = call.backend().option_groups[call.input["OptionGroupName"]]
    group.engine_name = engine
    group.major_engine_version = major
    reply["OptionGroup"] |= {"EngineName": engine, "MajorEngineVersion": major}
    return reply


@options.amends(OPTION_GROUP)
def show_options(call: Call, group: dict[str, Any]) -> None:
    written = call.memory("options")
    for option in call.input.get("OptionsToInclude", []):
        written[group["OptionGroupName"], option["OptionName"]] = option
    for option in group.get("Options", []):
        given = written.get((group["OptionGroupName"], option["OptionName"]), {})
        option |= picked(given, "Port", "OptionVersion")
        option["VpcSecurityGroupMemberships"] = [
            {"VpcSecurityGroupId": id, "Status": "active"} for id in given.get("VpcSecurityGroupMemberships", [])
        ]


subnet_groups = Correction(
    "rds",
    "subnet-groups",
    does="A subnet group's name can be taken only once, and it shows the network types that it supports.",
    evidence="API model: `DBSubnetGroup.SupportedNetworkTypes`, and the errors of `CreateDBSubnetGroup`.",
)
SUBNET_GROUP = Object(
    key="DBSubnetGroupName",
    shown_by={"CreateDBSubnetGroup": "DBSubnetGroup", "DescribeDBSubnetGroups": "DBSubnetGroups"},
)
subnet_groups.defaults(SUBNET_GROUP, SupportedNetworkTypes=["IPV4"])


@subnet_groups.on("CreateDBSubnetGroup")
def refuse_a_twin(call: Call) -> Reply:
    name = call.input["DBSubnetGroupName"]
    if name in call.backend().subnet_groups:
        raise AwsError("DBSubnetGroupAlreadyExists", f"The DB subnet group '{name}' already exists.")
    return call.proceed()
