"""What the tests of corrections are written with."""

import contextlib

from moto.core.utils import get_service_model

import codec
from correcting import AwsError, direct, layer
from correcting.call import Caller

# By the name of the correction that each is for.
proofs = {}


def proves(*names):
    """The test must pass, and must fail when any one of these corrections is turned off."""

    def add(test):
        for name in names:
            proofs.setdefault(name, []).append(test)
        return test

    return add


class Client:
    """`Client("logs").CreateLogGroup(logGroupName="g")`. Request and reply pass through the wire's encoding."""

    def __init__(self, service, region="us-east-1"):
        self.service = service
        self.caller = Caller("123456789012", region, "AKIAIOSFODNN7EXAMPLE")

    def __getattr__(self, operation):
        model = get_service_model(self.service).operation_model(operation)

        def send(**input):
            call = direct.request_for(self.caller, model, input)
            codec.describe(call)
            return direct.reply_in(call, layer.correct(call, 0))

        return send


@contextlib.contextmanager
def refused(code):
    try:
        yield
    except AwsError as error:
        assert error.code == code, error
    else:
        raise AssertionError(f"not refused with {code}")
