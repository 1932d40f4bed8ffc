"""The locations in CIDR collections. The collections themselves are declared."""

from correcting import AwsError, Call, Correction, Reply

locations = Correction(
    "route53",
    "cidr-locations",
    does="A CIDR collection keeps each location's blocks, and counts its versions. A location without blocks is gone.",
    evidence="API model: the documentation of `ChangeCidrCollection` and its `CollectionVersion`. That an empty "
    "location is gone is inferred: no operation deletes one.",
)


def blocks_of(call: Call, collection_id: str) -> set[tuple[str, str]]:
    """Each is a location's name and a block."""
    if (collection_id,) not in call.memory("cidr_collection"):
        raise AwsError("NoSuchCidrCollectionException", f"There is no CIDR collection {collection_id}.")
    blocks: set[tuple[str, str]] = call.memory("cidr blocks").setdefault(collection_id, set())
    return blocks


@locations.on("ChangeCidrCollection")
def change(call: Call) -> Reply:
    blocks = blocks_of(call, call.input["Id"])
    for one in call.input["Changes"]:
        named = {(one["LocationName"], block) for block in one["CidrList"]}
        if one["Action"] == "PUT":
            blocks.update(named)
        else:
            blocks.difference_update(named)
    collection = call.memory("cidr_collection")[(call.input["Id"],)]
    collection["Version"] += 1
    return {"Id": call.input["Id"]}


@locations.on("ListCidrBlocks")
def list_blocks(call: Call) -> Reply:
    wanted = call.input.get("LocationName")
    blocks = sorted(blocks_of(call, call.input["CollectionId"]))
    listed = [{"LocationName": name, "CidrBlock": block} for name, block in blocks if wanted in (None, name)]
    if wanted and not listed:
        raise AwsError("NoSuchCidrLocationException", f"There is no CIDR location {wanted}.")
    return {"CidrBlocks": listed}
