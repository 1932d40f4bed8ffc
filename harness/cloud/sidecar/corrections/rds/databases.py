"""What instances and clusters have in common."""

import json
from typing import Any

from correcting import AwsError, Call, Correction, Reply

from . import engines
from .kinds import CLUSTER, INSTANCE, default_security_group, key_arn, motos_cluster, motos_instance

CREATIONS = ("CreateDBInstance", "CreateDBCluster")
MODIFICATIONS = ("ModifyDBInstance", "ModifyDBCluster")


def joins_a_cluster(call: Call) -> bool:
    return call.operation == "CreateDBInstance" and "DBClusterIdentifier" in call.input


def motos_database(call: Call) -> Any:
    if "DBInstanceIdentifier" in call.input:
        return motos_instance(call, call.input["DBInstanceIdentifier"])
    return motos_cluster(call, call.input["DBClusterIdentifier"])


versions = Correction(
    "rds",
    "engine-version",
    does="An engine is named in any case, and a version that is missing or only a major one becomes a current one.",
    evidence="AWS's documentation of RDS engine versions, from memory.",
)


@versions.on(*CREATIONS)
def choose_version(call: Call) -> Reply:
    call.input["Engine"] = call.input["Engine"].lower()
    version = engines.full_version(call.input["Engine"], call.input.get("EngineVersion", ""))
    if version and not joins_a_cluster(call) and "GlobalClusterIdentifier" not in call.input:
        call.input["EngineVersion"] = version
    return call.proceed()


@versions.on(*MODIFICATIONS)
def complete_version(call: Call) -> Reply:
    if version := call.input.get("EngineVersion"):
        call.input["EngineVersion"] = engines.full_version(motos_database(call).engine, version)
    return call.proceed()


security_groups = Correction(
    "rds",
    "default-security-group",
    does="A database without security groups gets the default one of its subnet group's VPC.",
    evidence="API model: the documentation of `CreateDBInstance.VpcSecurityGroupIds`.",
)


@security_groups.on(*CREATIONS)
def choose_security_group(call: Call) -> Reply:
    if not call.input.get("VpcSecurityGroupIds") and not joins_a_cluster(call):
        call.input["VpcSecurityGroupIds"] = [default_security_group(call, call.input.get("DBSubnetGroupName", ""))]
    return call.proceed()


keys = Correction(
    "rds",
    "encryption-keys",
    does="Keys show as ARNs, the default is the account's own for RDS, and a database that is not encrypted has none.",
    evidence="API model: the documentation of `CreateDBInstance.KmsKeyId` and of `DBCluster.KmsKeyId`. That a key "
    "always shows as its ARN is from memory.",
)


@keys.on(*CREATIONS)
def choose_key(call: Call) -> Reply:
    if call.input.get("StorageEncrypted") and not joins_a_cluster(call):
        call.input["KmsKeyId"] = key_arn(call, call.input.get("KmsKeyId", ""))
    return call.proceed()


@keys.amends(INSTANCE)
@keys.amends(CLUSTER)
def drop_unused_key(call: Call, database: dict[str, Any]) -> None:
    if not database.get("StorageEncrypted"):
        database.pop("KmsKeyId", None)


insights = Correction(
    "rds",
    "performance-insights",
    does="Performance Insights can be turned on and off later, with 7 days and the default key unless told otherwise.",
    evidence="API model: the documentation of the Performance Insights members of `ModifyDBInstance`, which "
    "`ModifyDBCluster` has too.",
)


@insights.on(*CREATIONS, *MODIFICATIONS)
def set_insights(call: Call) -> Reply:
    is_enabled = call.input.get("EnablePerformanceInsights")
    if is_enabled is None:
        return call.proceed()
    database = motos_database(call) if call.operation in MODIFICATIONS else None
    if is_enabled:
        key = getattr(database, "performance_insights_kms_key_id", None) or ""
        days = getattr(database, "performance_insights_retention_period", None) or 7
        call.input["PerformanceInsightsKMSKeyId"] = key_arn(call, call.input.get("PerformanceInsightsKMSKeyId", key))
        call.input.setdefault("PerformanceInsightsRetentionPeriod", days)
    reply = call.proceed()
    if database is not None:
        database.performance_insights_enabled = is_enabled
        if not is_enabled:
            database.performance_insights_kms_key_id = None
            database.performance_insights_retention_period = None
        for shown in reply.values():
            shown["PerformanceInsightsEnabled"] = is_enabled
    return reply


secrets = Correction(
    "rds",
    "managed-password",
    does="A managed password's secret holds the master user's name.",
    evidence="AWS's documentation of password management with RDS and Secrets Manager, from memory.",
)


@secrets.on(*CREATIONS, *MODIFICATIONS)
def name_the_user(call: Call) -> Reply:
    reply = call.proceed()
    if call.input.get("ManageMasterUserPassword"):
        (shown,) = reply.values()
        secret = call.backend("secretsmanager").secrets[shown["MasterUserSecret"]["SecretArn"]]
        secret.secret_string = json.dumps(json.loads(secret.secret_string) | {"username": shown["MasterUsername"]})
        for version in secret.versions.values():
            version["secret_string"] = secret.secret_string
        call.confirm()
    return reply


domains = Correction(
    "rds",
    "domain-membership",
    does="A database can join or leave a domain later, and shows only the members of it that were given.",
    evidence="API model: the `Domain` members of `ModifyDBInstance`, and the shape `DomainMembership`.",
)
DOMAIN_MEMBERS = {
    "Domain": "domain",
    "DomainAuthSecretArn": "auth_secret_arn",
    "DomainDnsIps": "dns_ips",
    "DomainFqdn": "fqdn",
    "DomainIAMRoleName": "iam_role_name",
    "DomainOu": "ou",
}


@domains.on(*CREATIONS, *MODIFICATIONS)
def set_domain(call: Call) -> Reply:
    given = {name: call.input[member] for member, name in DOMAIN_MEMBERS.items() if call.input.get(member)}
    is_leaving = call.input.get("DisableDomain") or given.get("domain") == "none"
    if not given and not is_leaving:
        return call.proceed()
    database = motos_database(call) if call.operation in MODIFICATIONS else None
    reply = call.proceed()
    database = database or motos_database(call)
    database.domain_memberships = [] if is_leaving else [given | {"status": "joined"}]
    call.confirm("DomainMemberships")
    return reply


roles = Correction(
    "rds",
    "associated-roles",
    does="A role can be removed again, and several may be associated without naming a feature.",
    evidence="API model: `RemoveRoleFromDBCluster` and `RemoveRoleFromDBInstance`. Several roles without a feature "
    "are inferred from `AddRoleToDBCluster.FeatureName` being optional.",
)


@roles.on("AddRoleToDBCluster")
def add_role(call: Call) -> Reply:
    from moto.rds.models import AssociatedRole

    held = motos_database(call).associated_roles
    feature = call.input.get("FeatureName")
    for role in held:
        # A feature has one role, and any number of roles may have no feature.
        if role.feature_name == feature and (feature or role.role_arn == call.input["RoleArn"]):
            message = "The role or the feature is already associated with the cluster."
            raise AwsError("DBClusterRoleAlreadyExists", message)
    held.append(AssociatedRole(call.input["RoleArn"], feature))
    return {}


@roles.on("RemoveRoleFromDBCluster", "RemoveRoleFromDBInstance")
def remove_role(call: Call) -> Reply:
    held = motos_database(call).associated_roles
    for role in held:
        is_for_the_feature = call.input.get("FeatureName", role.feature_name) == role.feature_name
        if role.role_arn == call.input["RoleArn"] and is_for_the_feature:
            held.remove(role)
            return {}
    kind = call.operation.removeprefix("RemoveRoleFrom")
    raise AwsError(f"{kind}RoleNotFound", f"Role {call.input['RoleArn']} is not associated with the {kind}.")
