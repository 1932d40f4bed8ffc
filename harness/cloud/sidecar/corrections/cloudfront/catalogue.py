"""The policies that AWS manages. Their comments are left out, and so are those made for Amplify Hosting."""

from datetime import UTC, datetime
from typing import Any

from correcting import Call, Correction, Reply
from correcting.paths import clone

DAY = 86400
YEAR = 365 * DAY
CORS_HEADERS = ["Origin", "Access-Control-Request-Headers", "Access-Control-Request-Method"]
OVERRIDE_HEADERS = ["Host", "Origin", "X-HTTP-Method-Override", "X-HTTP-Method", "X-Method-Override"]
DEVICES = ["Android", "Desktop", "IOS", "Mobile", "SmartTV", "Tablet"]
VIEWER_FACTS = ["Address", "ASN", "City", "Country", "Country-Name", "Country-Region", "Country-Region-Name"]
VIEWER_FACTS += ["Http-Version", "Latitude", "Longitude", "Metro-Code", "Postal-Code", "Time-Zone", "TLS"]
CLOUDFRONT_HEADERS = [
    "CloudFront-Forwarded-Proto",
    *(f"CloudFront-Is-{device}-Viewer" for device in DEVICES),
    *(f"CloudFront-Viewer-{fact}" for fact in VIEWER_FACTS),
]


def counted(*items: str) -> dict[str, Any]:
    return {"Quantity": len(items), "Items": list(items)}


def passed(kind: str, behavior: str, *names: str) -> dict[str, Any]:
    """Which headers, cookies or query strings a policy takes."""
    config: dict[str, Any] = {f"{kind}Behavior": behavior}
    if names:
        config[f"{kind}s"] = counted(*names)
    return {f"{kind}sConfig": config}


def headers(*names: str) -> dict[str, Any]:
    return passed("Header", "whitelist", *names)


NOTHING = passed("Header", "none") | passed("Cookie", "none") | passed("QueryString", "none")
ALL_COOKIES = passed("Cookie", "all")
ALL_QUERIES = passed("QueryString", "all")
GZIP = {"EnableAcceptEncodingGzip": True}
COMPRESSED = GZIP | {"EnableAcceptEncodingBrotli": True}


def cache(name: str, least: int, usual: int, most: int, *parts: dict[str, Any]) -> dict[str, Any]:
    key: dict[str, Any] = {"EnableAcceptEncodingGzip": False, "EnableAcceptEncodingBrotli": False, **NOTHING}
    for part in parts:
        key |= part
    times = {"MinTTL": least, "DefaultTTL": usual, "MaxTTL": most}
    return {"Name": name, **times, "ParametersInCacheKeyAndForwardedToOrigin": key}


def request(name: str, *parts: dict[str, Any]) -> dict[str, Any]:
    config = {"Name": f"Managed-{name}", **NOTHING}
    for part in parts:
        config |= part
    return config


def response(name: str, **sections: dict[str, Any]) -> dict[str, Any]:
    return {"Name": f"Managed-{name}", **sections}


SIMPLE_CORS = {
    "AccessControlAllowOrigins": counted("*"),
    "AccessControlAllowHeaders": counted(),
    "AccessControlAllowMethods": counted(),
    "AccessControlAllowCredentials": False,
    "OriginOverride": False,
}
PREFLIGHT = SIMPLE_CORS | {
    "AccessControlAllowMethods": counted("DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT"),
    "AccessControlExposeHeaders": counted("*"),
}
SECURITY = {
    "ContentTypeOptions": {"Override": True},
    "FrameOptions": {"Override": False, "FrameOption": "SAMEORIGIN"},
    "ReferrerPolicy": {"Override": False, "ReferrerPolicy": "strict-origin-when-cross-origin"},
    "StrictTransportSecurity": {"Override": False, "AccessControlMaxAgeSec": YEAR},
    "XSSProtection": {"Override": False, "Protection": True, "ModeBlock": True},
}
MANAGED = {
    "CachePolicy": {
        "658327ea-f89d-4fab-a63d-7e88639e58f6": cache("Managed-CachingOptimized", 1, DAY, YEAR, COMPRESSED),
        "b2884449-e4de-46a7-ac36-70bc7f1ddd6d": cache("Managed-CachingOptimizedForUncompressedObjects", 1, DAY, YEAR),
        "4135ea2d-6df8-44a3-9df3-4b5a84be39ad": cache("Managed-CachingDisabled", 0, 0, 0),
        "2e54312d-136d-493c-8eb9-b001f22f67d2": cache(
            "Managed-Amplify",
            2,
            2,
            600,
            COMPRESSED,
            ALL_COOKIES,
            ALL_QUERIES,
            headers("Authorization", "CloudFront-Viewer-Country", "Host"),
        ),
        "08627262-05a9-4f76-9ded-b50ca2e3a84f": cache(
            "Managed-Elemental-MediaPackage",
            0,
            DAY,
            YEAR,
            GZIP,
            headers("Origin"),
            passed("QueryString", "whitelist", "aws.manifestfilter", "start", "end", "m"),
        ),
        "83da9c7e-98b4-4e11-a168-04f0df8e2c65": cache(
            "UseOriginCacheControlHeaders", 0, 0, YEAR, COMPRESSED, ALL_COOKIES, headers(*OVERRIDE_HEADERS)
        ),
        "4cc15a8a-d715-48a4-82b8-cc0b614638fe": cache(
            "UseOriginCacheControlHeaders-QueryStrings",
            0,
            0,
            YEAR,
            COMPRESSED,
            ALL_COOKIES,
            ALL_QUERIES,
            headers(*OVERRIDE_HEADERS),
        ),
    },
    "OriginRequestPolicy": {
        "216adef6-5c7f-47e4-b989-5492eafa07d3": request(
            "AllViewer", passed("Header", "allViewer"), ALL_COOKIES, ALL_QUERIES
        ),
        "33f36d7e-f396-46d9-90e0-52428a34d9dc": request(
            "AllViewerAndCloudFrontHeaders-2022-06",
            passed("Header", "allViewerAndWhitelistCloudFront", *CLOUDFRONT_HEADERS),
            ALL_COOKIES,
            ALL_QUERIES,
        ),
        "b689b0a8-53d0-40ab-baf2-68738e2966ac": request(
            "AllViewerExceptHostHeader", passed("Header", "allExcept", "Host"), ALL_COOKIES, ALL_QUERIES
        ),
        "59781a5b-3903-41f3-afcb-af62929ccde1": request("CORS-CustomOrigin", headers("Origin")),
        "88a5eaf4-2fd4-4709-b370-b4c650ea3fcf": request("CORS-S3Origin", headers(*CORS_HEADERS)),
        "775133bc-15f2-49f9-abea-afb2e0bf67d2": request(
            "Elemental-MediaTailor-PersonalizedManifests",
            headers(*CORS_HEADERS, "User-Agent", "X-Forwarded-For"),
            ALL_QUERIES,
        ),
        "bf0718e1-ba1e-49d1-88b1-f726733018ae": request("HostHeaderOnly", headers("Host")),
        "acba4595-bd28-49b8-b9fe-13317c0390fa": request("UserAgentRefererHeaders", headers("User-Agent", "Referer")),
    },
    "ResponseHeadersPolicy": {
        "60669652-455b-4ae9-85a4-c4c02393f86c": response("SimpleCORS", CorsConfig=SIMPLE_CORS),
        "5cc3b908-e619-4b99-88e5-2cf7f45965bd": response("CORS-With-Preflight", CorsConfig=PREFLIGHT),
        "67f7725c-6f97-4210-82d7-5512b31e9d03": response("SecurityHeadersPolicy", SecurityHeadersConfig=SECURITY),
        "e61eb60c-9c35-4d20-a928-2b84e02af89c": response(
            "CORS-and-SecurityHeadersPolicy", CorsConfig=SIMPLE_CORS, SecurityHeadersConfig=SECURITY
        ),
        "eaab4381-ed33-4a86-88ca-d9558dc6cd63": response(
            "CORS-with-preflight-and-SecurityHeadersPolicy", CorsConfig=PREFLIGHT, SecurityHeadersConfig=SECURITY
        ),
    },
}

catalogue = Correction(
    "cloudfront",
    "managed-policies",
    does="Every account has AWS's managed cache, origin request and response headers policies, under fixed ids.",
    evidence="AWS's pages on using the managed cache, origin request and response headers policies. The two "
    "UseOriginCacheControlHeaders policies and HostHeaderOnly are from memory.",
)


def policy_of(noun: str, policy_id: str) -> dict[str, Any]:
    config = clone(MANAGED[noun][policy_id])
    return {"Id": policy_id, "LastModifiedTime": datetime.fromtimestamp(0, UTC), f"{noun}Config": config}


@catalogue.on(*(f"Get{noun}{part}" for noun in MANAGED for part in ("", "Config")))
def get_managed(call: Call) -> Reply:
    wanted = call.operation.removeprefix("Get")
    noun = wanted.removesuffix("Config")
    if call.input["Id"] not in MANAGED[noun]:
        return call.proceed()
    policy = policy_of(noun, call.input["Id"])
    shown = policy[wanted] if wanted.endswith("Config") else policy
    return {wanted: shown, "ETag": "E23ZP02F085DFQ"}


# This file is loaded before common.py, so the listing of an account's own policies is behind this one.
@catalogue.on("ListCachePolicies", "ListOriginRequestPolicies", "ListResponseHeadersPolicies")
def list_managed(call: Call) -> Reply:
    reply = call.proceed()
    noun = call.operation.removeprefix("List").replace("Policies", "Policy")
    if call.input.get("Type") != "custom":
        page = reply[f"{noun}List"]
        managed = [{"Type": "managed", noun: policy_of(noun, policy_id)} for policy_id in MANAGED[noun]]
        page["Items"] = managed + page.get("Items", [])
        page["Quantity"] = len(page["Items"])
    return reply
