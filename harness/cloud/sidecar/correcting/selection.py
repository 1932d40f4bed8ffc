"""Which of a declared resource's objects a call means."""

from dataclasses import dataclass, field
from typing import Any

import fields

from . import filters
from .call import Call, Gap
from .declaration import Declaration, Document


@dataclass
class Selection:
    # Each is a member, or None for any of the object's names, with the values that it may have.
    names: list[tuple[str | None, list[str]]] = field(default_factory=list)
    # The members of the input that these came from.
    used: set[str] = field(default_factory=set)

    def is_of_one_object(self, declaration: Declaration) -> bool:
        """As opposed to all the objects of some parent."""
        members = {member and member.lower() for member, _ in self.names}
        identity = {member.lower() for member in declaration.identity}
        return bool(members - identity) or (bool(identity) and identity <= members)

    def takes(self, declaration: Declaration, document: Document) -> bool:
        own = names_of(declaration, document)
        for member, values in self.names:
            fits = set(own)
            if member:
                # Many APIs take an ARN in the place of a name.
                fits = {fields.text_of(document.get(member)), *filter(is_arn, own)}
            if fits.isdisjoint(values):
                return False
        return True


def is_arn(name: str) -> bool:
    return name.startswith("arn:")


def names_of(declaration: Declaration, document: Document) -> list[str]:
    return [fields.text_of(document[member]) for member in declaration.naming_members if member in document]


def selection_in(declaration: Declaration, call: Call, given: Document) -> Selection:
    selection = Selection()
    naming = {member.lower() for member in declaration.naming_members}
    required = getattr(call.model.input_shape, "required_members", [])
    is_write = call.operation in (*declaration.create, *declaration.update)
    for name, value in given.items():
        items = value if isinstance(value, list) else [value]
        values = [fields.text_of(item) for item in items]
        is_list = isinstance(value, list) and bool(value) and name not in declaration.kinds
        if name.lower() in naming and values:
            selection.names.append((name, values))
        elif is_list and (member := declaration.member_listed_as(name)):
            selection.names.append((member, values))
        elif name in required and name not in declaration.kinds and is_a_name(name, value, is_write):
            selection.names.append((None, values))
        else:
            continue
        selection.used.add(name)
    return selection


def is_a_name(member: str, value: Any, is_write: bool) -> bool:
    """Such as `Identifier` or `ResourceArn`, which takes an id or an ARN."""
    return not is_write and isinstance(value, str | list) and fields.words(member)[-1] in ("arn", "id", "identifier")


def passes_filters(document: Document, given: Document, used: set[str]) -> bool:
    """For a listing: the rest of its input narrows it down."""
    for name, value in given.items():
        if name in used:
            continue
        if name.lower() in ("filters", "filter") and isinstance(value, list):
            if not all(passes_filter(document, Document(one)) for one in value):
                return False
        elif name.endswith("Prefix") and name.removesuffix("Prefix") in document:
            if not str(document[name.removesuffix("Prefix")]).startswith(value):
                return False
        elif isinstance(value, str) and isinstance(document.get(name), str) and document[name] != value:
            return False
    return True


def passes_filter(document: Document, one: Document) -> bool:
    name = str(one.get("Name") or one.get("Key"))
    if filters.is_about_tags(name):
        held = filters.tag_texts(document["Tags"], name)
    else:
        leaves = fields.leaves(dict(document))
        places = [path for path in leaves if fields.plain("_".join(path)).endswith(fields.plain(name))]
        if not places:
            raise Gap(f"is not emulated with the filter {name}")
        held = leaves[min(places, key=lambda path: len("".join(path)))]
    return filters.any_matches(held, one.get("Values", []))
