"""Cloud Map's namespaces, services and instances."""

from typing import Any

from correcting import Call, Correction, Object, Reply, paths

SERVICE = Object(key="Id", shown_by={"CreateService": "Service", "GetService": "Service", "ListServices": "Services"})
FILTERED_AT = {"TYPE": "Type", "NAME": "Name", "HTTP_NAME": "Properties.HttpProperties.HttpName"}

dns_namespaces = Correction(
    "servicediscovery",
    "dns-namespaces",
    does="A DNS namespace has an HTTP name and a hosted zone of its own name, which goes with it. A VPC may have "
    "several namespaces with different names.",
    evidence="API model: `NamespaceProperties`, and the documentation of `DnsProperties` and "
    "`CreatePrivateDnsNamespace.Name`. The zone's deletion, and several namespaces to a VPC, are from "
    "memory.",
)


@dns_namespaces.on("CreatePrivateDnsNamespace", "CreatePublicDnsNamespace")
def create_namespace(call: Call) -> Reply:
    backend = call.backend()
    name = call.input["Name"]
    vpc = call.input.get("Vpc")
    reply = call.proceed() if vpc is None else proceed_beside_others(call)
    operation = backend.operations[reply["OperationId"]]
    namespace = backend.namespaces[operation.targets["NAMESPACE"]]

    # moto's zone has another name and no VPC.
    del call.backend("route53").zones[namespace.dns_properties["HostedZoneId"].removeprefix("/hostedzone/")]
    zone = {"Name": name, "CallerReference": namespace.id, "HostedZoneConfig": {"PrivateZone": vpc is not None}}
    if vpc is not None:
        zone["VPC"] = {"VPCId": vpc, "VPCRegion": call.region}
    zone_id = call.ask("CreateHostedZone", zone, service="route53")["HostedZone"]["Id"]
    namespace.dns_properties["HostedZoneId"] = zone_id.removeprefix("/hostedzone/")
    namespace.http_properties = {"HttpName": name}
    call.confirm("HostedZoneId", "HttpName")
    return reply


def proceed_beside_others(call: Call) -> Reply:
    """moto refuses a second namespace in a VPC, so the others are taken out of it meanwhile."""
    vpc = call.input["Vpc"]
    others = [one for one in call.backend().namespaces.values() if one.vpc == vpc and one.name != call.input["Name"]]
    for other in others:
        other.vpc = None
    try:
        return call.proceed()
    finally:
        for other in others:
            other.vpc = vpc


@dns_namespaces.on("UpdatePrivateDnsNamespace", "UpdatePublicDnsNamespace")
def keep_zone(call: Call) -> Reply:
    namespace = call.backend().namespaces.get(call.input["Id"])
    earlier = namespace.dns_properties if namespace else {}
    reply = call.proceed()
    namespace.dns_properties = earlier | namespace.dns_properties
    return reply


@dns_namespaces.on("DeleteNamespace")
def delete_zone(call: Call) -> Reply:
    namespace = call.backend().namespaces.get(call.input["Id"])
    reply = call.proceed()
    if call.backend("route53").zones.pop(namespace.dns_properties.get("HostedZoneId"), None):
        call.confirm()
    return reply


filters = Correction(
    "servicediscovery",
    "filters",
    does="Listings of namespaces and services obey their filters.",
    evidence="API model: the documentation of `NamespaceFilter` and `ServiceFilter`.",
)


@filters.on("ListNamespaces")
def filter_namespaces(call: Call) -> Reply:
    reply = call.proceed()
    for one in call.input.get("Filters", []):
        if one["Name"] in FILTERED_AT:
            reply["Namespaces"] = [namespace for namespace in reply["Namespaces"] if passes(namespace, one)]
    return reply


def passes(namespace: dict[str, Any], filter: dict[str, Any]) -> bool:
    value = str(paths.get(namespace, FILTERED_AT[filter["Name"]]))
    if filter.get("Condition") == "BEGINS_WITH":
        return value.startswith(filter["Values"][0])
    return value in filter["Values"]


@filters.on("ListServices")
def filter_services(call: Call) -> Reply:
    reply = call.proceed()
    held = call.backend().services
    for one in call.input.get("Filters", []):
        if one["Name"] == "NAMESPACE_ID":
            wanted = [value.rpartition("/")[2] for value in one["Values"]]
            reply["Services"] = [shown for shown in reply["Services"] if held[shown["Id"]].namespace_id in wanted]
    return reply


services = Correction(
    "servicediscovery",
    "service-settings",
    does="A service has a type, and the namespace that its DNS settings name. An update that leaves out its health "
    "check deletes that.",
    evidence="API model: the documentation of `ServiceSummary.Type`, `DnsConfig.NamespaceId` and `UpdateService`.",
)


@services.amends(SERVICE)
def show_type(call: Call, service: dict[str, Any]) -> None:
    service.setdefault("Type", "DNS_HTTP" if service.get("DnsConfig") else "HTTP")


@services.on("CreateService")
def take_namespace(call: Call) -> Reply:
    if namespace_id := paths.get(call.input, "DnsConfig.NamespaceId"):
        call.input.setdefault("NamespaceId", namespace_id)
    return call.proceed()


@services.on("UpdateService")
def drop_health_check(call: Call) -> Reply:
    reply = call.proceed()
    service = call.backend().services[call.input["Id"]]
    if service.health_check_config and "HealthCheckConfig" not in call.input["Service"]:
        service.health_check_config = None
        call.confirm("HealthCheckConfig")
    return reply


@Correction(
    "servicediscovery",
    "instance-update",
    does="Registering an instance again replaces its attributes.",
    evidence="API model: by the documentation of `RegisterInstance.InstanceId`, that updates the instance. That "
    "the attributes are replaced, and not merged, is inferred.",
).on("RegisterInstance")
def replace_instance(call: Call) -> Reply:
    reply = call.proceed()
    service = call.backend().services[call.input["ServiceId"]]
    latest = {instance.instance_id: instance for instance in service.instances}
    if len(latest) < len(service.instances):
        service.instances = list(latest.values())
        call.confirm("Attributes")
    return reply
