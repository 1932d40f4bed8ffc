"""Web ACLs, rule groups and pattern sets."""

from typing import Any

from correcting import Call, Correction, Object, Reply

WEB_ACL = Object(
    key="Id",
    created_by=["CreateWebACL", "UpdateWebACL"],
    shown_by={"CreateWebACL": "Summary", "GetWebACL": "WebACL", "GetWebACLForResource": "WebACL"},
)
PATTERN_SET = Object(
    key="Id",
    shown_by={
        "CreateRegexPatternSet": "Summary",
        "GetRegexPatternSet": "RegexPatternSet",
        "ListRegexPatternSets": "RegexPatternSets",
    },
)
# What an update may leave out, with moto's name for each.
REPLACED = {
    "AssociationConfig": "association_config",
    "CaptchaConfig": "captcha_config",
    "ChallengeConfig": "challenge_config",
    "CustomResponseBodies": "custom_response_bodies",
    "TokenDomains": "token_domains",
}


def backend_of(call: Call) -> Any:
    return call.backend(region=call.partition if call.input.get("Scope") == "CLOUDFRONT" else "")


Correction(
    "wafv2",
    "web-acl-protections",
    does="A web ACL keeps its data protection, DDoS protection and application settings.",
    evidence="API model: `WebACL` has these members of `CreateWebACL` and `UpdateWebACL`.",
).keeps(WEB_ACL, "ApplicationConfig", "DataProtectionConfig", "OnSourceDDoSProtectionConfig")


@Correction(
    "wafv2",
    "update-replaces",
    does="An update of a web ACL or rule group removes the rules and settings that it leaves out.",
    evidence="API model: the documentation of `UpdateWebACL` and `UpdateRuleGroup`.",
).on("UpdateWebACL", "UpdateRuleGroup")
def remove_what_is_left_out(call: Call) -> Reply:
    reply = call.proceed()
    backend = backend_of(call)
    held = next(one for one in [*backend.wacls.values(), *backend.rule_groups.values()] if one.id == call.input["Id"])
    if held.rules and not call.input.get("Rules"):
        held.rules = []
        call.confirm("Rules")
    for member, attribute in REPLACED.items():
        if member not in call.input and getattr(held, attribute, None):
            setattr(held, attribute, None)
            call.confirm(member)
    return reply


@Correction(
    "wafv2",
    "global-pattern-set",
    does="The ARN of a pattern set for CloudFront has `global`, as those of its other resources do.",
    evidence='The WAF Developer Guide, "How AWS WAF works with IAM".',
).on(*PATTERN_SET.shown_by)
def name_as_global(call: Call) -> Reply:
    reply = call.proceed()
    if call.input["Scope"] != "CLOUDFRONT":
        return reply
    for shown in PATTERN_SET.shown_in(call, reply):
        shown["ARN"] = shown["ARN"].replace(":regional/", ":global/")
        if call.input.get("Tags"):
            call.ask("TagResource", {"ResourceARN": shown["ARN"], "Tags": call.input["Tags"]})
    return reply


@Correction(
    "wafv2",
    "one-association",
    does="A resource has one web ACL, so associating another replaces it.",
    evidence='The WAF Developer Guide, "Resources that you can protect with AWS WAF". That another replaces it, '
    "and is not refused, is from memory.",
).on("AssociateWebACL")
def replace_association(call: Call) -> Reply:
    reply = call.proceed()
    resource_arn = call.input["ResourceArn"]
    for web_acl in call.backend().wacls.values():
        resources = [arn for arn in web_acl.associated_resources if arn != resource_arn]
        if web_acl.arn == call.input["WebACLArn"]:
            resources.append(resource_arn)
        if resources != web_acl.associated_resources:
            web_acl.associated_resources = resources
            call.confirm()
    return reply
