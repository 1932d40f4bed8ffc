"""How the declared parts of a REST API hang together."""

import json
from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply

# The identity of each starts with that of the API and then, for the first four, with that of a resource and a method.
METHOD_PARTS = ["method", "method_response", "integration", "integration_response"]
API_PARTS = [*METHOD_PARTS, "resource", "deployment", "stage", "authorizer", "model", "request_validator"]
DRAFT_4 = "http://json-schema.org/draft-04/schema#"
DEFAULT_MODELS: dict[str, dict[str, Any]] = {
    "Empty": {"title": "Empty Schema", "type": "object"},
    "Error": {"title": "Error Schema", "type": "object", "properties": {"message": {"type": "string"}}},
}


def shown_by(noun: str, listed_at: str = "items") -> dict[str, str]:
    return {f"Create{noun}": "", f"Get{noun}": "", f"Get{noun}s": listed_at}


def stored(call: Call, resource: str, *identity: str) -> Any:
    """A declared object, to change in place."""
    found = call.memory(resource).get(identity)
    if found is None:
        noun = "API" if resource == "rest_api" else resource.title()
        raise AwsError("NotFoundException", f"Invalid {noun} identifier specified")
    return found


def parts_of(call: Call, resource: str, *parent: str) -> dict[tuple[str, ...], Any]:
    return {identity: part for identity, part in call.memory(resource).items() if identity[: len(parent)] == parent}


def delete_parts(call: Call, resources: list[str], *parent: str) -> None:
    for resource in resources:
        for identity in parts_of(call, resource, *parent):
            del call.memory(resource)[identity]


def path_of(call: Call, api: str, resource_id: str) -> str:
    resource = stored(call, "resource", api, resource_id)
    if "parentId" not in resource:
        return "/"
    return f"{path_of(call, api, resource['parentId']).rstrip('/')}/{resource['pathPart']}"


tree = Correction(
    "apigateway",
    "resource-tree",
    does="An API starts with a root resource and the models Empty and Error. "
    "Each part needs its parent, and is deleted with it.",
    evidence="API model: `RestApi.rootResourceId` and `Resource.path`. The two models: AWS CLI's example of "
    "`get-models`. The need for a parent and the deletion are inferred from the operations' paths.",
)


@tree.on("CreateRestApi")
def create_api(call: Call) -> Reply:
    reply = call.proceed()
    api = {"restApiId": reply["id"]}
    reply["rootResourceId"] = call.ask("CreateResource", api)["id"]
    stored(call, "rest_api", reply["id"])["rootResourceId"] = reply["rootResourceId"]
    for name, schema in DEFAULT_MODELS.items():
        model = {
            "name": name,
            "contentType": "application/json",
            "description": f"This is a default {name.lower()} schema model",
            "schema": json.dumps({"$schema": DRAFT_4, **schema}),
        }
        call.ask("CreateModel", api | model)
    return reply


@tree.on("CreateResource")
def create_resource(call: Call) -> Reply:
    api = call.input["restApiId"]
    if parent := call.input.get("parentId"):
        stored(call, "resource", api, parent)
        name = call.input["pathPart"]
        for other in parts_of(call, "resource", api).values():
            if other.get("parentId") == parent and other["pathPart"] == name:
                problem = f"Another resource with the same parent already has this name: {name}"
                raise AwsError("ConflictException", problem)
    return call.proceed()


@tree.amends(Object(key="id", shown_by=shown_by("Resource")))
def show_path(call: Call, resource: dict[str, Any]) -> None:
    resource["path"] = path_of(call, call.input["restApiId"], resource["id"])


@tree.on("PutMethod")
def need_resource(call: Call) -> Reply:
    stored(call, "resource", call.input["restApiId"], call.input["resourceId"])
    return call.proceed()


@tree.on("PutMethodResponse", "PutIntegration", "PutIntegrationResponse")
def need_method(call: Call) -> Reply:
    parent = "integration" if call.operation == "PutIntegrationResponse" else "method"
    stored(call, parent, call.input["restApiId"], call.input["resourceId"], call.input["httpMethod"])
    return call.proceed()


@tree.on("DeleteRestApi", "DeleteMethod", "DeleteIntegration")
def delete_with_parts(call: Call) -> Reply:
    reply = call.proceed()
    parts = {"DeleteRestApi": API_PARTS, "DeleteMethod": METHOD_PARTS, "DeleteIntegration": ["integration_response"]}
    parent = [call.input[member] for member in call.model.input_shape.required_members]
    delete_parts(call, parts[call.operation], *parent)
    return reply


@tree.on("DeleteResource")
def delete_branch(call: Call) -> Reply:
    reply = call.proceed()
    api = call.input["restApiId"]
    delete_parts(call, METHOD_PARTS, api, call.input["resourceId"])
    for child in parts_of(call, "resource", api).values():
        if child.get("parentId") == call.input["resourceId"]:
            call.ask("DeleteResource", {"restApiId": api, "resourceId": child["id"]})
    return reply


@tree.on("GetMethod")
def show_parts_of_method(call: Call) -> Reply:
    reply = call.proceed()
    method = (call.input["restApiId"], call.input["resourceId"], call.input["httpMethod"])
    if method in call.memory("integration"):
        reply["methodIntegration"] = call.ask("GetIntegration", call.input)
    for *_, status in parts_of(call, "method_response", *method):
        response = call.ask("GetMethodResponse", call.input | {"statusCode": status})
        reply.setdefault("methodResponses", {})[status] = response
    return reply


integrations = Correction(
    "apigateway",
    "integration-method",
    does="A MOCK integration has no HTTP method, and any other needs one.",
    evidence="LocalStack's recording `test_lifecycle_integration_response`. API model: the documentation of "
    "`Integration.httpMethod`.",
)


@integrations.on("PutIntegration")
def check_method(call: Call) -> Reply:
    if call.input["type"] == "MOCK":
        call.input.pop("integrationHttpMethod", None)
    elif not call.input.get("integrationHttpMethod"):
        raise AwsError("BadRequestException", "Enumeration value for HttpMethod must be non-empty")
    return call.proceed()


policies = Correction(
    "apigateway",
    "policy-spelling",
    does="An API's policy comes back escaped as within a JSON string, with `execute-api:/` written out as its ARN.",
    evidence="The provider's `resourceRestAPIRead`, which describes the escaping. "
    "LocalStack's recording `test_create_execute_api_vpc_endpoint`.",
)


@policies.amends(Object(key="id", shown_by=shown_by("RestApi")))
def escape_policy(call: Call, api: dict[str, Any]) -> None:
    if policy := api.pop("policy", None):
        arn = f"arn:{call.partition}:execute-api:{call.region}:{call.account}:{api['id']}"
        policy = policy.replace('"execute-api:/', f'"{arn}/')
        api["policy"] = json.dumps(policy)[1:-1].replace("/", "\\/")
