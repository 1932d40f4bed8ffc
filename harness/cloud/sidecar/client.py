"""The client's half of AWS's protocols, for `call` steps. botocore never sends anything itself."""

import functools
import io
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import botocore.session
from botocore import xform_name
from botocore.awsrequest import AWSPreparedRequest, AWSResponse
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from urllib3 import HTTPResponse

import wire

CONFIG = Config(
    retries={"total_max_attempts": 1},
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
    endpoint_discovery_enabled=False,
)


class Intercepted(Exception):
    def __init__(self, request: AWSPreparedRequest) -> None:
        self.request = request


@functools.cache
def session() -> botocore.session.Session:
    return botocore.session.Session()


@functools.cache
def client(service: str, region: str) -> Any:
    return session().create_client(
        service, region, aws_access_key_id="test", aws_secret_access_key="test", config=CONFIG
    )


def invoke(send: Callable[..., AWSResponse], service: str, operation: str, region: str, input: dict[str, Any]) -> Any:
    caller = client(service, region)
    caller.meta.events.register("before-send", send)
    try:
        return getattr(caller, xform_name(operation))(**input)
    finally:
        caller.meta.events.unregister("before-send", send)


def encode_call(call: dict[str, Any]) -> dict[str, Any]:
    """The request, or why botocore refuses to make one."""

    def intercept(request: AWSPreparedRequest, **_: Any) -> AWSResponse:
        raise Intercepted(request)

    try:
        invoke(intercept, **call)
    except BotoCoreError as error:
        return {"Err": str(error)}
    except Intercepted as intercepted:
        sent = intercepted.request
    url = urlsplit(sent.url)
    request: wire.Request = {
        "method": sent.method,
        "host": url.netloc,
        "target": (url.path or "/") + (f"?{url.query}" if url.query else ""),
        "headers": list(sent.headers.items()),
        "body": wire.encode_body(sent.body.read() if hasattr(sent.body, "read") else sent.body or b""),
    }
    return {"Ok": request}


def decode_call(call: dict[str, Any], response: wire.Response) -> dict[str, Any]:
    """Replays the call with its reply, so that botocore's own clean-up of results applies."""

    def reply(request: AWSPreparedRequest, **_: Any) -> AWSResponse:
        body = HTTPResponse(io.BytesIO(wire.body_of(response)), preload_content=False)
        return AWSResponse(request.url, response["status"], dict(response["headers"]), body)

    try:
        result = invoke(reply, **call)
    except ClientError as error:
        details = error.response["Error"]
        return {"Err": {"code": str(details.get("Code", "")), "message": str(details.get("Message") or "")}}
    result.pop("ResponseMetadata", None)
    return {"Ok": result}
