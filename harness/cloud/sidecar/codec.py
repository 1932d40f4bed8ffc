"""The server's half of AWS's protocols, borrowed from moto: read a request, write its reply."""

import contextlib
import json
import re
from dataclasses import dataclass, field
from typing import Any

from botocore.awsrequest import HeadersDict
from botocore.parsers import create_parser
from moto.core.exceptions import ServiceException
from moto.core.model import OperationModel
from moto.core.parse import PROTOCOL_PARSERS, UNDEFINED, QueryParser
from moto.core.request import Request, determine_request_protocol
from moto.core.routing import get_service_router
from moto.core.serialize import get_serializer_class
from moto.core.utils import get_service_model
from werkzeug.exceptions import NotFound

import services
import wire

EXPRESS_HOST = re.compile(r"\bs3express-[a-z0-9-]+(?=\.[a-z0-9-]+\.amazonaws\.com)")


@dataclass
class Identified:
    request: Request
    service: str | None = None
    operation: OperationModel | None = None
    path_parameters: dict[str, Any] = field(default_factory=dict)
    region: str = ""
    input: Any = None
    # What moto answered, if it was asked.
    served: wire.Response | None = None
    # The members of that answer that a correction wrote or confirmed.
    vouched: set[str] = field(default_factory=set)

    def protocol(self) -> str:
        return str(determine_request_protocol(get_service_model(self.service), self.request))

    def model(self) -> OperationModel:
        """An error can be written without knowing the operation."""
        return self.operation or OperationModel({}, get_service_model(self.service))


def without_express_host(message: wire.Request) -> wire.Request:
    """Directory buckets have hosts and a signing name of their own, which neither the API models nor moto know."""
    if not EXPRESS_HOST.search(message["host"]):
        return message
    account = next((value for name, value in message["headers"] if name.lower() == "x-amz-account-id"), None)
    bucket, region = EXPRESS_HOST.split(message["host"])
    # Only S3 Control's calls name an account.
    host = f"{account}.s3-control{region}" if account else f"{bucket}s3{region}"
    headers = [
        (name, host if name.lower() == "host" else value.replace("/s3express/aws4_request", "/s3/aws4_request"))
        for name, value in message["headers"]
    ]
    return {**message, "host": host, "headers": headers}


def identify(message: wire.Request) -> Identified:
    request = Request(wire.environ(without_express_host(message)))
    request.get_data()
    candidates = services.candidates(request)
    # A service that has moved to REST, as Athena has, is still called in the JSON protocol, which names a target.
    may_be_mislabelled = "x-amz-json" in request.mimetype and "X-Amz-Target" not in request.headers
    for service in candidates:
        if may_be_mislabelled and get_service_model(service).protocol == "rest-json":
            # Older Go SDKs label REST bodies this way, which moto takes for another protocol.
            request.environ["CONTENT_TYPE"] = "application/json"
        with contextlib.suppress(NotFound, NotImplementedError):
            return Identified(request, service, *get_service_router(service).match(request))
    return Identified(request, next(iter(candidates), None))


def parse_input(call: Identified) -> Any:
    request = call.request
    parser = PROTOCOL_PARSERS[call.protocol()](call.operation)
    if isinstance(parser, QueryParser):
        # moto fills in defaults, but a check must see only what the provider sent.
        parser._default_handle = lambda _shape, values, prefix="": values.get(prefix, UNDEFINED)
    return parser.parse(
        {
            "method": request.method,
            "values": request.values,
            "headers": request.headers,
            "body": request.get_data(),
            "url_path": request.path,
            "url_params": call.path_parameters,
        }
    )


def describe(call: Identified) -> dict[str, Any]:
    """What cannot be decoded is None: the request is still served as it came."""
    scope = services.credential_scope(call.request)
    call.region = scope["region"] if scope else ""
    decoded: dict[str, Any] = {"service": call.service, "region": call.region}
    if call.operation:
        decoded["operation"] = call.operation.name
        with contextlib.suppress(Exception):
            decoded["input"] = call.input = parse_input(call)
    return decoded


def parse_reply(call: Identified, response: wire.Response) -> Any:
    raw = {
        "status_code": response["status"],
        "headers": HeadersDict(response["headers"]),
        "body": wire.body_of(response),
    }
    reply = create_parser(call.protocol()).parse(raw, call.model().output_shape)
    reply.pop("ResponseMetadata", None)
    return reply


def decode_error(call: Identified, response: wire.Response) -> str:
    return str(parse_reply(call, response)["Error"]["Code"])


def decode_reply(call: Identified, response: wire.Response) -> str:
    """As JSON text, which the harness stores without reading it."""
    if call.operation is None and response["status"] < 300:
        raise ValueError("the operation is not known")
    return json.dumps(parse_reply(call, response), default=wire.to_json)


def encode_reply(call: Identified, output: Any) -> wire.Response:
    reply = get_serializer_class(call.service, call.protocol())(call.model()).serialize(output)
    return wire.response(reply["status_code"], reply["headers"].items(), reply["body"])


def encode_error(call: Identified, code: str, message: str, status: int | None) -> wire.Response:
    response = encode_reply(call, ServiceException(code, message))
    response["status"] = status or response["status"]
    return response
