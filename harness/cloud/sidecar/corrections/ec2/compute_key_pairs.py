"""Key pairs."""

from correcting import AwsError, Call, Correction, Reply


@Correction(
    "ec2",
    "key-pair-ids",
    does="Key pairs can be looked up by id.",
    evidence="API model: `DescribeKeyPairs.KeyPairIds`.",
).on("DescribeKeyPairs")
def describe_key_pairs(call: Call) -> Reply:
    reply = call.proceed()
    if ids := call.input.get("KeyPairIds"):
        reply["KeyPairs"] = [pair for pair in reply["KeyPairs"] if pair["KeyPairId"] in ids]
        if not reply["KeyPairs"]:
            raise AwsError("InvalidKeyPair.NotFound", f"The key pair ID '{ids[0]}' does not exist", 400)
    return reply
