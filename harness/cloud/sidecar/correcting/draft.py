"""A first `emulate` block for the resource of a missing operation, from the API model alone."""

import json
import re
from typing import Any

from botocore import xform_name
from moto.core.utils import get_service_model

import fields
import services
from exchanges import ALREADY_EXISTS, NOT_FOUND

from . import shapes
from .declaration import Declaration, is_naming

VERBS = {
    "create": ("Create", "Put", "Register", "Associate", "Attach", "Enable"),
    "read": ("Describe", "Get", "List", "BatchGet"),
    "update": ("Update", "Modify", "Put"),
    "delete": ("Delete", "Deregister", "Disassociate", "Detach", "Disable"),
}
READY = ("active", "available", "enabled", "ready", "inservice", "running", "created", "createcomplete", "deployed")
IN_USE = re.compile(r"Conflict|InUse")


def draft(service: str, operation: str) -> str | None:
    """None if the operation belongs to nothing that is written and read."""
    noun = noun_of(operation)
    declaration = Declaration(service, "_".join(noun))
    for role, verbs in VERBS.items():
        named = [name for name in services.operations(service) if name.startswith(verbs) and noun_of(name) == noun]
        setattr(declaration, role, named)
    if not declaration.create:
        declaration.create = list(declaration.update)
    if not declaration.create or not declaration.read or operation not in declaration.operations:
        return None
    declaration.replaces = any(name.startswith("Put") for name in declaration.update)
    find_identity(declaration)
    find_what_is_set(declaration)
    find_errors(declaration)
    return as_hcl(declaration)


def noun_of(operation: str) -> tuple[str, ...]:
    words = tuple(fields.singular(word) for word in xform_name(operation).split("_"))
    return words[2:] if words[0] == "batch" else words[1:]


def find_identity(declaration: Declaration) -> None:
    """What a deletion must be given identifies the object."""
    asking = declaration.model_of([*declaration.delete, *declaration.read][0]).input_shape
    members = fields.members_of(asking)
    required = [name for name in getattr(asking, "required_members", []) if members[name].type_name == "string"]
    naming = [name for name in members if is_naming(name)]
    declaration.identity = [name for name in required if "Token" not in name] or naming[:1]


def find_what_is_set(declaration: Declaration) -> None:
    """What replies show and the creation is not given, the service sets: ids, ARNs and a status."""
    given = {name.lower() for name in fields.members_of(declaration.model_of(declaration.create[0]).input_shape)}
    shown = members_shown(declaration)
    own_words = {*declaration.resource.split("_"), "arn", "id", "identifier", "resource", "state", "status"}
    own = [name for name in shown if name.lower() not in given and set(fields.words(name)) <= own_words]
    ids = [name for name in own if fields.words(name)[-1] in ("id", "identifier")]
    arns = [name for name in own if fields.words(name)[-1] == "arn"]

    # Any other part of the identity is one of those under another name, or else a further id.
    for position, name in enumerate(declaration.identity):
        if name.lower() in given or name.lower() in map(str.lower, ids + arns):
            continue
        stand_ins = arns if "arn" in fields.words(name) else ids + arns
        if stand_ins:
            declaration.identity[position] = stand_ins[0]
            declaration.rename[name] = [stand_ins[0]]
        else:
            ids.append(name)

    declaration.sets = dict.fromkeys(ids, "{hex:12}")
    declaration.sets |= dict.fromkeys(arns, arn_template(declaration, ids, given))
    for name in own:
        choices = {value.lower().replace("_", ""): value for value in shown[name].metadata.get("enum", [])}
        if ready := next((choices[word] for word in READY if word in choices), None):
            declaration.sets[name] = ready


def arn_template(declaration: Declaration, ids: list[str], given: set[str]) -> str:
    names = [name for name in declaration.identity if name.lower() in given]
    if ids:
        last_part = ids[0]
    elif names:
        last_part = names[-1]
    else:
        last_part = "hex:12"
    prefix = get_service_model(declaration.service).signing_name
    return f"arn:{{partition}}:{prefix}:{{region}}:{{account}}:{declaration.topic}/{{{last_part}}}"


def members_shown(declaration: Declaration) -> dict[str, Any]:
    shown: dict[str, Any] = {}
    for operation in [*declaration.create, *declaration.read]:
        output = declaration.model_of(operation).output_shape
        place = declaration.place_in(operation)
        shown |= fields.members_of(output) | fields.members_of(shapes.shape_at(output, place))
    return {name: shape for name, shape in shown.items() if shape.type_name == "string"}


def find_errors(declaration: Declaration) -> None:
    if missing := error_codes(declaration, declaration.read + declaration.delete, NOT_FOUND):
        declaration.not_found = missing[0]
    for pattern in (ALREADY_EXISTS, IN_USE):
        if taken := error_codes(declaration, declaration.create, pattern):
            declaration.already_exists = taken[0]
            break
    if declaration.service == "ec2":
        # Its model lists no errors.
        member = declaration.identity[0] if declaration.identity else "Id"
        declaration.not_found = f"Invalid{member}.NotFound"


def error_codes(declaration: Declaration, operations: list[str], pattern: re.Pattern[str]) -> list[str]:
    """Those that share the most words with the resource's name come first."""
    errors = [shape for name in operations for shape in declaration.model_of(name).error_shapes]
    codes = [str(shape.error_code) for shape in errors if pattern.search(shape.error_code)]
    own_words = set(declaration.resource.split("_"))
    return sorted(codes, key=lambda code: len(own_words.intersection(fields.words(code))), reverse=True)


def as_hcl(declaration: Declaration) -> str:
    lines = [f'emulate "{declaration.service}" "{declaration.resource}" {{']
    for argument in (*VERBS, "replaces", "identity", "not_found", "already_exists"):
        if value := getattr(declaration, argument):
            lines.append(f"  {argument:14} = {json.dumps(value)}")
    for argument in ("rename", "sets"):
        if members := getattr(declaration, argument):
            lines.append(f"  {argument} = {{")
            lines += [f"    {name} = {json.dumps(text)}" for name, text in members.items()]
            lines.append("  }")
    return "\n".join([*lines, "}"])
