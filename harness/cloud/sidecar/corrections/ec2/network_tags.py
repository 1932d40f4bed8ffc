"""The tags of every kind of EC2 resource."""

from correcting import Call, Correction, Reply

from .filters import Listing, matching

# Where moto's name of a kind of resource is not AWS's.
RESOURCE_TYPES = {
    "dedicated_host": "dedicated-host",
    "flow-logs": "vpc-flow-log",
    "managed-prefix-list": "prefix-list",
    "nat-gateway": "natgateway",
    "spot-instance-request": "spot-instances-request",
    "vpc-elastic-ip": "elastic-ip",
}

listing = Correction(
    "ec2",
    "tag-listing",
    does="`DescribeTags` names each kind of resource as `TagSpecification` does, and obeys the filter `tag:KEY`.",
    evidence="API model: the values of `ResourceType`, and the filters of `DescribeTags`.",
)


@listing.on("DescribeTags")
def describe_tags(call: Call) -> Reply:
    given = call.input.get("Filters", [])
    ours = [one for one in given if one["Name"] == "resource-type" or one["Name"].startswith("tag:")]
    if ours:
        call.input["Filters"] = [one for one in given if one not in ours]
    reply = call.proceed()
    for tag in reply.get("Tags", []):
        if tag.get("ResourceType") in RESOURCE_TYPES:
            tag["ResourceType"] = RESOURCE_TYPES[tag["ResourceType"]]
    for one in ours:
        wanted = [one]
        if one["Name"].startswith("tag:"):
            wanted = [{"Name": "key", "Values": [one["Name"].removeprefix("tag:")]}, one | {"Name": "value"}]
        reply["Tags"] = matching(call, Listing("Tags"), reply.get("Tags", []), wanted)
    return reply
