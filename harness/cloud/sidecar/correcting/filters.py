"""EC2's kind of filter: {"Name": "vpc-id", "Values": ["vpc-*"]}."""

import fnmatch
from collections.abc import Mapping


def is_about_tags(name: str) -> bool:
    return name.startswith("tag:") or name in ("tag-key", "tag-value")


def tag_texts(tags: Mapping[str, str], name: str) -> list[str]:
    """What a filter about tags looks at."""
    if name == "tag-key":
        return list(tags)
    return [value for key, value in tags.items() if name in ("tag-value", f"tag:{key}")]


def any_matches(texts: list[str], values: list[str]) -> bool:
    # Only * and ? are wildcards.
    patterns = [value.replace("[", "[[]") for value in values]
    return any(fnmatch.fnmatchcase(text, pattern) for text in texts for pattern in patterns)
