"""What the declaration of a user cannot say."""

from typing import Any

from correcting import Call, Correction, Object, Reply

USER = Object(key="Name", shown_by={"CreateUser": "User", "DescribeUsers": "Users", "UpdateUser": "User"})

passwords = Correction(
    "memorydb",
    "user-authentication",
    does="A user shows how it authenticates and how many passwords it has, but not the passwords.",
    evidence="API model: the shape `Authentication`.",
)


@passwords.on("CreateUser", "UpdateUser")
def count_passwords(call: Call) -> Reply:
    if mode := call.input.get("AuthenticationMode"):
        call.input["Authentication"] = {"Type": mode.get("Type"), "PasswordCount": len(mode.get("Passwords", []))}
    return call.proceed()


spelling = Correction(
    "memorydb",
    "access-string",
    does="An access string gains `off` unless it is on, `resetchannels` unless it names channels, "
    "and `-@all` unless it rules on all commands.",
    evidence="The AWS CLI's examples for `memorydb create-user` and `memorydb delete-user`. The exceptions are "
    "inferred from Redis's ACL rules, from memory.",
)


@spelling.amends(USER)
def respell(call: Call, user: dict[str, Any]) -> None:
    commands = [rule for rule in user["AccessString"].split() if rule.startswith(("+", "-"))]
    others = [rule for rule in user["AccessString"].split() if rule not in commands]
    if {"on", "off"}.isdisjoint(others):
        others.insert(0, "off")
    if not any(rule.startswith("&") or rule.endswith("channels") for rule in others):
        others.append("resetchannels")
    if {"+@all", "-@all"}.isdisjoint(commands):
        commands.insert(0, "-@all")
    user["AccessString"] = " ".join([*others, *commands])
