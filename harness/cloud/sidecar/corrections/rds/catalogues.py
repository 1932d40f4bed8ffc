"""What configs look up: engine versions, instance classes and certificate authorities."""

from datetime import UTC, datetime, timedelta
from typing import Any

from correcting import AwsError, Call, Correction, Gap, Reply, stable_hex

from . import engines

LOG_TYPES = {
    "aurora-mysql": ["audit", "error", "general", "slowquery"],
    "aurora-postgresql": ["postgresql"],
    "docdb": ["audit", "profiler"],
    "mariadb": ["audit", "error", "general", "slowquery"],
    "mysql": ["audit", "error", "general", "slowquery"],
    "neptune": ["audit", "slowquery"],
    "postgres": ["postgresql", "upgrade"],
}
SMALL_CLASSES = ["db.t3.micro", "db.t3.small", "db.t4g.micro", "db.t4g.small"]
GENERAL_CLASSES = ["db.m5.large", "db.m5.xlarge", "db.m6g.large", "db.m6i.large", "db.m7g.large"]
CLUSTER_CLASSES = [
    *("db.t3.medium", "db.t3.large", "db.t4g.medium", "db.t4g.large", "db.r5.large", "db.r5.xlarge"),
    *("db.r6g.large", "db.r6g.xlarge", "db.r6i.large", "db.r7g.large", "db.r8g.large"),
]
DEFAULT_AUTHORITY = "rds-ca-rsa2048-g1"
# The year in which each expires.
AUTHORITIES = {"rds-ca-ecc384-g1": 2121, "rds-ca-rsa4096-g1": 2121, DEFAULT_AUTHORITY: 2061}

versions = Correction(
    "rds",
    "engine-catalogue",
    does="Each engine offers its versions, with their parameter families and upgrade targets, on the usual classes.",
    evidence="AWS's release calendars and its documentation of DB instance classes, from memory.",
)


@versions.on("DescribeDBEngineVersions")
def describe_versions(call: Call) -> Reply:
    found = []
    for engine in engines.VERSIONS:
        if call.input.get("Engine", engine) == engine:
            found += [version_entry(engine, version) for version in versions_asked_for(call, engine)]
    for one in call.input.get("Filters", []):
        found = [entry for entry in found if passes(entry, one["Name"], one["Values"])]
    return {"DBEngineVersions": found}


def versions_asked_for(call: Call, engine: str) -> list[str]:
    asked = call.input.get("EngineVersion", "")
    found = engines.versions_within(engine, asked) if asked else engines.VERSIONS.get(engine, [])
    if family := call.input.get("DBParameterGroupFamily"):
        found = [version for version in found if engines.family(engine, version) == family]
    if call.input.get("DefaultOnly"):
        default = engines.full_version(engine)
        return [default] if default in found else found[-1:]
    return found


def passes(entry: dict[str, Any], name: str, values: list[str]) -> bool:
    held = {
        "db-parameter-group-family": [entry["DBParameterGroupFamily"]],
        "engine": [entry["Engine"]],
        "engine-mode": entry.get("SupportedEngineModes", []),
        "engine-version": [entry["EngineVersion"]],
        "status": [entry["Status"]],
    }
    if name not in held:
        raise Gap(f"is not emulated with the filter {name}")
    return not set(held[name]).isdisjoint(values)


def version_entry(engine: str, version: str) -> dict[str, Any]:
    known = engines.VERSIONS[engine]
    later_versions = known[known.index(version) + 1 :]
    major = engines.major_version(engine, version)
    # Only the newest of each major version, which keeps the reply small.
    newest = {engines.major_version(engine, later): later for later in later_versions}
    entry = {
        "Engine": engine,
        "EngineVersion": version,
        "MajorEngineVersion": major,
        "DBParameterGroupFamily": engines.family(engine, version),
        "DBEngineDescription": engine,
        "DBEngineVersionDescription": f"{engine} {version}",
        "Status": "available",
        "ExportableLogTypes": LOG_TYPES.get(engine, []),
        "SupportsLogExportsToCloudwatchLogs": True,
        "SupportsReadReplica": not engines.is_cluster_engine(engine),
        "SupportsGlobalDatabases": engines.is_cluster_engine(engine),
        "SupportsParallelQuery": engine == "aurora-mysql",
        "SupportedCACertificateIdentifiers": list(AUTHORITIES),
        "ValidUpgradeTarget": [
            {
                "Engine": engine,
                "EngineVersion": later,
                "AutoUpgrade": False,
                "IsMajorVersionUpgrade": its_major != major,
            }
            for its_major, later in newest.items()
        ],
    }
    if engine.startswith("aurora"):
        entry["SupportedEngineModes"] = ["provisioned"]
    return entry


@versions.on("DescribeOrderableDBInstanceOptions")
def describe_orderable(call: Call) -> Reply:
    engine = call.input["Engine"]
    if engine not in engines.VERSIONS:
        return call.proceed()
    if engines.is_cluster_engine(engine):
        classes = [*CLUSTER_CLASSES, "db.serverless"]
        storage_types = ["aurora", "aurora-iopt1"] if engine.startswith("aurora") else ["standard"]
    else:
        classes = [*SMALL_CLASSES, *GENERAL_CLASSES, *CLUSTER_CLASSES]
        storage_types = ["gp2", "gp3", "io1", "standard"]
    # Without a version, only the default one: all of them would be thousands of entries.
    version = engines.full_version(engine, call.input.get("EngineVersion", ""))
    if version not in engines.VERSIONS[engine]:
        return {"OrderableDBInstanceOptions": []}
    options = [
        orderable_entry(call, version, instance_class, storage_type)
        for instance_class in classes
        for storage_type in storage_types
        if call.input.get("DBInstanceClass", instance_class) == instance_class
    ]
    return {"OrderableDBInstanceOptions": options}


def orderable_entry(call: Call, version: str, instance_class: str, storage_type: str) -> dict[str, Any]:
    engine = call.input["Engine"]
    is_clustered = engines.is_cluster_engine(engine)
    return {
        "Engine": engine,
        "EngineVersion": version,
        "DBInstanceClass": instance_class,
        "LicenseModel": call.input.get("LicenseModel", engines.license_model(engine)),
        "StorageType": storage_type,
        "AvailabilityZones": [{"Name": f"{call.region}{letter}"} for letter in "abc"],
        "Vpc": True,
        "MultiAZCapable": not is_clustered,
        "ReadReplicaCapable": not is_clustered,
        "SupportedEngineModes": ["provisioned"] if is_clustered else [],
        "SupportedNetworkTypes": ["IPV4", "DUAL"],
        "SupportsClusters": is_clustered,
        "SupportsEnhancedMonitoring": True,
        "SupportsGlobalDatabases": is_clustered and not instance_class.startswith("db.t"),
        "SupportsIAMDatabaseAuthentication": not engine.startswith(("oracle", "sqlserver", "db2")),
        "SupportsIops": storage_type in ("gp3", "io1"),
        "SupportsPerformanceInsights": instance_class not in SMALL_CLASSES or "postgres" in engine,
        "SupportsStorageAutoscaling": not is_clustered,
        "SupportsStorageEncryption": True,
    }


def certificate_details(authority: str, created: datetime) -> dict[str, Any]:
    """A database's own certificate lasts a year if the default authority signed it, and otherwise three."""
    years = 1 if authority == DEFAULT_AUTHORITY else 3
    return {"CAIdentifier": authority, "ValidTill": created + timedelta(days=365 * years)}


certificates = Correction(
    "rds",
    "certificate-authorities",
    does="Three certificate authorities are on offer, and rds-ca-rsa2048-g1 is the default.",
    evidence="The AWS CLI's example for `rds describe-certificates`, less the expired rds-ca-2019.",
)


@certificates.on("DescribeCertificates")
def describe_certificates(call: Call) -> Reply:
    asked = call.input.get("CertificateIdentifier")
    if asked and asked not in AUTHORITIES:
        raise AwsError("CertificateNotFound", f"Certificate {asked} not found.")
    found = [
        {
            "CertificateIdentifier": name,
            "CertificateArn": f"arn:{call.partition}:rds:{call.region}::cert:{name}",
            "CertificateType": "CA",
            "CustomerOverride": False,
            "Thumbprint": stable_hex(40, name, call.region),
            "ValidFrom": datetime(2021, 5, 25, tzinfo=UTC),
            "ValidTill": datetime(year, 5, 25, tzinfo=UTC),
        }
        for name, year in AUTHORITIES.items()
        if asked in (None, name)
    ]
    return {"Certificates": found, "DefaultCertificateForNewLaunches": DEFAULT_AUTHORITY}
