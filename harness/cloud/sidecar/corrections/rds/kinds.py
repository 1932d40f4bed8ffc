"""Where instances and clusters show, and the look-ups that their corrections share."""

from typing import Any

from correcting import AwsError, Call, Object, stable_hex

EXTENDED_SUPPORT = "open-source-rds-extended-support"
INSTANCE = Object(
    # It stays the same through a renaming.
    key="DbiResourceId",
    created_by=["CreateDBInstance"],
    updated_by=["ModifyDBInstance"],
    shown_by={
        "CreateDBInstance": "DBInstance",
        "DeleteDBInstance": "DBInstance",
        "DescribeDBInstances": "DBInstances",
        "ModifyDBInstance": "DBInstance",
    },
)
CLUSTER = Object(
    key="DbClusterResourceId",
    created_by=["CreateDBCluster"],
    updated_by=["ModifyDBCluster"],
    shown_by={
        "CreateDBCluster": "DBCluster",
        "DeleteDBCluster": "DBCluster",
        "DescribeDBClusters": "DBClusters",
        "ModifyDBCluster": "DBCluster",
    },
)


def region_and_name(call: Call, identifier: str) -> tuple[str, str]:
    """Of a name or an ARN."""
    if not identifier.startswith("arn:"):
        return call.region, identifier
    parts = identifier.split(":", 6)
    return parts[3], parts[-1]


def motos_instance(call: Call, identifier: str) -> Any:
    region, name = region_and_name(call, identifier)
    instance = call.backend(region=region).databases.get(name)
    if instance is None:
        raise AwsError("DBInstanceNotFound", f"DBInstance {name} not found.", 404)
    return instance


def motos_cluster(call: Call, identifier: str) -> Any:
    region, name = region_and_name(call, identifier)
    cluster = call.backend(region=region).clusters.get(name)
    if cluster is None:
        raise AwsError("DBClusterNotFoundFault", f"DBCluster {name} not found.", 404)
    return cluster


def described_instance(call: Call, identifier: str) -> dict[str, Any]:
    region, name = region_and_name(call, identifier)
    return dict(call.ask("DescribeDBInstances", {"DBInstanceIdentifier": name}, region=region)["DBInstances"][0])


def described_cluster(call: Call, identifier: str) -> dict[str, Any]:
    region, name = region_and_name(call, identifier)
    return dict(call.ask("DescribeDBClusters", {"DBClusterIdentifier": name}, region=region)["DBClusters"][0])


def picked(source: dict[str, Any], *members: str) -> dict[str, Any]:
    return {member: source[member] for member in members if member in source}


def key_arn(call: Call, key: str) -> str:
    """Of a KMS key's id or alias. If that is empty, of the account's default key for RDS."""
    if ":key/" in key:
        return key
    try:
        return str(call.ask("DescribeKey", {"KeyId": key or "alias/aws/rds"}, service="kms")["KeyMetadata"]["Arn"])
    except AwsError:
        raise AwsError("KMSKeyNotAccessibleFault", f"The KMS key {key} is not accessible.", 400) from None


def default_security_group(call: Call, subnet_group_name: str) -> str:
    """That of the subnet group's VPC."""
    ec2 = call.backend("ec2")
    subnet_group = call.backend().subnet_groups.get(subnet_group_name)
    return str(ec2.get_default_security_group(subnet_group.vpc_id if subnet_group else ec2.default_vpc.id).id)


def hosted_zone_id(call: Call) -> str:
    """The same for every database in a region."""
    return f"Z{stable_hex(13, 'rds', call.region).upper()}"
