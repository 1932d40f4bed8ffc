"""The sources of the declared event subscriptions."""

from correcting import Call, Correction, Reply

sources = Correction(
    "rds",
    "subscription-sources",
    does="Sources can be added to an event subscription and removed from it.",
    evidence="API model: `AddSourceIdentifierToSubscription` and `RemoveSourceIdentifierFromSubscription`.",
)


@sources.on("AddSourceIdentifierToSubscription", "RemoveSourceIdentifierFromSubscription")
def change_sources(call: Call) -> Reply:
    name = call.input["SubscriptionName"]
    source = call.input["SourceIdentifier"]
    (shown,) = call.ask("DescribeEventSubscriptions", {"SubscriptionName": name})["EventSubscriptionsList"]
    ids = [other for other in shown.get("SourceIdsList", []) if other != source]
    if call.operation.startswith("Add"):
        ids.append(source)
    subscription = call.memory("event_subscription")[(name,)]
    subscription["SourceIdsList"] = ids
    return {"EventSubscription": shown | {"SourceIdsList": ids}}
