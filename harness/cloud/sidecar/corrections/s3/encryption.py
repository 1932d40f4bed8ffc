"""A bucket's default encryption."""

from correcting import Call, Correction, Reply, paths

from .buckets import bucket_of

default_encryption = Correction(
    "s3",
    "default-encryption",
    does="A bucket whose encryption setting is deleted has SSE-S3.",
    evidence="API model: the documentation of `GetBucketEncryption` and `DeleteBucketEncryption`.",
)


# New buckets have it too, but only since 2023, and aws 3 would plan to remove it from each one.
@default_encryption.on("DeleteBucketEncryption")
def encrypt_by_default(call: Call) -> Reply:
    reply = call.proceed()
    bucket = bucket_of(call)
    if not bucket.encryption:
        bucket.encryption = {"Rule": {"ApplyServerSideEncryptionByDefault": {"SSEAlgorithm": "AES256"}}}
        call.confirm("SSEAlgorithm")
    return reply


blocked_types = Correction(
    "s3",
    "blocked-encryption-types",
    does="A bucket's encryption rule keeps the types that it blocks.",
    evidence="API model: `ServerSideEncryptionRule.BlockedEncryptionTypes`.",
)


@blocked_types.on("GetBucketEncryption")
def show_blocked_types(call: Call) -> Reply:
    reply = call.proceed()
    # moto holds the request's XML, where a list of one is a bare text.
    blocked = paths.get(bucket_of(call).encryption["Rule"], "BlockedEncryptionTypes.EncryptionType")
    if blocked:
        types = blocked if isinstance(blocked, list) else [blocked]
        reply["ServerSideEncryptionConfiguration"]["Rules"][0]["BlockedEncryptionTypes"] = {"EncryptionType": types}
    return reply
