from support import Client, proves, refused

from .examples import ec2, new_subnet, new_vpc, tagged, where


def new_table(vpc_id):
    return ec2.CreateRouteTable(VpcId=vpc_id)["RouteTable"]["RouteTableId"]


def table(table_id):
    return ec2.DescribeRouteTables(RouteTableIds=[table_id])["RouteTables"][0]


def acls_of(vpc_id):
    return ec2.DescribeNetworkAcls(Filters=where("vpc-id", vpc_id))["NetworkAcls"]


@proves("ec2-network-filters")
def test_listings_obey_filters():
    subnet = new_subnet(AvailabilityZone="us-east-1a")
    ec2.CreateNatGateway(SubnetId=subnet["SubnetId"], TagSpecifications=tagged("natgateway", Name="out"))
    assert len(ec2.DescribeNatGateways(Filter=where("tag:Name", "o*"))["NatGateways"]) == 1
    assert ec2.DescribeNatGateways(Filter=where("tag:Name", "in"))["NatGateways"] == []
    assert len(ec2.DescribeVpcs(Filters=where("isDefault", "true"))["Vpcs"]) == 1
    assert len(ec2.DescribeVpcs(Filters=where("cidr-block-association.state", "associated"))["Vpcs"]) == 2
    assert len(ec2.DescribeSubnets(Filters=where("availabilityZone", "us-east-1a"))["Subnets"]) == 2
    assert len(ec2.DescribeRouteTables(Filters=where("association.main", "true"))["RouteTables"]) == 2
    assert len(ec2.DescribeNetworkAcls(Filters=where("entry.rule-number", "100"))["NetworkAcls"]) == 2
    assert ec2.DescribeNetworkInterfaces(Filters=where("ipv6-addresses.ipv6-address", "x"))["NetworkInterfaces"] == []


@proves("ec2-network-unknown-ids")
def test_an_unknown_id_is_an_error():
    with refused("NatGatewayNotFound"):
        ec2.DescribeNatGateways(NatGatewayIds=["nat-0123456789abcdef0"])


@proves("ec2-subnet-ipv6", "ec2-subnet-attributes", "ec2-vpc-ipv6-border-group")
def test_an_ipv6_subnet():
    vpc = new_vpc(AmazonProvidedIpv6CidrBlock=True)
    [block] = vpc["Ipv6CidrBlockAssociationSet"]
    assert block["NetworkBorderGroup"] == "us-east-1"
    cidr = block["Ipv6CidrBlock"].replace("/56", "/64")
    made = ec2.CreateSubnet(VpcId=vpc["VpcId"], Ipv6CidrBlock=cidr, Ipv6Native=True)["Subnet"]
    ec2.ModifySubnetAttribute(SubnetId=made["SubnetId"], EnableDns64={"Value": True})
    [subnet] = ec2.DescribeSubnets(Filters=where("ipv6-cidr-block-association.state", "associated"))["Subnets"]
    assert subnet["EnableDns64"]
    assert subnet["AvailableIpAddressCount"] == 0


@proves("ec2-subnet-not-default")
def test_a_subnet_by_zone_id_is_no_default():
    assert not new_subnet(AvailabilityZoneId="use1-az1")["MapPublicIpOnLaunch"]


@proves("ec2-subnet-deletion", "ec2-vpc-deletion")
def test_what_goes_with_a_subnet_and_a_vpc():
    subnet = new_subnet()
    ec2.DeleteSubnet(SubnetId=subnet["SubnetId"])
    assert acls_of(subnet["VpcId"])[0]["Associations"] == []
    ec2.DeleteVpc(VpcId=subnet["VpcId"])
    assert acls_of(subnet["VpcId"]) == []


@proves("ec2-subnet-reservation")
def test_a_reservation_keeps_its_description():
    subnet_id = new_subnet()["SubnetId"]
    ec2.CreateSubnetCidrReservation(SubnetId=subnet_id, Cidr="10.0.1.16/28", ReservationType="prefix", Description="d")
    assert ec2.GetSubnetCidrReservations(SubnetId=subnet_id)["SubnetIpv4CidrReservations"][0]["Description"] == "d"


@proves("ec2-vpc-default-rules")
def test_the_default_rules():
    vpc_id = new_vpc(AmazonProvidedIpv6CidrBlock=True)["VpcId"]
    [group] = ec2.DescribeSecurityGroups(Filters=where("vpc-id", vpc_id))["SecurityGroups"]
    assert group["IpPermissions"][0]["UserIdGroupPairs"][0]["GroupId"] == group["GroupId"]
    assert 101 in [entry["RuleNumber"] for entry in acls_of(vpc_id)[0]["Entries"]]


@proves("ec2-default-vpc-gateway", "ec2-default-dhcp-options")
def test_what_the_default_vpc_has():
    [vpc] = ec2.DescribeVpcs()["Vpcs"]
    assert ec2.DescribeInternetGateways(Filters=where("attachment.vpc-id", vpc["VpcId"]))["InternetGateways"]
    [options] = ec2.DescribeDhcpOptions(Filters=where("value", "AmazonProvidedDNS"))["DhcpOptions"]
    assert options["DhcpOptionsId"] == vpc["DhcpOptionsId"]


@proves("ec2-dhcp-options")
def test_dhcp_options_keep_their_tags():
    options = ec2.CreateDhcpOptions(
        DhcpConfigurations=[{"Key": "domain-name", "Values": ["a.example"]}],
        TagSpecifications=tagged("dhcp-options", Name="a"),
    )
    assert options["DhcpOptions"]["Tags"] == [{"Key": "Name", "Value": "a"}]


@proves("ec2-peering-blocks")
def test_a_peering_lists_blocks():
    peer_id = ec2.CreateVpc(CidrBlock="10.1.0.0/16")["Vpc"]["VpcId"]
    made = ec2.CreateVpcPeeringConnection(VpcId=new_vpc()["VpcId"], PeerVpcId=peer_id)["VpcPeeringConnection"]
    accepted = ec2.AcceptVpcPeeringConnection(VpcPeeringConnectionId=made["VpcPeeringConnectionId"])
    assert accepted["VpcPeeringConnection"]["AccepterVpcInfo"]["CidrBlockSet"] == [{"CidrBlock": "10.1.0.0/16"}]


@proves("ec2-network-acl-entries", "ec2-network-acl-not-found")
def test_acl_entries():
    acl_id = ec2.CreateNetworkAcl(VpcId=new_vpc()["VpcId"])["NetworkAcl"]["NetworkAclId"]
    entry = {"RuleNumber": 5, "Egress": True, "Protocol": "1", "RuleAction": "allow", "CidrBlock": "0.0.0.0/0"}
    entry["IcmpTypeCode"] = {"Type": 8, "Code": -1}
    ec2.CreateNetworkAclEntry(NetworkAclId=acl_id, PortRange={"From": 0, "To": 0}, **entry)
    entries = ec2.DescribeNetworkAcls(NetworkAclIds=[acl_id])["NetworkAcls"][0]["Entries"]
    assert entries[0] == entry
    assert len(entries) == 3
    ec2.DeleteNetworkAcl(NetworkAclId=acl_id)
    with refused("InvalidNetworkAclID.NotFound"):
        ec2.DescribeNetworkAcls(NetworkAclIds=[acl_id])


@proves("ec2-address-pool", "ec2-address-private-ip", "ec2-network-interface-members")
def test_an_address_on_an_interface():
    private = [{"PrivateIpAddress": "10.0.1.5", "Primary": True}, {"PrivateIpAddress": "10.0.1.6", "Primary": False}]
    made = ec2.CreateNetworkInterface(SubnetId=new_subnet()["SubnetId"], PrivateIpAddresses=private, Ipv4PrefixCount=1)
    assert made["NetworkInterface"]["Ipv4Prefixes"] == [{"Ipv4Prefix": "10.0.1.16/28"}]
    ec2.AssociateAddress(
        AllocationId=ec2.AllocateAddress()["AllocationId"],
        NetworkInterfaceId=made["NetworkInterface"]["NetworkInterfaceId"],
        PrivateIpAddress="10.0.1.6",
    )
    [address] = ec2.DescribeAddresses()["Addresses"]
    assert address["PrivateIpAddress"] == "10.0.1.6"
    assert address["PublicIpv4Pool"] == "amazon"


@proves("ec2-nat-gateway")
def test_a_nat_gateway_has_addresses_until_it_is_deleted():
    first = ec2.AllocateAddress()["AllocationId"]
    second = ec2.AllocateAddress()["AllocationId"]
    made = ec2.CreateNatGateway(SubnetId=new_subnet()["SubnetId"], AllocationId=first, SecondaryAllocationIds=[second])
    gateway = made["NatGateway"]
    assert gateway["AvailabilityMode"] == "zonal"
    addresses = [(one["PrivateIp"], one["IsPrimary"]) for one in gateway["NatGatewayAddresses"]]
    assert addresses == [("10.0.1.254", True), ("10.0.1.253", False)]
    ec2.DeleteNatGateway(NatGatewayId=gateway["NatGatewayId"])
    assert not any("AssociationId" in address for address in ec2.DescribeAddresses()["Addresses"])


@proves("ec2-security-group-rules")
def test_rules_of_each_kind_of_peer():
    group_id = ec2.CreateSecurityGroup(GroupName="g", Description="g", VpcId=new_vpc()["VpcId"])["GroupId"]
    own = {"IpProtocol": "6", "FromPort": 1, "ToPort": 2, "UserIdGroupPairs": [{"GroupId": group_id}]}
    listed = {"IpProtocol": "50", "FromPort": 0, "ToPort": 0}
    listed["PrefixListIds"] = [{"PrefixListId": "pl-63a5400a", "Description": "s3"}]
    added = ec2.AuthorizeSecurityGroupIngress(GroupId=group_id, IpPermissions=[own, listed])["SecurityGroupRules"]
    assert [(rule["IpProtocol"], rule["FromPort"]) for rule in added] == [("tcp", 1), ("50", -1)]
    with refused("InvalidPermission.Duplicate"):
        ec2.AuthorizeSecurityGroupIngress(GroupId=group_id, IpPermissions=[own])

    changed = {"IpProtocol": "tcp", "FromPort": 1, "ToPort": 2, "ReferencedGroupId": group_id, "Description": "own"}
    update = {"SecurityGroupRuleId": added[0]["SecurityGroupRuleId"], "SecurityGroupRule": changed}
    ec2.ModifySecurityGroupRules(GroupId=group_id, SecurityGroupRules=[update])
    ec2.RevokeSecurityGroupIngress(GroupId=group_id, IpPermissions=[own])
    [permission] = ec2.DescribeSecurityGroups(GroupIds=[group_id])["SecurityGroups"][0]["IpPermissions"]
    assert permission["PrefixListIds"] == listed["PrefixListIds"]


@proves("ec2-route-targets")
def test_a_nat_gateway_given_as_a_gateway():
    subnet = new_subnet()
    nat_id = ec2.CreateNatGateway(SubnetId=subnet["SubnetId"])["NatGateway"]["NatGatewayId"]
    table_id = new_table(subnet["VpcId"])
    ec2.CreateRoute(RouteTableId=table_id, DestinationCidrBlock="0.0.0.0/0", GatewayId=nat_id)
    assert table(table_id)["Routes"][-1]["NatGatewayId"] == nat_id


@proves("ec2-route-table-vpn-gateways")
def test_propagation():
    table_id = new_table(new_vpc()["VpcId"])
    gateway_id = ec2.CreateVpnGateway(Type="ipsec.1")["VpnGateway"]["VpnGatewayId"]
    ec2.EnableVgwRoutePropagation(RouteTableId=table_id, GatewayId=gateway_id)
    assert table(table_id)["PropagatingVgws"] == [{"GatewayId": gateway_id}]


@proves("ec2-route-table-one-association")
def test_a_subnet_has_one_table():
    subnet = new_subnet()
    ec2.AssociateRouteTable(RouteTableId=new_table(subnet["VpcId"]), SubnetId=subnet["SubnetId"])
    with refused("Resource.AlreadyAssociated"):
        ec2.AssociateRouteTable(RouteTableId=new_table(subnet["VpcId"]), SubnetId=subnet["SubnetId"])


@proves("ec2-zone-members", "ec2-enabled-regions")
def test_zones_and_regions():
    assert ec2.DescribeAvailabilityZones(Filters=where("opt-in-status", "opt-in-not-required"))["AvailabilityZones"]
    assert "cn-north-1" not in [region["RegionName"] for region in ec2.DescribeRegions()["Regions"]]


@proves("ec2-endpoint-services")
def test_dynamodb_has_two_services():
    details = ec2.DescribeVpcEndpointServices(Filters=where("service-name", "*.dynamodb"))["ServiceDetails"]
    assert [detail["ServiceType"][0]["ServiceType"] for detail in details] == ["Gateway", "Interface"]


@proves("ec2-aws-prefix-lists")
def test_the_prefix_list_of_s3():
    [found] = ec2.DescribePrefixLists(Filters=where("prefix-list-name", "com.amazonaws.us-east-1.s3"))["PrefixLists"]
    assert found["PrefixListId"] == "pl-63a5400a"
    assert found["Cidrs"]


@proves("ec2-prefix-list-changes")
def test_a_resized_prefix_list_keeps_its_name():
    made = ec2.CreateManagedPrefixList(PrefixListName="a", MaxEntries=1, AddressFamily="IPv4")["PrefixList"]
    changed = ec2.ModifyManagedPrefixList(PrefixListId=made["PrefixListId"], MaxEntries=2)["PrefixList"]
    assert (changed["PrefixListName"], changed["MaxEntries"]) == ("a", 2)


@proves("ec2-vpc-endpoint")
def test_an_interface_endpoint():
    subnet = new_subnet()
    endpoint = ec2.CreateVpcEndpoint(
        VpcId=subnet["VpcId"],
        VpcEndpointType="Interface",
        ServiceName="com.amazonaws.us-east-1.ecr.api",
        SubnetIds=[subnet["SubnetId"]],
        SubnetConfigurations=[{"SubnetId": subnet["SubnetId"], "Ipv4": "10.0.1.10"}],
    )["VpcEndpoint"]
    assert endpoint["Groups"][0]["GroupName"] == "default"
    assert endpoint["DnsOptions"] == {"DnsRecordIpType": "ipv4"}
    assert endpoint["DnsEntries"][-1]["DnsName"] == "api.ecr.us-east-1.amazonaws.com"
    assert ec2.DescribeNetworkInterfaces()["NetworkInterfaces"][0]["PrivateIpAddress"] == "10.0.1.10"
    ec2.DeleteVpcEndpoints(VpcEndpointIds=[endpoint["VpcEndpointId"]])
    assert ec2.DescribeNetworkInterfaces()["NetworkInterfaces"] == []


@proves("ec2-vpc-endpoint-service")
def test_an_endpoint_service_has_address_types():
    made = Client("elbv2").CreateLoadBalancer(Name="a", Type="network", Subnets=[new_subnet()["SubnetId"]])
    arns = [made["LoadBalancers"][0]["LoadBalancerArn"]]
    service = ec2.CreateVpcEndpointServiceConfiguration(NetworkLoadBalancerArns=arns)["ServiceConfiguration"]
    assert service["SupportedIpAddressTypes"] == ["ipv4"]


@proves("ec2-flow-log-destination")
def test_flow_logs_to_a_bucket_and_its_folder():
    Client("s3").CreateBucket(Bucket="flows")
    vpc_id = new_vpc()["VpcId"]
    destinations = ["arn:aws:s3:::flows", "arn:aws:s3:::flows/vpc"]
    for arn in destinations:
        ec2.CreateFlowLogs(
            ResourceType="VPC", ResourceIds=[vpc_id], TrafficType="ALL", LogDestinationType="s3", LogDestination=arn
        )
    flow_logs = ec2.DescribeFlowLogs()["FlowLogs"]
    assert [flow_log["LogDestination"] for flow_log in flow_logs] == destinations
    assert flow_logs[0]["DestinationOptions"]["FileFormat"] == "plain-text"


@proves("ec2-network-placement")
def test_an_exclusion_names_its_vpc():
    vpc_id = new_vpc()["VpcId"]
    made = ec2.CreateVpcBlockPublicAccessExclusion(VpcId=vpc_id, InternetGatewayExclusionMode="allow-egress")
    assert made["VpcBlockPublicAccessExclusion"]["ResourceArn"].endswith(f":vpc/{vpc_id}")


@proves("ec2-dhcp-options-gone")
def test_deleting_dhcp_options_that_are_gone():
    with refused("InvalidDhcpOptionsID.NotFound"):
        ec2.DeleteDhcpOptions(DhcpOptionsId="dopt-0123456789abcdef0")


@proves("ec2-tag-listing")
def test_the_tags_of_an_address():
    ec2.AllocateAddress(TagSpecifications=tagged("elastic-ip", Name="a", Team="b"))
    [tag] = ec2.DescribeTags(Filters=where("tag:Name", "a"))["Tags"]
    assert tag["ResourceType"] == "elastic-ip"


@proves("ec2-zone-us-west-1c")
def test_a_subnet_in_the_third_zone():
    west = Client("ec2", "us-west-1")
    vpc_id = west.CreateVpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
    west.CreateSubnet(VpcId=vpc_id, CidrBlock="10.0.0.0/24", AvailabilityZone="us-west-1c")
