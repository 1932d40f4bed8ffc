from support import Client, proves

memorydb = Client("memorydb")


@proves("memorydb-cluster-layout")
def test_a_cluster_shows_its_shards():
    memorydb.CreateCluster(ClusterName="c", NodeType="db.t4g.small", ACLName="open-access", NumShards=2)
    memorydb.UpdateCluster(ClusterName="c", ReplicaConfiguration={"ReplicaCount": 2})
    (cluster,) = memorydb.DescribeClusters(ClusterName="c", ShowShardDetails=True)["Clusters"]
    assert [shard["NumberOfNodes"] for shard in cluster["Shards"]] == [3, 3]


@proves("memorydb-group-contents")
def test_an_acl_gains_and_loses_users():
    memorydb.CreateACL(ACLName="a", UserNames=["one"])
    acl = memorydb.UpdateACL(ACLName="a", UserNamesToAdd=["two"], UserNamesToRemove=["one"])["ACL"]
    assert acl["UserNames"] == ["two"]


@proves("memorydb-user-authentication")
def test_passwords_are_counted():
    mode = {"Type": "password", "Passwords": ["placeholder-123456"]}
    user = memorydb.CreateUser(UserName="u", AccessString="on ~* &* +@all", AuthenticationMode=mode)["User"]
    assert user["Authentication"] == {"Type": "password", "PasswordCount": 1}


@proves("memorydb-access-string")
def test_an_access_string_is_spelled_out():
    mode = {"Type": "iam"}
    user = memorydb.CreateUser(UserName="u", AccessString="on ~app:* +@read", AuthenticationMode=mode)["User"]
    assert user["AccessString"] == "on ~app:* resetchannels -@all +@read"
    user = memorydb.UpdateUser(UserName="u", AccessString="~app:*")["User"]
    assert user["AccessString"] == "off ~app:* resetchannels -@all"
