"""The policies of functions, versions, aliases and layers."""

import json
import uuid

from correcting import AwsError, Call, Correction, Reply, paths

from .qualified import MEMORY, NO_SUCH_RESOURCE, NOT_FOUND, arn_of, held_by, is_within

permissions = Correction(
    "lambda",
    "permissions",
    does="A function, version or alias has a policy of its own until it is deleted, "
    "whose statements hold an account as its root's ARN and each restriction as a condition.",
    evidence="LocalStack's recording `test_add_lambda_permission_fields`. "
    "The condition on `InvokedViaFunctionUrl`: AWS's documentation of access to function URLs, from memory.",
)
CONDITIONS = {
    "SourceAccount": ("StringEquals", "AWS:SourceAccount"),
    "FunctionUrlAuthType": ("StringEquals", "lambda:FunctionUrlAuthType"),
    "PrincipalOrgID": ("StringEquals", "aws:PrincipalOrgID"),
    "EventSourceToken": ("StringEquals", "lambda:EventSourceToken"),
    "SourceArn": ("ArnLike", "AWS:SourceArn"),
    "InvokedViaFunctionUrl": ("Bool", "lambda:InvokedViaFunctionUrl"),
}


def principal_of(call: Call, name: str) -> str | dict[str, str]:
    if name == "*":
        return name
    if name.isdigit():
        return {"AWS": f"arn:{call.partition}:iam::{name}:root"}
    return {"AWS": name} if name.startswith("arn:") else {"Service": name}


@permissions.on("AddPermission")
def add_permission(call: Call) -> Reply:
    arn = arn_of(call)
    held = held_by(call, arn)
    statements = held.setdefault("statements", {})
    sid = call.input["StatementId"]
    if sid in statements:
        advice = "Please provide a new statement id, or remove the existing statement."
        raise AwsError("ResourceConflictException", f"The statement id ({sid}) provided already exists. {advice}")

    statement = {
        "Sid": sid,
        "Effect": "Allow",
        "Principal": principal_of(call, call.input["Principal"]),
        "Action": call.input["Action"],
        "Resource": arn,
    }
    for member, (operator, key) in CONDITIONS.items():
        if value := call.input.get(member):
            text = "true" if value is True else value
            paths.put(statement, f"Condition.{operator}.{key}", text)
    statements[sid] = statement
    held["revision"] = str(uuid.uuid4())
    return {"Statement": json.dumps(statement)}


@permissions.on("GetPolicy")
def get_policy(call: Call) -> Reply:
    held = held_by(call, arn_of(call))
    if not held.get("statements"):
        raise AwsError(NOT_FOUND, NO_SUCH_RESOURCE)
    policy = {"Version": "2012-10-17", "Id": "default", "Statement": list(held["statements"].values())}
    return {"Policy": json.dumps(policy), "RevisionId": held["revision"]}


@permissions.on("RemovePermission")
def remove_permission(call: Call) -> Reply:
    held = held_by(call, arn_of(call))
    sid = call.input["StatementId"]
    if held.get("statements", {}).pop(sid, None) is None:
        raise AwsError(NOT_FOUND, f"Statement {sid} is not found in resource policy.")
    held["revision"] = str(uuid.uuid4())
    return {}


@permissions.on("DeleteFunction", "DeleteAlias")
def forget_all(call: Call) -> Reply:
    """Not only the policy: what qualified.py holds goes too."""
    owner = arn_of(call)
    if call.operation == "DeleteAlias":
        owner += f":{call.input['Name']}"
    reply = call.proceed()
    memory = call.memory(MEMORY)
    for arn in [arn for arn in memory if is_within(arn, owner)]:
        del memory[arn]
    return reply


layer_permissions = Correction(
    "lambda",
    "layer-permissions",
    does="A layer's policy holds an account as its root's ARN, and an organization as a condition.",
    evidence="The AWS CLI's example for `lambda add-layer-version-permission`. The condition for an organization "
    "is from memory.",
)


@layer_permissions.on("GetLayerVersionPolicy")
def respell_layer_policy(call: Call) -> Reply:
    reply = call.proceed()
    policy = json.loads(reply["Policy"])
    for statement in policy["Statement"]:
        if isinstance(statement["Principal"], str):
            statement["Principal"] = principal_of(call, statement["Principal"])
        if organization := statement.pop("OrganizationId", None):
            statement["Condition"] = {"StringEquals": {"aws:PrincipalOrgID": organization}}
    return reply | {"Policy": json.dumps(policy)}
