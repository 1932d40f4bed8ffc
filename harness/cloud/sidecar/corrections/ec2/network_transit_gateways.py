"""Transit gateways, their attachments and their route tables."""

from typing import Any

from correcting import AwsError, Call, Correction, Reply, tags

from .common import existing
from .filters import Listing, filtered
from .network_vpcs import associated_cidrs

gateways = Correction(
    "ec2",
    "transit-gateway",
    does="A transit gateway has a default route table only if it associates or propagates by default. It keeps changes "
    "to its CIDR blocks and its encryption support, which is disabled at first.",
    evidence="API model: the documentation of `TransitGatewayOptions`, and the members of `ModifyTransitGateway`. The "
    "first state of encryption support is from memory.",
)


def gateway_in(call: Call) -> Any:
    return existing(call.backend().transit_gateways, call.input["TransitGatewayId"], "InvalidTransitGatewayID.NotFound")


def shown_gateway(call: Call, gateway: Any) -> Reply:
    listed = call.ask("DescribeTransitGateways", {"TransitGatewayIds": [gateway.id]})
    return {"TransitGateway": listed["TransitGateways"][0]}


def tables_of(call: Call, gateway_id: str) -> list[Any]:
    tables = call.backend().transit_gateways_route_tables.values()
    return [table for table in tables if table.transit_gateway_id == gateway_id]


@gateways.on("CreateTransitGateway")
def create_gateway(call: Call) -> Reply:
    made = call.proceed()["TransitGateway"]
    gateway = call.backend().transit_gateways[made["TransitGatewayId"]]
    gateway.options.setdefault("SecurityGroupReferencingSupport", "disable")
    gateway.options["EncryptionSupport"] = {"EncryptionState": "disabled"}
    # It is made again if it is needed.
    del call.backend().transit_gateways_route_tables[gateway.default_route_table.id]
    del gateway.options["AssociationDefaultRouteTableId"]
    del gateway.options["PropagationDefaultRouteTableId"]
    gateway.default_route_table = None
    choose_default_tables(call, gateway)
    return shown_gateway(call, gateway)


def choose_default_tables(call: Call, gateway: Any) -> None:
    options = gateway.options
    for use in ("Association", "Propagation"):
        if options[f"DefaultRouteTable{use}"] == "disable":
            options.pop(f"{use}DefaultRouteTableId", None)
        elif f"{use}DefaultRouteTableId" not in options:
            if gateway.default_route_table is None:
                gateway.default_route_table = call.backend().create_transit_gateway_route_table(gateway.id)
            options[f"{use}DefaultRouteTableId"] = gateway.default_route_table.id
    for table in tables_of(call, gateway.id):
        table.default_association_route_table = table.id == options.get("AssociationDefaultRouteTableId")
        table.default_propagation_route_table = table.id == options.get("PropagationDefaultRouteTableId")


@gateways.on("ModifyTransitGateway")
def modify_gateway(call: Call) -> Reply:
    gateway = gateway_in(call)
    gateway.description = call.input.get("Description", gateway.description)
    given = call.input.get("Options", {})
    removed = given.pop("RemoveTransitGatewayCidrBlocks", [])
    blocks = [block for block in gateway.options["TransitGatewayCidrBlocks"] if block not in removed]
    gateway.options["TransitGatewayCidrBlocks"] = blocks + given.pop("AddTransitGatewayCidrBlocks", [])
    if "EncryptionSupport" in given:
        given["EncryptionSupport"] = {"EncryptionState": f"{given['EncryptionSupport']}d"}
    gateway.options.update(given)
    choose_default_tables(call, gateway)
    return shown_gateway(call, gateway)


@gateways.on("DeleteTransitGateway")
def delete_gateway(call: Call) -> Reply:
    for table in tables_of(call, gateway_in(call).id):
        table.state = "deleted"
    reply = call.proceed()
    reply["TransitGateway"]["State"] = "deleting"
    return reply


attachments = Correction(
    "ec2",
    "transit-gateway-attachments",
    does="An attachment keeps its tags, and is listed with its own kind, even once deleted. It is associated with at "
    "most one route table and propagates to any, at first those that are its gateway's defaults.",
    evidence="API model: the documentation of `TransitGatewayOptions`, and the operations on associations and "
    "propagations. `TransitGatewayAttachmentState` has `deleted`. The errors' codes are from memory.",
)


def attachment_in(call: Call) -> Any:
    held = call.backend().transit_gateway_attachments
    return existing(held, call.input["TransitGatewayAttachmentId"], "InvalidTransitGatewayAttachmentID.NotFound")


def table_in(call: Call) -> Any:
    held = call.backend().transit_gateways_route_tables
    return existing(held, call.input["TransitGatewayRouteTableId"], "InvalidRouteTableID.NotFound")


def propagating_to(call: Call, table_id: str) -> dict[str, Any]:
    """The attachments, by id."""
    propagating: dict[str, Any] = call.memory("transit gateway propagations").setdefault(table_id, {})
    return propagating


def join_default_tables(call: Call, attachment: Any) -> None:
    backend = call.backend()
    options = backend.transit_gateways[attachment.transit_gateway_id].options
    table_id = options.get("AssociationDefaultRouteTableId")
    attachment.transit_gateway_route_table = backend.transit_gateways_route_tables.get(table_id)
    if table_id := options.get("PropagationDefaultRouteTableId"):
        propagating_to(call, table_id)[attachment.id] = attachment


def leave_tables(call: Call, attachment: Any) -> None:
    attachment.transit_gateway_route_table = None
    for table in tables_of(call, attachment.transit_gateway_id):
        propagating_to(call, table.id).pop(attachment.id, None)


def summary_of(attachment: Any) -> Reply:
    return {
        "ResourceId": attachment.resource_id,
        "ResourceType": attachment.resource_type,
        "TransitGatewayAttachmentId": attachment.id,
    }


@attachments.on("CreateTransitGatewayVpcAttachment")
def create_attachment(call: Call) -> Reply:
    from moto.ec2.models.transit_gateway_attachments import TransitGatewayVpcAttachment

    # moto's own operation needs a default route table.
    backend = call.backend()
    gateway = gateway_in(call)
    vpc = existing(backend.vpcs, call.input["VpcId"], "InvalidVpcID.NotFound")
    for other in backend.transit_gateway_attachments.values():
        if other.transit_gateway_id == gateway.id and other.resource_id == vpc.id and other.state != "deleted":
            raise AwsError("DuplicateTransitGatewayAttachment", f"{gateway.id} is already attached to {vpc.id}", 400)
    attachment = TransitGatewayVpcAttachment(
        backend, gateway, vpc.id, call.input["SubnetIds"], tags.given_in(call.input), call.input.get("Options")
    )
    backend.transit_gateway_attachments[attachment.id] = attachment
    join_default_tables(call, attachment)
    listed = call.ask("DescribeTransitGatewayVpcAttachments", {"TransitGatewayAttachmentIds": [attachment.id]})
    return {"TransitGatewayVpcAttachment": listed["TransitGatewayVpcAttachments"][0]}


@attachments.on("DeleteTransitGatewayPeeringAttachment", "DeleteTransitGatewayVpcAttachment")
def delete_attachment(call: Call) -> Reply:
    attachment = attachment_in(call)
    leave_tables(call, attachment)
    reply = call.proceed()
    # moto has marked it as deleted, and may have forgotten it too.
    call.backend().transit_gateway_attachments[attachment.id] = attachment
    call.confirm("State")
    return reply


@attachments.on("DescribeTransitGatewayPeeringAttachments", "DescribeTransitGatewayVpcAttachments")
def list_one_kind(call: Call) -> Reply:
    member = call.operation.removeprefix("Describe")
    own_member = "VpcId" if "Vpc" in member else "AccepterTgwInfo"
    return {member: [shown for shown in call.proceed().get(member, []) if own_member in shown]}


@attachments.on("AssociateTransitGatewayRouteTable", "DisassociateTransitGatewayRouteTable")
def change_association(call: Call) -> Reply:
    attachment = attachment_in(call)
    table = table_in(call)
    if call.operation == "AssociateTransitGatewayRouteTable":
        if attachment.transit_gateway_route_table:
            message = f"Transit Gateway Attachment {attachment.id} is already associated to a route table."
            raise AwsError("Resource.AlreadyAssociated", message, 400)
        attachment.transit_gateway_route_table = table
        state = "associating"
    else:
        if attachment.transit_gateway_route_table is not table:
            raise AwsError("InvalidAssociation.NotFound", f"{attachment.id} is not associated with {table.id}", 400)
        attachment.transit_gateway_route_table = None
        state = "disassociating"
    return {"Association": summary_of(attachment) | {"TransitGatewayRouteTableId": table.id, "State": state}}


@attachments.on("DisableTransitGatewayRouteTablePropagation", "EnableTransitGatewayRouteTablePropagation")
def change_propagation(call: Call) -> Reply:
    attachment = attachment_in(call)
    table = table_in(call)
    propagating = propagating_to(call, table.id)
    if call.operation == "EnableTransitGatewayRouteTablePropagation":
        if attachment.id in propagating:
            message = f"Propagation {attachment.id} already exists in Transit Gateway Route Table {table.id}."
            raise AwsError("TransitGatewayRouteTablePropagation.Duplicate", message, 400)
        propagating[attachment.id] = attachment
        state = "enabled"
    else:
        existing(propagating, attachment.id, "TransitGatewayRouteTablePropagation.NotFound")
        del propagating[attachment.id]
        state = "disabled"
    return {"Propagation": summary_of(attachment) | {"TransitGatewayRouteTableId": table.id, "State": state}}


@attachments.on("GetTransitGatewayRouteTableAssociations")
def list_associations(call: Call) -> Reply:
    table = table_in(call)
    held = call.backend().transit_gateway_attachments.values()
    listed = [summary_of(one) | {"State": "associated"} for one in held if one.transit_gateway_route_table is table]
    return filtered(call, Listing("Associations"), listed)


@attachments.on("GetTransitGatewayRouteTablePropagations")
def list_propagations(call: Call) -> Reply:
    listed = [summary_of(one) | {"State": "enabled"} for one in propagating_to(call, table_in(call).id).values()]
    return filtered(call, Listing("TransitGatewayRouteTablePropagations"), listed)


routes = Correction(
    "ec2",
    "transit-gateway-routes",
    does="A search of a transit gateway's routes finds the static ones with their attachments, and the blocks of the "
    "VPCs that propagate to the table.",
    evidence="API model: `SearchTransitGatewayRoutes` and `TransitGatewayRoute`. The errors' codes are from memory.",
)


def static_routes(call: Call) -> dict[str, Reply]:
    by_destination: dict[str, Reply] = call.memory("transit gateway routes").setdefault(table_in(call).id, {})
    return by_destination


@routes.on("CreateTransitGatewayRoute", "ReplaceTransitGatewayRoute")
def write_route(call: Call) -> Reply:
    cidr = call.input["DestinationCidrBlock"]
    if call.operation == "CreateTransitGatewayRoute" and cidr in static_routes(call):
        raise AwsError("RouteAlreadyExists", f"Route {cidr} already exists in {table_in(call).id}.", 400)
    route = {"DestinationCidrBlock": cidr, "State": "blackhole", "Type": "static"}
    if not call.input.get("Blackhole"):
        route.update(State="active", TransitGatewayAttachments=[summary_of(attachment_in(call))])
    static_routes(call)[cidr] = route
    return {"Route": route}


@routes.on("DeleteTransitGatewayRoute")
def delete_route(call: Call) -> Reply:
    route = existing(static_routes(call), call.input["DestinationCidrBlock"], "InvalidRoute.NotFound")
    del static_routes(call)[route["DestinationCidrBlock"]]
    return {"Route": route | {"State": "deleted"}}


@routes.on("SearchTransitGatewayRoutes")
def search_routes(call: Call) -> Reply:
    found = dict(static_routes(call))
    for attachment in propagating_to(call, table_in(call).id).values():
        if vpc := call.backend().vpcs.get(attachment.resource_id):
            route = {"State": "active", "TransitGatewayAttachments": [summary_of(attachment)], "Type": "propagated"}
            for cidr in associated_cidrs(vpc, is_ipv6=False):
                found.setdefault(cidr, route | {"DestinationCidrBlock": cidr})
    paths = {
        "attachment.resource-id": "TransitGatewayAttachments.ResourceId",
        "attachment.resource-type": "TransitGatewayAttachments.ResourceType",
        "attachment.transit-gateway-attachment-id": "TransitGatewayAttachments.TransitGatewayAttachmentId",
        "route-search.exact-match": "DestinationCidrBlock",
    }
    return filtered(call, Listing("Routes", paths=paths), list(found.values())) | {"AdditionalRoutesAvailable": False}
