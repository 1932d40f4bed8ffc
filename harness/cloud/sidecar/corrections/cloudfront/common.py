"""What all of CloudFront's declared resources share: versions and listings."""

from typing import Any

from correcting import AwsError, Call, Correction, Reply
from correcting.shapes import conform

# From the noun in the operations to the declared resource.
RESOURCES = {
    "CachePolicy": "cache_policy",
    "CloudFrontOriginAccessIdentity": "origin_access_identity",
    "Distribution": "distribution",
    "KeyGroup": "key_group",
    "OriginRequestPolicy": "origin_request_policy",
    "PublicKey": "public_key",
    "ResponseHeadersPolicy": "response_headers_policy",
    "VpcOrigin": "vpc_origin",
}
LISTINGS = {
    "ListCachePolicies": "CachePolicy",
    "ListCloudFrontOriginAccessIdentities": "CloudFrontOriginAccessIdentity",
    "ListDistributions": "Distribution",
    "ListKeyGroups": "KeyGroup",
    "ListOriginRequestPolicies": "OriginRequestPolicy",
    "ListPublicKeys": "PublicKey",
    "ListResponseHeadersPolicies": "ResponseHeadersPolicy",
    "ListVpcOrigins": "VpcOrigin",
}


def check_version(call: Call, etag: str) -> None:
    if not call.input.get("IfMatch"):
        raise AwsError("InvalidIfMatchVersion", "The If-Match version is missing or not valid for the resource.")
    if call.input["IfMatch"] != etag:
        raise AwsError("PreconditionFailed", "The request failed because it didn't meet the preconditions.")


def page_of(call: Call, items: list[dict[str, Any]]) -> Reply:
    """The reply of a listing, with only the members that its shape has."""
    [wrapper] = call.model.output_shape.members
    page = {"Marker": "", "MaxItems": 100, "IsTruncated": False, "Quantity": len(items), "Items": items or None}
    return dict(conform(call.model.output_shape, {wrapper: page}))


versions = Correction(
    "cloudfront",
    "etags",
    does="An update or a delete must give the object's current ETag.",
    evidence="API model: `IfMatch`, and the errors `PreconditionFailed` and `InvalidIfMatchVersion`.",
)


@versions.on(*(f"{verb}{noun}" for verb in ("Update", "Delete") for noun in RESOURCES))
def need_current_version(call: Call) -> Reply:
    noun = call.operation.removeprefix("Update").removeprefix("Delete")
    if held := call.memory(RESOURCES[noun]).get((call.input["Id"],)):
        check_version(call, held["ETag"])
    return call.proceed()


listings = Correction(
    "cloudfront",
    "listings",
    does="A listing has a summary of each object, and their number.",
    evidence="API model: `DistributionList`, `CachePolicyList` and their like.",
)


@listings.on(*LISTINGS)
def list_summaries(call: Call) -> Reply:
    noun = LISTINGS[call.operation]
    summaries = []
    for (identity,) in call.memory(RESOURCES[noun]):
        reply = call.ask(f"Get{noun}", {"Id": identity})
        shown = reply[noun]
        config = shown.get(f"{noun}Config") or shown["VpcOriginEndpointConfig"]
        # Some summaries hold the whole object, and others the members of its config.
        summaries.append(config | shown | reply | {"Type": "custom", "OriginEndpointArn": config.get("Arn")})
    return page_of(call, [] if call.input.get("Type") == "managed" else summaries)
