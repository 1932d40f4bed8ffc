"""Identity pools."""

from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply, tags

POOL = Object(
    key="IdentityPoolId",
    created_by=["CreateIdentityPool", "UpdateIdentityPool"],
    shown_by={"CreateIdentityPool": "", "DescribeIdentityPool": "", "UpdateIdentityPool": ""},
)
EMPTY: dict[str, Any] = {
    "CognitoIdentityProviders": [],
    "OpenIdConnectProviderARNs": [],
    "SamlProviderARNs": [],
    "SupportedLoginProviders": {},
}

settings = Correction(
    "cognito-identity",
    "pool-settings",
    does="A pool keeps `AllowClassicFlow`, and an update resets the providers that it leaves out.",
    evidence="API model: `IdentityPool`, and the documentation of `UpdateIdentityPool`.",
).keeps(POOL, "AllowClassicFlow")


def pool_of(call: Call, pool_id: str) -> Any:
    """moto's own object."""
    pool = call.backend("cognitoidentity").identity_pools.get(pool_id)
    if pool is None:
        raise AwsError("ResourceNotFoundException", f"IdentityPool '{pool_id}' not found.")
    return pool


@settings.on("UpdateIdentityPool")
def reset_the_rest(call: Call) -> Reply:
    pool_of(call, call.input["IdentityPoolId"]).identity_pool_name = call.input["IdentityPoolName"]
    call.input = EMPTY | call.input
    return call.proceed()


@settings.on("GetIdentityPoolRoles", "SetIdentityPoolRoles")
def need_pool(call: Call) -> Reply:
    pool_of(call, call.input["IdentityPoolId"])
    return call.proceed()


tagging = Correction(
    "cognito-identity",
    "pool-tags",
    does="The tagging operations work on a pool's `IdentityPoolTags`.",
    evidence="API model: `TagResource`, `UntagResource` and `ListTagsForResource`.",
)


@tagging.on("TagResource", "UntagResource", "ListTagsForResource")
def answer_tags(call: Call) -> Reply:
    arn = call.input["ResourceArn"]
    return tags.answer(call, arn, pool_of(call, arn.rpartition("/")[2]).tags)
