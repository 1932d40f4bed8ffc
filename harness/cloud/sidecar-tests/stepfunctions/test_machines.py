from support import Client, proves, refused

states = Client("stepfunctions")
DEFINITION = '{"StartAt": "A", "States": {"A": {"Type": "Succeed"}}}'


def create(definition=DEFINITION):
    role = "arn:aws:iam::123456789012:role/r"
    return states.CreateStateMachine(name="m", definition=definition, roleArn=role, publish=True)["stateMachineArn"]


@proves("stepfunctions-validation")
def test_a_definition_needs_its_states():
    results = [states.ValidateStateMachineDefinition(definition=text)["result"] for text in (DEFINITION, "{}", "no")]
    assert results == ["OK", "FAIL", "FAIL"]


@proves("stepfunctions-versions")
def test_the_newest_version_is_first():
    arn = create()
    revision = states.UpdateStateMachine(stateMachineArn=arn, definition=DEFINITION + " ", publish=True)["revisionId"]
    listed = states.ListStateMachineVersions(stateMachineArn=arn)["stateMachineVersions"]
    assert [version["stateMachineVersionArn"] for version in listed] == [f"{arn}:2", f"{arn}:1"]
    assert states.DescribeStateMachine(stateMachineArn=arn)["revisionId"] == revision


@proves("stepfunctions-logging-default")
def test_no_data_is_logged():
    machine = states.DescribeStateMachine(stateMachineArn=create())
    assert machine["loggingConfiguration"]["includeExecutionData"] is False


@proves("stepfunctions-creation")
def test_a_name_is_taken():
    create()
    with refused("StateMachineAlreadyExists"):
        create(DEFINITION + " ")
