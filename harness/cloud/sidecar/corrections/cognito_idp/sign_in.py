"""A pool's clients, domains, resource servers and identity providers."""

from datetime import UTC, datetime
from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply, stable_hex
from correcting.paths import clone, fill

from .pools import pool_of

CLIENT_DEFAULTS = {
    "AllowedOAuthFlowsUserPoolClient": False,
    "AuthSessionValidity": 3,
    "EnablePropagateAdditionalUserContextData": False,
    "EnableTokenRevocation": True,
    "TokenValidityUnits": {},
}

clients = Correction(
    "cognito-idp",
    "client-settings",
    does="An update of a client resets what it leaves out, and a refresh token lasts 30 days by default.",
    evidence="API model: the documentation of `UpdateUserPoolClient` and of `RefreshTokenValidity`.",
)


@clients.on("CreateUserPoolClient", "UpdateUserPoolClient")
def replace_settings(call: Call) -> Reply:
    written = call.proceed()["UserPoolClient"]
    config = {"ClientName": written["ClientName"], **clone(call.input)}
    fill(config, CLIENT_DEFAULTS)
    if not config.get("RefreshTokenValidity"):
        per_day = {"seconds": 86400, "minutes": 1440, "hours": 24, "days": 1}
        config["RefreshTokenValidity"] = 30 * per_day[config["TokenValidityUnits"].get("RefreshToken", "days")]
    pool_of(call, written["UserPoolId"]).clients[written["ClientId"]].extended_config = config
    return call.ask("DescribeUserPoolClient", {member: written[member] for member in ("UserPoolId", "ClientId")})


domains = Correction(
    "cognito-idp",
    "domain-settings",
    does="A domain keeps its certificate and the version of its login pages, 1 by default, and is on CloudFront.",
    evidence="API model: `DomainDescriptionType`. The default version and the bucket: from memory.",
)


@domains.on("CreateUserPoolDomain", "UpdateUserPoolDomain")
def keep_domain_settings(call: Call) -> Reply:
    reply = call.proceed()
    memory = call.memory("domain settings")
    name = call.input["Domain"]
    if call.operation == "CreateUserPoolDomain":
        memory[name] = {"ManagedLoginVersion": 1}
    for member in ("CustomDomainConfig", "ManagedLoginVersion"):
        if member in call.input:
            memory[name][member] = call.input[member]
    return reply | {
        "CloudFrontDomain": distribution_of(name),
        "ManagedLoginVersion": memory[name]["ManagedLoginVersion"],
    }


def distribution_of(domain: str) -> str:
    return f"d{stable_hex(13, domain)}.cloudfront.net"


@domains.on("DescribeUserPoolDomain")
def show_domain_settings(call: Call) -> Reply:
    reply = call.proceed()
    if domain := reply.get("DomainDescription"):
        domain.update(clone(call.memory("domain settings").get(domain["Domain"], {})))
        domain["AWSAccountId"] = call.account
        domain["CloudFrontDistribution"] = distribution_of(domain["Domain"])
        domain["S3Bucket"] = f"aws-cognito-prod-{call.region}-assets"
    return reply


servers = Correction(
    "cognito-idp",
    "resource-server-changes",
    does="A resource server can be updated and deleted.",
    evidence="API model: `UpdateResourceServer` and `DeleteResourceServer`.",
)


@servers.on("UpdateResourceServer", "DeleteResourceServer")
def change_server(call: Call) -> Reply:
    by_identifier = pool_of(call, call.input["UserPoolId"]).resource_servers
    identifier = call.input["Identifier"]
    if identifier not in by_identifier:
        raise AwsError("ResourceNotFoundException", f"Resource server {identifier} does not exist.")
    if call.operation == "DeleteResourceServer":
        del by_identifier[identifier]
        return {}
    server = by_identifier[identifier]
    server.name = call.input["Name"]
    server.scopes = call.input.get("Scopes", [])
    return {"ResourceServer": clone(server.to_json())}


PROVIDER = Object(
    key="ProviderName",
    shown_by={f"{verb}IdentityProvider": "IdentityProvider" for verb in ("Create", "Describe", "Update")},
)
ADDED_DETAILS = {
    "OIDC": {"attributes_url_add_attributes": "false"},
    "Google": {
        "attributes_url": "https://people.googleapis.com/v1/people/me?personFields=",
        "attributes_url_add_attributes": "true",
        "authorize_url": "https://accounts.google.com/o/oauth2/v2/auth",
        "oidc_issuer": "https://accounts.google.com",
        "token_request_method": "POST",
        "token_url": "https://www.googleapis.com/oauth2/v4/token",
    },
}

providers = Correction(
    "cognito-idp",
    "provider-details",
    does="Cognito adds details of its own to a Google or an OIDC identity provider.",
    evidence="API model: the sample requests and responses in the documentation of `ProviderDetails`.",
)


@providers.amends(PROVIDER)
def add_details(call: Call, provider: dict[str, Any]) -> None:
    fill(provider, {"ProviderDetails": ADDED_DETAILS.get(provider["ProviderType"], {})})


styles = Correction(
    "cognito-idp",
    "hosted-ui-style",
    does="A pool and each of its clients keep the CSS and the logo of their classic login pages.",
    evidence="API model: `SetUICustomization` and `GetUICustomization`.",
)


@styles.on("SetUICustomization", "GetUICustomization")
def answer_style(call: Call) -> Reply:
    pool = pool_of(call, call.input["UserPoolId"])
    client = call.input.get("ClientId") or "ALL"
    memory = call.memory("styles")
    if call.operation == "SetUICustomization":
        memory[pool.id, client] = new_style(call, pool.id, client)
    style = memory.get((pool.id, client)) or memory.get((pool.id, "ALL"), {})
    return {"UICustomization": dict(style)}


def new_style(call: Call, pool_id: str, client: str) -> dict[str, Any]:
    """Empty if the call gives neither CSS nor a logo."""
    if not call.input.get("CSS") and not call.input.get("ImageFile"):
        return {}
    now = datetime.now(UTC)
    version = now.strftime("%Y%m%d%H%M%S")
    style = {"UserPoolId": pool_id, "ClientId": client, "CreationDate": now, "LastModifiedDate": now}
    if call.input.get("CSS"):
        style |= {"CSS": call.input["CSS"], "CSSVersion": version}
    if call.input.get("ImageFile"):
        style["ImageUrl"] = f"https://{distribution_of(pool_id)}/{client}/{version}/assets/images/image.jpg"
    return style


missing_domains = Correction(
    "cognito-idp",
    "missing-domain",
    does="Deleting a domain that does not exist is an `InvalidParameterException`.",
    evidence="The provider's `resourceUserPoolDomainDelete`, which forgives that code with `No such domain`.",
)


@missing_domains.on("DeleteUserPoolDomain")
def refuse_missing_domain(call: Call) -> Reply:
    if call.input["Domain"] not in call.backend("cognitoidp").user_pool_domains:
        raise AwsError("InvalidParameterException", "No such domain or user pool exists.")
    return call.proceed()


branding = Correction(
    "cognito-idp",
    "branding-source",
    does="A write of a managed login style must ask for either Cognito's values or settings of its own.",
    evidence="API model: `UseCognitoProvidedValues`. For a request with neither: what floci's tests record of AWS.",
)


@branding.on("CreateManagedLoginBranding", "UpdateManagedLoginBranding")
def require_one_source(call: Call) -> Reply:
    # SDKs leave out a false flag, so an update with settings alone also turns it off.
    uses_provided_values = call.input.setdefault("UseCognitoProvidedValues", False)
    has_settings = call.input.get("Settings") is not None
    if uses_provided_values == has_settings:
        raise AwsError(
            "InvalidParameterException", "useCognitoProvidedValues or settings should be specified (but not both)"
        )
    return call.proceed()
