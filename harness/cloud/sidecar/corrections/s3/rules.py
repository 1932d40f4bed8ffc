"""A bucket's rules for lifecycle, replication and notification. moto checks them, and forgets parts."""

import base64
import uuid
from typing import Any

from correcting import Call, Correction, Reply, found_at

from .buckets import DIRECTORY_SUFFIX, bucket_of, settings_of


def with_ids(rules: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [rule | {"ID": rule.get("ID") or base64.b64encode(str(uuid.uuid4()).encode()).decode()} for rule in rules]


lifecycle = Correction(
    "s3",
    "lifecycle-rules",
    does="Lifecycle rules come back whole, with limits on sizes and on versions, and the minimum size to transition.",
    evidence="The provider's bucket_lifecycle_configuration.go waits on AWS until each rule that it sent comes "
    "back equal. The default minimum size: LocalStack's recording "
    "`test_delete_bucket_lifecycle_configuration`.",
)


@lifecycle.on("PutBucketLifecycleConfiguration")
def put_lifecycle(call: Call) -> Reply:
    call.proceed()
    reply = {}
    # Directory buckets have no transitions.
    if not call.input["Bucket"].endswith(DIRECTORY_SUFFIX):
        minimum = call.input.get("TransitionDefaultMinimumObjectSize", "all_storage_classes_128K")
        reply["TransitionDefaultMinimumObjectSize"] = minimum
    rules = with_ids(found_at(call.input, "LifecycleConfiguration.Rules"))
    settings_of(call)["lifecycle"] = reply | {"Rules": rules}
    return reply


@lifecycle.on("GetBucketLifecycleConfiguration")
def get_lifecycle(call: Call) -> Reply:
    reply = call.proceed()
    held: Reply = settings_of(call).get("lifecycle", reply)
    return held


replication = Correction(
    "s3",
    "replication-rules",
    does="A replication rule keeps its prefix or filter, criteria and destination, and whether deletions are copied.",
    evidence="API model: `GetBucketReplication` returns the `ReplicationRule` that `PutBucketReplication` takes.",
)


@replication.on("PutBucketReplication")
def put_replication(call: Call) -> Reply:
    reply = call.proceed()
    settings_of(call)["replication"] = with_ids(call.input["ReplicationConfiguration"]["Rules"])
    return reply


@replication.on("GetBucketReplication")
def get_replication(call: Call) -> Reply:
    bucket = bucket_of(call)
    if not getattr(bucket, "replication", None) or "replication" not in settings_of(call):
        return call.proceed()
    return {"ReplicationConfiguration": {"Role": bucket.replication["Role"], "Rules": settings_of(call)["replication"]}}


notifications = Correction(
    "s3",
    "notifications",
    does="A bucket keeps its delivery to EventBridge, and spells the rules of filters `Prefix` and `Suffix`.",
    evidence="API model: `NotificationConfiguration`. The spelling: LocalStack's recording "
    "`test_filter_rules_case_insensitive`.",
)


@notifications.on("GetBucketNotificationConfiguration")
def get_notifications(call: Call) -> Reply:
    reply = call.proceed()
    for rule in found_at(list(reply.values()), "Filter.Key.FilterRules"):
        rule["Name"] = rule["Name"].capitalize()
    held = bucket_of(call).notification_configuration
    if held and held.event_bridge is not None:
        reply["EventBridgeConfiguration"] = {}
    return reply
