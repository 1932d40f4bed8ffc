"""What a function, each of its versions and each of its aliases has for itself."""

from datetime import UTC, datetime
from typing import Any

from correcting import AwsError, Call, Correction, Reply, random_hex
from correcting.paths import clone

NOT_FOUND = "ResourceNotFoundException"
NO_SUCH_RESOURCE = "The resource you requested does not exist."
MEMORY = "by qualified ARN"


def arn_of(call: Call) -> str:
    """With the qualifier, if the call has one. Fails if there is no such function, version or alias."""
    name, _, qualifier = call.input["FunctionName"].split(":function:")[-1].partition(":")
    qualifier = call.input.get("Qualifier") or qualifier
    call.ask("GetFunctionConfiguration", {"FunctionName": name, "Qualifier": qualifier or "$LATEST"})
    target = f"{name}:{qualifier}" if qualifier else name
    return f"arn:{call.partition}:lambda:{call.region}:{call.account}:function:{target}"


def held_by(call: Call, arn: str) -> dict[str, Any]:
    held: dict[str, Any] = call.memory(MEMORY).setdefault(arn.removesuffix(":$LATEST"), {})
    return held


def held_by_all_versions(call: Call, what: str) -> list[Any]:
    function = arn_of(call)
    memory = call.memory(MEMORY)
    return [clone(held[what]) for arn, held in memory.items() if is_within(arn, function) and what in held]


def is_within(arn: str, owner: str) -> bool:
    return arn == owner or arn.startswith(f"{owner}:")


def given(call: Call, *members: str) -> dict[str, Any]:
    return {member: call.input[member] for member in members if member in call.input}


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S+0000")


urls = Correction(
    "lambda",
    "function-urls",
    does="A function or alias has a URL of its own, which ends in a slash and is BUFFERED by default.",
    evidence="LocalStack's recording `test_url_config_lifecycle`, and the Lambda Developer Guide, \"Lambda function "
    'URLs". The final slash is from memory.',
)


@urls.on("CreateFunctionUrlConfig")
def create_url(call: Call) -> Reply:
    arn = arn_of(call)
    held = held_by(call, arn)
    if "url" in held:
        raise AwsError("ResourceConflictException", "FunctionUrlConfig exists for this Lambda function")
    held["url"] = {
        "FunctionArn": arn,
        "FunctionUrl": f"https://{random_hex(32)}.lambda-url.{call.region}.on.aws/",
        "InvokeMode": "BUFFERED",
        "CreationTime": now(),
    }
    return answer_url(call)


@urls.on("GetFunctionUrlConfig", "UpdateFunctionUrlConfig", "DeleteFunctionUrlConfig")
def answer_url(call: Call) -> Reply:
    held = held_by(call, arn_of(call))
    if "url" not in held:
        raise AwsError(NOT_FOUND, NO_SUCH_RESOURCE)
    if call.operation == "DeleteFunctionUrlConfig":
        del held["url"]
        return {}
    url = held["url"]
    if call.operation != "GetFunctionUrlConfig":
        url.update(given(call, "AuthType", "Cors", "InvokeMode"), LastModifiedTime=now())
    if not url.get("Cors"):
        url.pop("Cors", None)
    return dict(clone(url))


@urls.on("ListFunctionUrlConfigs")
def list_urls(call: Call) -> Reply:
    return {"FunctionUrlConfigs": held_by_all_versions(call, "url")}


invocation = Correction(
    "lambda",
    "event-invoke-config",
    does="A function, version or alias has its own config for asynchronous calls, which a put replaces.",
    evidence="LocalStack's recording `test_lambda_eventinvokeconfig_lifecycle`.",
)


@invocation.on(*(f"{verb}FunctionEventInvokeConfig" for verb in ("Put", "Update", "Get", "Delete")))
def answer_invoke_config(call: Call) -> Reply:
    arn = arn_of(call)
    held = held_by(call, arn)
    if ":" not in arn.split(":function:")[-1]:
        arn += ":$LATEST"
    if call.operation.startswith("Put"):
        held["invocation"] = {"FunctionArn": arn, "DestinationConfig": {}}
    if "invocation" not in held:
        raise AwsError(NOT_FOUND, f"The function {arn} doesn't have an EventInvokeConfig")
    if call.operation.startswith("Delete"):
        del held["invocation"]
        return {}
    config = held["invocation"]
    if not call.operation.startswith("Get"):
        config.update(given(call, "DestinationConfig", "MaximumEventAgeInSeconds", "MaximumRetryAttempts"))
        config["DestinationConfig"] = {"OnFailure": {}, "OnSuccess": {}} | config["DestinationConfig"]
        config["LastModified"] = datetime.now(UTC)
    return dict(clone(config))


@invocation.on("ListFunctionEventInvokeConfigs")
def list_invoke_configs(call: Call) -> Reply:
    return {"FunctionEventInvokeConfigs": held_by_all_versions(call, "invocation")}


provisioning = Correction(
    "lambda",
    "provisioned-concurrency",
    does="A version or alias keeps its provisioned concurrency, which becomes READY.",
    evidence="LocalStack's recordings `test_lambda_provisioned_lifecycle` and, for READY, "
    "`test_provisioned_concurrency`.",
)


@provisioning.on(*(f"{verb}ProvisionedConcurrencyConfig" for verb in ("Put", "Get", "Delete")))
def answer_provisioning(call: Call) -> Reply:
    held = held_by(call, arn_of(call))
    if call.operation.startswith("Delete"):
        held.pop("provisioning", None)
        return {}
    if call.operation.startswith("Put"):
        count = call.input["ProvisionedConcurrentExecutions"]
        counts = {f"{kind}ProvisionedConcurrentExecutions": count for kind in ("Requested", "Allocated", "Available")}
        held["provisioning"] = counts | {"Status": "READY", "LastModified": now()}
    if "provisioning" not in held:
        message = "No Provisioned Concurrency Config found for this function"
        raise AwsError("ProvisionedConcurrencyConfigNotFoundException", message)
    return dict(held["provisioning"])


controls = Correction(
    "lambda",
    "runtime-controls",
    does="A function keeps how its runtime is updated, Auto by default, and what ends a loop, Terminate by default.",
    evidence="API model: the documentation of `UpdateRuntimeOn` and `RecursiveLoop`.",
)


@controls.on("PutRuntimeManagementConfig", "GetRuntimeManagementConfig")
def answer_runtime_updates(call: Call) -> Reply:
    arn = arn_of(call)
    held = held_by(call, arn)
    if call.operation.startswith("Put"):
        held["runtime"] = given(call, "UpdateRuntimeOn", "RuntimeVersionArn")
    return {"FunctionArn": arn, "UpdateRuntimeOn": "Auto", **held.get("runtime", {})}


@controls.on("PutFunctionRecursionConfig", "GetFunctionRecursionConfig")
def answer_recursion(call: Call) -> Reply:
    held = held_by(call, arn_of(call))
    held.update(given(call, "RecursiveLoop"))
    return {"RecursiveLoop": held.get("RecursiveLoop", "Terminate")}
