"""State machines and their versions."""

import json
import uuid
from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply

RECORDING = "LocalStack's recording of AWS in"
MACHINE = Object(key="stateMachineArn", shown_by={"DescribeStateMachine": ""})
REVISIONS = "revisions"


def machine_at(call: Call, arn: str) -> Any:
    """moto's own, or None."""
    return next((machine for machine in call.backend().state_machines if machine.arn == arn), None)


@Correction(
    "stepfunctions",
    "validation",
    does="A definition is invalid unless it is a JSON object with `States` and `StartAt`; AWS checks much more.",
    evidence=f"{RECORDING} test_sfn_api_validation.snapshot.json.",
).on("ValidateStateMachineDefinition")
def validate(call: Call) -> Reply:
    diagnostics = []
    if mistake := mistake_in(call.input["definition"]):
        code, message = mistake
        diagnostics.append({"severity": "ERROR", "code": code, "message": message})
    return {"result": "FAIL" if diagnostics else "OK", "diagnostics": diagnostics, "truncated": False}


def mistake_in(text: str) -> tuple[str, str] | None:
    """Its code and its message."""
    try:
        definition = json.loads(text, strict=False) if text.strip() else None
    except ValueError as error:
        return "INVALID_JSON_DESCRIPTION", str(error)
    if not isinstance(definition, dict):
        return "SCHEMA_VALIDATION_FAILED", "Definition must be a valid JSON object"
    if missing := [name for name in ("States", "StartAt") if name not in definition]:
        return "SCHEMA_VALIDATION_FAILED", f"These fields are required: [{', '.join(missing)}]"
    return None


versions = Correction(
    "stepfunctions",
    "versions",
    does="A state machine's versions are listed newest first, and each update gives it a new revision.",
    evidence=f"{RECORDING} test_sfn_api_versioning.snapshot.json, `test_update_state_machine`.",
)


@versions.on("ListStateMachineVersions")
def list_versions(call: Call) -> Reply:
    machine = machine_at(call, call.input["stateMachineArn"])
    published = reversed(machine.versions.values()) if machine else []
    listed = [{"stateMachineVersionArn": version.arn, "creationDate": version.creation_date} for version in published]
    return {"stateMachineVersions": listed}


@versions.on("UpdateStateMachine")
def revise(call: Call) -> Reply:
    reply = call.proceed()
    reply["revisionId"] = str(uuid.uuid4())
    call.memory(REVISIONS)[call.input["stateMachineArn"]] = reply["revisionId"]
    return reply


@versions.amends(MACHINE)
def show_revision(call: Call, machine: dict[str, Any]) -> None:
    if revision := call.memory(REVISIONS).get(machine["stateMachineArn"]):
        machine["revisionId"] = revision


Correction(
    "stepfunctions",
    "logging-default",
    does="A state machine logs no execution data unless it is told to.",
    evidence=f"{RECORDING} test_sfn_api.snapshot.json, `test_create_exact_duplicate_sm`.",
).defaults(MACHINE, loggingConfiguration={"includeExecutionData": False, "level": "OFF"})

creation = Correction(
    "stepfunctions",
    "creation",
    does="A name that is taken is refused for another definition, and a new machine has nothing of a deleted one.",
    evidence=f"{RECORDING} test_sfn_api.snapshot.json, "
    "`test_create_duplicate_definition_format_sm`. That nothing outlasts a deletion is inferred.",
)


@creation.on("CreateStateMachine")
def create_machine(call: Call) -> Reply:
    arn = f"arn:{call.partition}:states:{call.region}:{call.account}:stateMachine:{call.input['name']}"
    existing = machine_at(call, arn)
    if existing is None:
        call.backend().tagger.delete_all_tags_for_resource(arn)
        call.memory(REVISIONS).pop(arn, None)
    elif existing.definition != call.input["definition"]:
        raise AwsError("StateMachineAlreadyExists", f"State Machine Already Exists: '{arn}'")
    return call.proceed()
