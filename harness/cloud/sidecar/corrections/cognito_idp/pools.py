"""User pools."""

from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply, tags
from correcting.paths import clone, fill, get

POOL = Object(key="Id", shown_by={"CreateUserPool": "UserPool", "DescribeUserPool": "UserPool"})
# An update has no such members, or leaves them alone if it omits them.
LASTING = ["AliasAttributes", "UsernameAttributes", "UsernameConfiguration", "UserPoolTags", "UserPoolTier"]
DEFAULTS = {
    "AdminCreateUserConfig": {"AllowAdminCreateUserOnly": False, "UnusedAccountValidityDays": 7},
    "DeletionProtection": "INACTIVE",
    "EmailConfiguration": {"EmailSendingAccount": "COGNITO_DEFAULT"},
    "LambdaConfig": {},
    "Policies": {"SignInPolicy": {"AllowedFirstAuthFactors": ["PASSWORD"]}},
    "UserPoolTags": {},
    "UserPoolTier": "ESSENTIALS",
    "VerificationMessageTemplate": {"DefaultEmailOption": "CONFIRM_WITH_CODE"},
}
DEMANDS = ["RequireLowercase", "RequireNumbers", "RequireSymbols", "RequireUppercase"]
# Each is also a member of the template, under a shorter name.
MESSAGES = {
    "EmailVerificationMessage": "EmailMessage",
    "EmailVerificationSubject": "EmailSubject",
    "SmsVerificationMessage": "SmsMessage",
}


def pool_of(call: Call, pool_id: str) -> Any:
    """moto's own object."""
    pool = call.backend("cognitoidp").user_pools.get(pool_id)
    if pool is None:
        raise AwsError("ResourceNotFoundException", f"User pool {pool_id} does not exist.")
    return pool


settings = Correction(
    "cognito-idp",
    "pool-settings",
    does="A pool has defaults but no messages of its own. An update resets what it leaves out, may rename the pool, "
    "and keeps how users sign in.",
    evidence="API model: the documentation of `CreateUserPool` and `UpdateUserPool`. "
    "The defaults that it does not give: AWS's replies to `DescribeUserPool`, from memory.",
)


@settings.on("CreateUserPool")
def create(call: Call) -> Reply:
    made = call.proceed()["UserPool"]
    pool = pool_of(call, made["Id"])
    pool.extended_config = completed(call.input)
    return call.ask("DescribeUserPool", {"UserPoolId": pool.id})


@settings.on("UpdateUserPool")
def update(call: Call) -> Reply:
    pool = pool_of(call, call.input["UserPoolId"])
    lasting = {member: pool.extended_config[member] for member in LASTING if member in pool.extended_config}
    pool.extended_config = completed(lasting | call.input)
    pool.name = call.input.get("PoolName", pool.name)
    pool.mfa_config = call.input.get("MfaConfiguration", pool.mfa_config)
    return {}


def completed(given: dict[str, Any]) -> dict[str, Any]:
    # moto holds these two by themselves.
    config = {member: clone(value) for member, value in given.items() if member not in ("MfaConfiguration", "Schema")}
    fill(config, DEFAULTS)

    passwords = config["Policies"].setdefault("PasswordPolicy", dict.fromkeys(DEMANDS, True))
    fill(passwords, {"MinimumLength": 8, **dict.fromkeys(DEMANDS, False)})
    passwords["TemporaryPasswordValidityDays"] = passwords.get("TemporaryPasswordValidityDays") or 7

    template = config["VerificationMessageTemplate"]
    for member, short_name in MESSAGES.items():
        if text := template.get(short_name) or config.get(member):
            config[member] = text
            template[short_name] = text

    triggers = config["LambdaConfig"]
    if function := triggers.get("PreTokenGeneration") or get(triggers, "PreTokenGenerationConfig.LambdaArn"):
        fill(triggers, {"PreTokenGenerationConfig": {"LambdaArn": function, "LambdaVersion": "V1_0"}})
        triggers["PreTokenGeneration"] = function
    return config


schema = Correction(
    "cognito-idp",
    "pool-schema",
    does="A pool has every standard attribute besides those that it was given, and a number has no string constraints.",
    evidence="API model: `SchemaAttributeType`. AWS's documentation of user attributes, from memory.",
)


@schema.amends(POOL)
def show_schema(call: Call, pool: dict[str, Any]) -> None:
    from moto.cognitoidp.models import CognitoIdpUserPoolAttribute

    attributes = {
        name: {"Name": name, "DeveloperOnlyAttribute": False, **clone(standard)}
        for name, standard in CognitoIdpUserPoolAttribute.STANDARD_SCHEMA.items()
    }
    for attribute in pool["SchemaAttributes"]:
        if attribute["AttributeDataType"] == "Number":
            attribute.pop("StringAttributeConstraints", None)
            attribute.setdefault("NumberAttributeConstraints", {})
        attributes[attribute["Name"]] = attribute
    pool["SchemaAttributes"] = list(attributes.values())


tagging = Correction(
    "cognito-idp",
    "pool-tags",
    does="The tagging operations work on a pool's `UserPoolTags`.",
    evidence="API model: `TagResource`, `UntagResource` and `ListTagsForResource`.",
)


@tagging.on("TagResource", "UntagResource", "ListTagsForResource")
def answer_tags(call: Call) -> Reply:
    arn = call.input["ResourceArn"]
    pool = pool_of(call, arn.rpartition("/")[2])
    return tags.answer(call, arn, pool.extended_config.setdefault("UserPoolTags", {}))


factors = Correction(
    "cognito-idp",
    "mfa-factors",
    does="A pool keeps its settings for email codes and passkeys, and email alone is enough for MFA.",
    evidence="API model: `SetUserPoolMfaConfig` and `GetUserPoolMfaConfig`.",
)


@factors.on("SetUserPoolMfaConfig")
def set_factors(call: Call) -> Reply:
    pool = pool_of(call, call.input["UserPoolId"])
    kept = {name: call.input[name] for name in ("EmailMfaConfiguration", "WebAuthnConfiguration") if name in call.input}
    if not kept:
        call.proceed()
    pool.mfa_config = call.input.get("MfaConfiguration", "OFF")
    pool.sms_mfa_config = call.input.get("SmsMfaConfiguration")
    pool.token_mfa_config = call.input.get("SoftwareTokenMfaConfiguration")
    call.memory("factors")[pool.id] = kept
    return call.ask("GetUserPoolMfaConfig", {"UserPoolId": pool.id})


@factors.on("GetUserPoolMfaConfig")
def get_factors(call: Call) -> Reply:
    return {**call.proceed(), **clone(call.memory("factors").get(call.input["UserPoolId"], {}))}
