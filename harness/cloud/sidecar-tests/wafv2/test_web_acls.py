from support import Client, proves

waf = Client("wafv2")
VISIBILITY = {"SampledRequestsEnabled": False, "CloudWatchMetricsEnabled": False, "MetricName": "web"}
REQUIRED = {"DefaultAction": {"Allow": {}}, "VisibilityConfig": VISIBILITY}


def create(name, scope="REGIONAL", **settings):
    return waf.CreateWebACL(Name=name, Scope=scope, **REQUIRED, **settings)["Summary"]


@proves("wafv2-web-acl-protections")
def test_a_web_acl_keeps_its_protection():
    protection = {"ALBLowReputationMode": "ALWAYS_ON"}
    summary = create("web", OnSourceDDoSProtectionConfig=protection)
    create("web", "CLOUDFRONT")
    assert waf.GetWebACL(ARN=summary["ARN"])["WebACL"]["OnSourceDDoSProtectionConfig"] == protection


@proves("wafv2-update-replaces")
def test_an_update_removes_what_it_leaves_out():
    summary = create("web", "CLOUDFRONT", TokenDomains=["example.com"])
    named = {"Name": "web", "Scope": "CLOUDFRONT", "Id": summary["Id"]}
    waf.UpdateWebACL(**named, **REQUIRED, LockToken=summary["LockToken"])
    assert "TokenDomains" not in waf.GetWebACL(**named)["WebACL"]


@proves("wafv2-global-pattern-set")
def test_a_global_pattern_set_keeps_its_tags():
    tags = [{"Key": "a", "Value": "b"}]
    arn = waf.CreateRegexPatternSet(Name="a", Scope="CLOUDFRONT", RegularExpressionList=[], Tags=tags)["Summary"]["ARN"]
    assert waf.ListTagsForResource(ResourceARN=arn)["TagInfoForResource"]["TagList"] == tags


@proves("wafv2-one-association")
def test_an_association_is_replaced():
    resource = "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/web/1"
    for name in ("first", "second"):
        waf.AssociateWebACL(WebACLArn=create(name)["ARN"], ResourceArn=resource)
    assert waf.GetWebACLForResource(ResourceArn=resource)["WebACL"]["Name"] == "second"
