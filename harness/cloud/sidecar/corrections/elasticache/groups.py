"""What the declared subnet groups and parameter groups need besides, and the case of all names."""

from correcting import AwsError, Call, Correction, Reply

from .model import arn_of

names = Correction(
    "elasticache",
    "lower-case-names",
    does="The names of groups, users and serverless caches are stored in lower case, and so are engines.",
    evidence="API model: the documentation of each name in its create operation. Engines, from memory.",
)
NAMES = ("CacheParameterGroupName", "CacheSubnetGroupName", "Engine", "ServerlessCacheName", "UserGroupId", "UserId")
KINDS = ("CacheParameterGroup", "CacheSubnetGroup", "ServerlessCache", "User", "UserGroup")


@names.on(*(f"{verb}{kind}" for kind in KINDS for verb in ("Create", "Modify", "Delete")))
@names.on(*(f"Describe{kind}s" for kind in KINDS), "DescribeCacheParameters", "ResetCacheParameterGroup")
def lower(call: Call) -> Reply:
    for member in NAMES:
        if member in call.input:
            call.input[member] = call.input[member].lower()
    return call.proceed()


subnets = Correction(
    "elasticache",
    "subnets",
    does="A subnet group shows its VPC and each subnet's zone, and its subnets must exist.",
    evidence="API model: the shape `CacheSubnetGroup`, and the errors of `CreateCacheSubnetGroup`.",
)


@subnets.on("CreateCacheSubnetGroup", "ModifyCacheSubnetGroup")
def look_up_subnets(call: Call) -> Reply:
    if ids := call.input.get("SubnetIds"):
        try:
            found = call.ask("DescribeSubnets", {"SubnetIds": ids}, service="ec2")["Subnets"]
        except AwsError:
            raise AwsError("InvalidParameterValue", f"Some input subnets in :{ids} are invalid.", 400) from None
        # The declared group keeps whatever it is given.
        call.input["VpcId"] = found[0]["VpcId"]
        call.input["Subnets"] = [
            {"SubnetIdentifier": subnet["SubnetId"], "SubnetAvailabilityZone": {"Name": subnet["AvailabilityZone"]}}
            for subnet in found
        ]
    return call.proceed()


parameters = Correction(
    "elasticache",
    "parameters",
    does="A parameter that was set has the source `user` until it is reset, and each family has a default group.",
    evidence="API model: `ModifyCacheParameterGroup`, `ResetCacheParameterGroup` and `DescribeCacheParameters.Source`.",
)


def values_of(call: Call) -> dict[str, str]:
    name = call.input["CacheParameterGroupName"]
    if name.startswith("default."):
        return {}
    group = call.memory("parameter_group").get((name,))
    if group is None:
        raise AwsError("CacheParameterGroupNotFound", f"CacheParameterGroup {name} not found.")
    values: dict[str, str] = group.setdefault("values", {})
    return values


@parameters.on("ModifyCacheParameterGroup", "ResetCacheParameterGroup")
def change_parameters(call: Call) -> Reply:
    values = values_of(call)
    if call.input.get("ResetAllParameters"):
        values.clear()
    for parameter in call.input.get("ParameterNameValues", []):
        if call.operation.startswith("Reset"):
            values.pop(parameter["ParameterName"], None)
        else:
            values[parameter["ParameterName"]] = parameter.get("ParameterValue", "")
    return {"CacheParameterGroupName": call.input["CacheParameterGroupName"]}


@parameters.on("DescribeCacheParameters")
def describe_parameters(call: Call) -> Reply:
    found = [
        {"ParameterName": name, "ParameterValue": value, "Source": "user", "IsModifiable": True}
        for name, value in sorted(values_of(call).items())
    ]
    return {"Parameters": found if call.input.get("Source", "user") == "user" else []}


@parameters.on("DescribeCacheParameterGroups")
def describe_default_group(call: Call) -> Reply:
    name = call.input.get("CacheParameterGroupName", "")
    if not name.startswith("default."):
        return call.proceed()
    family = name.removeprefix("default.").removesuffix(".cluster.on")
    group = {
        "ARN": arn_of(call, "parametergroup", name),
        "CacheParameterGroupFamily": family,
        "CacheParameterGroupName": name,
        "Description": f"Default parameter group for {family}",
    }
    return {"CacheParameterGroups": [group]}
