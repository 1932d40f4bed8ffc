"""Updates, which in this service are lists of patch operations."""

import re
from typing import Any

from botocore import xform_name

from correcting import AwsError, Call, Correction, Gap, Reply
from correcting.shapes import conform_scalar

PATCHED = [
    "Account",
    "ApiKey",
    "Authorizer",
    "BasePathMapping",
    "Deployment",
    "DocumentationPart",
    "DocumentationVersion",
    "DomainName",
    "GatewayResponse",
    "Integration",
    "IntegrationResponse",
    "Method",
    "MethodResponse",
    "Model",
    "RequestValidator",
    "Resource",
    "RestApi",
    "Stage",
    "UsagePlan",
    "VpcLink",
]
# From the end of a patch's path to the member of `MethodSetting`.
METHOD_SETTINGS = {
    "caching/dataEncrypted": "cacheDataEncrypted",
    "caching/enabled": "cachingEnabled",
    "caching/requireAuthorizationForCacheControl": "requireAuthorizationForCacheControl",
    "caching/ttlInSeconds": "cacheTtlInSeconds",
    "caching/unauthorizedCacheControlHeaderStrategy": "unauthorizedCacheControlHeaderStrategy",
    "logging/dataTrace": "dataTraceEnabled",
    "logging/loglevel": "loggingLevel",
    "metrics/enabled": "metricsEnabled",
    "throttling/burstLimit": "throttlingBurstLimit",
    "throttling/rateLimit": "throttlingRateLimit",
}
METHOD_DEFAULTS = {
    "cacheDataEncrypted": False,
    "cacheTtlInSeconds": 300,
    "cachingEnabled": False,
    "dataTraceEnabled": False,
    "metricsEnabled": False,
    "requireAuthorizationForCacheControl": True,
    "throttlingBurstLimit": 5000,
    "throttlingRateLimit": 10000.0,
    "unauthorizedCacheControlHeaderStrategy": "SUCCEED_WITH_RESPONSE_HEADER",
}
STAGE_THROTTLE = re.compile(r"/apiStages/([^/]+)/throttle/(.+)/(burstLimit|rateLimit)")

Patch = dict[str, str]

patches = Correction(
    "apigateway",
    "patches",
    does="An update adds, replaces or removes what each of its paths names.",
    evidence="API model: `PatchOperation`. LocalStack's recordings `test_update_rest_api_operation_add_remove`, "
    "`test_update_method`, `test_create_update_stages`, `test_update_stage_remove_wildcard` "
    "and `test_usage_plan_crud`.",
)


@patches.on(*(f"Update{noun}" for noun in PATCHED))
def update(call: Call) -> Reply:
    call.proceed()
    noun = call.operation.removeprefix("Update")
    shape = call.model.output_shape
    # The required members are the object's identity, in the declared order.
    names = {member: call.input[member] for member in call.model.input_shape.required_members}
    objects = call.memory(xform_name(noun))
    held = objects[tuple(names.values())]

    for patch in call.input.get("patchOperations", []):
        parts = [part.replace("~1", "/").replace("~0", "~") for part in patch["path"].split("/")[1:]]
        if noun == "Stage" and parts[0] not in shape.members:
            patch_method_setting(held["methodSettings"], shape.members["methodSettings"].value, patch)
        elif noun == "UsagePlan" and parts[0] == "apiStages":
            patch_api_stages(held["apiStages"], patch)
        else:
            patch_member(held, shape, parts, patch)

    if noun == "BasePathMapping":
        del objects[tuple(names.values())]
        names["basePath"] = held.get("basePath") or "(none)"
        held["basePath"] = names["basePath"]
        objects[tuple(names.values())] = held
    return call.ask(f"Get{noun}", names)


def patch_member(parent: Any, parent_shape: Any, parts: list[str], patch: Patch) -> None:
    """Of a structure or a map."""
    name, *rest = parts
    is_map = parent_shape.type_name == "map"
    if is_map:
        shape = parent_shape.value
    else:
        shape = next((shape for member, shape in parent_shape.members.items() if member.lower() == name.lower()), None)
    if shape is None or (rest and shape.type_name not in ("list", "map", "structure")):
        raise Gap(f"is not emulated for the path {patch['path']}")

    value = patch.get("value", "")
    if shape.type_name == "list":
        parent[name] = patched_list(parent.get(name) or [], rest, patch)
    elif rest:
        parent[name] = parent.get(name) or {}
        patch_member(parent[name], shape, rest, patch)
        if not parent[name]:
            del parent[name]
    elif patch["op"] == "remove" or not (value or is_map):
        parent.pop(name, None)
    elif shape.type_name in ("map", "structure"):
        raise Gap(f"is not emulated for the path {patch['path']}")
    else:
        parent[name] = typed(shape, value)


def typed(shape: Any, value: str) -> Any:
    return float(value) if shape.type_name == "double" else conform_scalar(shape.type_name, value)


def patched_list(items: list[str], rest: list[str], patch: Patch) -> list[str]:
    """The item is named at the end of the path, by its text or its index, or else it is the value."""
    item = rest[0] if rest else patch.get("value", "")
    if patch["op"] == "replace" and item.isdigit() and int(item) < len(items):
        item = items[int(item)]
    others = [other for other in items if other != item]
    if patch["op"] == "remove":
        return others
    if patch["op"] == "replace":
        return [*others, patch.get("value") or item]
    return [*others, item]


def patch_method_setting(settings: dict[str, Any], shape: Any, patch: Patch) -> None:
    path = patch["path"].removeprefix("/")
    if patch["op"] == "remove":
        if settings.pop(path, None) is None:
            problem = f"Cannot remove method setting {path} because there is no method setting for this method "
            raise AwsError("BadRequestException", problem)
        return
    for ending, member in METHOD_SETTINGS.items():
        if path.endswith(f"/{ending}"):
            setting = settings.setdefault(path.removesuffix(f"/{ending}"), dict(METHOD_DEFAULTS))
            setting[member] = typed(shape.members[member], patch["value"])
            return
    raise AwsError("BadRequestException", f"Invalid method setting path: {patch['path']}")


def patch_api_stages(stages: list[dict[str, Any]], patch: Patch) -> None:
    by_name = {f"{stage['apiId']}:{stage['stage']}": stage for stage in stages}
    throttle = STAGE_THROTTLE.fullmatch(patch["path"])
    name = throttle[1] if throttle else patch.get("value", "")
    if not throttle and patch["path"] != "/apiStages":
        raise Gap(f"is not emulated for the path {patch['path']}")
    if ":" not in name or (throttle and name not in by_name):
        raise AwsError("BadRequestException", "Invalid API Stage specified")

    if throttle:
        limits = by_name[name].setdefault("throttle", {}).setdefault(throttle[2], {})
        limits[throttle[3]] = float(patch["value"])
    elif patch["op"] == "remove" and name in by_name:
        stages.remove(by_name[name])
    elif patch["op"] == "add" and name not in by_name:
        api, _, stage = name.partition(":")
        stages.append({"apiId": api, "stage": stage})
