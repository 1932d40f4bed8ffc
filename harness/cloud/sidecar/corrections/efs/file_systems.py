"""File systems, their policies and their replication."""

import json
import uuid
from datetime import UTC, datetime
from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply, paths

FILE_SYSTEM = Object(key="FileSystemId", shown_by={"CreateFileSystem": "", "DescribeFileSystems": "FileSystems"})
PROTECTION = "overwrite protection"
BACKUPS = "backup policies"
REPLICATIONS = "replications"


def file_system_named(call: Call, member: str = "FileSystemId") -> Any:
    file_system_id = call.input[member].rpartition("/")[2]
    if file_system_id not in call.backend().file_systems_by_id:
        raise AwsError("FileSystemNotFound", f"File system '{file_system_id}' does not exist.")
    return call.backend().file_systems_by_id[file_system_id]


settings = Correction(
    "efs",
    "settings",
    does="A file system's throughput and protection can be changed, and one that is encrypted shows the ARN of"
    " its key.",
    evidence="API model: `UpdateFileSystem`, `UpdateFileSystemProtection` and the documentation of"
    " `CreateFileSystem.KmsKeyId`.",
)


@settings.on("CreateFileSystem")
def choose_key(call: Call) -> Reply:
    key = call.input.get("KmsKeyId") or "alias/aws/elasticfilesystem"
    if call.input.get("Encrypted") and ":key/" not in key:
        call.input["KmsKeyId"] = call.ask("DescribeKey", {"KeyId": key}, service="kms")["KeyMetadata"]["Arn"]
    return call.proceed()


@settings.amends(FILE_SYSTEM)
def show_protection(call: Call, shown: dict[str, Any]) -> None:
    protection = call.memory(PROTECTION).get(shown["FileSystemId"], "ENABLED")
    shown["FileSystemProtection"] = {"ReplicationOverwriteProtection": protection}


@settings.on("UpdateFileSystemProtection")
def update_protection(call: Call) -> Reply:
    protection = call.input.get("ReplicationOverwriteProtection", "ENABLED")
    call.memory(PROTECTION)[file_system_named(call).file_system_id] = protection
    return {"ReplicationOverwriteProtection": protection}


@settings.on("UpdateFileSystem")
def update_throughput(call: Call) -> Reply:
    file_system = file_system_named(call)
    file_system.throughput_mode = call.input.get("ThroughputMode", file_system.throughput_mode)
    amount = call.input.get("ProvisionedThroughputInMibps", file_system.provisioned_throughput_in_mibps)
    file_system.provisioned_throughput_in_mibps = amount if file_system.throughput_mode == "provisioned" else None
    return dict(call.ask("DescribeFileSystems", {"FileSystemId": file_system.file_system_id})["FileSystems"][0])


backups = Correction(
    "efs",
    "backup-policy",
    does="A file system keeps the backup policy that is put on it.",
    evidence="API model: `PutBackupPolicy` and `DescribeBackupPolicy`.",
)


@backups.on("PutBackupPolicy", "DescribeBackupPolicy")
def backup_policy(call: Call) -> Reply:
    file_system_id = file_system_named(call).file_system_id
    policies = call.memory(BACKUPS)
    if "BackupPolicy" in call.input:
        policies[file_system_id] = call.input["BackupPolicy"]
    if file_system_id not in policies:
        return call.proceed()
    return {"BackupPolicy": policies[file_system_id]}


@Correction(
    "efs",
    "policy",
    does="A file system's policy can be put, read and deleted, and one that has none says PolicyNotFound.",
    evidence="API model: the three operations and their errors.",
).on("PutFileSystemPolicy", "DescribeFileSystemPolicy", "DeleteFileSystemPolicy")
def policy(call: Call) -> Reply:
    file_system = file_system_named(call)
    if call.operation == "DeleteFileSystemPolicy":
        file_system.file_system_policy = None
        return {}
    if call.operation == "PutFileSystemPolicy":
        try:
            json.loads(call.input["Policy"])
        except ValueError as error:
            raise AwsError("InvalidPolicyException", "The policy is not valid JSON.") from error
        file_system.file_system_policy = call.input["Policy"]
    if not file_system.file_system_policy:
        raise AwsError("PolicyNotFound", "The file system has no policy.")
    return {"FileSystemId": file_system.file_system_id, "Policy": file_system.file_system_policy}


@Correction(
    "efs",
    "mount-target-groups",
    does="A mount target that is given no security group has the default one of its VPC.",
    evidence="API model: the documentation of `CreateMountTarget`.",
).on("CreateMountTarget")
def default_group(call: Call) -> Reply:
    reply = call.proceed()
    target = call.backend().mount_targets_by_id[reply["MountTargetId"]]
    if not target.security_groups:
        interface = call.backend("ec2").get_network_interface(target.network_interface_id)
        target.security_groups = [group.id for group in interface.group_set]
        call.confirm("SecurityGroups")
    return reply


replication = Correction(
    "efs",
    "replication",
    does="Replication makes a file system in the other region unless given one. Both ends show it, and the copy"
    " outlasts it.",
    evidence="API model: the documentation of `CreateReplicationConfiguration` and `DeleteReplicationConfiguration`.",
)


@replication.on("CreateReplicationConfiguration")
def create_replication(call: Call) -> Reply:
    source = file_system_named(call, "SourceFileSystemId")
    wanted = call.input["Destinations"][0]
    if wanted.get("Region"):
        region = wanted["Region"]
    elif "AvailabilityZoneName" in wanted:
        region = wanted["AvailabilityZoneName"][:-1]
    else:
        region = call.region
    copy_id = wanted.get("FileSystemId")
    if not copy_id:
        request = {name: wanted[name] for name in ("AvailabilityZoneName", "KmsKeyId") if name in wanted}
        request |= {"CreationToken": str(uuid.uuid4()), "Encrypted": True}
        copy_id = call.ask("CreateFileSystem", request, region=region)["FileSystemId"]
    configuration = {
        "SourceFileSystemId": source.file_system_id,
        "SourceFileSystemRegion": call.region,
        "SourceFileSystemArn": source.file_system_arn,
        "SourceFileSystemOwnerId": call.account,
        "OriginalSourceFileSystemArn": source.file_system_arn,
        "CreationTime": datetime.now(UTC),
        "Destinations": [{"Status": "ENABLED", "FileSystemId": copy_id, "Region": region, "OwnerId": call.account}],
    }
    call.memory(REPLICATIONS)[source.file_system_id] = configuration
    call.memory(REPLICATIONS, region=region)[source.file_system_id] = configuration
    call.memory(PROTECTION, region=region)[copy_id] = "REPLICATING"
    return dict(paths.clone(configuration))


@replication.on("DescribeReplicationConfigurations")
def describe_replications(call: Call) -> Reply:
    found = list(call.memory(REPLICATIONS).values())
    if wanted := call.input.get("FileSystemId"):
        found = [one for one in found if wanted in (one["SourceFileSystemId"], one["Destinations"][0]["FileSystemId"])]
        if not found:
            raise AwsError("ReplicationNotFound", f"No replication was found for {wanted}.")
    return {"Replications": paths.clone(found)}


@replication.on("DeleteReplicationConfiguration")
def delete_replication(call: Call) -> Reply:
    source_id = call.input["SourceFileSystemId"]
    configuration = call.memory(REPLICATIONS).get(source_id)
    if configuration is None:
        raise AwsError("ReplicationNotFound", f"No replication was found for {source_id}.")
    [copy] = configuration["Destinations"]
    for region in (configuration["SourceFileSystemRegion"], copy["Region"]):
        call.memory(REPLICATIONS, region=region).pop(source_id, None)
    call.memory(PROTECTION, region=copy["Region"]).pop(copy["FileSystemId"], None)
    return {}
