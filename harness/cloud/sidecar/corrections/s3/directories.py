"""Directory buckets. moto holds them as ordinary ones, so what only those support is not refused."""

from datetime import UTC, datetime, timedelta

from correcting import Call, Correction, Reply, random_hex

from .buckets import DIRECTORY_SUFFIX, bucket_of

directories = Correction(
    "s3",
    "directory-buckets",
    does="A directory bucket is in a zone, has an ARN of `s3express`, is used through sessions and is listed apart.",
    evidence="API model: the documentation of `CreateBucket`, `HeadBucket`, `CreateSession` and `ListBuckets`. The "
    "ARN's form is from memory.",
)


def arn_of(call: Call, name: str) -> str:
    return f"arn:{call.partition}:s3express:{call.region}:{call.account}:bucket/{name}"


@directories.on("CreateBucket")
def create(call: Call) -> Reply:
    given = call.input.get("CreateBucketConfiguration", {})
    if "Location" not in given:
        return call.proceed()
    if call.region == "us-east-1":
        del call.input["CreateBucketConfiguration"]
    else:
        call.input["CreateBucketConfiguration"] = {"LocationConstraint": call.region}
    reply = call.proceed()
    arn = arn_of(call, call.input["Bucket"])
    call.memory("bucket locations")[call.input["Bucket"]] = given["Location"]
    call.backend().tagger.delete_all_tags_for_resource(arn)
    call.backend().tagger.tag_resource(arn, given.get("Tags", []))
    return reply | {"BucketArn": arn}


@directories.on("HeadBucket")
def head(call: Call) -> Reply:
    reply = call.proceed()
    if location := call.memory("bucket locations").get(call.input["Bucket"]):
        reply["BucketArn"] = arn_of(call, call.input["Bucket"])
        reply["BucketLocationType"] = location.get("Type", "AvailabilityZone")
        reply["BucketLocationName"] = location["Name"]
    return reply


@directories.on("CreateSession")
def create_session(call: Call) -> Reply:
    bucket_of(call)
    # The caller's own key, since that is what tells accounts apart here.
    credentials = {"AccessKeyId": call.caller.access_key, "SecretAccessKey": random_hex(40)}
    expiry = datetime.now(UTC) + timedelta(minutes=5)
    return {"Credentials": credentials | {"SessionToken": random_hex(64), "Expiration": expiry}}


@directories.on("ListBuckets")
def list_others(call: Call) -> Reply:
    reply = call.proceed()
    reply["Buckets"] = [bucket for bucket in reply.get("Buckets", []) if not bucket["Name"].endswith(DIRECTORY_SUFFIX)]
    return reply


@directories.on("ListDirectoryBuckets")
def list_directories(call: Call) -> Reply:
    buckets = [bucket for name, bucket in call.backend().buckets.items() if name in call.memory("bucket locations")]
    return {"Buckets": [{"Name": bucket.name, "CreationDate": bucket.creation_date} for bucket in buckets]}
