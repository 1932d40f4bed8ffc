from support import Client, proves, refused

eks = Client("eks")
ROLE = "arn:aws:iam::123456789012:role/eks"


def create():
    subnet_ids = [subnet["SubnetId"] for subnet in Client("ec2").DescribeSubnets()["Subnets"][:2]]
    made = eks.CreateCluster(name="c", version="1.33", roleArn=ROLE, resourcesVpcConfig={"subnetIds": subnet_ids})
    return made["cluster"]


@proves("eks-cluster-setup")
def test_a_cluster_has_a_security_group():
    group_id = create()["resourcesVpcConfig"]["clusterSecurityGroupId"]
    eks.DeleteCluster(name="c")
    with refused("InvalidGroup.NotFound"):
        Client("ec2").DescribeSecurityGroups(GroupIds=[group_id])


@proves("eks-cluster-updates")
def test_an_update_can_be_followed():
    create()
    update = eks.UpdateClusterConfig(name="c", resourcesVpcConfig={"endpointPrivateAccess": True})["update"]
    assert eks.DescribeUpdate(name="c", updateId=update["id"])["update"]["status"] == "Successful"
    assert eks.DescribeCluster(name="c")["cluster"]["resourcesVpcConfig"]["subnetIds"]


@proves("eks-access-entry-names")
def test_an_entry_gets_a_user_name():
    create()
    entry = eks.CreateAccessEntry(clusterName="c", principalArn=ROLE)["accessEntry"]
    assert entry["username"] == "arn:aws:sts::123456789012:assumed-role/eks/{{SessionName}}"


@proves("eks-node-group-setup")
def test_a_node_group_has_a_scaling_group():
    subnets = create()["resourcesVpcConfig"]["subnetIds"]
    made = eks.CreateNodegroup(clusterName="c", nodegroupName="n", subnets=subnets, nodeRole=ROLE)
    assert made["nodegroup"]["version"]
    assert len(Client("autoscaling").DescribeAutoScalingGroups()["AutoScalingGroups"]) == 1
    eks.DeleteNodegroup(clusterName="c", nodegroupName="n")
    assert eks.ListNodegroups(clusterName="c")["nodegroups"] == []


@proves("eks-versions", "eks-addon-setup")
def test_an_addon_has_the_default_version():
    create()
    [offered] = eks.DescribeAddonVersions(addonName="kube-proxy", kubernetesVersion="1.33")["addons"]
    [default] = [one for one in offered["addonVersions"] if one["compatibilities"][0]["defaultVersion"]]
    assert eks.CreateAddon(clusterName="c", addonName="kube-proxy")["addon"]["addonVersion"] == default["addonVersion"]
