"""What the declaration of a distribution cannot say."""

from datetime import UTC, datetime
from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply, random_hex
from correcting.paths import clone, fill, get

WRITES = ["CreateDistribution", "CreateDistributionWithTags", "UpdateDistribution"]
DISTRIBUTION = Object(key="Id", shown_by=dict.fromkeys([*WRITES, "GetDistribution"], "Distribution"))
NONE = {"Quantity": 0}
CONFIG_DEFAULTS = {
    "Aliases": NONE,
    "CacheBehaviors": NONE,
    "Comment": "",
    "ContinuousDeploymentPolicyId": "",
    "CustomErrorResponses": NONE,
    "DefaultRootObject": "",
    "HttpVersion": "http2",
    "IsIPV6Enabled": True,
    "Logging": {"Enabled": False, "IncludeCookies": False, "Bucket": "", "Prefix": ""},
    "OriginGroups": NONE,
    "PriceClass": "PriceClass_All",
    "Restrictions": {"GeoRestriction": {"RestrictionType": "none", "Quantity": 0}},
    "Staging": False,
    "ViewerCertificate": {},
    "WebACLId": "",
}
ORIGIN_DEFAULTS = {
    "ConnectionAttempts": 3,
    "ConnectionTimeout": 10,
    "CustomHeaders": NONE,
    "OriginAccessControlId": "",
    "OriginPath": "",
    "OriginShield": {"Enabled": False},
}
READ_METHODS = {"Quantity": 2, "Items": ["HEAD", "GET"]}
BEHAVIOR_DEFAULTS = {
    "AllowedMethods": READ_METHODS | {"CachedMethods": READ_METHODS},
    "Compress": False,
    "FieldLevelEncryptionId": "",
    "FunctionAssociations": NONE,
    "GrpcConfig": {"Enabled": False},
    "LambdaFunctionAssociations": NONE,
    "SmoothStreaming": False,
    "TrustedKeyGroups": NONE | {"Enabled": False},
    "TrustedSigners": NONE | {"Enabled": False},
}
# For a behavior that has no cache policy.
LEGACY_DEFAULTS = {
    "DefaultTTL": 86400,
    "MaxTTL": 31536000,
    "ForwardedValues": {"Headers": NONE, "QueryStringCacheKeys": NONE},
}

configs = Correction(
    "cloudfront",
    "distribution-config",
    does="A distribution's config comes back with its defaults and without empty lists or policy ids, "
    "and with TLSv1 if it uses CloudFront's certificate. Each behavior needs an origin.",
    evidence="API model: the documentation of `DistributionConfig`, `Origin` and `ViewerCertificate`. Empty lists: "
    "cloud-custodian's recording `test_distribution_post_finding`. The rest is from memory.",
)


@configs.on(*WRITES)
def complete_config(call: Call) -> Reply:
    config = call.input.get("DistributionConfigWithTags", call.input)["DistributionConfig"]
    fill(config, CONFIG_DEFAULTS)
    drop_empty_lists(config)
    complete_certificate(config["ViewerCertificate"])

    for origin in config["Origins"].get("Items", []):
        fill(origin, ORIGIN_DEFAULTS)
        for kind in ("CustomOriginConfig", "VpcOriginConfig"):
            if kind in origin:
                fill(origin[kind], {"OriginKeepaliveTimeout": 5, "OriginReadTimeout": 30})
        if not origin["OriginShield"]["Enabled"]:
            origin["OriginShield"] = {"Enabled": False}

    targets = [target["Id"] for kind in ("Origins", "OriginGroups") for target in config[kind].get("Items", [])]
    for behavior in behaviors_of(config):
        if behavior["TargetOriginId"] not in targets:
            raise AwsError("NoSuchOrigin", "One or more of your origins or origin groups do not exist.")
        fill(behavior, BEHAVIOR_DEFAULTS)
        for member in ("CachePolicyId", "OriginRequestPolicyId", "ResponseHeadersPolicyId"):
            if not behavior.get(member):
                behavior.pop(member, None)
        if "ForwardedValues" in behavior:
            if "CachePolicyId" in behavior:
                del behavior["ForwardedValues"]
            else:
                fill(behavior, LEGACY_DEFAULTS)
    return call.proceed()


def behaviors_of(config: dict[str, Any]) -> list[dict[str, Any]]:
    return [config["DefaultCacheBehavior"], *config["CacheBehaviors"].get("Items", [])]


def drop_empty_lists(value: Any) -> None:
    if isinstance(value, dict):
        if not value.get("Items"):
            value.pop("Items", None)
        for inner in value.values():
            drop_empty_lists(inner)
    elif isinstance(value, list):
        for inner in value:
            drop_empty_lists(inner)


def complete_certificate(certificate: dict[str, Any]) -> None:
    for source, member in {"acm": "ACMCertificateArn", "iam": "IAMCertificateId"}.items():
        if certificate.get(member):
            certificate.update(CloudFrontDefaultCertificate=False, Certificate=certificate[member])
            certificate["CertificateSource"] = source
            return
    certificate.update(CloudFrontDefaultCertificate=True, CertificateSource="cloudfront")
    certificate["MinimumProtocolVersion"] = "TLSv1"


@configs.amends(DISTRIBUTION)
def show_active_signers(call: Call, distribution: dict[str, Any]) -> None:
    behaviors = behaviors_of(distribution["DistributionConfig"])
    signers = {name for behavior in behaviors for name in behavior["TrustedSigners"].get("Items", [])}
    groups = {name for behavior in behaviors for name in behavior["TrustedKeyGroups"].get("Items", [])}
    accounts = [{"AwsAccountNumber": name, "KeyPairIds": NONE} for name in sorted(signers)]
    distribution["ActiveTrustedSigners"] = active(accounts)
    distribution["ActiveTrustedKeyGroups"] = active([active_group(call, name) for name in sorted(groups)])


def active(items: list[dict[str, Any]]) -> dict[str, Any]:
    return {"Enabled": True, "Quantity": len(items), "Items": items} if items else NONE | {"Enabled": False}


def active_group(call: Call, group_id: str) -> dict[str, Any]:
    keys = get(call.memory("key_group").get((group_id,)), "KeyGroupConfig.Items") or []
    return {"KeyGroupId": group_id, "KeyPairIds": {"Quantity": len(keys), "Items": clone(keys)}}


deletion = Correction(
    "cloudfront",
    "disable-before-delete",
    does="Only a disabled distribution can be deleted.",
    evidence="API model: `DeleteDistribution` and its error `DistributionNotDisabled`.",
)


@deletion.on("DeleteDistribution")
def need_disabled(call: Call) -> Reply:
    if get(call.memory("distribution").get((call.input["Id"],)), "DistributionConfig.Enabled"):
        raise AwsError("DistributionNotDisabled", "The distribution you are trying to delete has not been disabled.")
    return call.proceed()


invalidations = Correction(
    "cloudfront",
    "invalidations",
    does="An invalidation of a distribution is kept, and becomes Completed.",
    evidence="API model: `Invalidation`, and the waiter `InvalidationCompleted`.",
)


@invalidations.on("CreateInvalidation", "GetInvalidation", "ListInvalidations")
def answer_invalidation(call: Call) -> Reply:
    if (call.input["DistributionId"],) not in call.memory("distribution"):
        raise AwsError("NoSuchDistribution", "The specified distribution does not exist.")
    by_id = call.memory("invalidations").setdefault(call.input["DistributionId"], {})
    if call.operation == "ListInvalidations":
        page = {"Marker": "", "MaxItems": 100, "IsTruncated": False, "Quantity": len(by_id)}
        return {"InvalidationList": page | {"Items": clone(list(by_id.values()))}}

    name = call.input.get("Id") or f"I{random_hex(25).upper()}"
    if batch := call.input.get("InvalidationBatch"):
        by_id[name] = {"Id": name, "Status": "Completed", "CreateTime": datetime.now(UTC), "InvalidationBatch": batch}
    if name not in by_id:
        raise AwsError("NoSuchInvalidation", "The specified invalidation does not exist.")
    return {"Invalidation": clone(by_id[name])}
