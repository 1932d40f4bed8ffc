from support import Client, proves

sns = Client("sns")


def topic(**attributes):
    return sns.CreateTopic(Name="t", Attributes=attributes)["TopicArn"]


def subscribe(**attributes):
    queue = "arn:aws:sqs:us-east-1:123456789012:q"
    return sns.Subscribe(TopicArn=topic(), Protocol="sqs", Endpoint=queue, Attributes=attributes)["SubscriptionArn"]


@proves("sns-topic-attributes")
def test_a_topic_keeps_its_attributes():
    arn = topic(TracingConfig="Active")
    sns.SetTopicAttributes(TopicArn=arn, AttributeName="SQSSuccessFeedbackSampleRate", AttributeValue="50")
    attributes = sns.GetTopicAttributes(TopicArn=arn)["Attributes"]
    assert (attributes["TracingConfig"], attributes["SQSSuccessFeedbackSampleRate"]) == ("Active", "50")


@proves("sns-delivery-policy")
def test_a_delivery_policy_is_completed():
    attributes = sns.GetTopicAttributes(TopicArn=topic(DeliveryPolicy='{"http": {"x": null}}'))["Attributes"]
    assert attributes["DeliveryPolicy"] == '{"http":{"disableSubscriptionOverrides":false}}'


@proves("sns-filter-removal")
def test_an_empty_filter_is_none():
    arn = subscribe(FilterPolicy='{"kind": ["a"]}')
    sns.SetSubscriptionAttributes(SubscriptionArn=arn, AttributeName="FilterPolicy", AttributeValue="{}")
    attributes = sns.GetSubscriptionAttributes(SubscriptionArn=arn)["Attributes"]
    assert "FilterPolicy" not in attributes
    assert "FilterPolicyScope" not in attributes


@proves("sns-replay-policy")
def test_a_subscription_keeps_its_replay_policy():
    arn = subscribe(ReplayPolicy='{"PointType":"Timestamp"}')
    assert "Timestamp" in sns.GetSubscriptionAttributes(SubscriptionArn=arn)["Attributes"]["ReplayPolicy"]


@proves("sns-platform-credentials")
def test_a_credential_does_not_come_back():
    made = sns.CreatePlatformApplication(Name="a", Platform="GCM", Attributes={"PlatformCredential": "secret"})
    assert "PlatformCredential" not in sns.GetPlatformApplicationAttributes(**made).get("Attributes", {})
