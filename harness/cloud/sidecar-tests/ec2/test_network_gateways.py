from support import Client, proves, refused

from .examples import ec2, new_subnet, where


def new_transit_gateway(**options):
    return ec2.CreateTransitGateway(Options=options)["TransitGateway"]


def new_attachment(gateway):
    subnet = new_subnet()
    return ec2.CreateTransitGatewayVpcAttachment(
        TransitGatewayId=gateway["TransitGatewayId"], VpcId=subnet["VpcId"], SubnetIds=[subnet["SubnetId"]]
    )["TransitGatewayVpcAttachment"]["TransitGatewayAttachmentId"]


@proves("ec2-vpn-gateway-members", "ec2-vpn-connection")
def test_a_vpn_connection():
    customer = ec2.CreateCustomerGateway(Type="ipsec.1", IpAddress="192.0.2.1", BgpAsn=65000, DeviceName="office")
    assert customer["CustomerGateway"]["DeviceName"] == "office"
    connection = ec2.CreateVpnConnection(
        Type="ipsec.1",
        CustomerGatewayId=customer["CustomerGateway"]["CustomerGatewayId"],
        VpnGatewayId=ec2.CreateVpnGateway(Type="ipsec.1")["VpnGateway"]["VpnGatewayId"],
        Options={"TunnelOptions": [{"PreSharedKey": "first.key", "DPDTimeoutSeconds": 45}]},
    )["VpnConnection"]
    assert connection["Options"]["TunnelOptions"][0]["DpdTimeoutSeconds"] == 45
    assert connection["CustomerGatewayConfiguration"].count("first.key") == 1


@proves("ec2-transit-gateway")
def test_a_gateway_without_defaults_has_no_table():
    new_transit_gateway(DefaultRouteTableAssociation="disable", DefaultRouteTablePropagation="disable")
    assert ec2.DescribeTransitGatewayRouteTables()["TransitGatewayRouteTables"] == []


@proves("ec2-transit-gateway-attachments", "ec2-transit-gateway-routes")
def test_an_attachment_joins_the_default_table():
    gateway = new_transit_gateway()
    table = {"TransitGatewayRouteTableId": gateway["Options"]["AssociationDefaultRouteTableId"]}
    attachment = {"TransitGatewayAttachmentId": new_attachment(gateway)}
    [route] = ec2.SearchTransitGatewayRoutes(Filters=where("type", "propagated"), **table)["Routes"]
    assert route["DestinationCidrBlock"] == "10.0.0.0/16"
    with refused("Resource.AlreadyAssociated"):
        ec2.AssociateTransitGatewayRouteTable(**table, **attachment)
    ec2.DisassociateTransitGatewayRouteTable(**table, **attachment)
    assert ec2.GetTransitGatewayRouteTableAssociations(**table)["Associations"] == []


@proves("ec2-client-vpn")
def test_a_client_vpn_takes_its_network_s_vpc():
    mutual = {"Type": "certificate-authentication", "MutualAuthentication": {"ClientRootCertificateChainArn": "root"}}
    made = ec2.CreateClientVpnEndpoint(
        ServerCertificateArn="server", AuthenticationOptions=[mutual], ConnectionLogOptions={"Enabled": False}
    )
    subnet = new_subnet()
    ec2.AssociateClientVpnTargetNetwork(ClientVpnEndpointId=made["ClientVpnEndpointId"], SubnetId=subnet["SubnetId"])
    [endpoint] = ec2.DescribeClientVpnEndpoints()["ClientVpnEndpoints"]
    assert endpoint["VpcId"] == subnet["VpcId"]
    assert endpoint["AuthenticationOptions"][0]["MutualAuthentication"] == {"ClientRootCertificateChain": "root"}


@proves("ec2-transit-gateway-peering")
def test_each_side_of_a_peering_has_its_own_table():
    east = Client("ec2")
    west = Client("ec2", "eu-west-1")
    bare = {"DefaultRouteTableAssociation": "disable", "DefaultRouteTablePropagation": "disable"}
    gateways = [side.CreateTransitGateway(Options=bare)["TransitGateway"]["TransitGatewayId"] for side in (east, west)]
    made = east.CreateTransitGatewayPeeringAttachment(
        TransitGatewayId=gateways[0],
        PeerTransitGatewayId=gateways[1],
        PeerAccountId="123456789012",
        PeerRegion="eu-west-1",
    )
    peering = made["TransitGatewayPeeringAttachment"]["TransitGatewayAttachmentId"]
    west.AcceptTransitGatewayPeeringAttachment(TransitGatewayAttachmentId=peering)
    for side, gateway in zip((east, west), gateways, strict=True):
        table = side.CreateTransitGatewayRouteTable(TransitGatewayId=gateway)["TransitGatewayRouteTable"]
        side.AssociateTransitGatewayRouteTable(
            TransitGatewayAttachmentId=peering, TransitGatewayRouteTableId=table["TransitGatewayRouteTableId"]
        )
    west.DeleteTransitGatewayPeeringAttachment(TransitGatewayAttachmentId=peering)
    listed = east.DescribeTransitGatewayPeeringAttachments(TransitGatewayAttachmentIds=[peering])
    assert listed["TransitGatewayPeeringAttachments"][0]["State"] == "deleted"
