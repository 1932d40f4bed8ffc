"""What the API model allows for a resource's arguments, going by their names, and which writes have gone past that."""

import re
from collections.abc import Iterator
from typing import Any

from moto.core.utils import get_service_model

import fields
from changes import answering
from exchanges import GENERAL_WORDS, READS, REMOVALS
from ledger import Ledger


def of_arguments(ledger: Ledger, type_name: str, paths: list[list[str]]) -> list[dict[str, Any] | None]:
    """None for an argument to which no member answers."""
    shapes = inputs_for(ledger, type_name)
    return [limits_at(shapes, tuple(path)) for path in paths]


def inputs_for(ledger: Ledger, type_name: str) -> list[Any]:
    """The input shapes of the writes that may be about this type, likeliest first."""
    type_words = set(fields.words(type_name)) - GENERAL_WORDS
    made = {(call.service, call.operation) for call in ledger.exchanges if not call.is_read}
    ranked: dict[tuple[str, str], float] = {}
    for service in sorted({service for service, _ in made}):
        for operation in get_service_model(service).operation_names:
            noun = set(fields.words(operation)[1:]) - GENERAL_WORDS
            share = len(noun & type_words) / max(len(noun), 1)
            if (service, operation) in made:
                ranked[service, operation] = share + len(noun & type_words)
            elif share == 1 and not operation.startswith(READS + REMOVALS):
                ranked[service, operation] = len(noun)
    likeliest = sorted(ranked, key=lambda name: -ranked[name])
    likely = [name for name in likeliest if ranked[name] > 0] or likeliest
    return [get_service_model(service).operation_model(operation).input_shape for service, operation in likely]


def limits_at(shapes: list[Any], path: fields.Path) -> dict[str, Any] | None:
    members = [(rank, shape, place) for shape in shapes for place, rank in answering(shape, path)]
    if not members:
        return None
    # The likeliest write that has a member of the very name, or else the best of all.
    exact = [shape for (_, is_exact, _), shape, _ in members if is_exact]
    if exact:
        members = [(rank, shape, place) for rank, shape, place in members if shape is exact[0]]
    _, shape, place = max(members, key=lambda member: member[0])
    for name in place:
        shape = fields.members_of(shape).get(name)
        if shape is None:
            return None
    metadata = fields.structure_in(shape).metadata
    return {"choices": metadata.get("enum", []), "least": metadata.get("min"), "most": metadata.get("max")}


def invalid_writes(ledger: Ledger) -> list[str]:
    """AWS would have refused these, and the emulator has taken them."""
    ledger.catch_up()
    taken = [call for call in ledger.exchanges if not call.is_read and not call.error_code]
    found = (f"{call.operation} {path}" for call in taken for path in invalid(call.model.input_shape, call.input, ()))
    return list(dict.fromkeys(found))


def invalid(shape: Any, value: Any, path: fields.Path) -> Iterator[str]:
    if shape is None or value is None:
        return
    if not is_within_limits(shape.metadata, value):
        yield fields.dotted(path)
    if shape.type_name == "structure" and isinstance(value, dict):
        for name, member in value.items():
            yield from invalid(shape.members.get(name), member, (*path, name))
    elif shape.type_name == "list" and isinstance(value, list):
        for item in value:
            yield from invalid(shape.member, item, path)
    elif shape.type_name == "map" and isinstance(value, dict):
        for item in value.values():
            yield from invalid(shape.value, item, path)


def is_within_limits(metadata: dict[str, Any], value: Any) -> bool:
    size = len(value) if isinstance(value, str | list | dict) else value
    if isinstance(size, int | float) and not metadata.get("min", size) <= size <= metadata.get("max", size):
        return False
    if not isinstance(value, str):
        return True
    if metadata.get("enum") and value not in metadata["enum"]:
        return False
    try:
        return re.search(metadata.get("pattern", ""), value) is not None
    except re.error:
        # Java has classes of characters that Python lacks.
        return True
