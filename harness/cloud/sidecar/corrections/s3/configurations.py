"""The configurations of which a bucket has many, each with an id. Unlike a declared resource, they go with it."""

from typing import Any

from correcting import AwsError, Call, Correction, Reply

from .buckets import settings_of

KINDS = ("Analytics", "IntelligentTiering", "Inventory", "Metrics")

configurations = Correction(
    "s3",
    "named-configurations",
    does="A bucket keeps its configurations of analytics, intelligent tiering, inventory and metrics, by their ids.",
    evidence="API model: each `Get…Configuration` returns the shape that its `Put` takes. NoSuchConfiguration: "
    "LocalStack's recordings, such as `test_s3_analytics_configurations`.",
)


def member_of(call: Call) -> str:
    return next(f"{kind}Configuration" for kind in KINDS if kind in call.operation)


def held_by_id(call: Call) -> dict[str, Any]:
    held: dict[str, Any] = settings_of(call).setdefault(member_of(call), {})
    return held


def refuse_if_missing(call: Call) -> None:
    if call.input["Id"] not in held_by_id(call):
        raise AwsError("NoSuchConfiguration", "The specified configuration does not exist.", 404)


@configurations.on(*(f"PutBucket{kind}Configuration" for kind in KINDS))
def put(call: Call) -> Reply:
    held_by_id(call)[call.input["Id"]] = call.input[member_of(call)]
    return {}


@configurations.on(*(f"GetBucket{kind}Configuration" for kind in KINDS))
def get(call: Call) -> Reply:
    refuse_if_missing(call)
    return {member_of(call): held_by_id(call)[call.input["Id"]]}


@configurations.on(*(f"DeleteBucket{kind}Configuration" for kind in KINDS))
def delete(call: Call) -> Reply:
    refuse_if_missing(call)
    del held_by_id(call)[call.input["Id"]]
    return {}


@configurations.on(*(f"ListBucket{kind}Configurations" for kind in KINDS))
def list_all(call: Call) -> Reply:
    return {f"{member_of(call)}List": list(held_by_id(call).values()), "IsTruncated": False}
