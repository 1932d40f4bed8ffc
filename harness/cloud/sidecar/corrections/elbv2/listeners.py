"""Listeners, their rules, and the actions of both."""

from typing import Any

from correcting import Call, Correction, Object, Reply, found_at, paths

LISTENER = Object(
    key="ListenerArn",
    created_by=["CreateListener"],
    updated_by=["ModifyListener"],
    shown_by=dict.fromkeys(["CreateListener", "ModifyListener", "DescribeListeners"], "Listeners"),
)
RULE = Object(
    key="RuleArn",
    created_by=["CreateRule"],
    updated_by=["ModifyRule"],
    shown_by=dict.fromkeys(["CreateRule", "ModifyRule", "DescribeRules", "SetRulePriorities"], "Rules"),
)
REDIRECT_DEFAULTS = {
    "Protocol": "#{protocol}",
    "Port": "#{port}",
    "Host": "#{host}",
    "Path": "/#{path}",
    "Query": "#{query}",
}
AUTHENTICATION_DEFAULTS = {
    "SessionCookieName": "AWSELBAuthSessionCookie",
    "Scope": "openid",
    "SessionTimeout": 604800,
    "OnUnauthenticatedRequest": "authenticate",
}
# The conditions that have an older form, with `Values` at the top.
CONFIG_OF_FIELD = {"host-header": "HostHeaderConfig", "path-pattern": "PathPatternConfig"}

actions = Correction(
    "elbv2",
    "action-forms",
    does="Forwarding to one target group, and a host or path condition, come back in both of their forms. Redirects "
    "and authentication have their defaults, and a client secret never comes back.",
    evidence="API model: the documentation of `Action`, `RedirectActionConfig` and `AuthenticateOidcActionConfig`. "
    "Both forms of forwarding: cloud-custodian's recording `test_appelb_delete_listener`. Those of "
    "conditions, and the secret, are from memory.",
)


@actions.amends(LISTENER)
@actions.amends(RULE)
def show_both_forms(call: Call, shown: dict[str, Any]) -> None:
    for action in [*shown.get("DefaultActions", []), *shown.get("Actions", [])]:
        if action["Type"] == "forward":
            fill_forward(action)
        for redirect in found_at(action, "RedirectConfig"):
            paths.fill(redirect, REDIRECT_DEFAULTS)
        for config in [*found_at(action, "AuthenticateOidcConfig"), *found_at(action, "AuthenticateCognitoConfig")]:
            paths.fill(config, AUTHENTICATION_DEFAULTS)
            config.pop("ClientSecret", None)
            config.pop("UseExistingClientSecret", None)
    for condition in shown.get("Conditions", []):
        if member := CONFIG_OF_FIELD.get(condition.get("Field")):
            config = condition.setdefault(member, {"Values": condition.get("Values", [])})
            if config.get("Values"):
                condition["Values"] = config["Values"]


def fill_forward(action: dict[str, Any]) -> None:
    config = action.setdefault("ForwardConfig", {})
    if not config.get("TargetGroups") and "TargetGroupArn" in action:
        config["TargetGroups"] = [{"TargetGroupArn": action["TargetGroupArn"], "Weight": 1}]
    config.setdefault("TargetGroupStickinessConfig", {"Enabled": False})
    if len(config.get("TargetGroups", [])) == 1:
        action["TargetGroupArn"] = config["TargetGroups"][0]["TargetGroupArn"]


tls = Correction(
    "elbv2",
    "listener-tls",
    does="Only an HTTPS or TLS listener has a security policy and shows a certificate, which is its default one. It "
    "keeps its ALPN policy and mutual authentication. A change may name any protocol, and keeps the other "
    "certificates.",
    evidence="API model: the documentation of `Listener`, `ModifyListener` and `MutualAuthenticationAttributes.Mode`.",
)


@tls.amends(LISTENER)
def fit_to_protocol(call: Call, listener: dict[str, Any]) -> None:
    protocol = listener.get("Protocol")
    if protocol in ("HTTPS", "TLS"):
        listener["Certificates"] = listener.get("Certificates", [])[:1]
    else:
        for member in ("SslPolicy", "Certificates", "AlpnPolicy", "MutualAuthentication"):
            listener.pop(member, None)
    if protocol == "HTTPS":
        listener.setdefault("MutualAuthentication", {"Mode": "off"})
    if not protocol:
        listener.pop("Protocol", None)


tls.keeps(LISTENER, "AlpnPolicy", "MutualAuthentication")


@tls.on("ModifyListener")
def modify_protocol_and_certificate(call: Call) -> Reply:
    protocol = call.input.get("Protocol")
    # moto refuses some protocols here, and takes a certificate only for HTTPS, in place of all the others.
    if protocol in ("TLS", "UDP", "TCP_UDP"):
        del call.input["Protocol"]
    arn = call.input["ListenerArn"]
    balancers = call.backend().load_balancers.values()
    held = next((balancer.listeners[arn] for balancer in balancers if arn in balancer.listeners), None)
    if held is None:
        return call.proceed()
    others = held.certificates[1:]
    reply = call.proceed()
    shown = reply["Listeners"][0]
    if protocol:
        held.protocol = protocol
        shown["Protocol"] = protocol
    if given := found_at(call.input, "Certificates.CertificateArn"):
        held.certificate = given[0]
        held.certificates = [given[0], *others]
        shown["Certificates"] = [{"CertificateArn": given[0]}]
    return reply


newer = Correction(
    "elbv2",
    "newer-rules",
    does="A rule keeps its transforms, a condition may be a regular expression, and an action may validate a JWT.",
    evidence="API model: `Rule.Transforms`, `RegexValues` in `RuleCondition`, and `Action.JwtValidationConfig`.",
)


@newer.on("ModifyRule")
def reset_transforms(call: Call) -> Reply:
    if call.input.get("ResetTransforms"):
        call.input["Transforms"] = []
    return call.proceed()


newer.keeps(RULE, "Transforms")


def actions_known_to_moto(given: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [action for action in given if action["Type"] != "jwt-validation"]


@newer.on("CreateListener", "ModifyListener")
def write_listener_past_validation(call: Call) -> Reply:
    from moto.elbv2.models import FakeAction

    given_actions = call.input.get("DefaultActions", [])
    known_actions = actions_known_to_moto(given_actions)
    if known_actions == given_actions:
        return call.proceed()

    call.input["DefaultActions"] = known_actions
    reply = call.proceed()
    shown = reply["Listeners"][0]
    listener = call.backend().describe_listeners(None, [shown["ListenerArn"]])[0]
    listener.default_actions = [FakeAction(action) for action in given_actions]
    listener.rules[0].actions = listener.default_actions
    shown["DefaultActions"] = paths.clone(given_actions)
    return reply


@newer.on("CreateRule", "ModifyRule")
def write_rule_past_validation(call: Call) -> Reply:
    from moto.elbv2.models import FakeAction

    given_actions = call.input.get("Actions", [])
    given_conditions = call.input.get("Conditions", [])
    known_actions = actions_known_to_moto(given_actions)
    known_conditions = [one for one in given_conditions if "RegexValues" not in paths.names_within(one)]
    if known_actions == given_actions and known_conditions == given_conditions:
        return call.proceed()

    call.input["Actions"] = known_actions
    # moto needs a condition, and this one is replaced below.
    call.input["Conditions"] = known_conditions or [{"Field": "path-pattern", "Values": ["*"]}]
    earlier_conditions = conditions_of(call, call.input["RuleArn"]) if "RuleArn" in call.input else []
    reply = call.proceed()
    shown = reply["Rules"][0]
    rule = call.backend().describe_rules(None, [shown["RuleArn"]])[0]
    rule.conditions = given_conditions or earlier_conditions
    shown["Conditions"] = paths.clone(rule.conditions)
    if given_actions:
        rule.actions = [FakeAction(action) for action in given_actions]
        shown["Actions"] = paths.clone(given_actions)
    return reply


def conditions_of(call: Call, rule_arn: str) -> Any:
    return call.ask("DescribeRules", {"RuleArns": [rule_arn]})["Rules"][0]["Conditions"]


@Correction(
    "elbv2",
    "trust-store-associations",
    does="A trust store is associated with the listeners that verify clients by it.",
    evidence="API model: the documentation of `DescribeTrustStoreAssociations`.",
).on("DescribeTrustStoreAssociations")
def list_associations(call: Call) -> Reply:
    arn = call.input["TrustStoreArn"]
    call.ask("DescribeTrustStores", {"TrustStoreArns": [arn]})
    associations = []
    for balancer_arn in call.backend().load_balancers:
        for listener in call.ask("DescribeListeners", {"LoadBalancerArn": balancer_arn})["Listeners"]:
            if paths.get(listener, "MutualAuthentication.TrustStoreArn") == arn:
                associations.append({"ResourceArn": listener["ListenerArn"]})
    return {"TrustStoreAssociations": associations}
