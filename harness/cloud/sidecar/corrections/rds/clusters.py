"""DB clusters."""

from typing import Any

from correcting import AwsError, Call, Correction, Reply

from . import engines
from .catalogues import DEFAULT_AUTHORITY, certificate_details
from .kinds import CLUSTER, EXTENDED_SUPPORT, hosted_zone_id, motos_cluster

Correction(
    "rds",
    "cluster-members",
    does="A cluster keeps its monitoring, support plan and the like.",
    evidence="API model: the members of `CreateDBCluster` and `ModifyDBCluster` that `DBCluster` has too.",
).keeps(
    CLUSTER,
    "ClusterScalabilityType",
    "DBSystemId",
    "EngineLifecycleSupport",
    "MonitoringInterval",
    "MonitoringRoleArn",
    ("EnableGlobalWriteForwarding", "GlobalWriteForwardingRequested"),
    DatabaseInsightsMode="standard",
)

identity = Correction(
    "rds",
    "cluster-identity",
    does="A cluster's name can be taken only once, and a change to a missing cluster is refused.",
    evidence="API model: the errors of `CreateDBCluster` and `ModifyDBCluster`.",
)


@identity.on("CreateDBCluster")
def refuse_a_twin(call: Call) -> Reply:
    if call.input["DBClusterIdentifier"] in call.backend().clusters:
        raise AwsError("DBClusterAlreadyExistsFault", "DB Cluster already exists")
    return call.proceed()


@identity.on("ModifyDBCluster")
def refuse_a_missing_one(call: Call) -> Reply:
    motos_cluster(call, call.input["DBClusterIdentifier"])
    return call.proceed()


defaults = Correction(
    "rds",
    "cluster-defaults",
    does="A cluster spans three zones, has its maintenance window in lower case, and shows only the scaling it uses.",
    evidence="The AWS CLI's examples for `rds create-db-cluster` show three zones and windows in lower case. That "
    "a given window is lowered, and the scaling, are from memory.",
)


@defaults.amends(CLUSTER)
def show_defaults(call: Call, cluster: dict[str, Any]) -> None:
    given_zones = cluster["AvailabilityZones"]
    usual_zones = [f"{call.region}{letter}" for letter in "abc"]
    distinct_zones = list(dict.fromkeys(given_zones + usual_zones))
    cluster["AvailabilityZones"] = distinct_zones[: max(3, len(given_zones))]
    cluster["PreferredMaintenanceWindow"] = cluster["PreferredMaintenanceWindow"].lower()
    cluster["HostedZoneId"] = hosted_zone_id(call)
    if cluster["Engine"] not in ("docdb", "neptune"):
        cluster.setdefault("EngineLifecycleSupport", EXTENDED_SUPPORT)
    if cluster["EngineMode"] != "serverless":
        cluster.pop("ScalingConfigurationInfo", None)
    scaling = cluster.get("ServerlessV2ScalingConfiguration", {})
    # Only a cluster that may scale to nothing pauses.
    if scaling.get("MinCapacity") == 0:
        scaling.setdefault("SecondsUntilAutoPause", 300)
    else:
        scaling.pop("SecondsUntilAutoPause", None)


multi_az = Correction(
    "rds",
    "multi-az-cluster",
    does="A cluster with an instance class of its own spans zones, and shows its certificate's authority and expiry.",
    evidence="API model: the documentation of `CreateDBCluster`, and the shape `CertificateDetails`.",
)


@multi_az.amends(CLUSTER)
def show_certificate(call: Call, cluster: dict[str, Any]) -> None:
    if "DBClusterInstanceClass" not in cluster:
        return
    authorities = call.memory("authorities of clusters")
    id = cluster["DbClusterResourceId"]
    authorities[id] = call.input.get("CACertificateIdentifier") or authorities.get(id, DEFAULT_AUTHORITY)
    cluster["CertificateDetails"] = certificate_details(authorities[id], cluster["ClusterCreateTime"])
    cluster["MultiAZ"] = True


storage = Correction(
    "rds",
    "cluster-storage",
    does="A cluster may have I/O-optimized storage, and the standard storage type is not returned.",
    evidence="API model: the documentation of `CreateDBCluster.StorageType`.",
)


@storage.on("CreateDBCluster")
def allow_storage_type(call: Call) -> Reply:
    # moto looks the default size up by storage type, and knows none of Aurora's.
    if engines.is_cluster_engine(call.input["Engine"]):
        call.input.setdefault("AllocatedStorage", 1)
    return call.proceed()


@storage.amends(CLUSTER)
def hide_standard_storage(call: Call, cluster: dict[str, Any]) -> None:
    if engines.is_cluster_engine(cluster["Engine"]) and not cluster.get("StorageType", "").endswith("iopt1"):
        cluster.pop("StorageType", None)


switches = Correction(
    "rds",
    "cluster-switches",
    does="IAM authentication, the Data API, write forwarding and log exports can be set on a cluster, and changed.",
    evidence="API model: those members of `CreateDBCluster` and `ModifyDBCluster`, and `EnableHttpEndpoint`.",
)


@switches.on("CreateDBCluster", "ModifyDBCluster")
def set_switches(call: Call) -> Reply:
    # moto refuses this for all but Aurora.
    uses_iam = call.input.pop("EnableIAMDatabaseAuthentication", None)
    reply = call.proceed()
    shown = reply["DBCluster"]
    cluster = motos_cluster(call, shown["DBClusterIdentifier"])
    if uses_iam is not None:
        cluster.iam_auth = uses_iam
        shown["IAMDatabaseAuthenticationEnabled"] = uses_iam
    # Other clusters than those of Serverless v1 are changed by `EnableHttpEndpoint` alone.
    may_set_data_api = call.operation == "CreateDBCluster" or cluster.engine_mode == "serverless"
    if "EnableHttpEndpoint" in call.input and may_set_data_api:
        cluster._enable_http_endpoint = call.input["EnableHttpEndpoint"]
        shown["HttpEndpointEnabled"] = call.input["EnableHttpEndpoint"]
    if "EnableLocalWriteForwarding" in call.input:
        cluster.local_write_forwarding_status = "enabled" if call.input["EnableLocalWriteForwarding"] else "disabled"
        shown["LocalWriteForwardingStatus"] = cluster.local_write_forwarding_status
    if exports := call.input.get("CloudwatchLogsExportConfiguration"):
        wanted = dict.fromkeys([*cluster.enabled_cloudwatch_logs_exports, *exports.get("EnableLogTypes", [])])
        unwanted = exports.get("DisableLogTypes", [])
        cluster.enabled_cloudwatch_logs_exports = [name for name in wanted if name not in unwanted]
        shown["EnabledCloudwatchLogsExports"] = list(cluster.enabled_cloudwatch_logs_exports)
    return reply


@switches.on("EnableHttpEndpoint", "DisableHttpEndpoint")
def set_data_api(call: Call) -> Reply:
    is_enabled = call.operation == "EnableHttpEndpoint"
    motos_cluster(call, call.input["ResourceArn"])._enable_http_endpoint = is_enabled
    return {"ResourceArn": call.input["ResourceArn"], "HttpEndpointEnabled": is_enabled}


streams = Correction(
    "rds",
    "activity-stream",
    does="A cluster's activity stream can be started and stopped, and shows on the cluster.",
    evidence="API model: `StartActivityStream`, `StopActivityStream` and the `ActivityStream` members of `DBCluster`.",
)


@streams.on("StartActivityStream", "StopActivityStream")
def set_stream(call: Call) -> Reply:
    if ":cluster:" not in call.input["ResourceArn"]:
        return call.proceed()
    cluster = motos_cluster(call, call.input["ResourceArn"])
    stream_name = f"aws-rds-das-{cluster.db_cluster_resource_id}"
    is_starting = call.operation == "StartActivityStream"
    cluster.activity_stream_status = "started" if is_starting else "stopped"
    cluster.activity_stream_kinesis_stream_name = stream_name if is_starting else None
    cluster.activity_stream_kms_key_id = call.input.get("KmsKeyId")
    cluster.activity_stream_mode = call.input.get("Mode")
    if not is_starting:
        return {"KinesisStreamName": stream_name, "Status": "stopping"}
    return {
        "KinesisStreamName": stream_name,
        "KmsKeyId": call.input["KmsKeyId"],
        "Mode": call.input["Mode"],
        "Status": "starting",
    }
