"""The logs of a zone's queries."""

from correcting import Call, Correction, Object, Reply

QUERY_LOG = Object(
    key="Id",
    created_by=["CreateQueryLoggingConfig"],
    shown_by={
        "CreateQueryLoggingConfig": "QueryLoggingConfig",
        "GetQueryLoggingConfig": "QueryLoggingConfig",
        "ListQueryLoggingConfigs": "QueryLoggingConfigs",
    },
)


query_logs = Correction(
    "route53",
    "query-log-group",
    does="The ARN of a query log's group needs no `:*` at its end.",
    evidence="API model: the format in the documentation of `CreateQueryLoggingConfig.CloudWatchLogsLogGroupArn`.",
).keeps(QUERY_LOG, "CloudWatchLogsLogGroupArn")


@query_logs.on("CreateQueryLoggingConfig")
def add_suffix(call: Call) -> Reply:
    call.input["CloudWatchLogsLogGroupArn"] = call.input["CloudWatchLogsLogGroupArn"].removesuffix(":*") + ":*"
    return call.proceed()
