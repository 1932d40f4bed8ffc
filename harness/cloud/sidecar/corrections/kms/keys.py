"""Keys of the customer's own: defaults, rotation, policies and grants."""

import json
from datetime import UTC, datetime, timedelta
from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply

GRANT = Object(key="GrantId", shown_by={"ListGrants": "Grants", "ListRetirableGrants": "Grants"})

key_defaults = Correction(
    "kms",
    "key-defaults",
    does="Unless told otherwise, a key is for encryption and for one region.",
    evidence="API model: the documentation of `CreateKey.KeyUsage` and `CreateKey.MultiRegion`.",
)


@key_defaults.on("CreateKey")
def create_with_defaults(call: Call) -> Reply:
    call.input.setdefault("KeyUsage", "ENCRYPT_DECRYPT")
    call.input.setdefault("MultiRegion", False)
    return call.proceed()


rotation_period = Correction(
    "kms",
    "rotation-period",
    does="A key that is rotated has a period, which is 365 days unless one is given.",
    evidence="API model: `RotationPeriodInDays` in `EnableKeyRotation` and `GetKeyRotationStatus`.",
)


@rotation_period.on("EnableKeyRotation")
def enable_rotation(call: Call) -> Reply:
    reply = call.proceed()
    key = call.backend().describe_key(call.input["KeyId"])
    call.memory("rotation periods")[key.id] = call.input.get("RotationPeriodInDays", 365)
    return reply


@rotation_period.on("GetKeyRotationStatus")
def show_rotation(call: Call) -> Reply:
    reply = call.proceed()
    if reply["KeyRotationEnabled"]:
        key = call.backend().describe_key(call.input["KeyId"])
        days = call.memory("rotation periods").get(key.id, 365)
        reply["KeyId"] = key.arn
        reply["RotationPeriodInDays"] = days
        reply["NextRotationDate"] = datetime.now(UTC) + timedelta(days=days)
    return reply


narrow_denials = Correction(
    "kms",
    "narrow-denials",
    does="A key policy's denial that has a condition, or names its principals, does not lock everyone out.",
    evidence='The IAM User Guide, "Policy evaluation logic": a denial counts only if it applies to the request. '
    "The condition is not evaluated.",
)


@narrow_denials.on("DescribeKey")
def describe_despite_denial(call: Call) -> Reply:
    try:
        return call.proceed()
    except AwsError as error:
        if error.code != "AccessDeniedException":
            raise
        key = call.backend().describe_key(call.input["KeyId"])
        if any(denies_everyone(statement) for statement in json.loads(key.policy)["Statement"]):
            raise
        metadata = key.to_dict()["KeyMetadata"]
        return {"KeyMetadata": {name: value for name, value in metadata.items() if value is not None}}


def denies_everyone(statement: dict[str, Any]) -> bool:
    is_for_all = statement.get("Principal") in ("*", {"AWS": "*"}, {"AWS": ["*"]})
    return statement["Effect"] == "Deny" and is_for_all and not statement.get("Condition")


grant_details = Correction(
    "kms",
    "grant-details",
    does="A listed grant names its key by the ARN, and the account that issued it.",
    evidence="The AWS CLI's example for `kms list-grants`.",
)


@grant_details.amends(GRANT)
def show_grant(call: Call, grant: dict[str, Any]) -> None:
    grant["KeyId"] = call.backend().describe_key(grant["KeyId"]).arn
    grant["IssuingAccount"] = f"arn:{call.partition}:iam::{call.account}:root"
