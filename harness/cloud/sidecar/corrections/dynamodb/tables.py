"""Tables and their indexes."""

import uuid
from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply, found_at

TABLE = Object(
    key="TableName",
    shown_by={"CreateTable": "TableDescription", "DescribeTable": "Table", "UpdateTable": "TableDescription"},
)
LIMITS_GIVEN_AT = (
    "",
    "GlobalSecondaryIndexes",
    "GlobalSecondaryIndexUpdates.Create",
    "GlobalSecondaryIndexUpdates.Update",
)


def table_of(call: Call, region: str = "") -> Any:
    """moto's own."""
    name = call.input["TableName"].rpartition(":table/")[2]
    table = call.backend(region=region).tables.get(name)
    if table is None:
        raise AwsError("ResourceNotFoundException", f"Requested resource not found: Table: {name} not found")
    return table


def extras_of(call: Call, table: Any) -> dict[str, Any]:
    """What moto has no place for. A new table of the same name starts afresh."""
    extras: dict[str, Any] = call.memory("table extras", region=table.region_name).setdefault(table, {})
    return extras


def key_arn(call: Call, name: str | None, region: str = "") -> str:
    """A name that no key has is left alone: configs for emulators often make one up."""
    try:
        reply = call.ask("DescribeKey", {"KeyId": name or "alias/aws/dynamodb"}, service="kms", region=region)
    except AwsError:
        return str(name)
    return str(reply["KeyMetadata"]["Arn"])


settings = Correction(
    "dynamodb",
    "table-settings",
    does="A table has an id and keeps its class, and it and its indexes keep their limits on demand until set to -1.",
    evidence="API model: `TableDescription`, and the documentation of `OnDemandThroughput`.",
)


def remember_settings(call: Call, extras: dict[str, Any]) -> None:
    if "TableClass" in call.input:
        extras["class"] = call.input["TableClass"]
    # By the name of the index, or "" for the table.
    limits = extras.setdefault("limits", {})
    for index in found_at(call.input, "GlobalSecondaryIndexUpdates.Delete"):
        limits.pop(index["IndexName"], None)
    for path in LIMITS_GIVEN_AT:
        for written in found_at(call.input, path):
            name = written.get("IndexName", "")
            merged = limits.get(name, {}) | written.get("OnDemandThroughput", {})
            limits[name] = {member: units for member, units in merged.items() if units != -1}


@settings.amends(TABLE)
def show_settings(call: Call, shown: dict[str, Any]) -> None:
    extras = extras_of(call, table_of(call))
    remember_settings(call, extras)
    shown["TableId"] = extras.setdefault("id", str(uuid.uuid4()))
    if "class" in extras:
        shown["TableClassSummary"] = {"TableClass": extras["class"]}
    for part in [shown, *shown.get("GlobalSecondaryIndexes", [])]:
        if held := extras["limits"].get(part.get("IndexName", "")):
            part["OnDemandThroughput"] = held
    for index in [*shown.get("GlobalSecondaryIndexes", []), *shown.get("LocalSecondaryIndexes", [])]:
        index["IndexArn"] = f"{shown['TableArn']}/index/{index['IndexName']}"


encryption = Correction(
    "dynamodb",
    "table-encryption",
    does="A table shows the ARN of its key, however that was named, and its encryption can be changed.",
    evidence="API model: the documentation of `SSESpecification` and `SSEDescription`.",
)


@encryption.on("CreateTable", "UpdateTable")
def encrypt(call: Call) -> Reply:
    given = call.input.pop("SSESpecification", None)
    reply = call.proceed()
    if given is None:
        return reply
    table = table_of(call)
    table.sse_specification = None
    reply["TableDescription"].pop("SSEDescription", None)
    if given.get("Enabled"):
        table.sse_specification = {"Enabled": True, "KMSMasterKeyId": key_arn(call, given.get("KMSMasterKeyId"))}
        reply["TableDescription"]["SSEDescription"] = table.describe()["TableDescription"]["SSEDescription"]
    return reply


updates = Correction(
    "dynamodb",
    "table-updates",
    does="A table on demand has no capacity, a stream can be turned on again, and only keys' attributes are defined.",
    evidence="API model: the documentation of `ProvisionedThroughput` and `UpdateTable.StreamSpecification`. The "
    "provider's tests of removing an index, from memory.",
)


@updates.on("UpdateTable")
def update_table(call: Call) -> Reply:
    table = table_of(call)
    wants_stream = call.input.get("StreamSpecification", {}).get("StreamEnabled")
    if wants_stream and not table.stream_specification["StreamEnabled"]:
        table.latest_stream_label = None
    if wants_stream is False:
        call.input["StreamSpecification"] = {"StreamEnabled": False}
    defined = {one["AttributeName"]: one for one in [*table.attr, *call.input.get("AttributeDefinitions", [])]}
    reply = call.proceed()

    table.attr = [one for name, one in defined.items() if name in table.attribute_keys]
    if table.billing_mode == "PAY_PER_REQUEST":
        for part in [table, *table.global_indexes]:
            part.throughput = {"ReadCapacityUnits": 0, "WriteCapacityUnits": 0, "NumberOfDecreasesToday": 0}
    reply["TableDescription"].update(AttributeDefinitions=table.attr, ProvisionedThroughput=table.throughput)
    call.confirm()
    return reply


policy_at_creation = Correction(
    "dynamodb",
    "policy-at-creation",
    does="A table has the policy that it was created with.",
    evidence="API model: the documentation of `CreateTable.ResourcePolicy`.",
)


@policy_at_creation.on("CreateTable")
def create_with_policy(call: Call) -> Reply:
    reply = call.proceed()
    if policy := call.input.get("ResourcePolicy"):
        call.ask("PutResourcePolicy", {"ResourceArn": reply["TableDescription"]["TableArn"], "Policy": policy})
        call.confirm("ResourcePolicy")
    return reply


retagging = Correction(
    "dynamodb",
    "retagging",
    does="A tag's new value takes the place of its old one.",
    evidence="API model: the documentation of `Tag.Key`.",
)


@retagging.on("TagResource")
def replace_tags(call: Call) -> Reply:
    reply = call.proceed()
    for table in call.backend().tables.values():
        latest = list({tag["Key"]: tag for tag in table.tags}.values())
        if latest != table.tags:
            table.tags = latest
            call.confirm("Tags")
    return reply


time_to_live = Correction(
    "dynamodb",
    "disabled-time-to-live",
    does="A time to live that is disabled names no attribute.",
    evidence="The provider's test of disabling a time to live, in table_test.go, from memory.",
)


@time_to_live.on("DescribeTimeToLive")
def describe_time_to_live(call: Call) -> Reply:
    reply = call.proceed()
    if reply["TimeToLiveDescription"]["TimeToLiveStatus"] == "DISABLED":
        reply["TimeToLiveDescription"].pop("AttributeName", None)
    return reply
