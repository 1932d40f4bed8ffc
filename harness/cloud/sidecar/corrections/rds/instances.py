"""DB instances."""

from typing import Any

from correcting import Call, Correction, Reply, random_hex

from . import engines
from .catalogues import DEFAULT_AUTHORITY, certificate_details
from .kinds import EXTENDED_SUPPORT, INSTANCE, hosted_zone_id, motos_cluster, motos_instance

# It comes before `instance-resource-id`, whose id it knows an instance by.
Correction(
    "rds",
    "instance-members",
    does="An instance keeps its time zone, network type, backup target, support plan and the like, "
    "with their defaults.",
    evidence="API model: the members of `CreateDBInstance` and `ModifyDBInstance` that `DBInstance` has too.",
).keeps(
    INSTANCE,
    "CustomIamInstanceProfile",
    "DBSystemId",
    "EngineLifecycleSupport",
    "MultiTenant",
    "NcharCharacterSetName",
    "ProcessorFeatures",
    "ReplicaMode",
    "TdeCredentialArn",
    "Timezone",
    ("EnableCustomerOwnedIp", "CustomerOwnedIpEnabled"),
    BackupTarget="region",
    DatabaseInsightsMode="standard",
    DedicatedLogVolume=False,
    NetworkType="IPV4",
)

resource_ids = Correction(
    "rds",
    "instance-resource-id",
    does="Each instance has a resource id of its own.",
    evidence="API model: the documentation of `DBInstance.DbiResourceId`.",
)
MOTOS_ONLY_ID = "db-M5ENSHXFPU6XHZ4G4ZEI5QIO2U"


@resource_ids.on("CreateDBInstance", "CreateBlueGreenDeployment")
def give_resource_id(call: Call) -> Reply:
    reply = call.proceed()
    for instance in call.backend().databases.values():
        if instance.dbi_resource_id == MOTOS_ONLY_ID:
            instance.dbi_resource_id = f"db-{random_hex(26).upper()}"
    if shown := reply.get("DBInstance"):
        shown["DbiResourceId"] = motos_instance(call, shown["DBInstanceIdentifier"]).dbi_resource_id
    return reply


defaults = Correction(
    "rds",
    "instance-defaults",
    does="An instance has its engine's licence, port and support plan, the default authority, and a hosted zone.",
    evidence="API model: the documentation of `Port` and `EngineLifecycleSupport` in `CreateDBInstance`. MySQL's "
    "licence and the authority: the AWS CLI's examples for `rds create-db-instance` and `rds "
    "describe-certificates`. The rest is from memory.",
)


@defaults.on("CreateDBInstance")
def choose_defaults(call: Call) -> Reply:
    engine = call.input["Engine"]
    call.input.setdefault("CACertificateIdentifier", DEFAULT_AUTHORITY)
    call.input.setdefault("PubliclyAccessible", False)
    if "DBClusterIdentifier" not in call.input:
        call.input.setdefault("LicenseModel", engines.license_model(engine))
    if engine.startswith("oracle"):
        call.input.setdefault("Port", 1521)
        call.input.setdefault("CharacterSetName", "AL32UTF8")
        call.input["DBName"] = call.input.get("DBName", "ORCL").upper()
    if engine.startswith("sqlserver"):
        call.input.setdefault("CharacterSetName", "SQL_Latin1_General_CP1_CI_AS")
    return call.proceed()


@defaults.amends(INSTANCE)
def show_defaults(call: Call, instance: dict[str, Any]) -> None:
    instance["Endpoint"]["HostedZoneId"] = hosted_zone_id(call)
    instance["CertificateDetails"] = certificate_details(
        instance["CACertificateIdentifier"], instance["InstanceCreateTime"]
    )
    instance.setdefault("CustomerOwnedIpEnabled", False)
    if instance["Engine"] in ("mysql", "postgres"):
        instance.setdefault("EngineLifecycleSupport", EXTENDED_SUPPORT)


storage = Correction(
    "rds",
    "gp3-baseline",
    does="gp3 storage has 3,000 IOPS and 125 MiB/s, or 12,000 and 500 once it is large enough to be striped.",
    evidence='The RDS User Guide, "Amazon RDS DB instance storage".',
)


@storage.amends(INSTANCE)
def show_baseline(call: Call, instance: dict[str, Any]) -> None:
    if instance.get("StorageType") != "gp3":
        return
    engine = instance["Engine"]
    threshold = 200 if engine.startswith("oracle") else 400
    is_striped = instance["AllocatedStorage"] >= threshold and not engine.startswith("sqlserver")
    instance["Iops"] = instance.get("Iops") or (12000 if is_striped else 3000)
    instance["StorageThroughput"] = instance.get("StorageThroughput") or (500 if is_striped else 125)


ports = Correction(
    "rds",
    "instance-port",
    does="An instance's port can be changed.",
    evidence="API model: `ModifyDBInstance.DBPortNumber`.",
)


@ports.on("ModifyDBInstance")
def change_port(call: Call) -> Reply:
    if "DBPortNumber" not in call.input:
        return call.proceed()
    instance = motos_instance(call, call.input["DBInstanceIdentifier"])
    reply = call.proceed()
    instance.port = call.input["DBPortNumber"]
    reply["DBInstance"]["Endpoint"]["Port"] = instance.port
    return reply


members = Correction(
    "rds",
    "cluster-member",
    does="An instance of a cluster has the cluster's port, subnet group, storage type and authentication.",
    evidence="API model: `Port`, `StorageType` and `EnableIAMDatabaseAuthentication` of `CreateDBInstance` are "
    "documented as managed by the cluster. The subnet group is from memory.",
)


@members.on("CreateDBInstance")
def take_subnet_group(call: Call) -> Reply:
    cluster = call.backend().clusters.get(call.input.get("DBClusterIdentifier", ""))
    if cluster is not None and cluster.db_subnet_group_name in call.backend().subnet_groups:
        call.input["DBSubnetGroupName"] = cluster.db_subnet_group_name
    return call.proceed()


@members.amends(INSTANCE)
def show_clusters_settings(call: Call, instance: dict[str, Any]) -> None:
    if "DBClusterIdentifier" not in instance:
        return
    cluster = motos_cluster(call, instance["DBClusterIdentifier"])
    instance["Endpoint"]["Port"] = cluster.port
    instance["DbInstancePort"] = 0
    instance["LicenseModel"] = engines.license_model(cluster.engine)
    instance["IAMDatabaseAuthenticationEnabled"] = bool(cluster.iam_auth)
    if cluster.storage_type.endswith("iopt1"):
        instance["StorageType"] = cluster.storage_type
