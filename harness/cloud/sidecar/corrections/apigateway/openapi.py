"""REST APIs that are defined by an OpenAPI or Swagger document."""

import json
from typing import Any

from correcting import AwsError, Call, Correction, Reply

from .apis import METHOD_PARTS, delete_parts, parts_of, stored

EXTENSION = "x-amazon-apigateway-"
METHODS = {name: name.upper() for name in ("delete", "get", "head", "options", "patch", "post", "put")}
METHODS[f"{EXTENSION}any-method"] = "ANY"
INTEGRATION_MEMBERS = ["connectionId", "credentials", "requestParameters", "requestTemplates", "timeoutInMillis", "uri"]

definitions = Correction(
    "apigateway",
    "openapi",
    does="An OpenAPI or Swagger definition sets an API's settings, resources, methods and integrations, "
    "and to overwrite clears those that it leaves out. Its models, authorizers and responses are not made.",
    evidence="LocalStack's recording `test_put_rest_api_mode_binary_media_types`. "
    "The provider's `resourceRestAPICreate` lists what is cleared. AWS's documentation of its extensions, from memory.",
)


def parse_definition(body: str | bytes) -> dict[str, Any]:
    import yaml

    try:
        is_json = body.lstrip()[:1] in ("{", b"{")
        definition = json.loads(body) if is_json else yaml.safe_load(body)
    except (ValueError, yaml.YAMLError):
        definition = None
    if not isinstance(definition, dict):
        raise AwsError("BadRequestException", "Invalid OpenAPI input.")
    return definition


@definitions.on("ImportRestApi")
def import_api(call: Call) -> Reply:
    # For its error, before an API is made.
    parse_definition(call.input["body"])
    api = call.ask("CreateRestApi", {"name": "imported"})["id"]
    return call.ask("PutRestApi", call.input | {"restApiId": api})


@definitions.on("PutRestApi")
def put_api(call: Call) -> Reply:
    api = stored(call, "rest_api", call.input["restApiId"])
    definition = parse_definition(call.input["body"])
    if call.input.get("mode") == "overwrite":
        clear(call, api)
    take_settings(api, definition)
    if endpoint_type := call.input.get("parameters", {}).get("endpointConfigurationTypes"):
        api["endpointConfiguration"]["types"] = [endpoint_type]

    for path, operations in (definition.get("paths") or {}).items():
        resource = resource_at(call, api, path)
        for name, operation in (operations or {}).items():
            if name in METHODS:
                method = {"restApiId": api["id"], "resourceId": resource, "httpMethod": METHODS[name]}
                put_method(call, method, operation)
    return call.ask("GetRestApi", {"restApiId": api["id"]})


def clear(call: Call, api: Any) -> None:
    for member in ("binaryMediaTypes", "description", "minimumCompressionSize", "policy"):
        api.pop(member, None)
    api["apiKeySource"] = "HEADER"
    api["endpointConfiguration"].pop("vpcEndpointIds", None)
    delete_parts(call, METHOD_PARTS, api["id"])
    for identity, resource in parts_of(call, "resource", api["id"]).items():
        if "parentId" in resource:
            del call.memory("resource")[identity]


def take_settings(api: Any, definition: dict[str, Any]) -> None:
    info = definition.get("info", {})
    policy = definition.get(f"{EXTENSION}policy")
    server = (definition.get("servers") or [{}])[0]
    endpoint = (definition | server).get(f"{EXTENSION}endpoint-configuration", {})
    media_types = [*api.get("binaryMediaTypes", []), *definition.get(f"{EXTENSION}binary-media-types", [])]
    settings = {
        "name": info.get("title"),
        "description": info.get("description"),
        "version": str(info["version"]) if "version" in info else None,
        "apiKeySource": definition.get(f"{EXTENSION}api-key-source"),
        "binaryMediaTypes": list(dict.fromkeys(media_types)) or None,
        "disableExecuteApiEndpoint": endpoint.get("disableExecuteApiEndpoint"),
        "minimumCompressionSize": definition.get(f"{EXTENSION}minimum-compression-size"),
        "policy": json.dumps(policy, default=str) if isinstance(policy, dict) else policy,
    }
    api.update({member: value for member, value in settings.items() if value is not None})
    if "vpcEndpointIds" in endpoint:
        api["endpointConfiguration"]["vpcEndpointIds"] = endpoint["vpcEndpointIds"]


def resource_at(call: Call, api: Any, path: str) -> str:
    """Its id. Makes it, and its parents, if need be."""
    current = api["rootResourceId"]
    for part in filter(None, path.split("/")):
        resources = parts_of(call, "resource", api["id"]).values()
        children = {child["pathPart"]: child for child in resources if child.get("parentId") == current}
        if part in children:
            current = children[part]["id"]
        else:
            current = call.ask("CreateResource", {"restApiId": api["id"], "parentId": current, "pathPart": part})["id"]
    return str(current)


def put_method(call: Call, method: dict[str, str], operation: dict[str, Any]) -> None:
    delete_parts(call, METHOD_PARTS, *method.values())
    call.ask("PutMethod", method | {"authorizationType": "NONE"})
    if integration := operation.get(f"{EXTENSION}integration"):
        given = {member: integration[member] for member in INTEGRATION_MEMBERS if member in integration}
        given["type"] = integration.get("type", "aws").upper()
        given["integrationHttpMethod"] = integration.get("httpMethod", method["httpMethod"])
        call.ask("PutIntegration", method | given)
