"""A call and its answer, and which object they are about."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from moto.core.model import OperationModel

import fields

READS = ("BatchGet", "Describe", "Get", "Head", "List", "Lookup", "Query", "Scan", "Search")
REMOVALS = ("Cancel", "Delete", "Deregister", "Detach", "Dis", "Release", "Remove", "Revoke", "Terminate", "Untag")
NAMING_WORDS = {"arn", "bucket", "id", "identifier", "name", "url"}
# Words that the names of unrelated operations share.
GENERAL_WORDS = fields.FILLERS | {"attribute", "by", "db", "for", "of", "resource", "tag", "tagging", "to", "v"}
NOT_FOUND = re.compile(r"NotFound|NoSuch|NonExistent|DoesNotExist|^404$", re.IGNORECASE)
ALREADY_EXISTS = re.compile(r"Already|Duplicate|Exists")


@dataclass(eq=False)
class Exchange:
    step: int
    service: str
    model: OperationModel
    region: str
    input: dict[str, Any]
    # False if a fault or a model answered, or nobody could.
    is_emulators: bool
    # None unless the emulator's answer was a success that could be read.
    output: dict[str, Any] | None = None
    error_code: str = ""
    error_message: str = ""
    # The members of the answer that a correction wrote or confirmed.
    vouched: frozenset[str] = frozenset()

    @property
    def operation(self) -> str:
        return str(self.model.name)

    @property
    def is_read(self) -> bool:
        return self.operation.startswith(READS)

    @property
    def is_removal(self) -> bool:
        return self.operation.startswith(REMOVALS) or self.operation == "ScheduleKeyDeletion"

    @property
    def is_not_found(self) -> bool:
        return bool(NOT_FOUND.search(self.error_code))

    @property
    def finds_nothing(self) -> bool:
        """Whether the emulator answered a read with a not-found, or with no more than the marks of a last page."""
        if not self.is_read:
            return False
        if self.output is None:
            return self.is_not_found
        return all("Token" in path[-1] or fields.is_empty(texts) for path, texts in self.returned.items())

    @functools.cached_property
    def noun(self) -> set[str]:
        return set(fields.words(self.operation)[1:]) - GENERAL_WORDS

    @functools.cached_property
    def question(self) -> tuple[str, str, str, str]:
        """The same for a call and its repeats."""
        return self.service, self.operation, self.region, repr(self.input)

    @functools.cached_property
    def written(self) -> dict[fields.Path, list[str]]:
        return fields.leaves(self.input)

    @functools.cached_property
    def returned(self) -> dict[fields.Path, list[str]]:
        return fields.leaves(self.output)

    @functools.cached_property
    def asked_names(self) -> set[str]:
        """Whatever in the input might name something."""
        return {fields.last_part(text) for texts in self.written.values() for text in texts}

    @functools.cached_property
    def subject(self) -> set[str]:
        """The names of the object that a write is about, and not of those that it only refers to."""
        given = list(names_in(self.input))
        own = self.own_among([*given, *names_in(unwrapped(self.output))]) | self.address
        if own:
            return own
        required = [(name, value) for name, value in given if name in self.required]
        return {fields.last_part(value) for _, value in required or given[:1]}

    @functools.cached_property
    def address(self) -> set[str]:
        """Those of them that a read must all have: the role and the policy, for a role's policy."""
        if not self.operation.startswith("Put"):
            return set()
        return {
            fields.last_part(value)
            for name, value in names_in(self.input)
            if name in self.required and self.is_own(name)
        }

    @property
    def required(self) -> list[str]:
        return list(getattr(self.model.input_shape, "required_members", []))

    def is_own(self, name: str) -> bool:
        return stem_of(name) <= self.noun

    def own_among(self, names: list[tuple[str, str]]) -> set[str]:
        """Of an endpoint's `VpcId` and `VpcEndpointId`, only the second."""
        own = [(stem_of(name), value) for name, value in names if self.is_own(name)]
        found = set()
        for stem, value in own:
            is_of_a_parent = bool(stem) and any(stem < other for other, _ in own)
            if not is_of_a_parent:
                found.add(fields.last_part(value))
        return found

    def is_related_to(self, other: "Exchange") -> bool:
        """Whether both may be about one kind of object. S3's tags are read through a service of its own."""
        if self.service.removesuffix("control") != other.service.removesuffix("control"):
            return False
        if not self.noun or not other.noun:
            return True
        return self.noun <= other.noun or other.noun <= self.noun


@functools.lru_cache(maxsize=8192)
def stem_of(name: str) -> frozenset[str]:
    return frozenset(fields.words(name)) - NAMING_WORDS - GENERAL_WORDS


def names_in(structure: Any) -> Iterator[tuple[str, str]]:
    """The members that name something, each with its value."""
    if not isinstance(structure, dict):
        return
    for name, value in structure.items():
        words = fields.words(name)
        if not words or (words[-1] not in NAMING_WORDS and words != ("resource",)):
            continue
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, str) and item:
                yield name, item


def unwrapped(output: Any) -> Any:
    """The object in a reply such as `{"Vpc": {…}}`."""
    if isinstance(output, list) and len(output) == 1:
        return unwrapped(output[0])
    if not isinstance(output, dict):
        return output
    inner = [unwrapped(value) for value in output.values() if isinstance(value, dict | list) and value]
    if not any(names_in(output)):
        return inner[0] if inner else output
    if len(inner) == 1 and isinstance(inner[0], dict):
        return inner[0] | output
    return output


@dataclass
class View:
    """One object as a read showed it."""

    read: Exchange
    value: dict[str, Any]
    shape: Any
    names: set[str]
    is_in_list: bool = False


def views_in(read: Exchange) -> list[View]:
    """The reply as a whole, under the names that were asked for, and each object in it that names itself."""
    whole = View(read, read.output or {}, read.model.output_shape, read.asked_names)
    asked = {fields.last_part(value) for _, value in names_in(read.input)}
    return [whole, *views_inside(whole, asked, depth=0)]


def views_inside(outer: View, inherited: set[str], depth: int) -> Iterator[View]:
    """What stands alone in a reply is the object that was asked for, under whichever name."""
    is_named = depth > 0 and bool(outer.read.own_among(list(names_in(outer.value))))
    for name, member in fields.members_of(outer.shape).items():
        content = outer.value.get(name)
        if not fields.members_of(member) or fields.is_open(member) or (is_named and isinstance(content, list)):
            continue
        items = [item for item in (content if isinstance(content, list) else [content]) if isinstance(item, dict)]
        for item in items:
            own = outer.read.own_among(list(names_in(item)))
            names = own | inherited if len(items) == 1 and not is_named else own
            view = View(outer.read, item, member, names, outer.is_in_list or isinstance(content, list))
            if not is_named:
                yield view
            if depth == 0:
                yield from views_inside(view, names, depth + 1)
