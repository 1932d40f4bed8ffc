"""HTTP messages as the harness sends them: JSON, with the body in base64."""

import base64
import io
import sys
from collections.abc import Iterable
from datetime import datetime
from typing import Any, TypedDict
from urllib.parse import unquote


class Request(TypedDict):
    method: str
    host: str
    target: str
    headers: list[tuple[str, str]]
    body: str


class Response(TypedDict):
    status: int
    headers: list[tuple[str, str]]
    body: str


def body_of(message: Request | Response) -> bytes:
    return base64.b64decode(message["body"])


def encode_body(body: str | bytes) -> str:
    return base64.b64encode(body.encode() if isinstance(body, str) else body).decode()


def response(status: int, headers: Iterable[tuple[str, Any]], body: str | bytes) -> Response:
    return {"status": status, "headers": [(name, str(value)) for name, value in headers], "body": encode_body(body)}


def environ(request: Request) -> dict[str, Any]:
    """A WSGI environment. werkzeug's builder would tidy paths that S3 treats as distinct keys."""
    body = body_of(request)
    path, _, query = request["target"].partition("?")
    headers: dict[str, str] = {}
    for name, value in request["headers"]:
        key = name.upper().replace("-", "_")
        key = key if key == "CONTENT_TYPE" else f"HTTP_{key}"
        headers[key] = f"{headers[key]},{value}" if key in headers else value
    return headers | {
        "REQUEST_METHOD": request["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote(path, "latin-1"),
        "QUERY_STRING": query,
        "RAW_URI": request["target"],
        "HTTP_HOST": request["host"],
        "SERVER_NAME": request["host"],
        "SERVER_PORT": "443",
        "SERVER_PROTOCOL": "HTTP/1.1",
        "CONTENT_LENGTH": str(len(body)),
        "wsgi.url_scheme": "https",
        "wsgi.input": io.BytesIO(body),
        "wsgi.errors": sys.stderr,
    }


def to_json(value: Any) -> str:
    """How the types of AWS's models that JSON lacks reach a check."""
    if isinstance(value, datetime):
        return value.isoformat()
    if hasattr(value, "read"):
        value = value.read()
    if isinstance(value, bytes | bytearray):
        return value.decode(errors="backslashreplace")
    raise TypeError(f"cannot report a {type(value).__name__}")
