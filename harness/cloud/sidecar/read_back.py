"""Compares what a write was given with what a later read of that object returned."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import fields
from doubt import Doubt
from exchanges import Exchange, View, names_in

# A read may give what was written inside a structure or two of its own.
DEEPEST_WRAPPER = 2
CHANGES = ("Change", "Disable", "Enable", "Modify", "Put", "Set", "Update")


@dataclass(eq=False)
class Claim:
    """What a read should return, for as long as no later write says otherwise."""

    write: Exchange
    values: dict[fields.Path, list[str]]


def claim_of(write: Exchange) -> Claim:
    naming = {(name,) for name, _ in names_in(write.input) if write.is_own(name)}
    values = {path: texts for path, texts in write.written.items() if path not in naming}
    # A tag specification says which of the things that are made gets the tags.
    return Claim(write, {path: texts for path, texts in values.items() if path[-1] != "ResourceType"})


def supersede(claim: Claim, later: Exchange) -> None:
    if not later.is_related_to(claim.write) or not claim.write.address <= later.asked_names | later.subject:
        return
    is_repeat = later.operation == claim.write.operation and later.operation.startswith("Put")
    if later.is_removal and not later.noun:
        claim.values = {path: texts for path, texts in claim.values.items() if "tag" not in keys_of(path)}
    elif is_repeat or (later.is_removal and later.noun <= claim.write.noun):
        claim.values = {}
    else:
        claim.values = untouched_by(later, claim)


def untouched_by(later: Exchange, claim: Claim) -> dict[fields.Path, list[str]]:
    """The claim's values that a later write neither replaces nor clears."""
    # An empty list or structure has no leaves, and clears a field all the same.
    cleared = {fields.plain(name) for name, value in later.input.items() if value in ([], {})}
    if later.is_removal:
        cleared |= {fields.plain(word) for word in later.noun - claim.write.noun}
    replaced = {keys_of(path)[-2:] for path in later.written} | {keys_of(path)[-1:] for path in later.written}
    untouched = {}
    for path, texts in claim.values.items():
        keys = keys_of(path)
        is_cleared = any(name in key for key in keys for name in cleared)
        if keys[-2:] not in replaced and not is_cleared:
            untouched[path] = texts
    return untouched


def keys_of(path: fields.Path) -> tuple[str, ...]:
    return tuple(fields.plain(name) for name in path)


def follow(shape: Any, path: fields.Path) -> fields.Path | None:
    """The same path in another shape's spelling, if it has it."""
    if not path:
        members = fields.members_of(shape)
        return () if not members or list(members) == ["Value"] else None
    if fields.is_open(shape):
        is_map = fields.structure_in(shape).type_name == "map"
        return path if len(path) == 1 or (is_map and fields.plain(path[0]) != "tag") else None
    for name, member in fields.members_of(shape).items():
        if fields.plain(name) == fields.plain(path[0]):
            rest = follow(member, path[1:])
            return None if rest is None else (name, *rest)
    return None


@functools.lru_cache(maxsize=8192)
def place_in(shape: Any, path: fields.Path) -> fields.Path | None:
    """Where an object of this shape holds a value that a write had at `path`, perhaps inside a wrapper."""
    for skipped in range(min(len(path), DEEPEST_WRAPPER + 1)):
        wrappers = path[:skipped]
        if not all(is_wrapper(name) for name in wrappers):
            break
        if (place := follow(shape, path[skipped:])) and not fields.is_open(shape):
            return place
    return None


def is_wrapper(name: str) -> bool:
    ending = fields.words(name)[-1:]
    return fields.plain(name) == "tag" or ending in [("configuration",), ("config",), ("input",), ("request",)]


def compare(claim: Claim, view: View) -> Iterator[Doubt]:
    write = claim.write
    read = view.read
    if view.shape is None or not read.is_related_to(write) or not write.address <= view.names:
        return
    # Regions have their own names. The global services are signed for one.
    if read.region != write.region and not read.service.startswith("s3"):
        return
    # What is made for a part, such as a rule's description, is not its parent's.
    if write.noun > read.noun and read.noun and not write.operation.startswith(CHANGES):
        return
    if read.noun > write.noun and write.noun and view.is_in_list:
        return
    returned = fields.leaves(view.value)
    for path, written in claim.values.items():
        place = place_in(view.shape, path)
        if place is None or not is_asked_for(place, read):
            continue
        if doubt := difference(write, path, written, read, returned.get(place, [])):
            yield doubt


def is_asked_for(place: fields.Path, read: Exchange) -> bool:
    """Some reads return only the attributes that they name."""
    chosen: set[str] = set()
    for path, texts in read.written.items():
        if path[0].startswith("Attribute"):
            chosen.update(map(fields.plain, texts))
    return not chosen or "all" in chosen or not chosen.isdisjoint(keys_of(place))


def difference(
    write: Exchange, path: fields.Path, written: list[str], read: Exchange, returned: list[str]
) -> Doubt | None:
    doubt = Doubt("changed", read, path, "", write.subject, write, written, returned)
    if not returned:
        doubt.kind = "dropped"
        doubt.is_slight = fields.is_empty(written)
        outcome = "did not return it"
    elif not fields.has_all(returned, written):
        doubt.is_slight = fields.is_respelling(written, returned) or written == [""]
        outcome = "returned it spelt another way" if doubt.is_slight else "returned another value"
    elif written != returned and sorted(written) == sorted(returned):
        doubt.is_slight = True
        outcome = "returned it in another order"
    else:
        return None
    doubt.summary = f"{write.operation} was given {fields.dotted(path)}, and {read.operation} {outcome}"
    return doubt
