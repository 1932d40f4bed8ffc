"""VPC endpoints, and the services that an account offers through them."""

import json
from typing import Any

from correcting import Call, Correction, Gap, Object, Reply, random_hex, stable_hex

from .common import subnet_named
from .network_addresses import free_addresses
from .network_catalogues import host_of

endpoints = Correction(
    "ec2",
    "vpc-endpoint",
    does="An endpoint keeps its address type and DNS settings, and has a route in each of its tables or an interface "
    "in each of its subnets. An interface endpoint has the default security group unless given others.",
    evidence="API model: the documentation of the members of `CreateVpcEndpoint` and `ModifyVpcEndpoint`. The DNS "
    "names: AWS CLI's example of `describe-vpc-endpoints`. The routes and the defaults of `DnsOptions` are "
    "from memory.",
)


@endpoints.on("CreateVpcEndpoint")
def create_endpoint(call: Call) -> Reply:
    given = call.input
    kind = given.setdefault("VpcEndpointType", "Gateway")
    if "ServiceName" not in given:
        raise Gap(f"is not emulated for an endpoint of the type {kind}")
    given.setdefault("PrivateDnsEnabled", kind == "Interface")
    # moto would make interfaces with addresses outside their subnets.
    subnet_ids = given.pop("SubnetIds", [])
    subnet_ids = subnet_ids or [one["SubnetId"] for one in given.get("SubnetConfigurations", [])]
    backend = call.backend()
    for subnet_id in subnet_ids:
        # For its error, if there is no such subnet.
        subnet_named(call, subnet_id)

    made = call.proceed()["VpcEndpoint"]
    endpoint = backend.vpc_end_points[made["VpcEndpointId"]]
    endpoint.subnet_ids = subnet_ids
    endpoint.requester_managed = False
    endpoint.service_region = given.get("ServiceRegion", call.region)
    endpoint.ip_address_type = "ipv4"
    endpoint.dns_options = {"DnsRecordIpType": "service-defined" if kind == "Gateway" else "ipv4"}
    endpoint.dns_suffix = random_hex(8)
    if kind == "Interface" and not endpoint.security_group_ids:
        endpoint.security_group_ids = [backend.get_default_security_group(endpoint.vpc_id).id]
    apply_settings(call, endpoint)
    return {"VpcEndpoint": call.ask("DescribeVpcEndpoints", {"VpcEndpointIds": [endpoint.id]})["VpcEndpoints"][0]}


@endpoints.on("ModifyVpcEndpoint")
def modify_endpoint(call: Call) -> Reply:
    reply = call.proceed()
    endpoint = call.backend().vpc_end_points[call.input["VpcEndpointId"]]
    if call.input.get("ResetPolicy"):
        endpoint.policy_document = json.dumps(endpoint.DEFAULT_POLICY)
    apply_settings(call, endpoint)
    call.confirm("DnsOptions", "IpAddressType", "NetworkInterfaceIds", "PrivateDnsEnabled")
    return reply


@endpoints.on("DeleteVpcEndpoints")
def delete_endpoints(call: Call) -> Reply:
    unsuccessful = []
    for endpoint_id in call.input["VpcEndpointIds"]:
        endpoint = call.backend().vpc_end_points.pop(endpoint_id, None)
        if endpoint is None:
            error = {"Code": "InvalidVpcEndpoint.NotFound", "Message": f"The ID '{endpoint_id}' does not exist"}
            unsuccessful.append({"ResourceId": endpoint_id, "Error": error})
            continue
        endpoint.route_table_ids = []
        endpoint.subnet_ids = []
        place_routes(call, endpoint)
        place_interfaces(call, endpoint)
    return {"Unsuccessful": unsuccessful}


def apply_settings(call: Call, endpoint: Any) -> None:
    """moto shows an attribute that is named like a member of the reply."""
    endpoint.ip_address_type = call.input.get("IpAddressType", endpoint.ip_address_type)
    endpoint.private_dns_enabled = call.input.get("PrivateDnsEnabled", endpoint.private_dns_enabled)
    endpoint.dns_options |= call.input.get("DnsOptions", {})
    place_routes(call, endpoint)
    place_interfaces(call, endpoint)
    if endpoint.vpc_endpoint_type == "Interface":
        endpoint.dns_entries = dns_entries(call, endpoint)


def place_routes(call: Call, endpoint: Any) -> None:
    prefix_list_id = endpoint.destination_prefix_list_id
    if prefix_list_id is None:
        return
    backend = call.backend()
    for table in backend.route_tables.values():
        table._routes = {name: route for name, route in table._routes.items() if route.gateway is not endpoint}
        if table.id in endpoint.route_table_ids:
            backend.create_route(table.id, None, gateway_id=endpoint.id, destination_prefix_list_id=prefix_list_id)


def place_interfaces(call: Call, endpoint: Any) -> None:
    backend = call.backend()
    addresses = {one.get("SubnetId"): one.get("Ipv4") for one in call.input.get("SubnetConfigurations", [])}
    kept = {}
    for interface_id in endpoint.network_interface_ids:
        interface = backend.enis[interface_id]
        is_moved = addresses.get(interface.subnet_id) not in (None, interface.private_ip_address)
        if interface.subnet_id in endpoint.subnet_ids and not is_moved:
            kept[interface.subnet_id] = interface
        else:
            del backend.enis[interface_id]
    for subnet_id in endpoint.subnet_ids:
        if subnet_id not in kept:
            kept[subnet_id] = new_interface(call, endpoint, backend.get_subnet(subnet_id), addresses.get(subnet_id))
        kept[subnet_id]._group_set = list(map(backend.get_security_group_from_id, endpoint.security_group_ids))
    endpoint.network_interface_ids = [interface.id for interface in kept.values()]


def new_interface(call: Call, endpoint: Any, subnet: Any, address: str | None) -> Any:
    interface = call.backend().create_network_interface(
        subnet,
        address or free_addresses(call, subnet, 1)[0],
        description=f"VPC Endpoint Interface {endpoint.id}",
        ipv6_address_count=int(endpoint.ip_address_type != "ipv4"),
    )
    is_interface = endpoint.vpc_endpoint_type == "Interface"
    interface.interface_type = "vpc_endpoint" if is_interface else "gateway_load_balancer_endpoint"
    interface.requester_managed = True
    interface.status = "in-use"
    return interface


def dns_entries(call: Call, endpoint: Any) -> list[Reply]:
    """The region's name comes first, then each zone's, then the private one."""
    is_own_service = endpoint.service_name.startswith("com.amazonaws.vpce.")
    service = endpoint.service_name.split(".", 4 if is_own_service else 3)[-1]
    host = host_of(service, endpoint.service_region)
    zones = [f"-{call.backend().get_subnet(subnet_id).availability_zone}" for subnet_id in endpoint.subnet_ids]
    zone_id = "Z" + stable_hex(13, "vpce", call.region).upper()
    entries = [
        {"DnsName": f"{endpoint.id}-{endpoint.dns_suffix}{zone}.{host}.vpce.amazonaws.com", "HostedZoneId": zone_id}
        for zone in ["", *zones]
    ]
    if endpoint.private_dns_enabled and not is_own_service:
        entries.append({"DnsName": f"{host}.amazonaws.com", "HostedZoneId": "Z" + stable_hex(20, endpoint.id).upper()})
    return entries


own_services = Correction(
    "ec2",
    "vpc-endpoint-service",
    does="An endpoint service keeps its address types, which are IPv4 unless given. One for gateway load balancers "
    "is of the type GatewayLoadBalancer.",
    evidence="API model: the members of `CreateVpcEndpointServiceConfiguration`, and `ServiceType`. The default is "
    "from memory.",
)


@own_services.on("CreateVpcEndpointServiceConfiguration")
def create_service(call: Call) -> Reply:
    made = call.proceed()["ServiceConfiguration"]
    service = call.backend().configurations[made["ServiceId"]]
    service.supported_ip_address_types = call.input.get("SupportedIpAddressTypes", ["ipv4"])
    if service.gateway_load_balancer_arns:
        service._service_type_name = "GatewayLoadBalancer"
    listed = call.ask("DescribeVpcEndpointServiceConfigurations", {"ServiceIds": [service.id]})
    return {"ServiceConfiguration": listed["ServiceConfigurations"][0]}


@own_services.on("ModifyVpcEndpointServiceConfiguration")
def modify_service(call: Call) -> Reply:
    reply = call.proceed()
    service = call.backend().configurations[call.input["ServiceId"]]
    types = {*service.supported_ip_address_types, *call.input.get("AddSupportedIpAddressTypes", [])}
    service.supported_ip_address_types = sorted(types - set(call.input.get("RemoveSupportedIpAddressTypes", [])))
    call.confirm("SupportedIpAddressTypes")
    return reply


@own_services.on("ModifyVpcEndpointServicePermissions")
def show_added_principals(call: Call) -> Reply:
    reply = call.proceed()
    added = [{"Principal": principal} for principal in call.input.get("AddAllowedPrincipals", [])]
    reply["AddedPrincipals"] = added
    for shown in added:
        show_permission_id(call, shown)
    return reply


@own_services.amends(Object(key="Principal", shown_by={"DescribeVpcEndpointServicePermissions": "AllowedPrincipals"}))
def show_permission_id(call: Call, shown: Reply) -> None:
    shown["ServiceId"] = call.input["ServiceId"]
    shown["ServicePermissionId"] = "vpce-perm-" + stable_hex(17, shown["ServiceId"], shown["Principal"])
