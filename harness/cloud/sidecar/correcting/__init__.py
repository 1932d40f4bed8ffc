"""What a service's corrections are written with. docs/corrections.md shows how."""

from .call import AwsError, Call, Gap, Reply
from .correction import Correction
from .objects import Object
from .paths import found_at
from .tags import tag_list
from .templates import random_hex, stable_hex

__all__ = [
    "AwsError",
    "Call",
    "Correction",
    "Gap",
    "Object",
    "Reply",
    "found_at",
    "random_hex",
    "stable_hex",
    "tag_list",
]
