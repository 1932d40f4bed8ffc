"""The options of a configuration set, each group of which has an operation of its own."""

from correcting import AwsError, Call, Correction, Reply

GROUPS = ("Archiving", "Delivery", "Reputation", "Sending", "Suppression", "Tracking", "Vdm")
# A client may leave out a flag that is false.
FLAGS = {"ReputationOptions": "ReputationMetricsEnabled", "SendingOptions": "SendingEnabled"}


@Correction(
    "sesv2",
    "set-options",
    does="Each `PutConfigurationSet…Options` replaces that group of a configuration set's options.",
    evidence="Inferred from the API model: each of those operations takes the members of one group in "
    "`GetConfigurationSet`.",
).on(*(f"PutConfigurationSet{group}Options" for group in GROUPS))
def put_options(call: Call) -> Reply:
    options = dict(call.input)
    name = options.pop("ConfigurationSetName")
    configuration_set = call.memory("configuration_set").get((name,))
    if configuration_set is None:
        raise AwsError("NotFoundException", f"Configuration set <{name}> does not exist.")
    group = call.operation.removeprefix("PutConfigurationSet")
    if group in FLAGS:
        options.setdefault(FLAGS[group], False)
    # Only VDM's options come wrapped in their group.
    if group in options:
        options = options[group]
    configuration_set[group] = options or None
    return {}


@Correction(
    "sesv2",
    "empty-sending-options",
    does="A configuration set that is created with empty sending options has sending turned off.",
    evidence="Pull request 1307 of floci-io/floci, whose author compared `CreateConfigurationSet` with AWS.",
).on("CreateConfigurationSet")
def turn_sending_off(call: Call) -> Reply:
    if "SendingOptions" in call.input:
        call.input["SendingOptions"].setdefault("SendingEnabled", False)
    return call.proceed()
