"""EBS volumes and snapshots."""

import copy
from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply, found_at

from .common import accounts_in

DEFAULT_KEY = "alias/aws/ebs"
# Holds "key" while the account has chosen one.
CHOSEN_KEY = "default EBS key"
GP3_IOPS = 3000
GP3_THROUGHPUT = 125

VOLUME = Object(key="VolumeId", shown_by={"CreateVolume": "", "DescribeVolumes": "Volumes"})


def key_arn(call: Call, key: str | None) -> str:
    """Of the key that an id, an alias or an ARN names, or else of the account's default for EBS."""
    key = key or call.memory(CHOSEN_KEY).get("key")
    if not key:
        return str(call.backend()._create_default_encryption_key())
    if key.startswith("arn:") and ":key/" in key:
        return key
    if key.endswith(DEFAULT_KEY):
        return str(call.backend()._create_default_encryption_key())
    try:
        return str(call.ask("DescribeKey", {"KeyId": key}, service="kms")["KeyMetadata"]["Arn"])
    except AwsError:
        # EC2 checks a key only after it has answered.
        return key


def settle_encryption(call: Call, disk: dict[str, Any]) -> None:
    """Sets `Encrypted` and `KmsKeyId` in the request for a volume to what the volume gets."""
    backend = call.backend()
    snapshot = backend.snapshots.get(disk.get("SnapshotId"))
    if snapshot and snapshot.encrypted:
        disk["Encrypted"] = True
        disk["KmsKeyId"] = disk.get("KmsKeyId") or snapshot.kms_key_id
    if disk.get("Encrypted") or backend.get_ebs_encryption_by_default():
        disk["Encrypted"] = True
        disk["KmsKeyId"] = key_arn(call, disk.get("KmsKeyId"))


def take_snapshot(call: Call, volume: Any, description: str) -> Any:
    snapshot = call.backend().create_snapshot(volume.id, description)
    freeze(snapshot)
    return snapshot


def freeze(snapshot: Any) -> None:
    snapshot.volume = copy.copy(snapshot.volume)
    snapshot.kms_key_id = snapshot.volume.kms_key_id


@Correction(
    "ec2",
    "volume-performance",
    does="A gp2 volume has 3 IOPS for each GiB, from 100 to 16,000, and a gp3 one has 3,000 IOPS and 125 MiB/s"
    " by default.",
    evidence="API model: the documentation of `CreateVolume.Iops`. The throughput: the schema of AWS::EC2::Volume. "
    'gp2: AWS\'s page "General Purpose SSD volumes".',
).amends(VOLUME)
def show_performance(_call: Call, volume: dict[str, Any]) -> None:
    volume.setdefault("MultiAttachEnabled", False)
    volume_type = volume["VolumeType"]
    if volume_type == "gp3":
        volume.setdefault("Iops", GP3_IOPS)
        volume.setdefault("Throughput", GP3_THROUGHPUT)
        return
    volume.pop("Throughput", None)
    if volume_type == "gp2":
        volume["Iops"] = min(max(3 * volume["Size"], 100), 16_000)
    elif not volume_type.startswith("io"):
        volume.pop("Iops", None)


@Correction(
    "ec2",
    "volume-attachments",
    does="A volume's attachment says whether the volume is deleted with its instance.",
    evidence="API model: `VolumeAttachment.DeleteOnTermination`.",
).amends(VOLUME)
def show_attachment(call: Call, volume: dict[str, Any]) -> None:
    for attachment in volume.get("Attachments", []):
        instance = call.backend().get_volume(volume["VolumeId"]).attachment.instance
        attachment["DeleteOnTermination"] = instance.block_device_mapping[attachment["Device"]].delete_on_termination


encryption = Correction(
    "ec2",
    "volume-encryption",
    does="A volume is encrypted if its snapshot is or the account's default says so, and shows its key as an ARN.",
    evidence="API model: the documentation of `CreateVolume`, `EnableEbsEncryptionByDefault`, `Volume.KmsKeyId`, "
    "`ModifyEbsDefaultKmsKeyId` and `ResetEbsDefaultKmsKeyId`.",
)


@encryption.on("CreateVolume")
def create_volume(call: Call) -> Reply:
    settle_encryption(call, call.input)
    return call.proceed()


@encryption.on("GetEbsDefaultKmsKeyId", "ModifyEbsDefaultKmsKeyId", "ResetEbsDefaultKmsKeyId")
def default_key(call: Call) -> Reply:
    chosen = call.memory(CHOSEN_KEY)
    if call.operation == "ModifyEbsDefaultKmsKeyId":
        chosen["key"] = key_arn(call, call.input["KmsKeyId"])
    if call.operation == "ResetEbsDefaultKmsKeyId":
        chosen.clear()
    return {"KmsKeyId": chosen.get("key", DEFAULT_KEY)}


snapshots = Correction(
    "ec2",
    "snapshots",
    does="A snapshot keeps the size and key that its volume had, a copy may be encrypted, and a listing obeys"
    " its owners.",
    evidence="API model: the documentation of `Snapshot`, `CopySnapshot.Encrypted` and `DescribeSnapshots.OwnerIds`.",
)


@snapshots.on("CreateSnapshot")
def create_snapshot(call: Call) -> Reply:
    reply = call.proceed()
    freeze(call.backend().get_snapshot(reply["SnapshotId"]))
    call.confirm()
    return reply


@snapshots.on("CopySnapshot")
def copy_snapshot(call: Call) -> Reply:
    reply = call.proceed()
    backend = call.backend()
    snapshot = backend.get_snapshot(reply["SnapshotId"])
    source = call.backend(region=call.input["SourceRegion"]).get_snapshot(call.input["SourceSnapshotId"])
    inherited_key = source.kms_key_id if call.input["SourceRegion"] == call.region else None
    if snapshot.encrypted or call.input.get("Encrypted") or backend.get_ebs_encryption_by_default():
        snapshot.encrypted = True
        snapshot.kms_key_id = key_arn(call, call.input.get("KmsKeyId") or inherited_key)
        call.confirm("Encrypted", "KmsKeyId")
    return reply


@snapshots.on("DescribeSnapshots")
def describe_snapshots(call: Call) -> Reply:
    owners = accounts_in(call, "OwnerIds")
    if owners and "amazon" not in owners:
        call.input["Filters"] = [*call.input.get("Filters", []), {"Name": "owner-id", "Values": owners}]
    return call.proceed()


@Correction(
    "ec2",
    "snapshot-permissions",
    does="A snapshot is shared with the accounts and groups that `CreateVolumePermission` adds, until it removes them.",
    evidence="API model: `ModifySnapshotAttribute.CreateVolumePermission`.",
).on("ModifySnapshotAttribute")
def share_snapshot(call: Call) -> Reply:
    if "CreateVolumePermission" not in call.input:
        return call.proceed()
    # moto understands only the other way to say it.
    for change, permissions in call.input["CreateVolumePermission"].items():
        request = {
            "SnapshotId": call.input["SnapshotId"],
            "Attribute": "createVolumePermission",
            "OperationType": change.lower(),
            "UserIds": found_at(permissions, "UserId"),
            "GroupNames": found_at(permissions, "Group"),
        }
        call.ask("ModifySnapshotAttribute", request)
    return {}
