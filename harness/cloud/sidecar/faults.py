"""Replies that a scenario writes or edits. Each gives the response, or why there can be none."""

from typing import Any

from botocore.validate import ParamValidator

import codec
import wire


def edit_reply(call: codec.Identified, response: wire.Response, edits: list[tuple[list[Any], Any]]) -> dict[str, Any]:
    if response["status"] >= 300:
        return {"Err": "the reply that it would have edited was an error"}
    output = codec.parse_reply(call, response)
    for path, value in edits:
        *parents, last = path
        if value is None and is_already_absent(call.model().output_shape, output, path):
            continue
        try:
            parent = output
            for step in parents:
                parent = parent[step]
            if value is None:
                del parent[last]
            else:
                parent[last] = value
        except (KeyError, IndexError, TypeError):
            return {"Err": f"the reply had nothing at {'.'.join(map(str, path))}"}
    return forge_reply(call, output)


def is_already_absent(shape: Any, value: Any, path: list[Any]) -> bool:
    """A misspelt name, or an item that the list lacks, is not."""
    for step in path:
        if isinstance(step, int):
            if not isinstance(value, list) or step >= len(value):
                return False
            shape = shape.member
            value = value[step]
        elif shape is not None and shape.type_name in ("structure", "map"):
            shape = shape.value if shape.type_name == "map" else shape.members.get(step)
            value = (value or {}).get(step)
        else:
            return False
    return shape is not None and value is None


def forge_reply(call: codec.Identified, output: Any) -> dict[str, Any]:
    """The serializer would silently drop a field that the operation does not have."""
    shape = call.model().output_shape
    if shape is None and output:
        return {"Err": "the operation's reply has no fields"}
    report = ParamValidator().validate(output, shape).generate_report() if shape else ""
    problems = [line for line in report.splitlines() if line.startswith(("Unknown parameter", "Invalid type"))]
    if problems:
        return {"Err": f"its reply does not fit: {problems[0]}"}
    return {"Ok": codec.encode_reply(call, output)}
