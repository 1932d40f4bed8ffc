"""Identity providers, server certificates and MFA devices."""

from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply, stable_hex

CERTIFICATE = Object(
    key="ServerCertificateName",
    shown_by={
        "GetServerCertificate": "ServerCertificate.ServerCertificateMetadata",
        "ListServerCertificates": "ServerCertificateMetadataList",
        "UploadServerCertificate": "ServerCertificateMetadata",
    },
)

client_ids = Correction(
    "iam",
    "oidc-client-ids",
    does="An OpenID Connect provider's client ids can be added and removed, and either is idempotent.",
    evidence="API model: the documentation of `AddClientIDToOpenIDConnectProvider` and its opposite.",
)


@client_ids.on("AddClientIDToOpenIDConnectProvider", "RemoveClientIDFromOpenIDConnectProvider")
def change_client_ids(call: Call) -> Reply:
    arn = call.input["OpenIDConnectProviderArn"]
    held = call.ask("GetOpenIDConnectProvider", {"OpenIDConnectProviderArn": arn}).get("ClientIDList", [])
    ids = [client_id for client_id in held if client_id != call.input["ClientID"]]
    if call.operation.startswith("Add"):
        ids.append(call.input["ClientID"])
    call.backend().get_open_id_connect_provider(arn).client_id_list = ids
    return {}


thumbprints = Correction(
    "iam",
    "oidc-thumbprint",
    does="An OpenID Connect provider that is given no thumbprint gets one.",
    evidence="API model: the documentation of `CreateOpenIDConnectProvider.ThumbprintList`. This one is made up.",
)


@thumbprints.on("CreateOpenIDConnectProvider")
def create_with_thumbprint(call: Call) -> Reply:
    if not call.input.get("ThumbprintList"):
        call.input["ThumbprintList"] = [stable_hex(40, call.input["Url"])]
    return call.proceed()


credential_tags = Correction(
    "iam",
    "credential-tags",
    does="SAML providers, server certificates and virtual MFA devices keep tags.",
    evidence="API model: `Tags` in the operations that create and get them, and their tagging operations.",
)


def tags_named_in(call: Call, names: dict[str, Any]) -> dict[str, str]:
    name = names.get("SAMLProviderArn") or names.get("SerialNumber") or names["ServerCertificateName"]
    tags: dict[str, str] = call.memory("credential tags").setdefault(name, {})
    return tags


def listed(tags: dict[str, str]) -> list[dict[str, str]]:
    return [{"Key": key, "Value": tags[key]} for key in sorted(tags)]


@credential_tags.on("CreateSAMLProvider", "CreateVirtualMFADevice", "UploadServerCertificate")
def create_with_tags(call: Call) -> Reply:
    reply = call.proceed()
    tags = tags_named_in(call, call.input | reply | reply.get("VirtualMFADevice", {}))
    tags.clear()
    tags.update({tag["Key"]: tag["Value"] for tag in call.input.get("Tags", [])})
    return reply


@credential_tags.on("GetSAMLProvider", "GetServerCertificate")
def show_tags(call: Call) -> Reply:
    reply = call.proceed()
    shown = reply.get("ServerCertificate", reply)
    shown["Tags"] = listed(tags_named_in(call, call.input))
    return reply


@credential_tags.on("ListMFADeviceTags", "ListSAMLProviderTags", "ListServerCertificateTags")
def list_tags(call: Call) -> Reply:
    return {"Tags": listed(tags_named_in(call, call.input)), "IsTruncated": False}


@credential_tags.on("TagMFADevice", "TagSAMLProvider", "TagServerCertificate")
def add_tags(call: Call) -> Reply:
    tags_named_in(call, call.input).update({tag["Key"]: tag["Value"] for tag in call.input["Tags"]})
    return {}


@credential_tags.on("UntagMFADevice", "UntagSAMLProvider", "UntagServerCertificate")
def remove_tags(call: Call) -> Reply:
    for key in call.input["TagKeys"]:
        tags_named_in(call, call.input).pop(key, None)
    return {}


certificate_details = Correction(
    "iam",
    "server-certificate-details",
    does="A server certificate has an id of its own, expires when its body says, and can be renamed or moved.",
    evidence="API model: `ServerCertificateMetadata` and `UpdateServerCertificate`.",
)


@certificate_details.amends(CERTIFICATE)
def show_certificate(call: Call, metadata: dict[str, Any]) -> None:
    from cryptography import x509

    backend = call.backend()
    certificate = backend.get_server_certificate(metadata["ServerCertificateName"])
    motos_id = next(key for key, held in backend.certificates.items() if held is certificate)
    metadata["ServerCertificateId"] = "ASCA" + stable_hex(17, motos_id).upper()
    try:
        metadata["Expiration"] = x509.load_pem_x509_certificate(certificate.cert_body.encode()).not_valid_after_utc
    except ValueError:
        # AWS would have refused it, but configs for emulators often have a stand-in.
        return


@certificate_details.on("UpdateServerCertificate")
def move_certificate(call: Call) -> Reply:
    old_name = call.input["ServerCertificateName"]
    new_name = call.input.get("NewServerCertificateName", old_name)
    by_name = {held.cert_name: held for held in call.backend().list_server_certificates()}
    if old_name not in by_name:
        raise AwsError("NoSuchEntity", f"The Server Certificate with name {old_name} cannot be found.")
    if new_name != old_name and new_name in by_name:
        raise AwsError("EntityAlreadyExists", f"The Server Certificate with name {new_name} already exists.")
    certificate = by_name[old_name]
    certificate.cert_name = new_name
    certificate.path = call.input.get("NewPath", certificate.path)
    tags = call.memory("credential tags")
    tags[new_name] = tags.pop(old_name, {})
    return {}
