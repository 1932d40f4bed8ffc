"""Launch templates."""

from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply, paths, tag_list

TEMPLATE = Object(key="LaunchTemplateId", shown_by={"DescribeLaunchTemplates": "LaunchTemplates"})
LARGEST_PAGE = 200

template_tags = Correction(
    "ec2",
    "launch-template-tags",
    does="A launch template shows the tags that it has now, and they are no part of its versions' data.",
    evidence="API model: the documentation of `CreateLaunchTemplate.TagSpecifications`.",
)


@template_tags.on("CreateLaunchTemplate")
def keep_tags_out_of_data(call: Call) -> Reply:
    reply = call.proceed()
    data = call.backend().get_launch_template(reply["LaunchTemplate"]["LaunchTemplateId"]).default_version().data
    data.pop("TagSpecifications", None)
    if given := paths.get(call.input, "LaunchTemplateData.TagSpecifications"):
        data["TagSpecifications"] = paths.clone(given)
    return reply


@template_tags.amends(TEMPLATE)
def show_tags(call: Call, template: dict[str, Any]) -> None:
    template["Tags"] = tag_list(call.backend().tags.get(template["LaunchTemplateId"], {}))


versions = Correction(
    "ec2",
    "launch-template-versions",
    does="A version may build on another, listings are whole, and a template id that is unknown is an error.",
    evidence="API model: `CreateLaunchTemplateVersion.SourceVersion` and `DescribeLaunchTemplates.MaxResults`. The "
    "error's code: the provider's ec2/errors.go.",
)


@versions.on("CreateLaunchTemplateVersion")
def create_version(call: Call) -> Reply:
    from moto.ec2.utils import parse_user_data

    if source := call.input.get("SourceVersion"):
        named = {name: call.input[name] for name in ("LaunchTemplateId", "LaunchTemplateName") if name in call.input}
        [earlier] = call.ask("DescribeLaunchTemplateVersions", named | {"Versions": [source]})["LaunchTemplateVersions"]
        call.input["LaunchTemplateData"] = earlier["LaunchTemplateData"] | call.input.get("LaunchTemplateData", {})
    reply = call.proceed()
    # moto's Auto Scaling crashes on the plain text that moto stores.
    data = call.backend().get_launch_template(reply["LaunchTemplateVersion"]["LaunchTemplateId"]).latest_version().data
    if isinstance(data.get("UserData"), str):
        data["UserData"] = parse_user_data(data["UserData"])
    return reply


@versions.on("DescribeLaunchTemplates", "DeleteLaunchTemplate")
def refuse_unknown_ids(call: Call) -> Reply:
    templates = call.backend().launch_templates
    for template_id in [*call.input.get("LaunchTemplateIds", []), call.input.get("LaunchTemplateId")]:
        if template_id and template_id not in templates:
            message = f"The specified launch template, with template ID {template_id}, does not exist."
            raise AwsError("InvalidLaunchTemplateId.NotFound", message, 400)
    # moto stops after 15, with no token for the rest.
    if call.operation == "DescribeLaunchTemplates" and len(templates) > 15:
        call.input.setdefault("MaxResults", LARGEST_PAGE)
    return call.proceed()
