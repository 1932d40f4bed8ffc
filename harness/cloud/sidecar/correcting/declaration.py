"""An `emulate` block, and what follows from it and the API model. core/src/scenario/declaration.rs reads the block."""

import functools
from dataclasses import dataclass, field
from typing import Any

from moto.core.model import OperationModel
from moto.core.utils import get_service_model
from requests.structures import CaseInsensitiveDict

import fields
from exchanges import NAMING_WORDS

from . import paths, shapes

DEEPEST_WRAPPER = 2


class Document(CaseInsensitiveDict[Any]):  # type: ignore[misc]
    """One object's members. Operations of one service differ in how they capitalize a name."""


@dataclass(eq=False)
class Declaration:
    service: str
    resource: str
    evidence: str = ""
    create: list[str] = field(default_factory=list)
    read: list[str] = field(default_factory=list)
    update: list[str] = field(default_factory=list)
    delete: list[str] = field(default_factory=list)
    identity: list[str] = field(default_factory=list)
    sets: dict[str, Any] = field(default_factory=dict)
    sets_on_update: dict[str, Any] = field(default_factory=dict)
    defaults: dict[str, Any] = field(default_factory=dict)
    initially: dict[str, Any] | None = None
    rename: dict[str, list[str]] = field(default_factory=dict)
    drops: list[str] = field(default_factory=list)
    shown_at: dict[str, str] = field(default_factory=dict)
    replaces: bool = False
    not_found: str = ""
    already_exists: str = ""
    empty_if_missing: bool = False

    @property
    def topic(self) -> str:
        return self.resource.replace("_", "-")

    @property
    def name(self) -> str:
        """That of its correction."""
        return f"{self.service}-{self.topic}"

    @property
    def operations(self) -> list[str]:
        return list(dict.fromkeys([*self.create, *self.read, *self.update, *self.delete]))

    def model_of(self, operation: str) -> OperationModel:
        return get_service_model(self.service).operation_model(operation)

    @functools.cached_property
    def naming_members(self) -> list[str]:
        """Those by which a call may say which object it means."""
        made_up = [name for name in self.sets if is_naming(name) and is_own_name(name, self.sets[name])]
        return list(dict.fromkeys([*self.identity, *made_up]))

    def stored_form(self, input: dict[str, Any]) -> Document:
        """The input under the names that replies use."""
        kept = paths.clone(input)
        for path in [*self.rename, *self.drops]:
            paths.remove(kept, path)
        document = Document(kept)
        for given_at, targets in self.rename.items():
            value = paths.get(input, given_at)
            for target in targets:
                if value is not None and target:
                    paths.put(document, target, paths.clone(value))
                elif isinstance(value, dict):
                    document.update(paths.clone(value))
        for path in self.drops:
            paths.remove(document, path)
        return document

    @functools.cached_property
    def kinds(self) -> CaseInsensitiveDict[str]:
        """Each member that an object may have: "list", "structure" or "scalar"."""
        kinds: CaseInsensitiveDict[str] = CaseInsensitiveDict()
        for operation in [*self.update, *self.create]:
            example = self.stored_form(example_of(self.model_of(operation).input_shape, DEEPEST_WRAPPER) or {})
            kinds.update({name: kind_of(value) for name, value in example.items()})
        for given in (self.initially or {}, self.defaults, self.sets):
            for name, value in given.items():
                if isinstance(value, str) and value.strip("{}") in kinds:
                    # It copies that member.
                    kinds[name] = kinds[value.strip("{}")]
                else:
                    kinds[name] = kinds.get(name, kind_of(value))
        return kinds

    @functools.cache  # noqa: B019
    def place_in(self, operation: str) -> str:
        """The dotted path at which a reply shows the objects."""
        if operation in self.shown_at:
            return self.shown_at[operation]
        output = self.model_of(operation).output_shape
        best = ""
        best_score = self.score(output)
        for path, shape in self.wrappers(output, DEEPEST_WRAPPER):
            if fields.members_of(shape):
                score = self.score(shape)
            elif self.member_listed_as(path):
                score = 1
            else:
                score = 0
            if score > best_score:
                best = path
                best_score = score
        return best

    def is_listing(self, operation: str) -> bool:
        shape = shapes.shape_at(self.model_of(operation).output_shape, self.place_in(operation))
        return shape is not None and shape.type_name == "list"

    def member_listed_as(self, name: str) -> str | None:
        """`RuleName` for a list `RuleNames`."""
        wanted = [word for word in fields.words(name) if word not in ("list", "set")]
        for member in self.naming_members:
            own = list(fields.words(member))
            if wanted and (own[-len(wanted) :] == wanted or wanted[-len(own) :] == own):
                return member
        return None

    def is_member(self, name: str, shape: Any) -> bool:
        return shapes.holds_tags(name) or self.kinds.get(name) == kind_of(example_of(shape, 0))

    def score(self, shape: Any) -> int:
        return sum(self.is_member(name, member) for name, member in fields.members_of(shape).items())

    def wrappers(self, shape: Any, depth: int) -> list[tuple[str, Any]]:
        found = []
        for name, member in fields.members_of(shape).items():
            if depth > 0 and member.type_name in ("list", "structure") and not self.is_member(name, member):
                found.append((name, member))
                if member.type_name == "structure":
                    found += [(f"{name}.{path}", inner) for path, inner in self.wrappers(member, depth - 1)]
        return found


def is_naming(member: str) -> bool:
    return bool(set(fields.words(member)[-1:]) & NAMING_WORDS)


def is_own_name(member: str, template: Any) -> bool:
    """False for a fixed value, and for the id of the owner."""
    return isinstance(template, str) and "{" in template and template != "{account}" and "Kms" not in member


def example_of(shape: Any, depth: int) -> Any:
    """A value with every member, so deep."""
    if shape is None:
        return None
    if shape.type_name == "structure" and depth > 0:
        return {name: example_of(member, depth - 1) for name, member in shape.members.items()}
    return {"structure": {}, "map": {}, "list": []}.get(shape.type_name, "")


def kind_of(value: Any) -> str:
    if isinstance(value, list):
        return "list"
    return "structure" if isinstance(value, dict) else "scalar"
