"""Corrections to one kind of moto's objects that need a few facts, and no code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import fields

from . import paths, shapes, tags, templates
from .call import Call, Handler, Reply

Amend = Callable[[Call, dict[str, Any]], None]


@dataclass
class Object:
    # The members that together identify it, in a reply or else in the input.
    key: str | Sequence[str]
    # Each operation whose reply shows it, with the dotted path to it. "" is the reply itself.
    shown_by: dict[str, str]
    # These forget what was written before, so a `Put` that replaces the whole belongs here.
    created_by: Sequence[str] = ()
    updated_by: Sequence[str] = ()
    # Where some input has a key under another name or path: {"ClusterName": "Name"}.
    given_as: dict[str, str] = field(default_factory=dict)

    @property
    def operations(self) -> list[str]:
        return list(dict.fromkeys([*self.shown_by, *self.created_by, *self.updated_by]))

    def shown_in(self, call: Call, reply: Reply) -> list[dict[str, Any]]:
        path = self.shown_by.get(call.operation)
        return [] if path is None else paths.found_at(reply, path)

    def written_in(self, call: Call, reply: Reply) -> list[dict[str, Any]]:
        if call.operation not in (*self.created_by, *self.updated_by):
            return []
        return self.shown_in(call, reply) or [reply]

    def keys_of(self, call: Call, shown: dict[str, Any]) -> dict[str, Any]:
        members = [self.key] if isinstance(self.key, str) else self.key
        return {member: self.key_value(call, shown, member) for member in members}

    def key_value(self, call: Call, shown: dict[str, Any], member: str) -> Any:
        if (value := paths.get(shown, member)) is not None:
            return value
        other_names = [given for given, key in self.given_as.items() if key == member]
        for name in [member, *other_names]:
            if (value := paths.get(call.input, name)) is not None:
                return value
        return ""

    def identity(self, call: Call, shown: dict[str, Any]) -> tuple[str, ...]:
        """The same for a name and for an ARN that ends in it."""
        values = map(str, self.keys_of(call, shown).values())
        return tuple(fields.last_part(value) if value.startswith("arn:") else value for value in values)

    def shape_in(self, call: Call) -> Any:
        return fields.structure_in(shapes.shape_at(call.model.output_shape, self.shown_by[call.operation]))


def keeper(name: str, kind: Object, pairs: list[tuple[str, str]], defaults: dict[str, Any]) -> Handler:
    memory_name = f"{name} {pairs}"

    def keep(call: Call) -> Reply:
        reply = call.proceed()
        memory = call.memory(memory_name)
        for shown in kind.written_in(call, reply):
            identity = kind.identity(call, shown)
            if call.operation in kind.created_by:
                memory[identity] = {}
            for written_at, read_at in pairs:
                if (value := paths.get(call.input, written_at)) is not None:
                    memory.setdefault(identity, {})[read_at] = paths.clone(value)

        for shown in kind.shown_in(call, reply):
            shape = kind.shape_in(call)
            for read_at, value in memory.get(kind.identity(call, shown), {}).items():
                if (fitted := shapes.conform(shapes.shape_at(shape, read_at), value)) is not None:
                    paths.put(shown, read_at, fitted)
            paths.fill(shown, shapes.conform(shape, templates.expand(defaults, call, shown)))
        return reply

    return keep


def filler(kind: Object, defaults: dict[str, Any]) -> Handler:
    def fill(call: Call, shown: dict[str, Any]) -> None:
        paths.fill(shown, shapes.conform(kind.shape_in(call), templates.expand(defaults, call, shown)))

    return amender(kind, fill)


def amender(kind: Object, amend: Amend) -> Handler:
    def amend_each(call: Call) -> Reply:
        reply = call.proceed()
        for shown in kind.shown_in(call, reply):
            amend(call, shown)
        return reply

    return amend_each


def tagger(name: str, kind: Object, arn: str) -> Handler:
    def name_of(call: Call, shown: dict[str, Any]) -> str:
        return str(templates.expand(arn, call, call.input | kind.keys_of(call, shown) | shown))

    def tag(call: Call) -> Reply:
        reply = call.proceed()
        if call.operation in kind.created_by:
            for shown in kind.written_in(call, reply):
                tags.adopt(call, name, [name_of(call, shown)], tags.given_in(call.input))
        for shown in kind.shown_in(call, reply):
            if (held := tags.of(call, name_of(call, shown))) is not None:
                shown.update(shapes.conform(kind.shape_in(call), {"Tags": held}))
        return reply

    return tag
