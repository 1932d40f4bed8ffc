"""Deployments and stages."""

import sys
from typing import Any

from correcting import AwsError, Call, Correction, Gap, Object, Reply

from .apis import parts_of, shown_by, stored

deployments = Correction(
    "apigateway",
    "deployed-stages",
    does="A deployment needs an integrated method, makes or moves the stage that it names, "
    "and cannot be deleted while a stage uses it.",
    evidence="LocalStack's recording `test_create_delete_deployments`. moto's own rules for `CreateDeployment`.",
)


@deployments.on("CreateDeployment")
def deploy(call: Call) -> Reply:
    api = call.input["restApiId"]
    stored(call, "rest_api", api)
    if not parts_of(call, "method", api):
        raise AwsError("BadRequestException", "The REST API doesn't contain any methods")
    if not parts_of(call, "integration", api):
        raise AwsError("BadRequestException", "No integration defined for method")
    reply = call.proceed()
    name = call.input.get("stageName")
    if not name:
        return reply

    if (api, name) not in call.memory("stage"):
        call.ask("CreateStage", {"restApiId": api, "stageName": name, "deploymentId": reply["id"]})
    stage = stored(call, "stage", api, name)
    stage["deploymentId"] = reply["id"]
    for member in ("cacheClusterEnabled", "cacheClusterSize", "tracingEnabled", "variables"):
        if call.input.get(member):
            stage[member] = call.input[member]
    if call.input.get("stageDescription"):
        stage["description"] = call.input["stageDescription"]
    call.confirm()
    return reply


@deployments.on("DeleteDeployment")
def keep_while_in_use(call: Call) -> Reply:
    for stage in parts_of(call, "stage", call.input["restApiId"]).values():
        if stage["deploymentId"] == call.input["deploymentId"]:
            raise AwsError("BadRequestException", "Active stages pointing to this deployment must be moved or deleted")
    return call.proceed()


@deployments.on("GetExport")
def refuse_to_guess(call: Call) -> Reply:
    # moto would say that the stage does not exist, since it holds none.
    raise Gap("is not emulated")


STAGE = Object(key="stageName", shown_by=shown_by("Stage", listed_at="item"))

caches = Correction(
    "apigateway",
    "stage-cache",
    does="A stage's cache is AVAILABLE, with 0.5 GB by default, if it is enabled, and NOT_AVAILABLE if not.",
    evidence="NOT_AVAILABLE: LocalStack's recording `test_create_update_stages`. AVAILABLE is inferred from "
    "`CacheClusterStatus`. The default size is from memory.",
)


@caches.amends(STAGE)
def show_cache(call: Call, stage: dict[str, Any]) -> None:
    stage["cacheClusterStatus"] = "NOT_AVAILABLE"
    if stage.get("cacheClusterEnabled"):
        stage["cacheClusterStatus"] = "AVAILABLE"
        stage.setdefault("cacheClusterSize", "0.5")


firewalls = Correction(
    "apigateway",
    "stage-firewall",
    does="A stage names the web ACL that is associated with it.",
    evidence="API model: the documentation of `Stage.webAclArn`.",
)


@firewalls.amends(STAGE)
def show_web_acl(call: Call, stage: dict[str, Any]) -> None:
    # To ask would load that service into runs that have no use for it.
    if "moto.wafv2.models" not in sys.modules:
        return
    arn = stored(call, "stage", call.input["restApiId"], stage["stageName"])["Arn"]
    if web_acl := call.ask("GetWebACLForResource", {"ResourceArn": arn}, service="wafv2").get("WebACL"):
        stage["webAclArn"] = web_acl["ARN"]
