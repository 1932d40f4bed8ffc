"""DNSSEC signing, and its keys."""

import base64
import hashlib
from datetime import UTC, datetime
from typing import Any

from correcting import AwsError, Call, Correction, Reply
from corrections.route53.zones import change_info, zone_memory

dnssec = Correction(
    "route53",
    "dnssec",
    does="A zone keeps its key-signing keys and their statuses, and can be signed once one is active. Here the public "
    "key and digest are made up.",
    evidence="API model: `KeySigningKey`, `GetDNSSEC` and the errors of their operations. The algorithms: the "
    'Route 53 Developer Guide, "Enabling DNSSEC signing and establishing a chain of trust".',
)


def keys_of(call: Call) -> dict[str, dict[str, Any]]:
    return zone_memory(call, "signing keys", call.input["HostedZoneId"])


@dnssec.on("CreateKeySigningKey")
def create_key(call: Call) -> Reply:
    name = call.input["Name"]
    if name in keys_of(call):
        raise AwsError("KeySigningKeyAlreadyExists", f"A key-signing key named {name} already exists.")
    kms_arn = call.input["KeyManagementServiceArn"]
    material = hashlib.sha512(kms_arn.encode()).digest()
    public_key = base64.b64encode(material).decode()
    digest = hashlib.sha256(material).hexdigest().upper()
    key_tag = int.from_bytes(material[:2])
    key = {
        "Name": name,
        "KmsArn": kms_arn,
        "Status": call.input["Status"],
        "Flag": 257,
        "SigningAlgorithmMnemonic": "ECDSAP256SHA256",
        "SigningAlgorithmType": 13,
        "DigestAlgorithmMnemonic": "SHA-256",
        "DigestAlgorithmType": 2,
        "KeyTag": key_tag,
        "DigestValue": digest,
        "PublicKey": public_key,
        "DSRecord": f"{key_tag} 13 2 {digest}",
        "DNSKEYRecord": f"257 3 13 {public_key}",
        "CreatedDate": datetime.now(UTC),
        "LastModifiedDate": datetime.now(UTC),
    }
    keys_of(call)[name] = key
    location = f"https://route53.amazonaws.com/2013-04-01/keysigningkey/{call.input['HostedZoneId']}/{name}"
    return {"ChangeInfo": change_info(), "KeySigningKey": key, "Location": location}


def key_named(call: Call) -> dict[str, Any]:
    keys = keys_of(call)
    name = call.input["Name"]
    if name not in keys:
        raise AwsError("NoSuchKeySigningKey", f"There is no key-signing key named {name}.")
    return keys[name]


@dnssec.on("ActivateKeySigningKey", "DeactivateKeySigningKey")
def set_key_status(call: Call) -> Reply:
    key = key_named(call)
    key["Status"] = "ACTIVE" if call.operation == "ActivateKeySigningKey" else "INACTIVE"
    return {"ChangeInfo": change_info()}


@dnssec.on("DeleteKeySigningKey")
def delete_key(call: Call) -> Reply:
    key = key_named(call)
    if key["Status"] == "ACTIVE":
        raise AwsError("InvalidKeySigningKeyStatus", "A key-signing key must be deactivated before it is deleted.")
    del keys_of(call)[key["Name"]]
    return {"ChangeInfo": change_info()}


@dnssec.on("EnableHostedZoneDNSSEC", "DisableHostedZoneDNSSEC")
def change_signing(call: Call) -> Reply:
    is_on = call.operation == "EnableHostedZoneDNSSEC"
    if is_on and not any(key["Status"] == "ACTIVE" for key in keys_of(call).values()):
        raise AwsError("KeySigningKeyWithActiveStatusNotFound", "The hosted zone has no active key-signing key.")
    zone_memory(call, "signing", call.input["HostedZoneId"])["ServeSignature"] = "SIGNING" if is_on else "NOT_SIGNING"
    return {"ChangeInfo": change_info()}


@dnssec.on("GetDNSSEC")
def get_signing(call: Call) -> Reply:
    reply = call.proceed()
    reply["Status"] |= zone_memory(call, "signing", call.input["HostedZoneId"])
    if keys := keys_of(call):
        reply["KeySigningKeys"] = list(keys.values())
    return reply
