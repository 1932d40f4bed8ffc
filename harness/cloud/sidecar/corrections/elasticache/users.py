"""Users, and their place in the declared user groups."""

from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply

USER = Object(key="UserId", shown_by={"CreateUser": "", "DescribeUsers": "Users", "ModifyUser": ""})

spelling = Correction(
    "elasticache",
    "user-spelling",
    does="An access string without a rule for all commands gains `-@all`, "
    "and no-password-required reads as no-password.",
    evidence="Pull request 488 of go-to-k/cdk-real-drift, which reports the former. API model: `AuthenticationType`.",
)


@spelling.amends(USER)
def respell(call: Call, user: dict[str, Any]) -> None:
    rules = user["AccessString"].split()
    if {"+@all", "-@all", "allcommands", "nocommands"}.isdisjoint(rules):
        commands = [rule for rule in rules if rule.startswith(("+", "-"))]
        others = [rule for rule in rules if rule not in commands]
        user["AccessString"] = " ".join([*others, "-@all", *commands])
    if user["Authentication"].get("Type") == "no-password-required":
        user["Authentication"]["Type"] = "no-password"


users = Correction(
    "elasticache",
    "users",
    does="A user can be changed, and can be added to groups and removed from them.",
    evidence="API model: `ModifyUser` and `ModifyUserGroup`.",
)


@users.on("ModifyUser")
def modify_user(call: Call) -> Reply:
    user = call.backend().users.get(call.input["UserId"])
    if user is None:
        raise AwsError("UserNotFound", f"User {call.input['UserId']} not found.")
    access = call.input.get("AccessString", user.access_string)
    user.access_string = f"{access} {call.input.get('AppendAccessString', '')}".strip()
    user.engine = call.input.get("Engine", user.engine)
    mode = call.input.get("AuthenticationMode", {})
    passwords = call.input.get("Passwords") or mode.get("Passwords", [])
    if passwords or mode or call.input.get("NoPasswordRequired"):
        user.passwords = passwords
        user.authentication_type = "password" if passwords else mode.get("Type", "no-password-required")
    user.no_password_required = user.authentication_type == "no-password-required"
    return dict(call.ask("DescribeUsers", {"UserId": user.id})["Users"][0])


@users.on("DescribeUsers")
def describe_users(call: Call) -> Reply:
    reply = call.proceed()
    groups = call.memory("user_group").values()
    for user in reply["Users"]:
        user["UserGroupIds"] = [group["UserGroupId"] for group in groups if user["UserId"] in group["UserIds"]]
    return reply


@users.on("ModifyUserGroup")
def change_members(call: Call) -> Reply:
    group = call.memory("user_group").get((call.input["UserGroupId"],), {})
    ids = dict.fromkeys([*group.get("UserIds", []), *call.input.get("UserIdsToAdd", [])])
    call.input["UserIds"] = [id for id in ids if id not in call.input.get("UserIdsToRemove", [])]
    return call.proceed()
