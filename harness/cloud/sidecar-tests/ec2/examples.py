"""The smallest networks, tags and filters, for the tests to vary."""

from support import Client

ec2 = Client("ec2")


def tagged(kind, **tags):
    return [{"ResourceType": kind, "Tags": [{"Key": key, "Value": value} for key, value in tags.items()]}]


def where(name, *values):
    return [{"Name": name, "Values": list(values)}]


def new_vpc(**more):
    return ec2.CreateVpc(CidrBlock="10.0.0.0/16", **more)["Vpc"]


def new_subnet(**more):
    return ec2.CreateSubnet(VpcId=new_vpc()["VpcId"], CidrBlock="10.0.1.0/24", **more)["Subnet"]
