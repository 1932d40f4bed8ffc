"""Names and values in a form in which a write, a read and Terraform's attributes can be compared."""

import functools
import json
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from urllib.parse import unquote

# The names that lead to a value, as the API spells them. Lists add none.
Path = tuple[str, ...]

TAG_LISTS = {"tag", "taglist", "tagset", "tagall", "tagtoadd", "tagspecification", "tagging"}
# They say what kind of thing a field is, and not which.
FILLERS = {"aws", "config", "configuration", "description", "detail", "info", "list", "option", "set", "setting"}
EMPTY = {"", "0", "false"}


@functools.lru_cache(maxsize=8192)
def words(name: str) -> tuple[str, ...]:
    """`DBSubnetGroups` and `db_subnet_group` have the same."""
    found = re.findall(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+", re.sub(r"\d", " ", name))
    return tuple(singular(word.lower()) for word in found)


def singular(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "aliases", "statuses")):
        return word[:-2]
    if word.endswith("s") and not word.endswith(("ss", "us", "alias")) and len(word) > 2:
        return word[:-1]
    return word


@functools.lru_cache(maxsize=8192)
def plain(name: str) -> str:
    joined = "".join(words(name)) or name
    return "tag" if joined in TAG_LISTS else joined


@functools.lru_cache(maxsize=8192)
def resembles(attribute: str, member: str) -> bool:
    """Whether one of Terraform's names may stand for one of the API's, as `retention_in_days` for `retention`."""
    if plain(attribute) == plain(member):
        return True
    ours = meaning(attribute)
    theirs = meaning(member)
    if not ours or not theirs:
        return False
    shared = len(ours & theirs)
    return shared == min(len(ours), len(theirs)) and shared * 2 >= max(len(ours), len(theirs))


def meaning(name: str) -> set[str]:
    return {"enable" if word == "enabled" else word for word in words(name)} - FILLERS


def text_of(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes | bytearray):
        return value.decode(errors="replace")
    # IAM gives its documents back as they would stand in a URL.
    return unquote(value) if isinstance(value, str) and value.startswith("%7B") else str(value)


def walk(value: Any, path: Path) -> Iterator[tuple[Path, str]]:
    if isinstance(value, list):
        for item in value:
            yield from walk(item, path)
    elif isinstance(value, dict):
        key = value.get("Key", value.get("key", value.get("TagKey")))
        content = value.get("Value", value.get("value", value.get("TagValue")))
        if isinstance(key, str) and content is not None and len(value) == 2:
            yield from walk(content, (*path, key))
        elif path and list(value) == ["Value"]:
            # EC2 wraps an attribute that it is to change.
            yield from walk(content, path)
        else:
            for name, member in value.items():
                yield from walk(member, (*path, name))
    elif value is not None and not isinstance(value, datetime):
        yield path, text_of(value)


def leaves(value: Any, path: Path = ()) -> dict[Path, list[str]]:
    """Each innermost value. A list of keys and values counts as a map, and times are left out."""
    found: dict[Path, list[str]] = {}
    for inner, text in walk(value, path):
        found.setdefault(inner, []).append(text)
    return found


def has_all(returned: list[str], written: list[str]) -> bool:
    return set(written) <= set(returned)


def is_empty(values: list[str]) -> bool:
    return EMPTY.issuperset(values)


def is_respelling(written: list[str], returned: list[str]) -> bool:
    """Whether they differ only as JSON's layout, upper and lower case, or a name and its ARN do."""
    return {essence(text) for text in written} <= {essence(text) for text in returned}


def essence(text: str) -> str:
    try:
        return json.dumps(json.loads(text), sort_keys=True)
    except (ValueError, RecursionError):
        return last_part(text).lower()


def last_part(name: str) -> str:
    """What an ARN, a URL and a plain name have in common."""
    return re.split(r"[:/]", name.removesuffix(":*").rstrip("/."))[-1] or name


def structure_in(shape: Any) -> Any:
    """The shape of a list's items, however many lists deep."""
    while shape is not None and shape.type_name == "list":
        shape = shape.member
    return shape


def members_of(shape: Any) -> dict[str, Any]:
    shape = structure_in(shape)
    return dict(shape.members) if shape is not None and shape.type_name == "structure" else {}


def is_open(shape: Any) -> bool:
    """Whether the names inside it are the user's own, as in a map or a list of tags."""
    names = {name.lower().removeprefix("tag") for name in members_of(shape)}
    return structure_in(shape).type_name == "map" or names == {"key", "value"}


def dotted(path: Path) -> str:
    return ".".join(path)
