"""AWS's own zones, regions and endpoint services."""

from correcting import AwsError, Call, Correction, Object, Reply, stable_hex

from .filters import Listing, matching

# Services that moto's list lacks. From memory of AWS's list of the services that work with PrivateLink.
MORE_SERVICES = (
    "acm apigateway budgets ce codeconnections.api cognito-idp dsql ec2-fips guardduty inspector-scan internetmonitor "
    "kafka mq network-firewall pipes ram resource-groups s3tables scheduler schemas serverlessrepo ssm-quicksetup "
    "sts-fips tagging wafv2"
)
GATEWAY_SERVICES = ("dynamodb", "s3", "s3express")

Correction(
    "ec2",
    "zone-members",
    does="An availability zone needs no opting in, and names its group and its network border group.",
    evidence="API model: the documentation of `AvailabilityZone`'s members.",
).defaults(
    Object(key="ZoneName", shown_by={"DescribeAvailabilityZones": "AvailabilityZones"}),
    OptInStatus="opt-in-not-required",
    GroupName="{region}-zg-1",
    NetworkBorderGroup="{region}",
)

regions = Correction(
    "ec2",
    "enabled-regions",
    does="`DescribeRegions` lists the caller's partition, and only the enabled regions unless all are asked for.",
    evidence="API model: the documentation of `DescribeRegions` and its `AllRegions`.",
)


@regions.on("DescribeRegions")
def list_enabled_regions(call: Call) -> Reply:
    from moto.utilities.utils import get_partition

    listed = [region for region in call.proceed()["Regions"] if get_partition(region["RegionName"]) == call.partition]
    if not call.input.get("AllRegions") and not call.input.get("RegionNames"):
        listed = [one for one in listed if one["OptInStatus"] != "not-opted-in" or one["RegionName"] == call.region]
    return {"Regions": listed}


services = Correction(
    "ec2",
    "endpoint-services",
    does="AWS's endpoint services have fixed ids. S3 and DynamoDB each have a gateway and an interface service.",
    evidence="The names are moto's list, and more from memory of AWS's list of services for PrivateLink. The ids are "
    "made up. API model: `ServiceDetail`.",
)


@services.on("DescribeVpcEndpointServices")
def describe_services(call: Call) -> Reply:
    from moto.ec2.models.vpcs import AWS_ENDPOINT_SERVICES

    names = sorted({*AWS_ENDPOINT_SERVICES, *MORE_SERVICES.split()} - {"s3express"})
    details = [aws_service(call, name, "Gateway") for name in GATEWAY_SERVICES]
    details += [aws_service(call, name, "Interface") for name in names]
    for own in call.backend().configurations.values():
        tags = [{"Key": tag["key"], "Value": tag["value"]} for tag in own.get_tags()]
        details.append(own.to_dict() | {"Tags": tags, "ServiceRegion": call.region})

    if wanted := call.input.get("ServiceNames"):
        details = [detail for detail in details if detail["ServiceName"] in wanted]
        found = {detail["ServiceName"] for detail in details}
        for name in wanted:
            if name not in found:
                raise AwsError("InvalidServiceName", f"The Vpc Endpoint Service '{name}' does not exist", 400)
    listing = Listing("ServiceDetails", paths={"service-type": "ServiceType.ServiceType"})
    details = matching(call, listing, details, call.input.get("Filters", []))
    return {"ServiceDetails": details, "ServiceNames": sorted({detail["ServiceName"] for detail in details})}


def aws_service(call: Call, name: str, kind: str) -> Reply:
    zones = call.backend().zones.get(call.region, [])
    host = host_of(name, call.region)
    detail = {
        "AcceptanceRequired": False,
        "AvailabilityZoneIds": [zone.zone_id for zone in zones],
        "AvailabilityZones": [zone.name for zone in zones],
        "BaseEndpointDnsNames": [f"{host}.amazonaws.com" if kind == "Gateway" else f"{host}.vpce.amazonaws.com"],
        "ManagesVpcEndpoints": False,
        "Owner": "amazon",
        "ServiceId": "vpce-svc-" + stable_hex(17, call.region, name, kind),
        "ServiceName": f"com.amazonaws.{call.region}.{name}",
        "ServiceRegion": call.region,
        "ServiceType": [{"ServiceType": kind}],
        "SupportedIpAddressTypes": ["ipv4"],
        "Tags": [],
        "VpcEndpointPolicySupported": True,
    }
    if kind == "Interface" and name != "dynamodb":
        detail["PrivateDnsName"] = f"{host}.amazonaws.com"
        detail["PrivateDnsNames"] = [{"PrivateDnsName": detail["PrivateDnsName"]}]
        detail["PrivateDnsNameVerificationState"] = "verified"
    return detail


def host_of(service: str, region: str) -> str:
    """api.ecr.us-east-1 for ecr.api."""
    return ".".join([*reversed(service.split(".")), region])


third_zone = Correction(
    "ec2",
    "zone-us-west-1c",
    does="Accounts differ in which of the three zones of us-west-1 they have, so a subnet may be in us-west-1c.",
    evidence="AWS's list of availability zones, from memory.",
)


@third_zone.on("CreateSubnet")
def add_third_zone(call: Call) -> Reply:
    from moto.ec2.models.availability_zones_and_regions import Zone

    backend = call.backend()
    is_asked_for = call.region == "us-west-1" and call.input.get("AvailabilityZone") == "us-west-1c"
    if is_asked_for and not backend.get_zone_by_name("us-west-1c"):
        backend.zones["us-west-1"].append(Zone("us-west-1c", "us-west-1", "usw1-az2"))
        call.confirm("AvailabilityZone")
    return call.proceed()
