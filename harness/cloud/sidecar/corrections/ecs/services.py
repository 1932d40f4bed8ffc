"""Services and their deployments."""

from datetime import UTC, datetime
from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply, paths, templates

SERVICE = Object(
    key=["clusterArn", "serviceName"],
    created_by=["CreateService"],
    updated_by=["UpdateService"],
    shown_by={
        "CreateService": "service",
        "UpdateService": "service",
        "DeleteService": "service",
        "DescribeServices": "services",
    },
)
SERVICE_LINKED_ROLE = "role/aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS"
# A reply has these in the deployment, and not in the service.
ONLY_IN_DEPLOYMENT = ("serviceConnectConfiguration", "volumeConfigurations", "vpcLatticeConfigurations")
ALSO_IN_DEPLOYMENT = (
    "taskDefinition",
    "desiredCount",
    "runningCount",
    "pendingCount",
    "launchType",
    "capacityProviderStrategy",
    "platformVersion",
    "platformFamily",
    "networkConfiguration",
)
STARTS_A_DEPLOYMENT = (
    "taskDefinition",
    "networkConfiguration",
    "platformVersion",
    "loadBalancers",
    "serviceRegistries",
    "forceNewDeployment",
    *ONLY_IN_DEPLOYMENT,
)

deployments = Correction(
    "ecs",
    "service-deployment",
    does="A service's tasks start, and its one deployment, which holds its Service Connect, volume and VPC Lattice "
    "settings, completes. Here no container runs, and that takes no time.",
    evidence="API model: the shapes `Deployment` and `ServiceDeployment`, and the members of `UpdateService` that "
    "are documented to trigger a deployment.",
)


@deployments.on(*SERVICE.shown_by)
def deploy(call: Call) -> Reply:
    reply = call.proceed()
    memory = call.memory("deployments")
    for service in SERVICE.shown_in(call, reply):
        arn = service["serviceArn"]
        if call.operation == "CreateService" or arn not in memory:
            memory[arn] = new_deployment()
        elif any(call.input.get(member) for member in STARTS_A_DEPLOYMENT):
            memory[arn] |= new_deployment()
        memory[arn] |= {member: call.input[member] for member in ONLY_IN_DEPLOYMENT if member in call.input}

        service["runningCount"] = service["desiredCount"] if service["status"] == "ACTIVE" else 0
        service["pendingCount"] = 0
        if service["deploymentController"]["type"] == "ECS":
            shared = {member: service[member] for member in ALSO_IN_DEPLOYMENT if member in service}
            service["deployments"] = [paths.clone(memory[arn] | shared)]
    return reply


def new_deployment() -> dict[str, Any]:
    deployment_id = "ecs-svc/" + str(int(templates.random_hex(15), 16)).zfill(19)
    now = datetime.now(UTC)
    return {
        "id": deployment_id,
        "status": "PRIMARY",
        "failedTasks": 0,
        "rolloutState": "COMPLETED",
        "rolloutStateReason": f"ECS deployment {deployment_id} completed.",
        "createdAt": now,
        "updatedAt": now,
    }


def latest_deployment(call: Call, service_arn: str) -> dict[str, Any]:
    """As `DescribeServiceDeployments` shows it."""
    deployment = call.memory("deployments").setdefault(service_arn, new_deployment())
    number = deployment["id"].removeprefix("ecs-svc/")
    revision_arn = service_arn.replace(":service/", ":service-revision/") + f"/{number}"
    return {
        "serviceDeploymentArn": service_arn.replace(":service/", ":service-deployment/") + f"/{number}",
        "serviceArn": service_arn,
        "clusterArn": service_arn.replace(":service/", ":cluster/").rpartition("/")[0],
        "targetServiceRevision": {"arn": revision_arn},
        "status": "SUCCESSFUL",
        "createdAt": deployment["createdAt"],
        "startedAt": deployment["createdAt"],
        "finishedAt": deployment["createdAt"],
    }


@deployments.on("ListServiceDeployments")
def list_deployments(call: Call) -> Reply:
    asked = {"cluster": call.input.get("cluster", "default"), "services": [call.input["service"]]}
    services = call.ask("DescribeServices", asked)["services"]
    if not services:
        raise AwsError("ServiceNotFoundException", "Service not found.")
    brief = latest_deployment(call, services[0]["serviceArn"])
    brief["targetServiceRevisionArn"] = brief.pop("targetServiceRevision")["arn"]
    if "status" in call.input and brief["status"] not in call.input["status"]:
        return {"serviceDeployments": []}
    return {"serviceDeployments": [brief]}


@deployments.on("DescribeServiceDeployments")
def describe_deployments(call: Call) -> Reply:
    latest = [latest_deployment(call, arn) for arn in call.memory("deployments")]
    by_arn = {deployment["serviceDeploymentArn"]: deployment for deployment in latest}
    asked = call.input["serviceDeploymentArns"]
    return {
        "serviceDeployments": [by_arn[arn] for arn in asked if arn in by_arn],
        "failures": [{"arn": arn, "reason": "MISSING"} for arn in asked if arn not in by_arn],
    }


defaults = Correction(
    "ecs",
    "service-defaults",
    does="A service has deployment limits for its scheduling strategy, the service-linked role if it needs one, a "
    "platform version on Fargate, and no launch type if it has a capacity provider strategy.",
    evidence="API model: the documentation of `DeploymentConfiguration`, `CreateService.role`, `.launchType` and "
    "`.availabilityZoneRebalancing`, and `Service.platformVersion`. The circuit breaker that is off: AWS "
    "CLI's example of `create-service`. The ROLLING strategy is from memory.",
)


@defaults.amends(SERVICE)
def fill_defaults(call: Call, service: dict[str, Any]) -> None:
    is_daemon = service["schedulingStrategy"] == "DAEMON"
    configuration: dict[str, Any] = {
        "maximumPercent": 100 if is_daemon else 200,
        "minimumHealthyPercent": 0 if is_daemon else 100,
    }
    if service["deploymentController"]["type"] == "ECS":
        configuration["deploymentCircuitBreaker"] = {"enable": False, "rollback": False}
        configuration["strategy"] = "ROLLING"
        configuration["bakeTimeInMinutes"] = 0
    paths.fill(service, {"deploymentConfiguration": configuration})
    service.setdefault("availabilityZoneRebalancing", "DISABLED" if is_daemon else "ENABLED")

    strategy = service.get("capacityProviderStrategy", [])
    for item in strategy:
        paths.fill(item, {"weight": 0, "base": 0})
    if strategy:
        service.pop("launchType", None)
    is_fargate = any(item["capacityProvider"] in ("FARGATE", "FARGATE_SPOT") for item in strategy)
    if is_fargate or service.get("launchType") == "FARGATE":
        paths.fill(service, {"platformVersion": "LATEST", "platformFamily": "Linux"})

    if service.get("networkConfiguration"):
        paths.fill(service["networkConfiguration"], {"awsvpcConfiguration": {"assignPublicIp": "DISABLED"}})
    else:
        service.pop("networkConfiguration", None)
    if service.get("networkConfiguration") or service.get("loadBalancers"):
        service.setdefault("roleArn", f"arn:{call.partition}:iam::{call.account}:{SERVICE_LINKED_ROLE}")


references = Correction(
    "ecs",
    "service-references",
    does="A service names its task definition and role by ARN, however they were given. Without a launch type or a "
    "capacity provider strategy, it takes its cluster's default strategy.",
    evidence="API model: the documentation of `CreateService.capacityProviderStrategy` and `Service.roleArn`. The "
    "task definition's ARN: AWS CLI's example of `create-service`.",
)


@references.on("CreateService", "UpdateService")
def resolve_references(call: Call) -> Reply:
    given = call.input
    if "taskDefinition" in given and not given["taskDefinition"].startswith("arn:"):
        described = call.ask("DescribeTaskDefinition", {"taskDefinition": given["taskDefinition"]})
        given["taskDefinition"] = described["taskDefinition"]["taskDefinitionArn"]
    if "role" in given and not given["role"].startswith("arn:"):
        given["role"] = f"arn:{call.partition}:iam::{call.account}:role/{given['role'].lstrip('/')}"
    if call.operation == "CreateService" and not given.get("launchType") and not given.get("capacityProviderStrategy"):
        for cluster in call.ask("DescribeClusters", {"clusters": [given.get("cluster", "default")]})["clusters"]:
            if cluster.get("defaultCapacityProviderStrategy"):
                given["capacityProviderStrategy"] = cluster["defaultCapacityProviderStrategy"]
    return call.proceed()


settings = Correction(
    "ecs",
    "service-settings",
    does="A service keeps its launch type and its deployment, placement, capacity and command settings.",
    evidence="API model: `Service` has these members of `CreateService` and `UpdateService`.",
).keeps(
    SERVICE,
    "launchType",
    "availabilityZoneRebalancing",
    "capacityProviderStrategy",
    "healthCheckGracePeriodSeconds",
    "deploymentConfiguration.alarms",
    "deploymentConfiguration.bakeTimeInMinutes",
    "deploymentConfiguration.canaryConfiguration",
    "deploymentConfiguration.deploymentCircuitBreaker",
    "deploymentConfiguration.earlySuccessCriteria",
    "deploymentConfiguration.lifecycleHooks",
    "deploymentConfiguration.linearConfiguration",
    "deploymentConfiguration.maximumPercent",
    "deploymentConfiguration.minimumHealthyPercent",
    "deploymentConfiguration.strategy",
    placementConstraints=[],
    placementStrategy=[],
    enableECSManagedTags=False,
    enableExecuteCommand=False,
)


@settings.on("CreateService")
def allow_newer_launch_types(call: Call) -> Reply:
    if call.input.get("launchType") in ("EXTERNAL", "MANAGED_INSTANCES"):
        del call.input["launchType"]
    return call.proceed()
