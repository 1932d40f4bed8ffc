"""EC2's filters, over objects in the form that replies have."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import fields
from correcting import Call, Gap, Reply, found_at, shapes, tags
from correcting.filters import any_matches, is_about_tags, tag_texts

Filter = dict[str, Any]


@dataclass
class Listing:
    # The reply's list.
    member: str
    # The filters that are left to moto, which is faster than having it list everything.
    motos: tuple[str, ...] = ()
    # Where a filter's name is not that of a member: the dotted paths that it looks at, with spaces between.
    paths: dict[str, str] = field(default_factory=dict)


def passes(shown: Reply, wanted: list[Filter], paths: Mapping[str, str]) -> bool:
    """`paths` says which members each filter is about. Any other filter, unless it is about tags, is a gap."""
    return all(any_matches(texts_for(shown, one.get("Name", ""), paths), one.get("Values", [])) for one in wanted)


def texts_for(shown: Reply, name: str, paths: Mapping[str, str]) -> list[str]:
    """What the filter of that name looks at."""
    if is_about_tags(name):
        return tag_texts(tags.pairs_in(shown.get("Tags") or shown.get("TagSet")), name)
    if name not in paths:
        raise Gap(f"is not emulated with the filter {name}")
    return [fields.text_of(value) for path in paths[name].split() for value in found_at(shown, path)]


def matching(call: Call, listing: Listing, objects: list[Reply], wanted: list[Filter]) -> list[Reply]:
    """A filter for which the listing has no path is about the member that it is named after."""
    shape = call.model.output_shape.members[listing.member]
    paths = dict(listing.paths)
    for one in wanted:
        name = one.get("Name", "")
        if name.startswith(("tag:", "tag-")):
            # It is named after no member.
            paths[name] = ""
        elif name not in paths:
            paths[name] = path_named(shape, name)
    return [shown for shown in objects if passes(shown, wanted, paths)]


def filtered(call: Call, listing: Listing, objects: list[Reply]) -> Reply:
    """The reply that lists those of them that pass the call's filters."""
    return {listing.member: matching(call, listing, objects, call.input.get("Filters", []))}


def path_named(shape: Any, name: str) -> str:
    """`Routes.GatewayId` for the filter route.gateway-id."""
    path = []
    for part in name.split("."):
        members = fields.members_of(shape)
        same = [member for member in members if bare(member.removesuffix("Set")) == bare(part)]
        # The state of an association is `CidrBlockState.State`, or the like.
        if not same and part == "state":
            same = [f"{member}.State" for member in members if member.endswith("State")]
        if not same:
            raise Gap(f"is not emulated with the filter {name}")
        path.append(same[0])
        shape = shapes.shape_at(shape, same[0])
    return ".".join(path)


def bare(name: str) -> str:
    return fields.singular(name.lower().replace("-", ""))
