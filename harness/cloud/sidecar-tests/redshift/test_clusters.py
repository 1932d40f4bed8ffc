from support import Client, proves

redshift = Client("redshift")


@proves("redshift-cluster-status", "redshift-cluster-members", "redshift-cluster-changes")
def test_a_cluster_shows_what_it_was_given():
    redshift.CreateCluster(
        ClusterIdentifier="c",
        NodeType="ra3.large",
        MasterUsername="boss",
        ManageMasterPassword=True,
        AvailabilityZoneRelocation=True,
    )
    (cluster,) = redshift.DescribeClusters(ClusterIdentifier="c")["Clusters"]
    assert cluster["ClusterAvailabilityStatus"] == "Available"
    assert cluster["AvailabilityZoneRelocationStatus"] == "enabled"
    assert ":secret:redshift!c-boss" in cluster["MasterPasswordSecretArn"]


@proves("redshift-group-changes")
def test_only_a_parameter_that_was_set_is_the_users():
    redshift.CreateClusterParameterGroup(ParameterGroupName="p", ParameterGroupFamily="redshift-1.0", Description="p")
    parameter = {"ParameterName": "require_ssl", "ParameterValue": "true"}
    redshift.ModifyClusterParameterGroup(ParameterGroupName="p", Parameters=[parameter])
    found = redshift.DescribeClusterParameters(ParameterGroupName="p", Source="user")["Parameters"]
    assert found == [parameter | {"Source": "user"}]
