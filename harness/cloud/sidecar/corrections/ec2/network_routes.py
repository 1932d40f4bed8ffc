"""Route tables and their routes."""

from types import SimpleNamespace

from correcting import AwsError, Call, Correction, Object, Reply

from .common import existing

TABLE = Object(key="RouteTableId", shown_by={"DescribeRouteTables": "RouteTables"})
# The member in which a target comes back, by the prefix of its id.
TARGETS = {
    "eigw": "EgressOnlyInternetGatewayId",
    "eni": "NetworkInterfaceId",
    "nat": "NatGatewayId",
    "pcx": "VpcPeeringConnectionId",
    "tgw": "TransitGatewayId",
}

targets = Correction(
    "ec2",
    "route-targets",
    does="A route keeps its destination and its last target. A `GatewayId` of another kind comes back in that kind's "
    "member, and an interface comes with its instance.",
    evidence="API model: the members of `CreateRoute`, `ReplaceRoute` and `Route`. The provider's note on "
    "`gateway_id` and `nat_gateway_id` in the documentation of aws_route_table, from memory.",
)


@targets.on("CreateRoute", "ReplaceRoute")
def write_route(call: Call) -> Reply:
    given = call.input
    if member := TARGETS.get(given.get("GatewayId", "").split("-")[0]):
        given[member] = given.pop("GatewayId")
    reply = call.proceed()

    backend = call.backend()
    prefix_list_id = given.get("DestinationPrefixListId")
    destination = given.get("DestinationCidrBlock") or given.get("DestinationIpv6CidrBlock") or prefix_list_id
    routes = backend.get_route_table(given["RouteTableId"])._routes
    route_id = f"{given['RouteTableId']}~{destination}"
    if route_id not in routes:
        # moto lost the prefix list, and filed the route without a destination.
        routes[route_id] = routes.pop(f"{given['RouteTableId']}~None")
        routes[route_id].id = route_id
        routes[route_id].destination_prefix_list = SimpleNamespace(id=prefix_list_id)
        call.confirm("DestinationPrefixListId")
    route = routes[route_id]
    route.core_network_arn = given.get("CoreNetworkArn")
    route.local_gateway_id = given.get("LocalGatewayId")
    if call.operation == "ReplaceRoute":
        route.local = bool(given.get("LocalTarget"))
        route.vpc_endpoint_id = given.get("VpcEndpointId")
        call.confirm("GatewayId")
    if route.instance and not route.interface:
        route.interface = route.instance.nics[0]
    if route.interface:
        route.instance = route.interface.instance
        route.instance_owner_id = call.account if route.instance else None
        call.confirm("InstanceId", "NetworkInterfaceId")
    return reply


gateways = Correction(
    "ec2",
    "route-table-vpn-gateways",
    does="A route table names the VPN gateways that propagate routes to it, and any that is associated with it.",
    evidence="API model: `EnableVgwRoutePropagation`, `RouteTable.PropagatingVgws` and `RouteTableAssociation`.",
)


@gateways.on("DisableVgwRoutePropagation", "EnableVgwRoutePropagation")
def set_propagation(call: Call) -> Reply:
    backend = call.backend()
    table = existing(backend.route_tables, call.input["RouteTableId"], "InvalidRouteTableID.NotFound")
    gateway = existing(backend.vpn_gateways, call.input["GatewayId"], "InvalidVpnGatewayID.NotFound")
    propagating = call.memory("propagating gateways").setdefault(table.id, set())
    if call.operation == "EnableVgwRoutePropagation":
        propagating.add(gateway.id)
    else:
        propagating.discard(gateway.id)
    return {}


@gateways.amends(TABLE)
def show_gateways(call: Call, table: Reply) -> None:
    if propagating := call.memory("propagating gateways").get(table["RouteTableId"]):
        table["PropagatingVgws"] = [{"GatewayId": gateway_id} for gateway_id in sorted(propagating)]
    held = call.backend().route_tables[table["RouteTableId"]]._associations
    for association in table.get("Associations", []):
        target = held.get(association["RouteTableAssociationId"], "")
        if target.startswith("vgw-"):
            association["GatewayId"] = target


one_table = Correction(
    "ec2",
    "route-table-one-association",
    does="A subnet that is associated with one route table cannot be associated with another.",
    evidence='AWS\'s page "Work with route tables". The code `Resource.AlreadyAssociated` is from memory.',
)


@one_table.on("AssociateRouteTable")
def refuse_second_table(call: Call) -> Reply:
    for table in call.backend().route_tables.values():
        if table.id != call.input["RouteTableId"] and call.input.get("SubnetId") in table._associations.values():
            message = f"the specified association for route table {table.id} conflicts with an existing association"
            raise AwsError("Resource.AlreadyAssociated", message, 400)
    return call.proceed()
