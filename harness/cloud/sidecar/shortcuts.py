"""Faster ways to the same data, for the two places where botocore makes moto slow to load."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from botocore.loaders import JSONFileLoader
from botocore.session import Session

import services


def load_file(_loader: JSONFileLoader, path: str, open_method: Callable[..., Any]) -> Any:
    """botocore builds an OrderedDict for every object, though a dict keeps its order too."""
    if not Path(path).is_file():
        return None
    with open_method(path, "rb") as file:
        return json.load(file)


def available_regions(
    session: Session, service_name: str, partition_name: str = "aws", allow_non_regional: bool = False
) -> Any:
    """botocore loads the service's whole model, to read one word of its metadata."""
    service = services.metadata().get(service_name)
    resolver = session._get_internal_component("endpoint_resolver")
    return (
        resolver.get_available_endpoints(service["endpointPrefix"], partition_name, allow_non_regional)
        if service
        else []
    )


def install() -> None:
    JSONFileLoader._load_file = load_file
    Session.get_available_regions = available_regions
