"""Resolver endpoints and rules, and the domains of the DNS firewall."""

from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply

ENDPOINT = Object(
    key="Id",
    created_by=["CreateResolverEndpoint"],
    updated_by=["UpdateResolverEndpoint"],
    shown_by={
        "CreateResolverEndpoint": "ResolverEndpoint",
        "GetResolverEndpoint": "ResolverEndpoint",
        "ListResolverEndpoints": "ResolverEndpoints",
        "UpdateResolverEndpoint": "ResolverEndpoint",
    },
)

endpoints = Correction(
    "route53resolver",
    "endpoint",
    does="An endpoint keeps its type, its protocols and its metrics settings, and its name through other changes.",
    evidence="API model: the members of `CreateResolverEndpoint`, and the documentation of its `Protocols`. The "
    "default type: LocalStack's recording `test_create_resolver_endpoint`.",
).keeps(
    ENDPOINT,
    "RniEnhancedMetricsEnabled",
    "TargetNameServerMetricsEnabled",
    Protocols=["Do53"],
    ResolverEndpointType="IPV4",
)


@endpoints.on("UpdateResolverEndpoint")
def keep_name(call: Call) -> Reply:
    endpoint = call.backend().resolver_endpoints.get(call.input["ResolverEndpointId"])
    if endpoint and endpoint.name:
        call.input.setdefault("Name", endpoint.name)
    return call.proceed()


rules = Correction(
    "route53resolver",
    "rule",
    does="A rule's domain ends in one dot, and its targets use port 53 and Do53 unless told otherwise. Its name, "
    "targets and endpoint can be changed.",
    evidence="API model: `UpdateResolverRule`. The dot and the port: the AWS CLI's example for `route53resolver "
    "create-resolver-rule`. Do53 is from memory.",
)


def with_defaults(targets: list[Reply]) -> list[Reply]:
    return [{"Port": 53, "Protocol": "Do53"} | target for target in targets]


@rules.on("CreateResolverRule")
def create_rule(call: Call) -> Reply:
    if "TargetIps" in call.input:
        call.input["TargetIps"] = with_defaults(call.input["TargetIps"])
    shown = call.proceed()["ResolverRule"]
    rule = call.backend().resolver_rules[shown["Id"]]
    rule.domain_name = fully_qualified(rule.domain_name)
    return {"ResolverRule": shown | {"DomainName": rule.domain_name}}


def fully_qualified(domain: str) -> str:
    return domain.rstrip(".") + "."


@rules.on("UpdateResolverRule")
def update_rule(call: Call) -> Reply:
    rule = call.backend().resolver_rules.get(call.input["ResolverRuleId"])
    if rule is None:
        raise AwsError("ResourceNotFoundException", f"The rule {call.input['ResolverRuleId']} does not exist.")
    given = call.input["Config"]
    rule.name = given.get("Name", rule.name)
    rule.resolver_endpoint_id = given.get("ResolverEndpointId", rule.resolver_endpoint_id)
    if "TargetIps" in given:
        rule.target_ips = with_defaults(given["TargetIps"])
    return call.ask("GetResolverRule", {"ResolverRuleId": rule.id})


domains = Correction(
    "route53resolver",
    "firewall-domains",
    does="Domains are added to a list, removed from it or put in its place, and come back with a final dot.",
    evidence="API model: `UpdateFirewallDomains.Operation`. The dot: the AWS CLI's examples for `route53resolver "
    "update-firewall-domains` and `list-firewall-domains`.",
)


@domains.on("UpdateFirewallDomains")
def update_domains(call: Call) -> Reply:
    stored: Any = call.memory("firewall_domain_list").get((call.input["FirewallDomainListId"],), {})
    held = set(stored.get("Domains", []))
    given = {fully_qualified(domain) for domain in call.input["Domains"]}
    if call.input["Operation"] == "ADD":
        wanted = held | given
    elif call.input["Operation"] == "REMOVE":
        wanted = held - given
    else:
        wanted = given
    call.input.update(Domains=sorted(wanted), DomainCount=len(wanted))
    return call.proceed()
