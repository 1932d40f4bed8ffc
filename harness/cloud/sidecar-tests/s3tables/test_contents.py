from support import Client, proves, refused

tables = Client("s3tables", "eu-west-1")


def create_namespace():
    """Gives the members that name it."""
    arn = tables.CreateTableBucket(name="bucket")["arn"]
    tables.CreateNamespace(tableBucketARN=arn, namespace=["space"])
    return {"tableBucketARN": arn, "namespace": "space"}


@proves("s3tables-contents")
def test_a_renamed_table_keeps_its_settings():
    space = create_namespace()
    table_arn = tables.CreateTable(**space, name="a", format="ICEBERG", tags={"a": "b"})["tableARN"]
    tables.PutTableMaintenanceConfiguration(**space, name="a", type="icebergCompaction", value={"status": "disabled"})
    tables.RenameTable(**space, name="a", newName="b")
    maintenance = tables.GetTableMaintenanceConfiguration(**space, name="b")["configuration"]
    assert maintenance["icebergCompaction"]["status"] == "disabled"
    assert tables.ListTagsForResource(resourceArn=table_arn)["tags"] == {"a": "b"}
    with refused("BadRequestException"):
        tables.DeleteNamespace(**space)


@proves("s3tables-contents")
def test_a_renamed_table_keeps_its_version_token():
    space = create_namespace()
    token = tables.CreateTable(**space, name="a", format="ICEBERG")["versionToken"]
    tables.RenameTable(**space, name="a", newName="b")
    assert tables.GetTable(**space, name="b")["versionToken"] == token
