"""An account's own parameters."""

from correcting import Call, Correction, Reply

LARGEST_STANDARD_VALUE = 4096
INTEGRATION = "aws:ssm:integration"


@Correction(
    "ssm",
    "parameter-tier",
    does="Intelligent-Tiering chooses Standard or Advanced for a parameter, and is never shown as its tier.",
    evidence="API model: the documentation of `PutParameter.Tier`.",
).on("PutParameter")
def choose_tier(call: Call) -> Reply:
    if call.input.get("Tier") == "Intelligent-Tiering":
        earlier = call.backend().get_parameter(call.input["Name"])
        is_large = len(call.input["Value"].encode()) > LARGEST_STANDARD_VALUE
        is_advanced = is_large or call.input.get("Policies") or (earlier and earlier.tier == "Advanced")
        call.input["Tier"] = "Advanced" if is_advanced else "Standard"
    return call.proceed()


@Correction(
    "ssm",
    "integration-parameters",
    does="A parameter may have the data type aws:ssm:integration.",
    evidence="API model: the documentation of `PutParameter.DataType`.",
).on("PutParameter")
def allow_integration(call: Call) -> Reply:
    if call.input.get("DataType") != INTEGRATION:
        return call.proceed()
    call.input["DataType"] = "text"
    reply = call.proceed()
    call.backend().get_parameter(call.input["Name"]).data_type = INTEGRATION
    return reply
