"""Finds the doubts that bear on an error, or on a step's timeout."""

import re
from collections import Counter

import conformance
import fields
from changes import Resource
from doubt import Doubt
from exchanges import ALREADY_EXISTS, GENERAL_WORDS, Exchange, unwrapped
from ledger import Ledger

REPEATS_WHEN_STUCK = 3
GAVE_UP = re.compile(
    r"timeout while waiting|deadline exceeded|timed out|\(\d+ retries\)|context canceled", re.IGNORECASE
)
FOUND_NOTHING = re.compile(
    r"no results|empty result|couldn't find|not found|no matching|no [\w ]+ (match|found)"
    r"|now absent|non-existent remote",
    re.IGNORECASE,
)
IN_USE = re.compile(r"InUse|NotEmpty|Dependency|Conflict|Invalid\w*State|IncorrectState|Contains")
# As in ".tags["a"]: was … but now …" and "still indicated an unknown value for aws_x.y.arn".
INCONSISTENT = re.compile(r"(?:new value: |new value for |unknown value for \S*?)\.(\w+)((?:\[[^]]*\]|\.\w+)*)[.:]\s")
# What the provider calls a thing that the API has another word for.
SYNONYMS = {"ami": "image", "ip": "address", "lb": "balancer"}


def explain(ledger: Ledger, resource: Resource, error: str, is_timeout: bool) -> list[Doubt]:
    calls = ledger.of_last_step()
    if "panic:" in error:
        return crashed(ledger, calls, error)
    if is_timeout:
        return stuck(ledger, last_repeated(calls))
    if refusal_quoted := quoted_refusal(calls, error):
        return refusal(ledger, refusal_quoted)
    return (
        unreadable(ledger, calls, error)
        or gave_up(ledger, resource, calls, error)
        or wrong_state(resource, calls, error)
        or inconsistent(resource, error)
        or found_nothing(ledger, resource, calls, error)
    )


def quoted_refusal(calls: list[Exchange], error: str) -> Exchange | None:
    quoted = [call for call in calls if call.error_code and call.error_code in error]
    worded = [call for call in quoted if call.error_message and call.error_message in error]
    named = [call for call in worded or quoted if call.operation in error]
    likeliest = named or worded or quoted
    return likeliest[-1] if likeliest else None


def refusal(ledger: Ledger, call: Exchange) -> list[Doubt]:
    if not conformance.is_allowed(call) or is_explained(ledger, call):
        return []
    summary = f"{call.operation} was refused with {call.error_code}, though the API model allows the request"
    return [Doubt("refused", call, (), summary)]


def is_explained(ledger: Ledger, call: Exchange) -> bool:
    """Whether earlier calls show why something is missing, taken or in use."""
    earlier = ledger.exchanges[: ledger.exchanges.index(call)]
    writes = [write for write in earlier if not write.is_read and not write.error_code]
    names = call.subject | {name for name in call.asked_names if len(name) > 3}
    if call.is_not_found or call.finds_nothing:
        return any(write.is_removal and write.subject & names for write in writes)
    if ALREADY_EXISTS.search(call.error_code):
        return any(write.operation == call.operation and write.subject & call.subject for write in writes)
    if IN_USE.search(call.error_code):
        users = (write for write in writes if not write.is_removal and write.noun != call.noun)
        return any(write.asked_names & call.subject for write in users)
    return False


def unreadable(ledger: Ledger, calls: list[Exchange], error: str) -> list[Doubt]:
    """An error that quotes a value outside the model, or says that a reply could not be decoded."""
    is_undecoded = bool(re.search(r"deserializ|unmarshal|decode response|SerializationError", error, re.IGNORECASE))
    for call in reversed(calls):
        malformed = [doubt for doubt in ledger.raised.get(call, []) if doubt.kind == "malformed"]
        quoted = [doubt for doubt in malformed if any(is_quoted(value, error) for value in doubt.returned)]
        if quoted:
            return quoted
        if is_undecoded and call.is_emulators and call.operation in error:
            summary = f"{call.operation} returned a reply that the provider could not decode"
            return [Doubt("malformed", call, (), summary)]
    return []


def is_quoted(value: str, error: str) -> bool:
    return f"'{value}'" in error or f'"{value}"' in error


def reads_about(resource: Resource, calls: list[Exchange], error: str) -> list[Exchange]:
    """Those of an object that the error or its resource names."""
    names = resource.names | {fields.last_part(word) for word in re.findall(r"[^\s(),]{2,}", error)}
    return [call for call in calls if call.is_read and (call.asked_names & names or not call.input)]


def gave_up(ledger: Ledger, resource: Resource, calls: list[Exchange], error: str) -> list[Doubt]:
    if not GAVE_UP.search(error):
        return []
    reads = reads_about(resource, calls, error)
    if not reads:
        reads = [call for call in calls if resource.owns(call.asked_names, call)]
    return stuck(ledger, most_repeated(reads))


def wrong_state(resource: Resource, calls: list[Exchange], error: str) -> list[Doubt]:
    """An error that quotes a state which the emulator gave, or the lack of one."""
    if not re.search(r"\b(state|status)\b", error.replace("status code", "")):
        return []
    said = set(re.findall(r"[\w-]+", error.partition("wanted target")[0]))
    for read in reversed(reads_about(resource, calls, error)):
        states = [path for path, texts in read.returned.items() if is_state(path) and said.intersection(texts)]
        if read.is_emulators and (states or "unexpected state ''" in error):
            summary = f"{read.operation} returned a state that the provider does not expect of AWS at that point"
            return [Doubt("stuck", read, states[0] if states else (), summary)]
    return []


def is_state(path: fields.Path) -> bool:
    return any({"state", "status"} & set(fields.words(name)) for name in path[-2:])


def most_repeated(calls: list[Exchange]) -> list[list[Exchange]]:
    """The repeats of the call that came most often."""
    if not calls:
        return []
    [(question, count)] = Counter(call.question for call in calls).most_common(1)
    if count < REPEATS_WHEN_STUCK:
        return []
    return [[call for call in calls if call.question == question]]


def last_repeated(calls: list[Exchange]) -> list[list[Exchange]]:
    """The repeats of each call that was still being made at the end. A loop that also writes is the provider's own."""
    writes = [place for place, call in enumerate(calls) if not call.is_read and not call.error_code]
    last_write = max(writes, default=-1)
    tail = calls[last_write + 1 :]
    counts = Counter(call.question for call in tail)
    still_made = dict.fromkeys(call.question for call in tail[-len(counts) :])
    return [
        [call for call in tail if call.question == question]
        for question in still_made
        if counts[question] >= REPEATS_WHEN_STUCK
    ]


def stuck(ledger: Ledger, series: list[list[Exchange]]) -> list[Doubt]:
    doubts: list[Doubt] = []
    for repeats in series:
        latest = repeats[-1]
        if not all(is_same_answer(call, latest) for call in repeats[-REPEATS_WHEN_STUCK:]):
            continue
        if not latest.is_read:
            if latest.error_code:
                doubts += refusal(ledger, latest)
            continue
        summary = f"{latest.operation} gave the same answer each time, until the wait for another ran out"
        doubts.append(Doubt("stuck", latest, (), summary))
        doubts += [doubt for doubt in ledger.raised.get(latest, []) if doubt.write and not doubt.is_slight]
    return doubts


def is_same_answer(call: Exchange, other: Exchange) -> bool:
    return call.is_emulators and call.returned == other.returned and call.error_code == other.error_code


def inconsistent(resource: Resource, error: str) -> list[Doubt]:
    """Terraform found that what was applied differs from the plan."""
    match = INCONSISTENT.search(error)
    if not match or "after apply" not in error:
        return []
    path = (match[1], *(name or key for name, key in re.findall(r'\.(\w+)|\["([^"]*)"\]', match[2])))
    was, _, now = error[match.end() :].partition("but now")
    doubts, _ = resource.explain_attribute(path[0], value_in(now, path[1:]), value_in(was, path[1:]))
    return doubts


def value_in(text: str, path: fields.Path) -> object:
    """The values that Terraform has printed in Go's syntax, put at `path`."""
    found = re.findall(r'cty\.(?:StringVal\("([^"]*)"\)|NumberIntVal\((\d+)\)|(True|False))', text)
    value: object = [string or number or boolean.lower() for string, number, boolean in found]
    for name in reversed(path):
        value = {name: value}
    return value


def found_nothing(ledger: Ledger, resource: Resource, calls: list[Exchange], error: str) -> list[Doubt]:
    """A look-up, as of an image or an engine's version, that the emulator's catalogue may be too thin for."""
    if not FOUND_NOTHING.search(error):
        return []
    if absent := resource.explain_absence():
        return absent
    said = {SYNONYMS.get(word, word) for word in (*fields.words(error), *resource.type_words)} - GENERAL_WORDS
    empty = [call for call in calls if call.finds_nothing and call.noun & said]
    if not empty:
        return []
    read = max(reversed(empty), key=lambda call: (len(call.noun & said) / len(call.noun), len(call.noun)))
    if is_explained(ledger, read):
        return []
    if read.error_code:
        return refusal(ledger, read)
    lists = [name for name, member in fields.members_of(read.model.output_shape).items() if member.type_name == "list"]
    return [Doubt("omitted", read, tuple(lists[:1]), f"{read.operation} found nothing, where AWS may have something")]


def crashed(ledger: Ledger, calls: list[Exchange], error: str) -> list[Doubt]:
    """A nil pointer, just after a reply that lacks members."""
    if "nil pointer" not in error and "index out of range" not in error:
        return []
    frames = re.findall(r"/service/\w+\.(?:\(\*?)?(\w+)", error)[:2] or re.findall(r"/aws\.(\w+)", error)[:2]
    said = {word for frame in frames for word in fields.words(frame)}
    if "expand" in said:
        # It was making a request out of the config.
        return []
    for call in reversed(calls):
        if call.noun & said:
            return lacking_in(ledger, call, said)
    return []


def lacking_in(ledger: Ledger, call: Exchange, said: set[str]) -> list[Doubt]:
    """What the reply lacks. `said` has the words in the names of the functions that crashed."""
    if call.output is None:
        return []
    if required := [doubt for doubt in ledger.raised[call] if doubt.kind == "malformed" and not doubt.returned]:
        return required
    shapes = [view.shape for view in ledger.views.get(call.question, [])[:2]] or [call.model.output_shape]
    members = [name for shape in shapes for name in fields.members_of(shape)]
    present = {name for path in call.returned for name in path}
    content = unwrapped(call.output)
    for shown in content if isinstance(content, list) else [content]:
        if isinstance(shown, dict):
            present.update(shown)
    absent = [name for name in members if name not in present and "Token" not in name]
    if not absent:
        return []

    hints = said - call.noun
    likeliest = max(absent, key=lambda name: len(fields.meaning(name) & hints))
    path = (likeliest,) if fields.meaning(likeliest) & hints else ()
    what = likeliest if path else "members"
    summary = f"{call.operation} left out {what} that AWS may return, and the provider then crashed"
    return [Doubt("omitted", call, path, summary)]
