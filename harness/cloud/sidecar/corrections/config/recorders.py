"""Configuration recorders."""

from correcting import Call, Correction, Object, Reply

RECORDER = Object(
    key="name",
    created_by=["PutConfigurationRecorder"],
    shown_by={"DescribeConfigurationRecorders": "ConfigurationRecorders"},
    given_as={"ConfigurationRecorder.name": "name"},
)

mode = Correction(
    "config",
    "recording-mode",
    does="A recorder keeps its recording mode, which is continuous unless one is given.",
    evidence="API model: the shape of `ConfigurationRecorder`. The default is AWS's documentation, from memory.",
)
mode.keeps(RECORDER, ("ConfigurationRecorder.recordingMode", "recordingMode"))
mode.defaults(RECORDER, recordingMode={"recordingFrequency": "CONTINUOUS", "recordingModeOverrides": []})


@Correction(
    "config",
    "empty-exclusion",
    does="An exclusion that names no resource type may go with a group that records all types, or listed ones.",
    evidence="Inferred: AWS itself shows an empty exclusion beside a list of types, in cloud-custodian's recording "
    "`test_configrecord_retention`, and the API model makes `ExclusionByResourceTypes.resourceTypes` "
    "optional.",
).on("PutConfigurationRecorder")
def drop_empty_exclusion(call: Call) -> Reply:
    group = call.input["ConfigurationRecorder"].get("recordingGroup", {})
    if group.get("exclusionByResourceTypes") == {}:
        del group["exclusionByResourceTypes"]
    return call.proceed()
