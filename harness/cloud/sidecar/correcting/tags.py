"""The tags of declared and adopted objects, behind whichever tagging operations their service has."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import fields

from . import shapes
from .call import Call, Reply
from .shapes import Tags

ADDING = {"AddTags", "AddTagsToResource", "CreateTags", "TagResource", "UpdateTagsForResource"}
REMOVING = {"DeleteTags", "RemoveTags", "RemoveTagsFromResource", "UntagResource", "UnTagResource"}
READING = {"DescribeTags", "GetResourceTags", "GetTags", "ListTags", "ListTagsForResource", "ListTagsOfResource"}
OPERATIONS = ADDING | REMOVING | READING
MEMORY = "tagged objects"


@dataclass
class Tagged:
    # The name of the correction that holds them.
    owner: str
    tags: Tags


def adopt(call: Call, owner: str, names: list[str], tags: Tags) -> None:
    """`names` are the ARN and the ids by which tagging operations may know the object."""
    for name in names:
        call.memory(MEMORY)[name] = Tagged(owner, tags)


def forget(call: Call, names: list[str]) -> None:
    for name in names:
        call.memory(MEMORY).pop(name, None)


def of(call: Call, name: str) -> Tags | None:
    tagged: Tagged | None = call.memory(MEMORY).get(name)
    return tagged.tags if tagged else None


def given_in(input: Mapping[str, Any]) -> Tags:
    tags = Tags()
    for name, value in input.items():
        if name == "TagSpecifications":
            for specification in value:
                tags.update(given_in(specification))
        elif shapes.holds_tags(name) or name == "TagsToAdd":
            tags.update(pairs_in(value))
    return tags


def pairs_in(value: Any) -> dict[str, str]:
    if isinstance(value, dict) and isinstance(value.get("Items"), list):
        value = value["Items"]
    if isinstance(value, dict):
        return value
    if not isinstance(value, list):
        return {}
    pairs = {}
    for item in value:
        if isinstance(item, dict):
            members = {name.lower().removeprefix("tag"): text for name, text in item.items()}
            pairs[members.get("key", "")] = members.get("value", "")
    return pairs


def tag_list(tags: Mapping[str, str]) -> list[dict[str, str]]:
    return [{"Key": key, "Value": value} for key, value in tags.items()]


def target_of(call: Call) -> tuple[str, Tagged] | None:
    """The object of ours that a tagging operation names."""
    memory = call.memory(MEMORY)
    for path, texts in fields.leaves(call.input).items():
        is_about_tags = fields.words(path[0])[0] == "tag"
        for text in texts:
            if text in memory and not is_about_tags:
                return text, memory[text]
    return None


def answer(call: Call, name: str, tags: dict[str, str]) -> Reply:
    """Answers any of the tagging operations, and changes `tags` in place."""
    if call.operation in READING:
        return shown(call, name, Tags(tags))
    if call.operation in ADDING:
        tags.update(given_in(call.input))
    for member, value in call.input.items():
        is_removal = call.operation in REMOVING or "remove" in fields.words(member)
        if is_removal and "tag" in fields.words(member):
            for key in keys_in(value):
                tags.pop(key, None)
    return {}


def keys_in(value: Any) -> list[str]:
    """A removal names keys or whole tags, in a list that CloudFront wraps."""
    items = value.get("Items", []) if isinstance(value, dict) else value
    plain_keys = [item for item in items if isinstance(item, str)]
    return [*pairs_in(items), *plain_keys]


def shown(call: Call, name: str, tags: Tags) -> Reply:
    document = {"Tags": tags, "ResourceArn": name, "ResourceId": name}
    reply: Reply = shapes.conform(call.model.output_shape, document)
    if any(map(shapes.holds_tags, reply)):
        return reply
    # Such as ELB's `TagDescriptions`, which has an item for each object.
    lists = [member for member, shape in call.model.output_shape.members.items() if shape.type_name == "list"]
    return {member: shapes.conform(call.model.output_shape.members[member], [document]) for member in lists}
