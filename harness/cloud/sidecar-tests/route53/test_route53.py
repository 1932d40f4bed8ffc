from support import Client, proves, refused

route53 = Client("route53")
VPC = {"VPCId": "vpc-1", "VPCRegion": "us-east-1"}


def create_zone(**settings):
    zone = route53.CreateHostedZone(Name="Example.com", CallerReference="a", **settings)["HostedZone"]
    return zone["Id"].split("/")[2]


def change(zone, action, name):
    record = {"Name": name, "Type": "A", "TTL": 60, "ResourceRecords": [{"Value": "192.0.2.1"}]}
    record |= {"SetIdentifier": "blue", "GeoProximityLocation": {"AWSRegion": "us-east-1"}}
    batch = {"Changes": [{"Action": action, "ResourceRecordSet": record}]}
    route53.ChangeResourceRecordSets(HostedZoneId=zone, ChangeBatch=batch)


@proves("route53-record-sets")
def test_records_are_respelled_and_told_apart():
    zone = create_zone()
    change(zone, "CREATE", "*.Example.com")
    change(zone, "CREATE", "www.example.com")
    change(zone, "DELETE", "www.example.com")
    listed = route53.ListResourceRecordSets(HostedZoneId=zone, StartRecordName="*.example.com")["ResourceRecordSets"]
    assert [(record["Name"], "GeoProximityLocation" in record) for record in listed] == [("\\052.example.com.", True)]
    with refused("InvalidChangeBatch"):
        change(zone, "CREATE", "\\052.example.com.")


@proves("route53-zone-creation")
def test_a_zone_with_a_vpc_is_private():
    zone = route53.GetHostedZone(Id=create_zone(VPC=VPC))["HostedZone"]
    assert (zone["Name"], zone["Config"]["PrivateZone"]) == ("example.com.", True)


@proves("route53-accelerated-recovery")
def test_recovery_is_turned_on():
    zone = create_zone()
    route53.UpdateHostedZoneFeatures(HostedZoneId=zone, EnableAcceleratedRecovery=True)
    assert route53.GetHostedZone(Id=zone)["HostedZone"]["Features"]["AcceleratedRecoveryStatus"] == "ENABLED"


@proves("route53-vpc-authorizations")
def test_another_account_associates_its_vpc():
    zone = create_zone(VPC=VPC)
    role = Client("sts").AssumeRole(RoleArn="arn:aws:iam::210987654321:role/dns", RoleSessionName="dns")
    other = Client("route53")
    other.caller.access_key = role["Credentials"]["AccessKeyId"]
    vpc = VPC | {"VPCId": "vpc-2"}
    with refused("NotAuthorizedException"):
        other.AssociateVPCWithHostedZone(HostedZoneId=zone, VPC=vpc)
    route53.CreateVPCAssociationAuthorization(HostedZoneId=zone, VPC=vpc)
    other.AssociateVPCWithHostedZone(HostedZoneId=zone, VPC=vpc)
    assert other.ListHostedZonesByVPC(**vpc)["HostedZoneSummaries"][0]["HostedZoneId"] == zone


@proves("route53-query-log-group")
def test_a_log_group_needs_no_suffix():
    Client("logs").CreateLogGroup(logGroupName="dns")
    arn = "arn:aws:logs:us-east-1:123456789012:log-group:dns"
    created = route53.CreateQueryLoggingConfig(HostedZoneId=create_zone(), CloudWatchLogsLogGroupArn=arn)
    assert created["QueryLoggingConfig"]["CloudWatchLogsLogGroupArn"] == arn


@proves("route53-dnssec")
def test_signing_needs_an_active_key():
    zone = {"HostedZoneId": create_zone()}
    route53.CreateKeySigningKey(
        **zone, CallerReference="a", KeyManagementServiceArn="key", Name="main", Status="INACTIVE"
    )
    with refused("KeySigningKeyWithActiveStatusNotFound"):
        route53.EnableHostedZoneDNSSEC(**zone)
    route53.ActivateKeySigningKey(**zone, Name="main")
    route53.EnableHostedZoneDNSSEC(**zone)
    assert route53.GetDNSSEC(**zone)["Status"]["ServeSignature"] == "SIGNING"


@proves("route53-health-check-config")
def test_an_update_keeps_the_rest():
    config = {"Type": "CLOUDWATCH_METRIC", "AlarmIdentifier": {"Region": "us-east-1", "Name": "errors"}}
    check = route53.CreateHealthCheck(CallerReference="a", HealthCheckConfig=config)["HealthCheck"]["Id"]
    route53.UpdateHealthCheck(HealthCheckId=check, Inverted=True)
    shown = route53.GetHealthCheck(HealthCheckId=check)["HealthCheck"]["HealthCheckConfig"]
    assert shown == config | {"Inverted": True, "Disabled": False}


@proves("route53-cidr-locations")
def test_a_location_keeps_its_blocks():
    collection = route53.CreateCidrCollection(Name="a", CallerReference="a")["Collection"]["Id"]
    changes = [{"LocationName": "office", "Action": "PUT", "CidrList": ["192.0.2.0/24"]}]
    route53.ChangeCidrCollection(Id=collection, Changes=changes)
    assert route53.ListCidrBlocks(CollectionId=collection)["CidrBlocks"][0]["CidrBlock"] == "192.0.2.0/24"
