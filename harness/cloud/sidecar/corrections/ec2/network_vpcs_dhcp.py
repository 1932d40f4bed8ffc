"""DHCP options."""

from correcting import AwsError, Call, Correction, Object, Reply, stable_hex, tags

from .common import missing
from .network_vpcs import VPC

dhcp_options_gone = Correction(
    "ec2",
    "dhcp-options-gone",
    does="Deleting DHCP options that are gone fails with `InvalidDhcpOptionsID.NotFound`, spelt with an s.",
    evidence="The error that the provider's pull request 36933 quotes.",
)


@dhcp_options_gone.on("DeleteDhcpOptions")
def respell_missing_options(call: Call) -> Reply:
    try:
        return call.proceed()
    except AwsError as error:
        if error.code == "InvalidDhcpOptionID.NotFound":
            raise missing("InvalidDhcpOptionsID.NotFound", call.input["DhcpOptionsId"]) from error
        raise


default_options = Correction(
    "ec2",
    "default-dhcp-options",
    does="Each region has a set of DHCP options for Amazon's DNS, which a VPC has until it is given another or none.",
    evidence="AWS's page \"DHCP option set concepts\". The options: AWS CLI's example of `describe-dhcp-options`.",
)


def default_options_id(call: Call) -> str:
    return "dopt-" + stable_hex(17, call.account, call.region)


@default_options.amends(VPC)
def show_default_options(call: Call, vpc: Reply) -> None:
    if vpc["VpcId"] not in call.memory("vpcs with chosen options"):
        vpc["DhcpOptionsId"] = default_options_id(call)


@default_options.on("AssociateDhcpOptions", "CreateDhcpOptions", "DescribeDhcpOptions")
def add_default_options(call: Call) -> Reply:
    made = call.memory("default dhcp options")
    if not made:
        backend = call.backend()
        domain = "ec2.internal" if call.region == "us-east-1" else f"{call.region}.compute.internal"
        options = backend.create_dhcp_options(domain_name_servers=["AmazonProvidedDNS"], domain_name=[domain])
        del backend.dhcp_options_sets[options.id]
        options.id = default_options_id(call)
        backend.dhcp_options_sets[options.id] = options
        made[options.id] = True
    reply = call.proceed()
    if call.operation == "AssociateDhcpOptions":
        call.memory("vpcs with chosen options")[call.input["VpcId"]] = True
    if default_options_id(call) in str(reply):
        call.confirm()
    return reply


dhcp_options = Correction(
    "ec2",
    "dhcp-options",
    does="DHCP options keep their tags, owner and IPv6 lease time, and can be deleted once no VPC has them.",
    evidence="API model: the members of `CreateDhcpOptions` and `DhcpOptions`, and the documentation of "
    "`DeleteDhcpOptions`.",
).defaults(Object(key="DhcpOptionsId", shown_by={"DescribeDhcpOptions": "DhcpOptions"}), OwnerId="{account}")


@dhcp_options.on("CreateDhcpOptions")
def create_dhcp_options(call: Call) -> Reply:
    reply = call.proceed()
    options = call.backend().dhcp_options_sets[reply["DhcpOptions"]["DhcpOptionsId"]]
    options.add_tags(tags.given_in(call.input))
    for option in call.input["DhcpConfigurations"]:
        if option["Key"] == "ipv6-address-preferred-lease-time":
            options._options[option["Key"]] = option["Values"]
    reply["DhcpOptions"] = call.ask("DescribeDhcpOptions", {"DhcpOptionsIds": [options.id]})["DhcpOptions"][0]
    return reply


@dhcp_options.on("DeleteDhcpOptions")
def delete_dhcp_options(call: Call) -> Reply:
    backend = call.backend()
    # moto remembers only the last VPC that was given a set, even once that has another.
    if options := backend.dhcp_options_sets.get(call.input["DhcpOptionsId"]):
        options.vpc = next((vpc for vpc in backend.vpcs.values() if vpc.dhcp_options is options), None)
    return call.proceed()
