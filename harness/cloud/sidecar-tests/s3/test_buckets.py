import json

from support import Client, proves, refused

s3 = Client("s3")


def create(name="bucket"):
    s3.CreateBucket(Bucket=name)
    return name


def versioned(name="bucket"):
    s3.PutBucketVersioning(Bucket=create(name), VersioningConfiguration={"Status": "Enabled", "MFADelete": "Disabled"})
    return name


@proves("s3-bucket-tags-at-creation")
def test_a_bucket_is_created_with_tags():
    tags = [{"Key": "team", "Value": "a"}]
    s3.CreateBucket(Bucket="tagged", CreateBucketConfiguration={"Tags": tags})
    assert s3.GetBucketTagging(Bucket="tagged")["TagSet"] == tags
    listed = Client("s3control").ListTagsForResource(AccountId="123456789012", ResourceArn="arn:aws:s3:::tagged")
    assert listed["Tags"] == tags


@proves("s3-canonical-user")
def test_one_owner():
    assert s3.GetBucketAcl(Bucket=create())["Owner"]["ID"] == s3.ListBuckets()["Owner"]["ID"]


@proves("s3-default-encryption", "s3-blocked-encryption-types")
def test_encryption():
    s3.DeleteBucketEncryption(Bucket=create())
    configuration = s3.GetBucketEncryption(Bucket="bucket")["ServerSideEncryptionConfiguration"]
    configuration["Rules"][0]["BlockedEncryptionTypes"] = {"EncryptionType": ["SSE-C"]}
    s3.PutBucketEncryption(Bucket="bucket", ServerSideEncryptionConfiguration=configuration)
    assert s3.GetBucketEncryption(Bucket="bucket")["ServerSideEncryptionConfiguration"] == configuration


@proves("s3-narrow-denials")
def test_a_denial_of_plain_http_lets_objects_in():
    denial = {"Effect": "Deny", "Principal": "*", "Action": "s3:*", "Resource": ["arn:aws:s3:::bucket/*"]}
    policy = json.dumps({"Statement": [denial | {"Condition": {"Bool": {"aws:SecureTransport": "false"}}}]})
    s3.PutBucketPolicy(Bucket=create(), Policy=policy)
    s3.PutObject(Bucket="bucket", Key="k", Body=b"x")
    assert s3.GetBucketPolicy(Bucket="bucket")["Policy"] == policy


@proves("s3-lifecycle-rules")
def test_lifecycle_rules_come_back_whole():
    expiry = {"Status": "Enabled", "NoncurrentVersionExpiration": {"NoncurrentDays": 1, "NewerNoncurrentVersions": 2}}
    filters = [{"ObjectSizeLessThan": 9}, {}, {"Prefix": ""}, {"And": {"Tags": [{"Key": "a", "Value": ""}]}}]
    rules = [expiry | {"ID": str(number), "Filter": one} for number, one in enumerate(filters)]
    s3.PutBucketLifecycleConfiguration(Bucket=create(), LifecycleConfiguration={"Rules": rules})
    assert s3.GetBucketLifecycleConfiguration(Bucket="bucket")["Rules"] == rules


@proves("s3-replication-rules")
def test_a_replication_rule_keeps_its_prefix():
    rule = {"ID": "r", "Prefix": "logs/", "Status": "Enabled", "Destination": {"Bucket": "arn:aws:s3:::other"}}
    s3.PutBucketReplication(Bucket=versioned(), ReplicationConfiguration={"Role": "role", "Rules": [rule]})
    assert s3.GetBucketReplication(Bucket="bucket")["ReplicationConfiguration"]["Rules"] == [rule]
    with refused("ReplicationConfigurationNotFoundError"):
        s3.GetBucketReplication(Bucket=create("plain"))


@proves("s3-notifications")
def test_delivery_to_eventbridge():
    s3.PutBucketNotificationConfiguration(Bucket=create(), NotificationConfiguration={"EventBridgeConfiguration": {}})
    assert s3.GetBucketNotificationConfiguration(Bucket="bucket")["EventBridgeConfiguration"] == {}


@proves("s3-access-logging")
def test_logging_needs_only_a_target():
    grant = {"Grantee": {"Type": "CanonicalUser", "ID": "a"}, "Permission": "READ"}
    enabled = {"TargetBucket": "logs", "TargetPrefix": "", "TargetObjectKeyFormat": {"SimplePrefix": {}}}
    enabled["TargetGrants"] = [grant]
    with refused("InvalidTargetBucketForLogging"):
        s3.PutBucketLogging(Bucket=create(), BucketLoggingStatus={"LoggingEnabled": enabled})
    create("logs")
    s3.PutBucketLogging(Bucket="bucket", BucketLoggingStatus={"LoggingEnabled": enabled})
    assert s3.GetBucketLogging(Bucket="bucket")["LoggingEnabled"] == enabled
    s3.PutBucketLogging(Bucket="bucket", BucketLoggingStatus={})
    assert s3.GetBucketLogging(Bucket="bucket") == {}


@proves("s3-request-payment", "s3-abac", "s3-suspended-acceleration", "s3-mfa-delete")
def test_single_settings_are_kept():
    s3.PutBucketRequestPayment(Bucket=versioned(), RequestPaymentConfiguration={"Payer": "Requester"})
    s3.PutBucketAbac(Bucket="bucket", AbacStatus={"Status": "Enabled"})
    s3.PutBucketAccelerateConfiguration(Bucket="bucket", AccelerateConfiguration={"Status": "Suspended"})
    assert s3.GetBucketRequestPayment(Bucket="bucket")["Payer"] == "Requester"
    assert s3.GetBucketAbac(Bucket="bucket")["AbacStatus"] == {"Status": "Enabled"}
    assert s3.GetBucketAccelerateConfiguration(Bucket="bucket")["Status"] == "Suspended"
    assert s3.GetBucketVersioning(Bucket="bucket")["MFADelete"] == "Disabled"


@proves("s3-object-lock")
def test_a_bucket_with_objects_is_locked():
    s3.PutObject(Bucket=versioned(), Key="k", Body=b"x")
    lock = {"ObjectLockEnabled": "Enabled", "Rule": {"DefaultRetention": {"Mode": "GOVERNANCE", "Days": 1}}}
    s3.PutObjectLockConfiguration(Bucket="bucket", ObjectLockConfiguration=lock)
    assert s3.GetObjectLockConfiguration(Bucket="bucket")["ObjectLockConfiguration"] == lock
    assert s3.ListObjectsV2(Bucket="bucket")["KeyCount"] == 1


@proves("s3-named-configurations")
def test_configurations_go_with_their_bucket():
    metrics = {"Id": "m", "Filter": {"Prefix": "a/"}}
    s3.PutBucketMetricsConfiguration(Bucket=create(), Id="m", MetricsConfiguration=metrics)
    assert s3.GetBucketMetricsConfiguration(Bucket="bucket", Id="m")["MetricsConfiguration"] == metrics
    s3.DeleteBucket(Bucket="bucket")
    with refused("NoSuchConfiguration"):
        s3.GetBucketMetricsConfiguration(Bucket=create(), Id="m")


@proves("s3-directory-buckets")
def test_a_directory_bucket_is_in_a_zone():
    name = "fast--use1-az4--x-s3"
    location = {"Type": "AvailabilityZone", "Name": "use1-az4"}
    s3.CreateBucket(Bucket=name, CreateBucketConfiguration={"Location": location, "Bucket": {"Type": "Directory"}})
    assert s3.HeadBucket(Bucket=name)["BucketLocationName"] == "use1-az4"
    assert s3.CreateSession(Bucket=name)["Credentials"]["SessionToken"]


@proves("s3-null-version")
def test_an_object_from_before_versioning():
    s3.CreateBucket(Bucket="late")
    s3.PutObject(Bucket="late", Key="a")
    assert "VersionId" not in s3.HeadObject(Bucket="late", Key="a")
    s3.PutBucketVersioning(Bucket="late", VersioningConfiguration={"Status": "Enabled"})
    assert s3.HeadObject(Bucket="late", Key="a")["VersionId"] == "null"
    s3.DeleteObject(Bucket="late", Key="a", VersionId="null")
    s3.DeleteBucket(Bucket="late")
