"""A stream's source and its encryption."""

from typing import Any

from correcting import Call, Correction, Object

STREAM = Object(
    key="DeliveryStreamName",
    created_by=["CreateDeliveryStream"],
    shown_by={"DescribeDeliveryStream": "DeliveryStreamDescription"},
)

Correction(
    "firehose",
    "sources",
    does="A stream keeps its MSK source, or the throughput of its direct puts.",
    evidence="API model: the shape `SourceDescription` has the members of each source's configuration.",
).keeps(
    STREAM,
    ("DirectPutSourceConfiguration", "Source.DirectPutSourceDescription"),
    ("MSKSourceConfiguration", "Source.MSKSourceDescription"),
)


@Correction(
    "firehose",
    "encryption",
    does="A stream's encryption is ENABLED if it was made with a key type. Otherwise it is DISABLED, with no key.",
    evidence="Inferred from the API model's `CreateDeliveryStream.DeliveryStreamEncryptionConfigurationInput` and "
    "`StopDeliveryStreamEncryption`. That a stream made without it shows DISABLED is from memory.",
).amends(STREAM)
def show_encryption(call: Call, stream: dict[str, Any]) -> None:
    encryption = stream.get("DeliveryStreamEncryptionConfiguration")
    if encryption is None or encryption.get("Status") == "DISABLED":
        stream["DeliveryStreamEncryptionConfiguration"] = {"Status": "DISABLED"}
    else:
        encryption.setdefault("Status", "ENABLED")
