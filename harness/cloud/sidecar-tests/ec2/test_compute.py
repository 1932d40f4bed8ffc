import base64

from support import Client, proves, refused

from .examples import ec2, tagged


def find_image(pattern, owner="amazon"):
    filters = [{"Name": "name", "Values": [pattern]}, {"Name": "root-device-type", "Values": ["ebs"]}]
    return max(ec2.DescribeImages(Owners=[owner], Filters=filters)["Images"], key=lambda image: image["CreationDate"])


def launch(**input):
    if "LaunchTemplate" not in input:
        input = {"ImageId": "ami-0123456789abcdef0", "InstanceType": "t3.micro"} | input
    return ec2.RunInstances(MinCount=1, MaxCount=1, **input)["Instances"][0]["InstanceId"]


def describe(instance_id):
    return ec2.DescribeInstances(InstanceIds=[instance_id])["Reservations"][0]["Instances"][0]


def volumes_of(instance_id):
    volumes = ec2.DescribeVolumes(Filters=[{"Name": "attachment.instance-id", "Values": [instance_id]}])["Volumes"]
    return {volume["Attachments"][0]["Device"]: volume for volume in volumes}


@proves("ec2-images")
def test_public_images_are_found():
    assert "amd64" in find_image("ubuntu/images/*ubuntu-noble-24.04-*", "099720109477")["Name"]
    assert find_image("al2023-ami-*")["Name"].endswith("kernel-6.1-x86_64")
    assert find_image("amzn-ami-hvm-*")


@proves("ec2-images")
def test_own_images_keep_their_disks():
    made = ec2.CreateImage(InstanceId=launch(), Name="made", TagSpecifications=tagged("image", a="b"))["ImageId"]
    ec2.CopyImage(SourceImageId=made, SourceRegion="us-east-1", Name="copied", Encrypted=True)
    assert find_image("made", "self")["Tags"] == [{"Key": "a", "Value": "b"}]
    assert find_image("copied", "self")["BlockDeviceMappings"][0]["Ebs"]["Encrypted"]
    ec2.DeregisterImage(ImageId=made)
    assert ec2.DescribeImages(ImageIds=[made])["Images"] == []


@proves("ec2-unlisted-images")
def test_any_well_formed_id_is_an_image():
    assert ec2.DescribeImages(ImageIds=["ami-0123456789abcdef0"])["Images"][0]["RootDeviceName"]
    with refused("InvalidAMIID.NotFound"):
        ec2.DescribeImages(ImageIds=["ami-nothing"])


@proves("ec2-instance-disks", "ec2-volume-performance", "ec2-volume-attachments")
def test_disks_come_from_the_image_and_the_request():
    mappings = [
        {"DeviceName": "/dev/xvda", "Ebs": {"Iops": 4000}},
        {"DeviceName": "/dev/sdf", "Ebs": {"VolumeSize": 50}},
        {"DeviceName": "/dev/sdb", "VirtualName": "ephemeral0"},
    ]
    volumes = volumes_of(launch(ImageId=find_image("al2023-ami-2*")["ImageId"], BlockDeviceMappings=mappings))
    assert {device: volume["Iops"] for device, volume in volumes.items()} == {"/dev/xvda": 4000, "/dev/sdf": 150}
    assert volumes["/dev/xvda"]["Attachments"][0]["DeleteOnTermination"]


@proves("ec2-volume-encryption", "ec2-snapshots")
def test_the_default_key_reaches_snapshots():
    key = Client("kms").CreateKey()["KeyMetadata"]
    ec2.ModifyEbsDefaultKmsKeyId(KmsKeyId=key["KeyId"])
    ec2.EnableEbsEncryptionByDefault()
    volume_id = ec2.CreateVolume(AvailabilityZone="us-east-1a", Size=1)["VolumeId"]
    snapshot_id = ec2.CreateSnapshot(VolumeId=volume_id)["SnapshotId"]
    ec2.DisableEbsEncryptionByDefault()
    assert ec2.DescribeSnapshots(SnapshotIds=[snapshot_id])["Snapshots"][0]["KmsKeyId"] == key["Arn"]


@proves("ec2-instance-network", "ec2-instance-filters")
def test_groups_are_those_of_the_first_interface():
    first = ec2.CreateSecurityGroup(GroupName="first", Description="d")["GroupId"]
    second = ec2.CreateSecurityGroup(GroupName="second", Description="d")["GroupId"]
    instance_id = launch(NetworkInterfaces=[{"DeviceIndex": 0, "Groups": [first], "SecondaryPrivateIpAddressCount": 1}])
    assert describe(instance_id)["SecurityGroups"] == [{"GroupId": first, "GroupName": "first"}]
    ec2.ModifyInstanceAttribute(InstanceId=instance_id, Groups=[second])
    ec2.ModifyInstanceAttribute(InstanceId=instance_id, SourceDestCheck={"Value": False})
    assert not describe(instance_id)["SourceDestCheck"]
    assert ec2.DescribeInstances(Filters=[{"Name": "instance.group-id", "Values": [second]}])["Reservations"]
    ec2.TerminateInstances(InstanceIds=[instance_id])
    ec2.TerminateInstances(InstanceIds=[instance_id])
    assert describe(instance_id)["NetworkInterfaces"] == []
    assert not ec2.DescribeNetworkInterfaces(Filters=[{"Name": "group-id", "Values": [second]}])["NetworkInterfaces"]


@proves("ec2-instance-settings", "ec2-placement-group-defaults")
def test_an_instance_keeps_its_settings():
    assert ec2.CreatePlacementGroup(GroupName="apart", Strategy="spread")["PlacementGroup"]["SpreadLevel"] == "rack"
    instance_id = launch(Placement={"GroupName": "apart"}, DisableApiTermination=True)
    ec2.ModifyInstanceMaintenanceOptions(InstanceId=instance_id, AutoRecovery="disabled")
    ec2.ModifyInstanceAttribute(InstanceId=instance_id, UserData={"Value": b"echo"})
    instance = describe(instance_id)
    assert instance["Placement"]["GroupName"] == "apart"
    assert instance["CpuOptions"] == {"CoreCount": 1, "ThreadsPerCore": 2}
    assert instance["MaintenanceOptions"]["AutoRecovery"] == "disabled"
    user_data = ec2.DescribeInstanceAttribute(InstanceId=instance_id, Attribute="userData")["UserData"]["Value"]
    assert base64.b64decode(user_data) == b"echo"
    with refused("OperationNotPermitted"):
        ec2.TerminateInstances(InstanceIds=[instance_id])


@proves("ec2-instance-profile")
def test_an_instance_shows_its_profile():
    profile = Client("iam").CreateInstanceProfile(InstanceProfileName="web")["InstanceProfile"]
    shown = describe(launch(IamInstanceProfile={"Name": "web"}))["IamInstanceProfile"]
    assert shown == {"Arn": profile["Arn"], "Id": profile["InstanceProfileId"]}


@proves("ec2-instance-metadata")
def test_metadata_options_follow_the_image():
    instance_id = launch(ImageId=find_image("al2023-ami-2*")["ImageId"])
    ec2.ModifyInstanceMetadataOptions(InstanceId=instance_id, InstanceMetadataTags="enabled")
    assert describe(instance_id)["MetadataOptions"]["HttpTokens"] == "required"


@proves("ec2-instance-credits")
def test_t3_is_unlimited():
    [shown] = ec2.DescribeInstanceCreditSpecifications(InstanceIds=[launch()])["InstanceCreditSpecifications"]
    assert shown["CpuCredits"] == "unlimited"


@proves("ec2-spot-requests")
def test_a_spot_instance_has_a_request():
    instance = describe(launch(InstanceMarketOptions={"MarketType": "spot", "SpotOptions": {"MaxPrice": "0.1"}}))
    ids = [instance["SpotInstanceRequestId"]]
    ec2.CancelSpotInstanceRequests(SpotInstanceRequestIds=ids)
    [request] = ec2.DescribeSpotInstanceRequests(SpotInstanceRequestIds=ids)["SpotInstanceRequests"]
    assert (request["SpotPrice"], request["State"]) == ("0.100000", "cancelled")


@proves("ec2-spot-requests")
def test_an_empty_spot_price_is_none():
    specification = {"ImageId": describe(launch())["ImageId"], "InstanceType": "t3.micro"}
    [request] = ec2.RequestSpotInstances(SpotPrice="", LaunchSpecification=specification)["SpotInstanceRequests"]
    assert "SpotPrice" not in request
    assert describe(request["InstanceId"])["SpotInstanceRequestId"] == request["SpotInstanceRequestId"]


@proves("ec2-launch-from-template", "ec2-launch-template-versions")
def test_an_instance_has_its_templates_settings():
    image = "resolve:ssm:/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-arm64"
    ec2.CreateLaunchTemplate(
        LaunchTemplateName="base", LaunchTemplateData={"ImageId": image, "InstanceType": "t4g.nano"}
    )
    change = {"Monitoring": {"Enabled": True}}
    ec2.CreateLaunchTemplateVersion(LaunchTemplateName="base", SourceVersion="1", LaunchTemplateData=change)
    instance = describe(launch(LaunchTemplate={"LaunchTemplateName": "base", "Version": "$Latest"}))
    assert (instance["Architecture"], instance["Monitoring"]["State"]) == ("arm64", "enabled")


@proves("ec2-launch-template-tags")
def test_a_templates_tags_are_not_its_data():
    tags = tagged("launch-template", a="b")
    ec2.CreateLaunchTemplate(LaunchTemplateName="tagged", LaunchTemplateData={"KeyName": "k"}, TagSpecifications=tags)
    [version] = ec2.DescribeLaunchTemplateVersions(LaunchTemplateName="tagged")["LaunchTemplateVersions"]
    assert not version["LaunchTemplateData"].get("TagSpecifications")


@proves("ec2-key-pair-ids")
def test_key_pairs_by_id():
    ids = [ec2.CreateKeyPair(KeyName=name, KeyType="ed25519")["KeyPairId"] for name in ("a", "b")]
    assert [pair["KeyName"] for pair in ec2.DescribeKeyPairs(KeyPairIds=ids[:1])["KeyPairs"]] == ["a"]


@proves("ec2-account-switches")
def test_account_switches():
    ec2.EnableSerialConsoleAccess()
    assert ec2.GetSerialConsoleAccessStatus()["SerialConsoleAccessEnabled"]


@proves("ec2-snapshot-permissions")
def test_a_snapshot_is_shared():
    volume_id = ec2.CreateVolume(AvailabilityZone="us-east-1a", Size=1)["VolumeId"]
    named = {"SnapshotId": ec2.CreateSnapshot(VolumeId=volume_id)["SnapshotId"], "Attribute": "createVolumePermission"}
    permissions = [{"UserId": "111122223333"}]
    ec2.ModifySnapshotAttribute(**named, CreateVolumePermission={"Add": permissions})
    assert ec2.DescribeSnapshotAttribute(**named)["CreateVolumePermissions"] == permissions


@proves("ec2-instance-network")
def test_a_private_instance_has_no_association():
    instance = describe(launch(NetworkInterfaces=[{"DeviceIndex": 0, "AssociatePublicIpAddress": False}]))
    assert "Association" not in instance["NetworkInterfaces"][0]
