"""The parameters that AWS publishes below /aws/service."""

from datetime import UTC, datetime
from typing import Any

from correcting import Call, Correction, Reply
from corrections.ec2 import compute_catalogue as catalogue

PREFIX = "/aws/service/"

public = Correction(
    "ssm",
    "public-parameters",
    does="Public parameters name the current images of Amazon Linux, Ubuntu, Debian, Windows, Bottlerocket, ECS"
    " and EKS.",
    evidence="AWS's documentation of public parameters, from memory. The values are made up, and EC2 has those images.",
)


def published(call: Call, name: str) -> dict[str, Any] | None:
    value = catalogue.parameters(call.region).get(name) if name.startswith(PREFIX) else None
    if value is None:
        return None
    return {
        "Name": name,
        "Type": "String",
        "Value": value,
        "Version": 1,
        "LastModifiedDate": datetime.strptime(catalogue.BUILD, "%Y%m%d").replace(tzinfo=UTC),
        "ARN": f"arn:{call.partition}:ssm:{call.region}::parameter{name}",
        "DataType": "text",
    }


@public.on("GetParameter")
def get_one(call: Call) -> Reply:
    parameter = published(call, call.input["Name"])
    return {"Parameter": parameter} if parameter else call.proceed()


@public.on("GetParameters")
def get_several(call: Call) -> Reply:
    found = {name: parameter for name in call.input["Names"] if (parameter := published(call, name))}
    reply = call.proceed()
    others = [parameter for parameter in reply["Parameters"] if parameter["Name"] not in found]
    reply["Parameters"] = [*found.values(), *others]
    reply["InvalidParameters"] = [name for name in reply["InvalidParameters"] if name not in found]
    return reply


@public.on("GetParametersByPath")
def get_by_path(call: Call) -> Reply:
    folder = call.input["Path"].rstrip("/") + "/"
    if not folder.startswith(PREFIX):
        return call.proceed()
    names = [name for name in catalogue.parameters(call.region) if name.startswith(folder)]
    if not names:
        return call.proceed()
    if not call.input.get("Recursive"):
        names = [name for name in names if "/" not in name.removeprefix(folder)]
    return {"Parameters": [published(call, name) for name in names]}
