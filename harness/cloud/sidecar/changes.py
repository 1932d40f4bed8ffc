"""Finds the doubts that bear on an attribute's value, or on a resource that has gone."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import fields
from doubt import Doubt
from exchanges import GENERAL_WORDS, Exchange, View
from ledger import Ledger
from read_back import difference

DEEPEST_MEMBER = 5
# A shorter value may be met twice by chance.
DISTINCTIVE_LENGTH = 9


class Resource:
    """One of Terraform's resources, with the calls that concern it."""

    def __init__(self, ledger: Ledger, type_name: str, names: list[str]) -> None:
        self.ledger = ledger
        self.type_words = set(fields.words(type_name)) - GENERAL_WORDS
        self.names = {fields.last_part(name) for name in names}
        recent = ledger.of_last_step()
        # A plan without a refresh goes by what was read before.
        has_read = any(exchange.is_read and exchange.service != "sts" for exchange in recent)
        self.calls = recent if has_read else ledger.exchanges

    def owns(self, names: set[str], call: Exchange) -> bool:
        if self.names:
            return bool(names & self.names)
        # A resource whose creation failed has no names yet, so the kind of call must do.
        return bool(call.noun) and call.noun <= self.type_words | {call.service}

    def doubts(self) -> list[Doubt]:
        raised = (doubt for call in self.calls for doubt in self.ledger.raised.get(call, []))
        return list(dict.fromkeys(doubt for doubt in raised if self.owns(doubt.names, doubt.call)))

    def views(self) -> list[View]:
        questions = dict.fromkeys(call.question for call in self.calls if call.is_emulators)
        views = (view for question in questions for view in self.ledger.views.get(question, []))
        return [view for view in views if self.owns(view.names, view.read)]

    def writes(self) -> list[Exchange]:
        writes = (call for call in self.ledger.exchanges if not call.is_read and call.output is not None)
        return [write for write in writes if self.owns(write.subject | write.asked_names, write)]

    def explain_attribute(self, attribute: str, before: Any, after: Any) -> tuple[list[Doubt], bool]:
        """The doubts that bear on its change, and whether they account for all of it."""
        old = fields.leaves(before, (attribute,))
        new = fields.leaves(after, (attribute,))
        raised = self.doubts()
        if before == after and old:
            # A check reads the value as it is.
            return [doubt for doubt in raised if any(concerns(doubt, path, old[path], []) for path in old)], False

        found: dict[fields.Path, list[Doubt]] = {}
        for path in differing(old, new) or [(attribute,)]:
            was = old.get(path, [])
            wanted = new.get(path, [])
            found[path] = (
                [doubt for doubt in raised if concerns(doubt, path, was, wanted)]
                or self.on_member(path, was, wanted)
                or self.never_returned(set(was) - set(wanted), set(wanted) - set(was))
            )
        doubts = list(dict.fromkeys(doubt for doubts in found.values() for doubt in doubts))
        if not doubts and before is None and after is None:
            doubts = self.omitted_mode()
            return doubts, bool(doubts)

        # A block that is missing lacks its defaults too, and one that is made up has them.
        one_sided = [path for path in found if is_one_sided(path, old, new)]
        doubted_blocks = [path[:-1] for path in one_sided if found[path]]
        covered = [path for path in one_sided if any(is_nested(path[:-1], block) for block in doubted_blocks)]
        return doubts, all(found[path] or path in covered for path in found)

    def on_member(self, path: fields.Path, was: list[str], wanted: list[str]) -> list[Doubt]:
        """Starts from the attribute, and looks for the member of a reply that answers to it."""
        members = [(rank, view, place) for view in self.views() for place, rank in answering(view.shape, path)]
        if not members:
            return []
        best = max(rank for rank, _, _ in members)
        candidates = [(view, place) for rank, view, place in members if rank == best]
        with_values = [(view, place) for view, place in candidates if values_at(view, place)]
        view, place = (with_values or candidates)[0]
        returned = values_at(view, place)
        if returned and not self.is_made_up(path, set(was) - set(wanted), returned):
            return []

        later: list[Exchange] = []
        for write in reversed(self.writes()):
            for written_at, written in write.written.items():
                if wanted and fields.has_all(written, wanted) and fields.resembles(path[-1], written_at[-1]):
                    if not returned and any(clears(other, write, written_at) for other in later):
                        return []
                    doubt = difference(write, written_at, wanted, view.read, returned)
                    return [doubt] if doubt else []
            later.append(write)
        if returned:
            summary = f"{view.read.operation} returned a value of {fields.dotted(place)} that no write was given"
            return [Doubt("changed", view.read, place, summary)]
        return [omission(view.read, place)]

    def is_made_up(self, path: fields.Path, unwanted: set[str], returned: list[str]) -> bool:
        """Whether the state has values that a read returned and that no write ever held."""
        if not unwanted or not unwanted <= set(returned):
            return False
        for write in self.writes():
            for written_at, written in write.written.items():
                shared = unwanted.intersection(written)
                if shared and (fields.resembles(path[-1], written_at[-1]) or distinctive(shared)):
                    return False
        return True

    def never_returned(self, unwanted: set[str], wanted: set[str]) -> list[Doubt]:
        """Goes by values alone: a write was given one, and the reads returned another under whichever name."""
        reads = [call for call in self.calls if call.is_read]
        returned = {text for read in reads for texts in read.returned.values() for text in texts}
        if not distinctive(unwanted) & returned or wanted & returned or not all(read.is_emulators for read in reads):
            return []
        for write in reversed(self.writes()):
            related = [view.read for view in self.views() if view.read.is_related_to(write)]
            for path, written in write.written.items():
                if related and distinctive(wanted).intersection(written):
                    summary = f"{write.operation} was given {fields.dotted(path)}, and no read returned that value"
                    return [Doubt("changed", related[0], path, summary, write=write)]
        return []

    def omitted_mode(self) -> list[Doubt]:
        """A provider sets some attributes only for one mode or type of object, and so none if a reply names neither."""
        for view in self.views():
            for name, member in fields.members_of(view.shape).items():
                is_choice = bool(member.metadata.get("enum")) and fields.words(name)[-1] in ("mode", "type")
                if is_choice and view.value and name not in view.value:
                    return [omission(view.read, (name,))]
        return []

    def explain_absence(self) -> list[Doubt]:
        """For an object that was made and never removed, and that a read does not find."""
        writes = self.writes()
        if not writes or any(call.is_removal and self.owns(call.asked_names, call) for call in self.ledger.exchanges):
            return []
        for read in reversed(self.calls):
            related = [write for write in writes if write.is_related_to(read) and write.noun and read.noun]
            if related and read.finds_nothing and self.owns(read.asked_names, read):
                summary = f"{related[-1].operation} succeeded, and {read.operation} then found nothing"
                return [Doubt("dropped", read, (), summary, write=related[-1])]
        # It may be a part of an object that is still there.
        dropped = [doubt for doubt in self.doubts() if doubt.kind == "dropped" and not doubt.is_slight]
        return [doubt for doubt in dropped if doubt.write and doubt.write.noun <= self.type_words]


def clears(later: Exchange, write: Exchange, place: fields.Path) -> bool:
    """Whether it explains why what was written there is gone."""
    if later.is_removal:
        is_about_it = not later.noun.isdisjoint(fields.meaning("_".join(place)) - write.noun)
        return later.noun == write.noun or is_about_it or place[-1] in later.asked_names
    if place in later.written:
        return fields.is_empty(later.written[place])
    return later.operation == write.operation and later.operation.startswith("Put")


def omission(read: Exchange, place: fields.Path) -> Doubt:
    return Doubt("omitted", read, place, f"{read.operation} left out {fields.dotted(place)}, which AWS may return")


def distinctive(values: set[str]) -> set[str]:
    return {text for text in values if len(text) >= DISTINCTIVE_LENGTH}


def differing(old: dict[fields.Path, list[str]], new: dict[fields.Path, list[str]]) -> list[fields.Path]:
    """The items of a set have no places, so order counts only if nothing else differs."""
    unequal = [path for path in old | new if Counter(old.get(path, [])) != Counter(new.get(path, []))]
    # The zero values of a block come and go with the block.
    telling = [path for path in unequal if not fields.is_empty(old.get(path, []) + new.get(path, []))]
    return telling or unequal or [path for path in old if old[path] != new.get(path)]


def is_nested(one: fields.Path, other: fields.Path) -> bool:
    return one[: len(other)] == other or other[: len(one)] == one


def is_one_sided(path: fields.Path, old: dict[fields.Path, list[str]], new: dict[fields.Path, list[str]]) -> bool:
    """Whether it lies in a block that only one side has."""
    block = path[:-1]
    if not block or fields.plain(path[0]) == "tag":
        return False
    is_in_old = any(other[: len(block)] == block for other in old)
    is_in_new = any(other[: len(block)] == block for other in new)
    return not (is_in_old and is_in_new)


def concerns(doubt: Doubt, path: fields.Path, was: list[str], wanted: list[str]) -> bool:
    if not doubt.path:
        return False
    if fields.plain(path[0]) == "tag":
        return "tag" in map(fields.plain, doubt.path) and (len(path) == 1 or path[-1] == doubt.path[-1])
    if doubt.kind == "malformed":
        return fields.resembles(path[-1], doubt.path[-1])
    if fields.resembles(path[-1], doubt.path[-1]):
        return True
    lost = set(wanted) & set(doubt.written)
    if distinctive(lost):
        return True
    is_same_value = not fields.is_empty(list(lost)) or bool((set(was) - set(wanted)) & set(doubt.returned))
    return is_same_value and not fields.meaning("_".join(path)).isdisjoint(fields.meaning("_".join(doubt.path)))


def answering(shape: Any, path: fields.Path, place: fields.Path = ()) -> Iterator[tuple[fields.Path, tuple[int, ...]]]:
    """The members that an attribute may be read from, each with a rank: the higher, the likelier."""
    for name, member in fields.members_of(shape).items():
        inner = (*place, name)
        is_whole = fields.is_open(member) and len(path) > 1 and fields.resembles(path[-2], name)
        if is_whole or fields.resembles(path[-1], name):
            found = (*inner, path[-1]) if is_whole else inner
            parents = sum(any(fields.resembles(ours, theirs) for theirs in found[:-1]) for ours in path[:-1])
            is_exact = is_whole or fields.plain(path[-1]) == fields.plain(name)
            strays = len(found) - 1 - parents
            if (parents > 0 or len(path) == 1 or is_exact) and strays <= 1:
                yield found, (parents, is_exact, -strays)
        if len(inner) < min(DEEPEST_MEMBER, len(path) + 2) and not fields.is_open(member):
            yield from answering(member, path, inner)


def values_at(view: View, place: fields.Path) -> list[str]:
    return [text for path, texts in fields.leaves(view.value).items() if path[: len(place)] == place for text in texts]
