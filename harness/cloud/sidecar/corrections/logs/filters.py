"""Metric filters and subscription filters."""

from correcting import AwsError, Call, Correction, Object, Reply

METRIC_FILTER = Object(
    key=["logGroupName", "filterName"],
    created_by=["PutMetricFilter"],
    shown_by={"DescribeMetricFilters": "metricFilters"},
)
SUBSCRIPTION_FILTER = Object(
    key=["logGroupName", "filterName"],
    created_by=["PutSubscriptionFilter"],
    shown_by={"DescribeSubscriptionFilters": "subscriptionFilters"},
)

options = Correction(
    "logs",
    "filter-options",
    does="A filter keeps its distribution, its system fields, and whether it applies to transformed logs.",
    evidence="API model: the shapes `MetricFilter` and `SubscriptionFilter`. The defaults are in LocalStack's "
    "recording of AWS in test_logs_subscription_filters.snapshot.json, `test_put_subscription_filter_update`.",
)
options.keeps(METRIC_FILTER, "emitSystemFieldDimensions", "fieldSelectionCriteria", applyOnTransformedLogs=False)
options.keeps(
    SUBSCRIPTION_FILTER, "distribution", "emitSystemFields", "fieldSelectionCriteria", applyOnTransformedLogs=False
)

replacement = Correction(
    "logs",
    "filter-replacement",
    does="Putting a filter replaces the one of that name, and does not count against the limit.",
    evidence="API model: the documentation of `PutMetricFilter` and `PutSubscriptionFilter.filterName`.",
)


@replacement.on("PutMetricFilter")
def replace_metric_filter(call: Call) -> Reply:
    reply = call.proceed()
    filters = call.backend().filters
    group = call.input["logGroupName"]
    name = call.input["filterName"]
    # moto has added a second one, and deletes the earliest.
    namesakes = [one for one in filters.metric_filters if (one["logGroupName"], one["filterName"]) == (group, name)]
    if len(namesakes) > 1:
        filters.metric_filters.remove(namesakes[0])
        call.confirm()
    return reply


@replacement.on("PutSubscriptionFilter")
def replace_subscription_filter(call: Call) -> Reply:
    group = call.backend().groups.get(call.input["logGroupName"])
    name = call.input["filterName"]
    if group is None or name not in group.subscription_filters:
        return call.proceed()
    earlier = group.subscription_filters.pop(name)
    try:
        reply = call.proceed()
    except AwsError:
        group.subscription_filters[name] = earlier
        raise
    call.confirm()
    return reply


@Correction(
    "logs",
    "subscription-to-destination",
    does="A subscription filter may send to a logical destination.",
    evidence="API model: the documentation of `PutSubscriptionFilter.destinationArn`.",
).on("PutSubscriptionFilter")
def subscribe_destination(call: Call) -> Reply:
    group = call.backend().groups.get(call.input["logGroupName"])
    destination = call.input.get("destinationArn", "")
    if group is None or ":destination:" not in destination:
        return call.proceed()
    if len(group.subscription_filters) == 2:
        raise AwsError("LimitExceededException", "Resource limit exceeded.")
    role = call.input.get("roleArn")
    group.put_subscription_filter(call.input["filterName"], call.input["filterPattern"], destination, role)
    return {}


@Correction(
    "logs",
    "subscription-prefix",
    does="A listing of subscription filters obeys `filterNamePrefix`.",
    evidence="API model: the documentation of `DescribeSubscriptionFilters.filterNamePrefix`.",
).on("DescribeSubscriptionFilters")
def filter_by_prefix(call: Call) -> Reply:
    reply = call.proceed()
    prefix = call.input.get("filterNamePrefix", "")
    reply["subscriptionFilters"] = [one for one in reply["subscriptionFilters"] if one["filterName"].startswith(prefix)]
    return reply
