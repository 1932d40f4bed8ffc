"""The domain that a repository is made in."""

from correcting import AwsError, Call, Correction, Reply, found_at

owners = Correction(
    "codeartifact",
    "repository-domain",
    does="A repository needs a domain of the owner that it names. No other account shares one.",
    evidence="API model: `domainOwner` and the errors of `CreateRepository`. The message: public logs.",
)


@owners.on("CreateRepository")
def require_domain(call: Call) -> Reply:
    domain = call.input["domain"]
    owner = call.input.get("domainOwner", call.account)
    if owner != call.account or domain not in found_at(call.ask("ListDomains", {}), "domains.name"):
        message = f"Domain not found. Domain '{domain}' owned by account '{owner}' does not exist."
        raise AwsError("ResourceNotFoundException", message)
    return call.proceed()
