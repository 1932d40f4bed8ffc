"""The tags of dashboards and Contributor Insights rules."""

from correcting import Call, Correction, Reply, tags

correction = Correction(
    "cloudwatch",
    "tags",
    does="Dashboards and Contributor Insights rules have tags, which only the first `Put` sets.",
    evidence="API model: the documentation of `PutDashboard.Tags` and `PutInsightRule.Tags`.",
)


@correction.on("PutDashboard")
def tag_dashboard(call: Call) -> Reply:
    name = call.input["DashboardName"]
    is_new = name not in call.backend().dashboards
    reply = call.proceed()
    if is_new:
        tags.adopt(call, correction.name, [call.backend().dashboards[name].arn], tags.given_in(call.input))
    return reply


@correction.on("PutInsightRule")
def tag_rule(call: Call) -> Reply:
    name = call.input["RuleName"]
    is_new = name not in call.backend().insight_rules
    reply = call.proceed()
    if is_new:
        arn = f"arn:{call.partition}:cloudwatch:{call.region}:{call.account}:insight-rule/{name}"
        tags.adopt(call, correction.name, [arn], tags.given_in(call.input))
    return reply
