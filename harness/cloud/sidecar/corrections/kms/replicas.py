"""Keys in several regions."""

from correcting import AwsError, Call, Correction, Reply, random_hex

from .imported import await_material

# Each takes a key's id as `KeyId` or `TargetKeyId`.
NAMING_A_KEY = """
    CancelKeyDeletion CreateAlias CreateGrant Decrypt DescribeKey DisableKey DisableKeyRotation EnableKey
    EnableKeyRotation Encrypt GenerateDataKey GenerateDataKeyWithoutPlaintext GenerateMac GetKeyPolicy
    GetKeyRotationStatus GetPublicKey ListAliases ListGrants ListKeyPolicies ListKeyRotations ListResourceTags
    PutKeyPolicy ReplicateKey RevokeGrant RotateKeyOnDemand ScheduleKeyDeletion Sign TagResource UntagResource
    UpdateAlias UpdateKeyDescription Verify VerifyMac
"""

multi_region_ids = Correction(
    "kms",
    "multi-region-ids",
    does="The id of a multi-Region key is `mrk-` and 32 hexadecimal digits.",
    evidence="API model: the examples in the documentation of `ReplicateKey.KeyId`.",
)


@multi_region_ids.on("CreateKey")
def create_with_id(call: Call) -> Reply:
    reply = call.proceed()
    if not call.input.get("MultiRegion"):
        return reply
    backend = call.backend()
    motos_id = reply["KeyMetadata"]["KeyId"]
    key = backend.keys.pop(motos_id)
    key.id = f"mrk-{random_hex(32)}"
    key.arn = key.arn.replace(motos_id, key.id)
    key.multi_region_configuration["PrimaryKey"]["Arn"] = key.arn
    backend.keys[key.id] = key
    backend.tagger.delete_all_tags_for_resource(motos_id)
    backend.tagger.tag_resource(key.id, call.input.get("Tags", []))
    reply["KeyMetadata"].update(KeyId=key.id, Arn=key.arn, MultiRegionConfiguration=key.multi_region_configuration)
    return reply


@multi_region_ids.on(*NAMING_A_KEY.split())
def name_by_arn(call: Call) -> Reply:
    """moto refuses an id of that form, but takes any ARN."""
    for member in ("KeyId", "TargetKeyId"):
        if call.input.get(member, "").startswith("mrk-"):
            call.input[member] = f"arn:{call.partition}:kms:{call.region}:{call.account}:key/{call.input[member]}"
    return call.proceed()


replicas = Correction(
    "kms",
    "replica-properties",
    does="A replica has its own policy, description, tags, aliases and grants, and the primary stays the primary.",
    evidence="API model: the documentation of `ReplicateKey` and of its members.",
)


@replicas.on("ReplicateKey")
def replicate(call: Call) -> Reply:
    reply = call.proceed()
    metadata = reply["ReplicaKeyMetadata"]
    backend = call.backend(region=call.input["ReplicaRegion"])
    replica = backend.keys[metadata["KeyId"]]
    if not replica.multi_region:
        del backend.keys[replica.id]
        raise AwsError("UnsupportedOperationException", f"{call.input['KeyId']} is not a multi-Region key.")

    # moto's replica is a shallow copy. Only the list of replicas should stay shared.
    replica.multi_region_configuration = replica.multi_region_configuration | {"MultiRegionKeyType": "REPLICA"}
    replica.aliases = {}
    replica.grants = {}
    replica.description = call.input.get("Description", "")
    replica.policy = call.input.get("Policy") or replica.generate_default_policy()
    if replica.origin == "EXTERNAL":
        await_material(replica)
    backend.tagger.tag_resource(replica.id, call.input.get("Tags", []))

    metadata["Description"] = replica.description
    metadata["KeyState"] = replica.key_state
    metadata["Enabled"] = replica.enabled
    metadata["MultiRegionConfiguration"] = replica.multi_region_configuration
    return reply | {"ReplicaPolicy": replica.policy, "ReplicaTags": call.input.get("Tags", [])}
