"""Spot requests."""

from datetime import UTC, datetime
from typing import Any

from correcting import AwsError, Call, Correction, Reply, paths, random_hex, shapes, tag_list, tags

from .common import tags_for
from .compute_instances import settings_of
from .filters import passes

REQUESTS = "spot requests"
FILTERS = {
    "instance-id": "InstanceId",
    "launch.image-id": "LaunchSpecification.ImageId",
    "launch.instance-type": "LaunchSpecification.InstanceType",
    "spot-instance-request-id": "SpotInstanceRequestId",
    "state": "State",
    "status-code": "Status.Code",
    "type": "Type",
}

spot = Correction(
    "ec2",
    "spot-requests",
    does="Every Spot Instance has a request, is launched with all of its specification, and outlives a cancelled"
    " request.",
    evidence="API model: `RequestSpotInstances`, `RunInstances.InstanceMarketOptions`,"
    " `Instance.SpotInstanceRequestId` and the documentation of `CancelSpotInstanceRequests`. An empty price is"
    " accepted, by the provider's `TestAccEC2SpotInstanceRequest_withoutSpotPrice`.",
)


def record(call: Call, instance: dict[str, Any], launch: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    """Makes the fulfilled request for a new instance."""
    now = datetime.now(UTC)
    request_id = f"sir-{random_hex(8)}"
    request = {
        "Type": "one-time",
        "InstanceInterruptionBehavior": "terminate",
        **{name: value for name, value in options.items() if value not in (None, "")},
        "SpotInstanceRequestId": request_id,
        "InstanceId": instance["InstanceId"],
        "State": "active",
        "Status": {"Code": "fulfilled", "Message": "Your Spot request is fulfilled.", "UpdateTime": now},
        "CreateTime": now,
        "ProductDescription": "Linux/UNIX",
        "LaunchedAvailabilityZone": instance["Placement"]["AvailabilityZone"],
        "LaunchSpecification": {
            name: value for name, value in launch.items() if name not in ("SecurityGroups", "UserData")
        },
    }
    if "SpotPrice" in request:
        request["SpotPrice"] = f"{float(request['SpotPrice']):.6f}"
    call.memory(REQUESTS)[request_id] = request
    tags.adopt(call, spot.name, [request_id], shapes.Tags(tags_for(call.input, "spot-instances-request")))
    settings_of(call, instance["InstanceId"]).update(InstanceLifecycle="spot", SpotInstanceRequestId=request_id)
    return request


def shown(call: Call, request: dict[str, Any]) -> dict[str, Any]:
    shape = call.model.output_shape.members["SpotInstanceRequests"].member
    held: dict[str, str] = tags.of(call, request["SpotInstanceRequestId"]) or {}
    return dict(shapes.conform(shape, request)) | {"Tags": tag_list(held)}


@spot.on("RunInstances")
def run_spot_instances(call: Call) -> Reply:
    reply = call.proceed()
    if paths.get(call.input, "InstanceMarketOptions.MarketType") != "spot":
        return reply
    given = call.input["InstanceMarketOptions"].get("SpotOptions", {})
    options = {
        "SpotPrice": given.get("MaxPrice"),
        "Type": given.get("SpotInstanceType"),
        "InstanceInterruptionBehavior": given.get("InstanceInterruptionBehavior"),
        "ValidUntil": given.get("ValidUntil"),
    }
    for instance in reply["Instances"]:
        instance["SpotInstanceRequestId"] = record(call, instance, call.input, options)["SpotInstanceRequestId"]
    return reply


@spot.on("RequestSpotInstances")
def request_spot_instances(call: Call) -> Reply:
    launch = call.input.get("LaunchSpecification", {})
    count = call.input.get("InstanceCount", 1)
    shape = call.model.service_model.operation_model("RunInstances").input_shape
    reply = call.ask("RunInstances", shapes.conform(shape, launch) | {"MinCount": count, "MaxCount": count})
    requests = [record(call, instance, launch, call.input) for instance in reply["Instances"]]
    return {"SpotInstanceRequests": [shown(call, request) for request in requests]}


@spot.on("DescribeSpotInstanceRequests")
def describe_requests(call: Call) -> Reply:
    ids = call.input.get("SpotInstanceRequestIds", [])
    requests = call.memory(REQUESTS)
    own = [shown(call, request) for request_id, request in requests.items() if not ids or request_id in ids]
    # Those of fleets are moto's.
    fleets = call.backend().spot_instance_requests
    for request_id in ids:
        if request_id not in requests and request_id not in fleets:
            message = f"The spot instance request ID '{request_id}' does not exist"
            raise AwsError("InvalidSpotInstanceRequestID.NotFound", message, 400)
    found = call.proceed()["SpotInstanceRequests"] if fleets else []
    found_own = [request for request in own if passes(request, call.input.get("Filters", []), FILTERS)]
    return {"SpotInstanceRequests": found + found_own}


@spot.on("CancelSpotInstanceRequests")
def cancel_requests(call: Call) -> Reply:
    ids = call.input["SpotInstanceRequestIds"]
    requests = call.memory(REQUESTS)
    if not all(request_id in requests for request_id in ids):
        return call.proceed()
    for request_id in ids:
        requests[request_id]["State"] = "cancelled"
        requests[request_id]["Status"] = {
            "Code": "request-canceled-and-instance-running",
            "UpdateTime": datetime.now(UTC),
        }
    return {"CancelledSpotInstanceRequests": [{"SpotInstanceRequestId": one, "State": "cancelled"} for one in ids]}
