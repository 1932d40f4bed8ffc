"""What the declaration of a serverless cache cannot say."""

from typing import Any

from correcting import Call, Correction, Reply

from . import engines
from .model import default_port, host

serverless = Correction(
    "elasticache",
    "serverless-defaults",
    does="A serverless cache has a full version and two endpoints, shows its key as an ARN, "
    "and lies in the default VPC unless it is given subnets.",
    evidence="API model: the shape `ServerlessCache`. The key: the provider's issues 37143 and 39146. The versions: a "
    "listing from AWS in pull request 4530 of mondoohq/mql. The ports and the default VPC are from memory.",
)


def versions(engine: str, major: str) -> dict[str, str]:
    version = engines.full_version(engine, major)
    short = ".".join(version.split(".")[:2])
    if engine == "memcached":
        return {"MajorEngineVersion": short, "FullEngineVersion": version}
    return {"MajorEngineVersion": version.split(".")[0], "FullEngineVersion": short}


@serverless.on("CreateServerlessCache")
def create_serverless(call: Call) -> Reply:
    engine = call.input["Engine"]
    call.input |= versions(engine, call.input.get("MajorEngineVersion", ""))
    address = host(call, f"{call.input['ServerlessCacheName']}.serverless")
    port = default_port(engine)
    call.input["Endpoint"] = {"Address": address, "Port": port}
    call.input["ReaderEndpoint"] = {"Address": address, "Port": port + 1}
    key = call.input.get("KmsKeyId")
    if key and ":key/" not in key:
        call.input["KmsKeyId"] = call.ask("DescribeKey", {"KeyId": key}, service="kms")["KeyMetadata"]["Arn"]

    ec2 = call.backend("ec2")
    if not call.input.get("SubnetIds"):
        call.input["SubnetIds"] = [subnet.id for subnet in ec2.describe_subnets() if subnet.default_for_az][:3]
    if not call.input.get("SecurityGroupIds"):
        vpc_id = ec2.get_subnet(call.input["SubnetIds"][0]).vpc_id
        call.input["SecurityGroupIds"] = [ec2.get_default_security_group(vpc_id).id]
    return call.proceed()


@serverless.on("ModifyServerlessCache")
def modify_serverless(call: Call) -> Reply:
    cache: dict[str, Any] = call.memory("serverless_cache").get((call.input["ServerlessCacheName"],), {})
    if call.input.get("RemoveUserGroup"):
        cache.pop("UserGroupId", None)
    if cache and "MajorEngineVersion" in call.input:
        call.input |= versions(call.input.get("Engine", cache["Engine"]), call.input["MajorEngineVersion"])
    return call.proceed()
