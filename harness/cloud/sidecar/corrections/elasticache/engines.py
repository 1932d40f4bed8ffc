"""The engines of ElastiCache. The versions are from AWS's documentation of late 2025, from memory."""

from correcting import Call, Correction, Reply

# Oldest first.
VERSIONS = {
    "memcached": ["1.4.34", "1.5.16", "1.6.6", "1.6.12", "1.6.17", "1.6.22"],
    "redis": ["4.0.10", "5.0.6", "6.0.5", "6.2.6", "7.0.7", "7.1.0"],
    "valkey": ["7.2.6", "8.0.1", "8.1.0", "8.2.0"],
}


def full_version(engine: str, version: str = "") -> str:
    """The newest that fits, as for "7.1" or "6.x". One that is not in the catalogue stays as it is."""
    prefix = f"{version.removesuffix('.x')}." if version else ""
    matching = [known for known in VERSIONS.get(engine, []) if f"{known}.".startswith(prefix)]
    if matching:
        return matching[-1]
    return f"{version}.0" if version.count(".") == 1 else version


def family(engine: str, version: str) -> str:
    major, minor, *_ = version.split(".")
    if int(major) < 6:
        return f"{engine}{major}.{minor}"
    return "redis6.x" if major == "6" else f"{engine}{major}"


catalogue = Correction(
    "elasticache",
    "engine-catalogue",
    does="Each engine offers its versions, with their parameter families. From Redis 6 on, they name no patch.",
    evidence="AWS's documentation of ElastiCache's engine versions, from memory.",
)


@catalogue.on("DescribeCacheEngineVersions")
def describe(call: Call) -> Reply:
    found = []
    for engine, versions in VERSIONS.items():
        offered = versions[-1:] if call.input.get("DefaultOnly") else versions
        for version in offered:
            entry = {
                "Engine": engine,
                "EngineVersion": version if int(version[0]) < 6 else version.rpartition(".")[0],
                "CacheParameterGroupFamily": family(engine, version),
                "CacheEngineDescription": engine,
                "CacheEngineVersionDescription": f"{engine} version {version}",
            }
            if all(call.input.get(member, value) == value for member, value in entry.items()):
                found.append(entry)
    return {"CacheEngineVersions": found}
