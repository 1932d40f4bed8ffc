"""Scalable targets, and their policies and scheduled actions."""

from typing import Any

from correcting import AwsError, Call, Correction, Reply

TARGET = ("ServiceNamespace", "ResourceId", "ScalableDimension")
# How each service-linked role's name ends, from AWS's documentation of them, from memory.
ROLE_OF_NAMESPACE = {
    "appstream": "AppStreamFleet",
    "cassandra": "CassandraTable",
    "comprehend": "ComprehendEndpoint",
    "custom-resource": "CustomResource",
    "dynamodb": "DynamoDBTable",
    "ec2": "EC2SpotFleetRequest",
    "ecs": "ECSService",
    "elasticache": "ElastiCacheRG",
    "kafka": "KafkaCluster",
    "lambda": "LambdaConcurrency",
    "neptune": "NeptuneCluster",
    "rds": "RDSCluster",
    "sagemaker": "SageMakerEndpoint",
    "workspaces": "WorkSpacesPool",
}


def target_in(members: dict[str, Any]) -> dict[str, Any]:
    return {member: members[member] for member in TARGET}


@Correction(
    "application-autoscaling",
    "target-role",
    does="A target has its service's service-linked role, whichever role is given. An ECS service must exist.",
    evidence="API model: the documentation of `RegisterScalableTarget.RoleARN`. That a given role is passed over is "
    "inferred from it. The refusal is moto's own.",
).on("RegisterScalableTarget")
def register(call: Call) -> Reply:
    namespace = call.input["ServiceNamespace"]
    resource_id = call.input["ResourceId"]
    if namespace == "ecs" and ":".join(resource_id.split("/")[1:]) not in call.backend("ecs").services:
        raise AwsError("ValidationException", f"ECS service doesn't exist: {resource_id}")
    if namespace in ROLE_OF_NAMESPACE:
        path = f"aws-service-role/{namespace}.application-autoscaling.amazonaws.com"
        name = f"AWSServiceRoleForApplicationAutoScaling_{ROLE_OF_NAMESPACE[namespace]}"
        call.input["RoleARN"] = f"arn:{call.partition}:iam::{call.account}:role/{path}/{name}"
    return call.proceed()


@Correction(
    "application-autoscaling",
    "deregistering",
    does="Deregistering a target deletes its policies and scheduled actions.",
    evidence="API model: the documentation of `DeregisterScalableTarget`.",
).on("DeregisterScalableTarget")
def deregister(call: Call) -> Reply:
    reply = call.proceed()
    target = target_in(call.input)
    for policy in call.ask("DescribeScalingPolicies", target)["ScalingPolicies"]:
        call.ask("DeleteScalingPolicy", target | {"PolicyName": policy["PolicyName"]})
        call.confirm()
    for action in call.ask("DescribeScheduledActions", target)["ScheduledActions"]:
        call.ask("DeleteScheduledAction", target | {"ScheduledActionName": action["ScheduledActionName"]})
        call.confirm()
    return reply


policies = Correction(
    "application-autoscaling",
    "policies",
    does="A policy may be predictive, and keeps its ARN when it is changed. A listing has only the policies that are "
    "named, and deleting a missing one is an ObjectNotFoundException.",
    evidence="API model: the documentation of `PutScalingPolicy` and `DescribeScalingPolicies`, and the errors of "
    "`DeleteScalingPolicy`. That the ARN stays is from memory.",
)


def key_of(members: dict[str, Any]) -> str:
    """Of a policy in moto."""
    return "\t".join(members[member] for member in (*TARGET, "PolicyName"))


@policies.on("PutScalingPolicy")
def put_policy(call: Call) -> Reply:
    held = call.backend().policies
    key = key_of(call.input)
    earlier = held.get(key)
    predictive = call.input.get("PredictiveScalingPolicyConfiguration")
    if predictive:
        # Like a predictive policy, and unlike the other type that moto knows, this has no alarms.
        call.input["PolicyType"] = "StepScaling"
    reply = call.proceed()
    call.memory("predictive")[key] = predictive
    if predictive:
        held[key].policy_type = "PredictiveScaling"
    if earlier is not None:
        earlier.delete_alarms(call.account, call.region)
        held[key].policy_arn = earlier.policy_arn
        reply["PolicyARN"] = earlier.policy_arn
    return reply


@policies.on("DescribeScalingPolicies")
def describe_policies(call: Call) -> Reply:
    reply = call.proceed()
    resource_id = call.input.get("ResourceId")
    names = call.input.get("PolicyNames")
    chosen = []
    for policy in reply["ScalingPolicies"]:
        # moto takes any id that is a part of the one that was asked for.
        is_of_resource = resource_id is None or policy["ResourceId"] == resource_id
        is_named = not names or policy["PolicyName"] in names
        if is_of_resource and is_named:
            chosen.append(policy)
        if predictive := call.memory("predictive").get(key_of(policy)):
            policy["PredictiveScalingPolicyConfiguration"] = predictive
    return reply | {"ScalingPolicies": chosen}


@policies.on("DeleteScalingPolicy")
def delete_policy(call: Call) -> Reply:
    if key_of(call.input) not in call.backend().policies:
        raise AwsError(
            "ObjectNotFoundException", f"No scaling policy found for policy name: {call.input['PolicyName']}"
        )
    return call.proceed()
