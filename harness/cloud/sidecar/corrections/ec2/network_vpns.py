"""Site-to-site VPNs and the gateways at their ends."""

import ipaddress
from datetime import UTC, datetime
from typing import Any
from xml.sax.saxutils import escape

from correcting import AwsError, Call, Correction, Gap, Object, Reply, random_hex, shapes

from .common import existing
from .network_transit_gateways import join_default_tables, leave_tables

CONNECTION = Object(
    key="VpnConnectionId",
    shown_by={"CreateVpnConnection": "VpnConnection", "DescribeVpnConnections": "VpnConnections"},
)
DEFAULT_OPTIONS = {
    "EnableAcceleration": False,
    "OutsideIpAddressType": "PublicIpv4",
    "StaticRoutesOnly": False,
    "TunnelBandwidth": "standard",
    "TunnelInsideIpVersion": "ipv4",
}
DEFAULT_CIDRS = {
    "ipv4": {"LocalIpv4NetworkCidr": "0.0.0.0/0", "RemoteIpv4NetworkCidr": "0.0.0.0/0"},
    "ipv6": {"LocalIpv6NetworkCidr": "::/0", "RemoteIpv6NetworkCidr": "::/0"},
}

gateways = Correction(
    "ec2",
    "vpn-gateway-members",
    does="A customer gateway keeps its device's name, its certificate and a long ASN. A VPN gateway's ASN is 64512 "
    "unless one is given.",
    evidence="API model: the documentation of the members of `CreateCustomerGateway` and `CreateVpnGateway`.",
)
gateways.keeps(
    Object(
        key="CustomerGatewayId",
        created_by=["CreateCustomerGateway"],
        shown_by={"CreateCustomerGateway": "CustomerGateway", "DescribeCustomerGateways": "CustomerGateways"},
    ),
    "BgpAsnExtended",
    "CertificateArn",
    "DeviceName",
)
gateways.defaults(
    Object(key="VpnGatewayId", shown_by={"CreateVpnGateway": "VpnGateway", "DescribeVpnGateways": "VpnGateways"}),
    AmazonSideAsn=64512,
)

connections = Correction(
    "ec2",
    "vpn-connection",
    does="A VPN connection keeps its options and static routes. It has two tunnels, each with its own addresses and "
    "key, which its configuration for the customer's gateway repeats.",
    evidence="API model: `VpnConnection`, and the documentation of `VpnConnectionOptionsSpecification`. That a tunnel "
    "shows only the options that were set is from memory.",
)


def connection_in(call: Call) -> Any:
    return existing(call.backend().vpn_connections, call.input["VpnConnectionId"], "InvalidVpnConnectionID.NotFound")


def kept_for(call: Call, connection_id: str) -> Reply:
    kept: Reply = call.memory("vpn connections")[connection_id]
    return kept


def changed_connection(call: Call) -> Reply:
    listed = call.ask("DescribeVpnConnections", {"VpnConnectionIds": [call.input["VpnConnectionId"]]})
    return {"VpnConnection": listed["VpnConnections"][0]}


@connections.amends(CONNECTION)
def show_connection(call: Call, shown: Reply) -> None:
    kept = kept_for(call, shown["VpnConnectionId"])
    shown.update(shapes.conform(CONNECTION.shape_in(call), kept))
    tunnels = "".join(tunnel_xml(call, shown, tunnel) for tunnel in kept["Options"]["TunnelOptions"])
    shown["CustomerGatewayConfiguration"] = (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<vpn_connection id="{shown["VpnConnectionId"]}">'
        f"<customer_gateway_id>{shown['CustomerGatewayId']}</customer_gateway_id>"
        f"<vpn_gateway_id>{shown.get('VpnGatewayId', '')}</vpn_gateway_id>"
        f"<vpn_connection_type>{shown['Type']}</vpn_connection_type>{tunnels}</vpn_connection>"
    )
    if shown["State"] == "deleted":
        del shown["CustomerGatewayConfiguration"]


def tunnel_xml(call: Call, shown: Reply, tunnel: Reply) -> str:
    backend = call.backend()
    customer = backend.customer_gateways[shown["CustomerGatewayId"]]
    if "TransitGatewayId" in shown:
        gateway = backend.transit_gateways.get(shown["TransitGatewayId"])
        amazon_asn = gateway and gateway.options["AmazonSideAsn"]
    else:
        gateway = backend.vpn_gateways.get(shown.get("VpnGatewayId"))
        amazon_asn = gateway and gateway.amazon_side_asn
    inside = ipaddress.ip_network(tunnel["TunnelInsideCidr"], strict=False)
    ends = [
        ("customer_gateway", customer.ip_address, inside[2], customer.bgp_asn),
        ("vpn_gateway", tunnel["OutsideIpAddress"], inside[1], amazon_asn or 64512),
    ]
    xml = ""
    for element, outside_address, inside_address, asn in ends:
        bgp = "" if shown["Options"]["StaticRoutesOnly"] else f"<bgp><asn>{asn}</asn><hold_time>30</hold_time></bgp>"
        xml += (
            f"<{element}><tunnel_outside_address><ip_address>{outside_address}</ip_address></tunnel_outside_address>"
            f"<tunnel_inside_address><ip_address>{inside_address}</ip_address><network_cidr>30</network_cidr>"
            f"</tunnel_inside_address>{bgp}</{element}>"
        )
    key = f"<ike><pre_shared_key>{escape(tunnel['PreSharedKey'])}</pre_shared_key></ike>"
    return f"<ipsec_tunnel>{xml}{key}</ipsec_tunnel>"


@connections.on("CreateVpnConnection")
def create_connection(call: Call) -> Reply:
    reply = call.proceed()
    connection_id = reply["VpnConnection"]["VpnConnectionId"]
    options: Reply = DEFAULT_OPTIONS | call.input.get("Options", {})
    options = DEFAULT_CIDRS[options["TunnelInsideIpVersion"]] | options
    # There are two tunnels, however few are given.
    given: list[Reply] = [*options.get("TunnelOptions", []), {}, {}]
    first_number = 2 * len(call.memory("vpn connections"))
    options["TunnelOptions"] = [new_tunnel(first_number + index) | given[index] for index in (0, 1)]
    down = {"AcceptedRouteCount": 0, "LastStatusChange": datetime.now(UTC), "Status": "DOWN"}
    call.memory("vpn connections")[connection_id] = {
        "Category": "VPN",
        "GatewayAssociationState": "associated",
        "Options": options,
        "Routes": [],
        "VgwTelemetry": [down | {"OutsideIpAddress": one["OutsideIpAddress"]} for one in options["TunnelOptions"]],
    }
    for attachment in attachments_of(call, connection_id):
        join_default_tables(call, attachment)
    return reply


def attachments_of(call: Call, connection_id: str) -> list[Any]:
    return [one for one in call.backend().transit_gateway_attachments.values() if one.resource_id == connection_id]


def new_tunnel(number: int) -> Reply:
    return {
        # From a range that is reserved for documentation.
        "OutsideIpAddress": f"203.0.113.{100 + number}",
        "TunnelInsideCidr": f"169.254.{100 + number}.0/30",
        "PreSharedKey": "k" + random_hex(31),
        "LogOptions": {"CloudWatchLogOptions": {"LogEnabled": False}},
    }


@connections.on("DeleteVpnConnection")
def delete_connection(call: Call) -> Reply:
    reply = call.proceed()
    for attachment in attachments_of(call, call.input["VpnConnectionId"]):
        leave_tables(call, attachment)
    return reply


@connections.on("ModifyVpnConnection")
def modify_ends(call: Call) -> Reply:
    connection = connection_in(call)
    if "TransitGatewayId" in call.input or ("VpnGatewayId" in call.input and connection.transit_gateway_id):
        raise Gap("is not emulated for a move to or from a transit gateway")
    connection.customer_gateway_id = call.input.get("CustomerGatewayId", connection.customer_gateway_id)
    connection.vpn_gateway_id = call.input.get("VpnGatewayId", connection.vpn_gateway_id)
    return changed_connection(call)


@connections.on("ModifyVpnConnectionOptions")
def modify_options(call: Call) -> Reply:
    kept_for(call, connection_in(call).id)["Options"].update(call.input)
    return changed_connection(call)


@connections.on("ModifyVpnTunnelOptions")
def modify_tunnel(call: Call) -> Reply:
    address = call.input["VpnTunnelOutsideIpAddress"]
    for tunnel in kept_for(call, connection_in(call).id)["Options"]["TunnelOptions"]:
        if tunnel["OutsideIpAddress"] == address:
            tunnel.update(call.input["TunnelOptions"])
            return changed_connection(call)
    raise AwsError("InvalidParameterValue", f"The connection has no tunnel at {address}", 400)


@connections.on("CreateVpnConnectionRoute", "DeleteVpnConnectionRoute")
def change_routes(call: Call) -> Reply:
    kept = kept_for(call, connection_in(call).id)
    cidr = call.input["DestinationCidrBlock"]
    kept["Routes"] = [route for route in kept["Routes"] if route["DestinationCidrBlock"] != cidr]
    if call.operation == "CreateVpnConnectionRoute":
        kept["Routes"].append({"DestinationCidrBlock": cidr, "Source": "Static", "State": "available"})
    return {}
