"""Automated backups that are replicated to another region."""

from correcting import AwsError, Call, Correction, Reply, random_hex

from .kinds import described_instance, key_arn, motos_instance, picked

backups = Correction(
    "rds",
    "backup-replication",
    does="An instance's automated backups can be replicated to another region, and both sides show that.",
    evidence="API model: `StartDBInstanceAutomatedBackupsReplication` and the shape `DBInstanceAutomatedBackup`.",
)
REPLICATED = "replicated backups"


@backups.on("StartDBInstanceAutomatedBackupsReplication")
def start_replication(call: Call) -> Reply:
    source = motos_instance(call, call.input["SourceDBInstanceArn"])
    shown = described_instance(call, source.arn)
    arn = f"arn:{call.partition}:rds:{call.region}:{call.account}:auto-backup:ab-{random_hex(40)}"
    backup = picked(shown, "DBInstanceArn", "DBInstanceIdentifier", "DbiResourceId", "Engine", "EngineVersion") | {
        "DBInstanceAutomatedBackupsArn": arn,
        "BackupRetentionPeriod": call.input.get("BackupRetentionPeriod", shown["BackupRetentionPeriod"]),
        "Encrypted": shown["StorageEncrypted"],
        "Region": source.region,
        "Status": "replicating",
    }
    if "KmsKeyId" in call.input:
        backup["KmsKeyId"] = key_arn(call, call.input["KmsKeyId"])
    call.memory(REPLICATED)[arn] = backup
    source.db_instance_automated_backups_replications = [{"DBInstanceAutomatedBackupsArn": arn}]
    return {"DBInstanceAutomatedBackup": backup | {"Status": "pending"}}


@backups.on("StopDBInstanceAutomatedBackupsReplication")
def stop_replication(call: Call) -> Reply:
    source = motos_instance(call, call.input["SourceDBInstanceArn"])
    for backup in call.memory(REPLICATED).values():
        if backup["DBInstanceArn"] == source.arn and backup["Status"] == "replicating":
            backup["Status"] = "retained"
            source.db_instance_automated_backups_replications = []
            return {"DBInstanceAutomatedBackup": dict(backup)}
    raise AwsError("InvalidDBInstanceState", "The DB instance is not replicating to the current region.")


@backups.on("DescribeDBInstanceAutomatedBackups")
def describe_replicated(call: Call) -> Reply:
    arn = call.input.get("DBInstanceAutomatedBackupsArn")
    if arn is None:
        return call.proceed()
    if arn not in call.memory(REPLICATED):
        raise AwsError("DBInstanceAutomatedBackupNotFound", f"Automated backup {arn} not found.")
    return {"DBInstanceAutomatedBackups": [dict(call.memory(REPLICATED)[arn])]}
