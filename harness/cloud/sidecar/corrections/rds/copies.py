"""Databases that start as a copy of another: read replicas and restores. Each is created as any other database is."""

from typing import Any

from moto.core.utils import get_service_model

from correcting import AwsError, Call, Correction, Reply, random_hex

from .kinds import (
    described_cluster,
    described_instance,
    motos_instance,
    picked,
    region_and_name,
)

OF_THE_DATA = ("Engine", "EngineVersion", "MasterUsername", "StorageEncrypted", "KmsKeyId", "CharacterSetName")
OF_AN_INSTANCE = ("AllocatedStorage", "DBInstanceClass", "DBName", "LicenseModel", "NcharCharacterSetName", "Timezone")
WINDOWS = ("PreferredBackupWindow", "PreferredMaintenanceWindow")


def create(call: Call, operation: str, inherited: dict[str, Any]) -> Reply:
    """What the call gives comes before what is inherited."""
    members = get_service_model("rds").operation_model(operation).input_shape.members
    input = picked(inherited | call.input, *members)
    if "KmsKeyId" in input:
        input["StorageEncrypted"] = True
    if not input.get("ManageMasterUserPassword"):
        # In place of the source's, which no reply shows.
        input.setdefault("MasterUserPassword", random_hex(16))
    return call.ask(operation, input)


def inherited_from(instance: dict[str, Any]) -> dict[str, Any]:
    inherited = picked(instance, *OF_THE_DATA, *OF_AN_INSTANCE, *WINDOWS, "StorageType", "BackupRetentionPeriod")
    return inherited | {"Port": instance["Endpoint"]["Port"]}


replicas = Correction(
    "rds",
    "read-replicas",
    does="A read replica is an instance of its own, in any region, that takes from its source what it is not given.",
    evidence="API model: the documentation of `CreateDBInstanceReadReplica`, by which a replica has no backups and "
    "inherits the rest.",
)


def name_seen_from(region: str, instance: Any) -> str:
    return str(instance.db_instance_identifier if instance.region == region else instance.arn)


@replicas.on("CreateDBInstanceReadReplica")
def create_replica(call: Call) -> Reply:
    if "SourceDBInstanceIdentifier" not in call.input:
        return call.proceed()
    source = motos_instance(call, call.input["SourceDBInstanceIdentifier"])
    shown = described_instance(call, source.arn)
    inherited = inherited_from(shown) | picked(shown, "AutoMinorVersionUpgrade", "EngineLifecycleSupport")
    inherited["BackupRetentionPeriod"] = 0
    if source.region == call.region:
        inherited["DBParameterGroupName"] = shown["DBParameterGroups"][0]["DBParameterGroupName"]
        if source.option_group_supplied:
            inherited["OptionGroupName"] = source.option_group_name
        if "DBSubnetGroupName" not in call.input:
            inherited["DBSubnetGroupName"] = shown["DBSubnetGroup"]["DBSubnetGroupName"]
    else:
        inherited.pop("KmsKeyId", None)
    create(call, "CreateDBInstance", inherited)

    replica = motos_instance(call, call.input["DBInstanceIdentifier"])
    replica.source_db_instance_identifier = name_seen_from(call.region, source)
    source.replicas.append(name_seen_from(source.region, replica))
    return {"DBInstance": described_instance(call, replica.arn)}


def detach(call: Call, replica: Any) -> None:
    if replica.source_db_instance_identifier:
        region, name = region_and_name(call, replica.source_db_instance_identifier)
        source = call.backend(region=region).databases.get(name)
        if source is not None:
            source.replicas = [other for other in source.replicas if other != name_seen_from(region, replica)]
        replica.source_db_instance_identifier = None
        call.confirm()


@replicas.on("PromoteReadReplica")
def promote(call: Call) -> Reply:
    replica = motos_instance(call, call.input["DBInstanceIdentifier"])
    if not replica.source_db_instance_identifier:
        raise AwsError("InvalidDBInstanceState", "DB Instance is not a read replica.")
    detach(call, replica)
    return call.ask("ModifyDBInstance", {"BackupRetentionPeriod": 1} | call.input)


@replicas.on("DeleteDBInstance")
def delete_replica(call: Call) -> Reply:
    instance = call.backend().databases.get(call.input["DBInstanceIdentifier"])
    reply = call.proceed()
    detach(call, instance)
    return reply


restores = Correction(
    "rds",
    "restores",
    does="A restored database has its source's engine, user and encryption, and otherwise what the restore gives it.",
    evidence="API model: the documentation and members of `RestoreDBInstanceFromDBSnapshot` and "
    "`RestoreDBClusterFromSnapshot`. The user and the encryption are inferred from them.",
)


@restores.on("RestoreDBInstanceFromDBSnapshot")
def restore_instance(call: Call) -> Reply:
    _, name = region_and_name(call, call.input.get("DBSnapshotIdentifier", ""))
    if name not in call.backend().database_snapshots:
        return call.proceed()
    source = call.backend().database_snapshots[name].database
    snapshot = call.ask("DescribeDBSnapshots", {"DBSnapshotIdentifier": name})["DBSnapshots"][0]
    inherited = picked(snapshot, *OF_THE_DATA, "AllocatedStorage", "Port")
    inherited["DBInstanceClass"] = source.db_instance_class
    inherited["BackupRetentionPeriod"] = source.backup_retention_period
    if source.db_name:
        inherited["DBName"] = source.db_name
    return create(call, "CreateDBInstance", inherited)


@restores.on("RestoreDBInstanceToPointInTime")
def restore_instance_to_a_time(call: Call) -> Reply:
    if "SourceDBInstanceIdentifier" not in call.input:
        return call.proceed()
    inherited = inherited_from(described_instance(call, call.input["SourceDBInstanceIdentifier"]))
    inherited["DBInstanceIdentifier"] = call.input["TargetDBInstanceIdentifier"]
    return create(call, "CreateDBInstance", inherited)


@restores.on("RestoreDBClusterFromSnapshot")
def restore_cluster(call: Call) -> Reply:
    _, name = region_and_name(call, call.input["SnapshotIdentifier"])
    (snapshot,) = call.ask("DescribeDBClusterSnapshots", {"DBClusterSnapshotIdentifier": name})["DBClusterSnapshots"]
    inherited = picked(snapshot, *OF_THE_DATA)
    if not inherited.get("StorageEncrypted"):
        inherited.pop("KmsKeyId", None)
    if database_name := call.backend().cluster_snapshots[name].cluster.database_name:
        inherited["DatabaseName"] = database_name
    return create(call, "CreateDBCluster", inherited)


@restores.on("RestoreDBClusterToPointInTime")
def restore_cluster_to_a_time(call: Call) -> Reply:
    if "SourceDBClusterIdentifier" not in call.input:
        return call.proceed()
    source = described_cluster(call, call.input["SourceDBClusterIdentifier"])
    inherited = picked(source, *OF_THE_DATA, *WINDOWS, "DatabaseName", "BackupRetentionPeriod")
    return create(call, "CreateDBCluster", inherited)


@restores.on("RestoreDBInstanceFromS3", "RestoreDBClusterFromS3")
def restore_from_s3(call: Call) -> Reply:
    return create(call, call.operation.replace("Restore", "Create").removesuffix("FromS3"), {})
