import json

from support import Client, proves

control = Client("s3control", "eu-west-1")
POINT = {"AccountId": "123456789012", "Name": "point"}


@proves("s3control-access-point-details")
def test_an_access_point_is_in_its_region():
    control.CreateAccessPoint(**POINT, Bucket="bucket")
    assert control.GetAccessPoint(**POINT)["AccessPointArn"] == "arn:aws:s3:eu-west-1:123456789012:accesspoint/point"


@proves("s3control-access-point-policy-status")
def test_a_policy_for_one_account_is_not_public():
    control.CreateAccessPoint(**POINT, Bucket="bucket")
    statement = {"Effect": "Allow", "Principal": {"AWS": "123456789012"}, "Action": "s3:GetObject", "Resource": "*"}
    control.PutAccessPointPolicy(**POINT, Policy=json.dumps({"Statement": [statement]}))
    assert not control.GetAccessPointPolicyStatus(**POINT)["PolicyStatus"]["IsPublic"]


@proves("s3control-access-point-details")
def test_an_access_point_has_tags():
    tags = [{"Key": "a", "Value": "b"}]
    arn = control.CreateAccessPoint(**POINT, Bucket="bucket", Tags=tags)["AccessPointArn"]
    assert "eu-west-1" in arn
    assert control.ListTagsForResource(AccountId="123456789012", ResourceArn=arn)["Tags"] == tags
