"""Buckets themselves, and where the other corrections keep their settings."""

from typing import Any

from correcting import AwsError, Call, Correction, Reply

# Ends the name of every directory bucket.
DIRECTORY_SUFFIX = "--x-s3"


def bucket_of(call: Call, name: str = "") -> Any:
    """moto's own."""
    from moto.s3.exceptions import MissingBucket

    try:
        return call.backend("s3").get_bucket(name or call.input["Bucket"])
    except MissingBucket:
        raise AwsError("NoSuchBucket", "The specified bucket does not exist", 404) from None


def settings_of(call: Call) -> dict[str, Any]:
    """They go with the bucket: a new one of the same name has none."""
    settings: dict[str, Any] = call.memory("bucket settings", region="global").setdefault(bucket_of(call), {})
    return settings


tags_at_creation = Correction(
    "s3",
    "bucket-tags-at-creation",
    does="A bucket has the tags that it was created with.",
    evidence="API model: the documentation of `CreateBucketConfiguration.Tags`.",
)


@tags_at_creation.on("CreateBucket")
def create_with_tags(call: Call) -> Reply:
    reply = call.proceed()
    tags = call.input.get("CreateBucketConfiguration", {}).get("Tags")
    if tags:
        call.backend().put_bucket_tagging(call.input["Bucket"], {tag["Key"]: tag["Value"] for tag in tags})
        call.confirm("Tags")
    return reply


one_owner = Correction(
    "s3",
    "canonical-user",
    does="The owner in the list of buckets is the one that their ACLs name.",
    evidence='The S3 User Guide, "Finding the canonical user ID for your AWS account".',
)


@one_owner.on("ListBuckets")
def show_owner(call: Call) -> Reply:
    from moto.s3.models import OWNER

    reply = call.proceed()
    reply["Owner"]["ID"] = OWNER
    return reply
