"""The one engine that creates, reads, changes and deletes every declared resource."""

from datetime import UTC, datetime
from graphlib import TopologicalSorter
from typing import Any

import fields

from . import paths, shapes, tags, templates
from .call import AwsError, Call, Gap, Reply
from .declaration import Declaration, Document
from .selection import passes_filters, selection_in

# They belong to a request, and not to the object.
NOT_STORED = ("ClientToken", "DryRun", "MaxResults", "NextToken", "TagSpecifications")
# No member can have this name.
MADE_AT = "made at"
TIME_WORDS = {"create", "created", "creation", "modification", "modified", "update", "updated"}


def answer(declaration: Declaration, call: Call) -> Reply:
    given = declaration.stored_form(call.input)
    for name in NOT_STORED:
        given.pop(name, None)
    operation = call.operation
    if operation in declaration.create:
        return render(declaration, call, [create(declaration, call, given)])
    found = find(declaration, call, given)
    for document in found:
        if operation in declaration.update:
            update(declaration, call, document, given)
        elif operation in declaration.delete:
            objects(declaration, call).pop(identity_of(declaration, document), None)
            tags.forget(call, tag_names(declaration, document))
    return render(declaration, call, found)


def objects(declaration: Declaration, call: Call) -> dict[tuple[str, ...], Document]:
    return call.memory(declaration.resource)


def identity_of(declaration: Declaration, document: Document) -> tuple[str, ...]:
    return tuple(fields.text_of(document.get(member, "")) for member in declaration.identity)


def tag_names(declaration: Declaration, document: Document) -> list[str]:
    """Only what the service made up for this object: its parent's id has tags of its own."""
    made_up = [member for member in declaration.naming_members if member in declaration.sets]
    return [str(document[member]) for member in made_up if member in document]


def create(declaration: Declaration, call: Call, given: Document) -> Document:
    is_put = call.operation in declaration.update
    is_identified = all(member in given for member in declaration.identity)
    existing = objects(declaration, call).get(identity_of(declaration, given))
    if is_put and is_identified and existing is not None:
        update(declaration, call, existing, given)
        return existing

    document = new_document(declaration, call, given)
    identity = identity_of(declaration, document)
    if identity in objects(declaration, call) and not is_put:
        if not declaration.already_exists:
            raise Gap("is not emulated for an object that exists, since no `already_exists` is declared")
        raise AwsError(declaration.already_exists, f"The {spoken(declaration)} {'/'.join(identity)} already exists.")
    objects(declaration, call)[identity] = document
    tags.adopt(call, declaration.name, tag_names(declaration, document), document["Tags"])
    return document


def new_document(declaration: Declaration, call: Call, given: Document) -> Document:
    document = Document({name: value for name, value in given.items() if not shapes.holds_tags(name)})
    document["Tags"] = shapes.Tags(tags.given_in(call.input) | tags.given_in(given))
    # A default may name what is set, and the other way round.
    fill_defaults(declaration, call, document)
    set_members(declaration.sets, call, document)
    fill_defaults(declaration, call, document)
    document[MADE_AT] = datetime.now(UTC)
    return document


def fill_defaults(declaration: Declaration, call: Call, document: Document) -> None:
    paths.fill(document, templates.expand(declaration.defaults, call, document))


def set_members(members: dict[str, Any], call: Call, document: Document) -> None:
    # An ARN comes after the id that it holds.
    needs = {name: (templates.members_in(template) & set(members)) - {name} for name, template in members.items()}
    for name in TopologicalSorter(needs).static_order():
        value = templates.expand(members[name], call, document)
        if isinstance(value, dict) and isinstance(document.get(name), dict):
            document[name] |= value
        elif value is not None:
            document[name] = value


def update(declaration: Declaration, call: Call, document: Document, given: Document) -> None:
    used = selection_in(declaration, call, given).used
    if declaration.replaces:
        fixed = {name.lower() for name in (*declaration.identity, *declaration.sets)}
        for name in declaration.stored_form(writable_by(call)):
            if name.lower() not in fixed and not shapes.holds_tags(name):
                document.pop(name, None)
    for name, value in given.items():
        if name not in used and not shapes.holds_tags(name):
            document[name] = paths.clone(value)
    document["Tags"].update(tags.given_in(given))
    fill_defaults(declaration, call, document)
    set_members(declaration.sets_on_update, call, document)


def writable_by(call: Call) -> dict[str, Any]:
    members = fields.members_of(call.model.input_shape)
    return {name: dict.fromkeys(fields.members_of(member), "") for name, member in members.items()}


def find(declaration: Declaration, call: Call, given: Document) -> list[Document]:
    selection = selection_in(declaration, call, given)
    is_listing = call.operation in declaration.read and declaration.is_listing(call.operation)
    if declaration.identity and not selection.names and not is_listing:
        raise Gap(f"does not say which {spoken(declaration)} it means; its declaration may need a `rename`")

    found = [document for document in objects(declaration, call).values() if selection.takes(declaration, document)]
    if not found and declaration.initially is not None:
        found = [untouched(declaration, call, given)]
    may_be_empty = is_listing and (declaration.empty_if_missing or not selection.is_of_one_object(declaration))
    if not found and not may_be_empty:
        if not declaration.not_found:
            raise Gap("is not emulated for an object that is missing, since no `not_found` is declared")
        asked = "/".join(value for _, values in selection.names for value in values)
        raise AwsError(declaration.not_found, f"The {spoken(declaration)} {asked} does not exist.")
    if is_listing:
        return [document for document in found if passes_filters(document, given, selection.used)]
    return found


def untouched(declaration: Declaration, call: Call, given: Document) -> Document:
    """A setting that exists before anyone has written it."""
    document = Document({member: given[member] for member in declaration.identity if member in given})
    document.update(templates.expand(declaration.initially, call, document))
    document = new_document(declaration, call, document)
    if call.operation in declaration.update:
        objects(declaration, call)[identity_of(declaration, document)] = document
    return document


def render(declaration: Declaration, call: Call, documents: list[Document]) -> Reply:
    output = call.model.output_shape
    if output is None:
        return {}
    place = declaration.place_in(call.operation)
    shape = shapes.shape_at(output, place)
    is_listing = declaration.is_listing(call.operation)
    reply: Reply = {}
    if documents and not (is_listing and call.operation in declaration.read):
        reply = view(output, documents[0])
    if is_listing and not fields.members_of(shape):
        member = declaration.member_listed_as(place) or declaration.identity[0]
        paths.put(reply, place, [document[member] for document in documents])
    elif is_listing:
        paths.put(reply, place, [view(shape.member, document) for document in documents])
    elif place:
        paths.put(reply, place, view(shape, documents[0]))
    # EC2 acknowledges this way.
    if call.operation not in declaration.read and "Return" in output.members:
        reply["Return"] = True
    return reply


def view(shape: Any, document: Document) -> Reply:
    shown: Reply = shapes.conform(shape, document)
    for name, member in shape.members.items():
        if member.type_name == "timestamp" and TIME_WORDS.intersection(fields.words(name)):
            shown.setdefault(name, document[MADE_AT])
    return shown


def spoken(declaration: Declaration) -> str:
    return declaration.resource.replace("_", " ")
