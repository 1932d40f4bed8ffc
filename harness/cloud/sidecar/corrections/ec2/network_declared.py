"""What the resources of network.hcl need beyond their declarations."""

from correcting import Call, Correction, Object, Reply, found_at

from .common import arn_of, missing, subnet_named
from .network_addresses import free_addresses

placement = Correction(
    "ec2",
    "network-placement",
    does="An exclusion from blocked public access names its VPC or subnet by ARN. An Instance Connect endpoint has "
    "an interface in its subnet, names its VPC and zone, and has the default security group unless given others.",
    evidence="API model: `VpcBlockPublicAccessExclusion.ResourceArn`, `Ec2InstanceConnectEndpoint`, and the "
    "documentation of `CreateInstanceConnectEndpoint.SecurityGroupIds`.",
)


@placement.on("CreateVpcBlockPublicAccessExclusion")
def name_excluded_resource(call: Call) -> Reply:
    if "VpcId" in call.input:
        call.input["ResourceArn"] = arn_of(call, f"vpc/{call.input['VpcId']}")
    else:
        call.input["ResourceArn"] = arn_of(call, f"subnet/{call.input.get('SubnetId')}")
    return call.proceed()


@placement.on("CreateInstanceConnectEndpoint")
def place_connect_endpoint(call: Call) -> Reply:
    backend = call.backend()
    subnet = subnet_named(call, call.input["SubnetId"])
    call.input["VpcId"] = subnet.vpc_id
    call.input["AvailabilityZone"] = subnet.availability_zone
    call.input["AvailabilityZoneId"] = subnet.availability_zone_id
    call.input.setdefault("SecurityGroupIds", [backend.get_default_security_group(subnet.vpc_id).id])
    address = free_addresses(call, subnet, 1)[0]
    interface = backend.create_network_interface(subnet, address, group_ids=call.input["SecurityGroupIds"])
    interface.requester_managed = True
    interface.status = "in-use"
    call.input["NetworkInterfaceIds"] = [interface.id]
    return call.proceed()


@placement.on("DeleteInstanceConnectEndpoint")
def free_interface(call: Call) -> Reply:
    reply = call.proceed()
    for interface_id in found_at(reply, "InstanceConnectEndpoint.NetworkInterfaceIds"):
        call.backend().enis.pop(interface_id, None)
    return reply


client_vpn = Correction(
    "ec2",
    "client-vpn",
    does="A Client VPN endpoint shows its root certificate, its DNS servers and its portal in other members than "
    "they were given in. It is available while it has a target network, whose VPC it takes.",
    evidence="API model: `CreateClientVpnEndpoint`, `ModifyClientVpnEndpoint`, `ClientVpnEndpoint` and "
    "`ClientVpnEndpointStatus`. The portal's address: AWS CLI's example of `describe-client-vpn-endpoints`.",
)


@client_vpn.on("CreateClientVpnEndpoint", "ModifyClientVpnEndpoint")
def respell_endpoint(call: Call) -> Reply:
    for mutual in found_at(call.input, "AuthenticationOptions.MutualAuthentication"):
        mutual["ClientRootCertificateChain"] = mutual.get("ClientRootCertificateChainArn")
    if isinstance(call.input.get("DnsServers"), dict):
        call.input["DnsServers"] = call.input["DnsServers"].get("CustomDnsServers", [])
    return call.proceed()


@client_vpn.amends(Object(key="ClientVpnEndpointId", shown_by={"DescribeClientVpnEndpoints": "ClientVpnEndpoints"}))
def show_endpoint(call: Call, shown: Reply) -> None:
    endpoint_id = shown["ClientVpnEndpointId"]
    if call.memory("client_vpn_endpoint")[(endpoint_id,)].get("SelfServicePortal") == "enabled":
        shown["SelfServicePortalUrl"] = f"https://self-service.clientvpn.amazonaws.com/endpoints/{endpoint_id}"
    if any(one["ClientVpnEndpointId"] == endpoint_id for one in call.memory("client_vpn_target_network").values()):
        shown["Status"] = {"Code": "available"}


@client_vpn.on("AssociateClientVpnTargetNetwork")
def place_target_network(call: Call) -> Reply:
    endpoint_id = call.input["ClientVpnEndpointId"]
    endpoint = call.memory("client_vpn_endpoint").get((endpoint_id,))
    if endpoint is None:
        raise missing("InvalidClientVpnEndpointId.NotFound", endpoint_id)
    vpc_id = subnet_named(call, call.input.get("SubnetId", "")).vpc_id
    endpoint.setdefault("VpcId", vpc_id)
    endpoint.setdefault("SecurityGroupIds", [call.backend().get_default_security_group(vpc_id).id])
    call.input.update(VpcId=vpc_id, SecurityGroups=endpoint["SecurityGroupIds"])
    return call.proceed()


@client_vpn.on("RevokeClientVpnIngress")
def revoke_one_rule(call: Call) -> Reply:
    # Without a group, the rule for all groups is meant, and not each group's.
    call.input.setdefault("AccessGroupId", "")
    return call.proceed()
