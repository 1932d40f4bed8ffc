"""Health checks."""

from typing import Any

from correcting import Call, Correction, Object, Reply, paths

CHECK = Object(
    key="Id",
    shown_by={
        "CreateHealthCheck": "HealthCheck",
        "UpdateHealthCheck": "HealthCheck",
        "GetHealthCheck": "HealthCheck",
        "ListHealthChecks": "HealthChecks",
    },
)
NOT_OF_THE_CONFIG = ("HealthCheckId", "HealthCheckVersion", "ResetElements")
WITHOUT_AN_ENDPOINT = ("CALCULATED", "CLOUDWATCH_METRIC", "RECOVERY_CONTROL")


def defaults_for(kind: str) -> dict[str, Any]:
    defaults: dict[str, Any] = {"Inverted": False, "Disabled": False}
    if kind not in WITHOUT_AN_ENDPOINT:
        is_https = kind.startswith("HTTPS")
        defaults |= {"Port": 443 if is_https else 80, "EnableSNI": is_https}
        defaults |= {"RequestInterval": 30, "FailureThreshold": 3, "MeasureLatency": False}
    return defaults


@Correction(
    "route53",
    "health-check-config",
    does="A health check keeps its alarm and all else that an update neither gives nor resets, and counts its "
    "versions. Only a check of an endpoint has a port, an interval and a failure threshold.",
    evidence="API model: the documentation of `HealthCheckConfig` and `UpdateHealthCheck`. The default port and "
    "SNI, and which checks lack an interval and a threshold, are from memory.",
).on(*CHECK.shown_by)
def keep_config(call: Call) -> Reply:
    reply = call.proceed()
    memory = call.memory("health checks", region=call.partition)
    for shown in CHECK.shown_in(call, reply):
        if call.operation == "CreateHealthCheck":
            config = call.input["HealthCheckConfig"]
            memory[shown["Id"]] = {"HealthCheckConfig": defaults_for(config["Type"]) | config, "HealthCheckVersion": 1}
        held = memory.get(shown["Id"])
        if held is None:
            continue
        if call.operation == "UpdateHealthCheck":
            held["HealthCheckVersion"] += 1
            changes = {name: value for name, value in call.input.items() if name not in NOT_OF_THE_CONFIG}
            held["HealthCheckConfig"] |= changes
            for member in call.input.get("ResetElements", []):
                held["HealthCheckConfig"].pop(member, None)
        shown.update(paths.clone(held))
    return reply
