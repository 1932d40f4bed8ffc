"""Documents, and the associations that run them."""

import json
from typing import Any

from correcting import Call, Correction, Object

DOCUMENT = Object(
    key="Name",
    shown_by={
        "CreateDocument": "DocumentDescription",
        "DescribeDocument": "Document",
        "ListDocuments": "DocumentIdentifiers",
        "UpdateDocument": "DocumentDescription",
    },
)
ASSOCIATION = Object(
    key="AssociationId",
    created_by=["CreateAssociation"],
    updated_by=["UpdateAssociation"],
    shown_by=dict.fromkeys(["CreateAssociation", "DescribeAssociation", "UpdateAssociation"], "AssociationDescription"),
)


@Correction(
    "ssm",
    "document-platforms",
    does="A document's platforms are among Windows, Linux and MacOS, by the steps that it has.",
    evidence="API model: the values of `PlatformType`. Which plugin runs where is from AWS's reference of plugins, from"
    " memory.",
).amends(DOCUMENT)
def show_platforms(call: Call, shown: dict[str, Any]) -> None:
    document = call.backend()._documents[shown["Name"]].versions[shown["DocumentVersion"]]
    content = json.dumps(document.content_json, default=str)
    is_for_unix = "aws:runShellScript" in content and "aws:runPowerShellScript" not in content
    shown["PlatformTypes"] = ["Linux", "MacOS"] if is_for_unix else ["Windows", "Linux", "MacOS"]


Correction(
    "ssm",
    "association-document",
    does="An association keeps its document through an update that names none.",
    evidence="The AWS CLI's examples for `ssm update-association` name no document and get it back, although the "
    "API model counts `Name` among what an update clears.",
).keeps(ASSOCIATION, "Name")
