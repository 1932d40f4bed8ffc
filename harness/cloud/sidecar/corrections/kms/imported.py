"""Keys whose material is imported."""

import secrets
from datetime import UTC, datetime, timedelta
from typing import Any

from correcting import AwsError, Call, Correction, Reply

imported_material = Correction(
    "kms",
    "imported-material",
    does="A key of external origin is PendingImport until it is given material, and then shows when that expires.",
    evidence="API model: the documentation of `GetParametersForImport`, `ImportKeyMaterial` and "
    "`DeleteImportedKeyMaterial`. The material itself is not checked or used.",
)


def external_key(call: Call) -> Any:
    metadata = call.ask("DescribeKey", {"KeyId": call.input["KeyId"]})["KeyMetadata"]
    if metadata["Origin"] != "EXTERNAL":
        raise AwsError("UnsupportedOperationException", f"{metadata['Arn']} origin is not EXTERNAL.")
    return call.backend().keys[metadata["KeyId"]]


def await_material(key: Any) -> None:
    key.key_state = "PendingImport"
    key.enabled = False


@imported_material.on("CreateKey")
def create_without_material(call: Call) -> Reply:
    reply = call.proceed()
    if call.input.get("Origin") == "EXTERNAL":
        await_material(call.backend().keys[reply["KeyMetadata"]["KeyId"]])
        reply["KeyMetadata"].update(KeyState="PendingImport", Enabled=False)
    return reply


@imported_material.on("GetParametersForImport")
def give_wrapping_key(call: Call) -> Reply:
    from cryptography.hazmat.primitives.asymmetric import rsa
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    key = external_key(call)
    # Nothing is ever unwrapped, so any odd number of the right size will do. A real pair takes up to seconds.
    bits = {"RSA_3072": 3072, "RSA_4096": 4096}.get(call.input["WrappingKeySpec"], 2048)
    highest_bit = 1 << (bits - 1)
    modulus = highest_bit | secrets.randbits(bits) | 1
    public_key = rsa.RSAPublicNumbers(65537, modulus).public_key()
    return {
        "KeyId": key.arn,
        "ImportToken": secrets.token_bytes(32),
        "PublicKey": public_key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo),
        "ParametersValidTo": datetime.now(UTC) + timedelta(days=1),
    }


@imported_material.on("ImportKeyMaterial")
def import_material(call: Call) -> Reply:
    key = external_key(call)
    expiry = {"ExpirationModel": call.input.get("ExpirationModel", "KEY_MATERIAL_EXPIRES")}
    if "ValidTo" in call.input:
        expiry["ValidTo"] = call.input["ValidTo"]
    call.memory("expiry of material")[key.id] = expiry
    if key.key_state == "PendingImport":
        key.key_state = "Enabled"
        key.enabled = True
    return {"KeyId": key.arn}


@imported_material.on("DeleteImportedKeyMaterial")
def delete_material(call: Call) -> Reply:
    key = external_key(call)
    call.memory("expiry of material").pop(key.id, None)
    await_material(key)
    return {"KeyId": key.arn}


@imported_material.on("DescribeKey")
def show_expiry(call: Call) -> Reply:
    reply = call.proceed()
    metadata = reply["KeyMetadata"]
    metadata.update(call.memory("expiry of material").get(metadata["KeyId"], {}))
    return reply
