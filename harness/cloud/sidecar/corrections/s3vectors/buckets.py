"""Vector buckets and their indexes."""

from datetime import UTC, datetime
from typing import Any

from correcting import Call, Correction, Object, Reply

BUCKET = Object(
    key="vectorBucketArn", shown_by={"GetVectorBucket": "vectorBucket", "ListVectorBuckets": "vectorBuckets"}
)
INDEX = Object(key="indexArn", created_by=["CreateIndex"], shown_by={"GetIndex": "index", "ListIndexes": "indexes"})

index_settings = Correction(
    "s3vectors",
    "index-settings",
    does="An index keeps its metadata configuration and its encryption, which is its bucket's unless one is given.",
    evidence="API model: the documentation of `CreateIndex.encryptionConfiguration`, and `Index`.",
).keeps(INDEX, "metadataConfiguration", "encryptionConfiguration")


@index_settings.on("GetIndex")
def inherit_encryption(call: Call) -> Reply:
    reply = call.proceed()
    bucket = call.backend().get_vector_bucket(reply["index"]["vectorBucketName"])
    # This runs before `keeps` writes what was given.
    reply["index"]["encryptionConfiguration"] = dict(bucket.encryption_configuration)
    return reply


creation_times = Correction(
    "s3vectors",
    "creation-times",
    does="Buckets and indexes show when they were made.",
    evidence="API model: `creationTime` is required in `VectorBucket` and `Index`.",
)


@creation_times.amends(BUCKET)
@creation_times.amends(INDEX)
def show_creation_time(call: Call, shown: dict[str, Any]) -> None:
    arn = shown.get("indexArn") or shown["vectorBucketArn"]
    shown["creationTime"] = call.memory("first seen").setdefault(arn, datetime.now(UTC))


@creation_times.on("CreateVectorBucket", "CreateIndex")
def forget_a_namesake(call: Call) -> Reply:
    reply = call.proceed()
    call.memory("first seen").pop(created_arn(call), None)
    return reply


def created_arn(call: Call) -> str:
    bucket = call.backend().get_vector_bucket(call.input.get("vectorBucketName"), call.input.get("vectorBucketArn"))
    if call.operation == "CreateIndex":
        return f"{bucket.vector_bucket_arn}/index/{call.input['indexName']}"
    return str(bucket.vector_bucket_arn)


deletion_by_arn = Correction(
    "s3vectors",
    "deletion-by-arn",
    does="A bucket can be deleted by its ARN.",
    evidence="API model: `DeleteVectorBucket.vectorBucketArn`.",
)


@deletion_by_arn.on("DeleteVectorBucket")
def delete_by_arn(call: Call) -> Reply:
    if "vectorBucketArn" in call.input:
        call.input["vectorBucketName"] = call.input.pop("vectorBucketArn").rpartition("/")[2]
    return call.proceed()


created_arns = Correction(
    "s3vectors",
    "created-arns",
    does="Creating a bucket or an index answers with its ARN.",
    evidence="API model: the outputs of `CreateVectorBucket` and `CreateIndex`.",
)


@created_arns.on("CreateVectorBucket", "CreateIndex")
def answer_with_arn(call: Call) -> Reply:
    call.proceed()
    member = "indexArn" if call.operation == "CreateIndex" else "vectorBucketArn"
    return {member: created_arn(call)}
