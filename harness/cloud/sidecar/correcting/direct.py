"""Puts a decoded call to moto, and decodes the answer."""

from typing import Any
from urllib.parse import urlencode

from botocore.serialize import create_serializer
from moto.core.model import OperationModel

import codec
import emulator
import wire

from .call import AwsError, Caller, Gap, Reply

# Their host has no region.
GLOBAL_SERVICES = {"budgets", "cloudfront", "iam", "route53"}


def request_for(caller: Caller, model: OperationModel, input: dict[str, Any]) -> codec.Identified:
    """A client of botocore's would do, and takes a tenth of a second to make."""
    metadata = model.service_model.metadata
    # Some models prefer CBOR, which moto does not speak for each of them.
    protocol = "json" if "json" in metadata.get("protocols", []) else metadata["protocol"]
    parts = create_serializer(protocol, include_validation=False).serialize_to_request(input, model)
    prefix = metadata["endpointPrefix"]
    scope = f"{caller.access_key}/20200101/{caller.region}/{metadata.get('signingName', prefix)}/aws4_request"
    headers = {"Authorization": f"AWS4-HMAC-SHA256 Credential={scope}, SignedHeaders=host, Signature=0"}
    if prefix == "s3-control":
        prefix = f"{caller.account}.{prefix}"
    target = parts["url_path"]
    if parts["query_string"]:
        target += ("&" if "?" in target else "?") + urlencode(parts["query_string"], doseq=True)
    body = urlencode(parts["body"]) if isinstance(parts["body"], dict) else parts["body"]
    request: wire.Request = {
        "method": parts["method"],
        "host": f"{prefix}.amazonaws.com" if prefix in GLOBAL_SERVICES else f"{prefix}.{caller.region}.amazonaws.com",
        "target": target,
        "headers": [(name, str(value)) for name, value in (parts["headers"] | headers).items()],
        "body": wire.encode_body(body),
    }
    return codec.identify(request)


def ask_moto(call: codec.Identified) -> Reply:
    return reply_in(call, emulator.serve(call))


def reply_in(call: codec.Identified, answer: dict[str, Any]) -> Reply:
    """Decodes an answer in the form that `emulator.serve` gives, or raises its gap or its error."""
    if "Gap" in answer:
        raise Gap(answer["Gap"])
    response: wire.Response = answer["Served"]["response"]
    if response["status"] >= 300:
        raise error_in(call, response)
    reply: Reply = codec.parse_reply(call, response)
    return reply


def error_in(call: codec.Identified, response: wire.Response) -> AwsError:
    details = codec.parse_reply(call, response).get("Error", {})
    error = AwsError(str(details.get("Code") or ""), str(details.get("Message") or ""), response["status"])
    error.response = response
    return error
