"""The engine of declared resources, mostly on a service that has no corrections."""

from correcting import Gap, draft, layer
from support import Client, refused

MONITOR = {
    "service": "rum",
    "resource": "app_monitor",
    "create": ["CreateAppMonitor"],
    "read": ["GetAppMonitor", "ListAppMonitors"],
    "update": ["UpdateAppMonitor"],
    "delete": ["DeleteAppMonitor"],
    "identity": ["Name"],
    "sets": {"Id": "{uuid}", "Arn": "arn:{partition}:rum:{region}:{account}:appmonitor/{Name}", "State": "CREATED"},
    "defaults": {"CustomEvents": {"Status": "DISABLED"}},
    "rename": {"CwLogEnabled": ["DataStorage.CwLog.CwLogEnabled"]},
    "not_found": "ResourceNotFoundException",
    "already_exists": "ConflictException",
}
ARN = "arn:aws:rum:us-east-1:123456789012:appmonitor/a"


def is_gap(call):
    try:
        call()
    except Gap:
        return True
    return False


def test_nothing_is_answered_until_it_is_declared():
    rum = Client("rum")
    assert is_gap(lambda: rum.CreateAppMonitor(Name="a"))
    assert layer.declare(MONITOR) is None
    assert rum.CreateAppMonitor(Name="a")["Id"]
    assert is_gap(lambda: rum.GetResourcePolicy(Name="a"))


def test_an_object_is_made_read_changed_and_deleted():
    rum = Client("rum")
    layer.declare(MONITOR)
    made = rum.CreateAppMonitor(Name="a", Domain="one.example", CwLogEnabled=True)
    rum.CreateAppMonitor(Name="b")
    with refused("ConflictException"):
        rum.CreateAppMonitor(Name="a")
    rum.UpdateAppMonitor(Name="a", Domain="two.example")
    read = rum.GetAppMonitor(Name="a")["AppMonitor"]
    assert (read["Id"], read["Domain"], read["State"]) == (made["Id"], "two.example", "CREATED")
    assert read["CustomEvents"] == {"Status": "DISABLED"}
    assert read["DataStorage"] == {"CwLog": {"CwLogEnabled": True}}

    rum.DeleteAppMonitor(Name="a")
    assert [monitor["Name"] for monitor in rum.ListAppMonitors()["AppMonitorSummaries"]] == ["b"]
    assert Client("rum", "eu-west-1").ListAppMonitors()["AppMonitorSummaries"] == []
    with refused("ResourceNotFoundException"):
        rum.GetAppMonitor(Name="a")


def test_tags_show_in_the_object_and_through_the_tagging_operations():
    rum = Client("rum")
    layer.declare(MONITOR)
    rum.CreateAppMonitor(Name="a", Tags={"kept": "1", "lost": "2"})
    rum.TagResource(ResourceArn=ARN, Tags={"new": "3"})
    rum.UntagResource(ResourceArn=ARN, TagKeys=["lost"])
    assert rum.ListTagsForResource(ResourceArn=ARN)["Tags"] == {"kept": "1", "new": "3"}
    assert rum.GetAppMonitor(Name="a")["AppMonitor"]["Tags"] == {"kept": "1", "new": "3"}
    assert is_gap(lambda: rum.ListTagsForResource(ResourceArn=ARN + "-other"))


def test_a_filter_has_no_wildcards_but_star_and_question_mark():
    ec2 = Client("ec2")
    for name in ("web[1]", "web1"):
        tags = [{"ResourceType": "placement-group", "Tags": [{"Key": "Name", "Value": name}]}]
        ec2.CreatePlacementGroup(GroupName=name, Strategy="cluster", TagSpecifications=tags)
    for filter_name in ("tag:Name", "tag-value", "group-name"):
        listed = ec2.DescribePlacementGroups(Filters=[{"Name": filter_name, "Values": ["w?b[1]*"]}])
        assert [group["GroupName"] for group in listed["PlacementGroups"]] == ["web[1]"]


def test_a_dropped_path_that_leads_through_a_text_drops_nothing():
    rum = Client("rum")
    assert layer.declare(MONITOR | {"drops": ["Domain.Name"]}) is None
    rum.CreateAppMonitor(Name="a", Domain="one.example")
    assert rum.GetAppMonitor(Name="a")["AppMonitor"]["Domain"] == "one.example"


def test_a_name_that_the_api_lacks_is_a_mistake():
    for argument, value in [
        ("read", ["GetAppMonitors"]),
        ("identity", ["Nme"]),
        ("defaults", {"CustomEvent": 1}),
        ("sets", {"Id": "{uid}"}),
        ("shown_at", {"GetAppMonitor": "Monitor"}),
    ]:
        assert layer.declare(MONITOR | {argument: value})["argument"] == argument


def test_a_draft_names_the_operations_the_identity_and_the_errors():
    text = " ".join(draft.draft("rum", "CreateAppMonitor").split())
    assert 'emulate "rum" "app_monitor" {' in text
    assert 'read = ["GetAppMonitor", "ListAppMonitors"]' in text
    assert 'identity = ["Name"] not_found = "ResourceNotFoundException"' in text
    assert 'Id = "{hex:12}" State = "ACTIVE"' in text
    assert draft.draft("braket", "SearchDevices") is None
