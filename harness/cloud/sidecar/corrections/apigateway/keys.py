"""API keys."""

from typing import Any

from correcting import Call, Correction, Object, Reply

keys = Correction(
    "apigateway",
    "key-values",
    does="An API key shows its value only when asked to, and lends its name and value to a usage plan's key.",
    evidence="API model: the documentation of `GetApiKey.includeValue` and of `UsagePlanKey`.",
)


@keys.amends(Object(key="id", shown_by={"GetApiKey": "", "GetApiKeys": "items"}))
def hide_value(call: Call, key: dict[str, Any]) -> None:
    if not call.input.get("includeValue") and not call.input.get("includeValues"):
        key.pop("value", None)


@keys.on("GetApiKeys")
def filter_by_name(call: Call) -> Reply:
    prefix = call.input.get("nameQuery", "")
    return {"items": [key for key in call.proceed()["items"] if key.get("name", "").startswith(prefix)]}


@keys.on("CreateUsagePlanKey")
def copy_key(call: Call) -> Reply:
    key = call.ask("GetApiKey", {"apiKey": call.input["keyId"], "includeValue": True})
    call.input |= {"name": key.get("name"), "value": key["value"]}
    return call.proceed()
