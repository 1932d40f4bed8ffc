"""What is doubted when a step fails."""

from moto.core.utils import get_service_model

import failures
from exchanges import Exchange, views_in
from ledger import Ledger


def test_a_crash_after_a_reply_that_lists_several_objects_is_explained():
    model = get_service_model("ec2").operation_model("DescribeVpcs")
    listed = {"Vpcs": [{"VpcId": "vpc-1"}, {"VpcId": "vpc-2"}]}
    call = Exchange(0, "ec2", model, "us-east-1", {}, True, output=listed)
    ledger = Ledger()
    ledger.raised[call] = []
    ledger.views[call.question] = views_in(call)
    stack = "nil pointer dereference\n/service/ec2.flattenVpcOwner("
    assert [doubt.kind for doubt in failures.crashed(ledger, [call], stack)] == ["omitted"]
