from support import proves, refused

from .examples import ec2


def new_pool():
    scope_id = ec2.CreateIpam()["Ipam"]["PrivateDefaultScopeId"]
    pool_id = ec2.CreateIpamPool(IpamScopeId=scope_id, AddressFamily="ipv4")["IpamPool"]["IpamPoolId"]
    ec2.ProvisionIpamPoolCidr(IpamPoolId=pool_id, Cidr="10.0.0.0/8")
    return pool_id


@proves("ec2-ipam-structure", "ec2-ipam-cidrs")
def test_vpcs_from_a_pool():
    pool_id = new_pool()
    vpcs = [ec2.CreateVpc(Ipv4IpamPoolId=pool_id, Ipv4NetmaskLength=16)["Vpc"] for _ in range(2)]
    assert [vpc["CidrBlock"] for vpc in vpcs] == ["10.0.0.0/16", "10.1.0.0/16"]
    ec2.DeleteVpc(VpcId=vpcs[0]["VpcId"])
    assert len(ec2.GetIpamPoolAllocations(IpamPoolId=pool_id)["IpamPoolAllocations"]) == 1


@proves("ec2-ipam-cidrs")
def test_an_allocation_is_released_only_once():
    pool_id = new_pool()
    where_from = {"IpamPoolId": pool_id, "Cidr": "10.0.0.0/24"}
    allocation_id = ec2.AllocateIpamPoolCidr(**where_from)["IpamPoolAllocation"]["IpamPoolAllocationId"]
    ec2.ReleaseIpamPoolAllocation(**where_from, IpamPoolAllocationId=allocation_id)
    with refused("InvalidParameterCombination"):
        ec2.ReleaseIpamPoolAllocation(**where_from, IpamPoolAllocationId=allocation_id)
