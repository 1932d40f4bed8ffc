"""An account's settings."""

from datetime import UTC, datetime

from correcting import Call, Correction, Reply

# Others are shown with an empty value until they are set.
SETTING_DEFAULTS = {
    "/ssm/documents/console/public-sharing-permission": "Enable",
    "/ssm/managed-instance/activation-tier": "standard",
    "/ssm/parameter-store/default-parameter-tier": "Standard",
    "/ssm/parameter-store/high-throughput-enabled": "false",
}


@Correction(
    "ssm",
    "service-settings",
    does="A service setting is named by its path or its ARN, and is Customized from an update until it is reset.",
    evidence="API model: the documentation of `ServiceSetting.Status` and `ResetServiceSetting`. The defaults are from"
    " AWS's documentation, from memory.",
).on("GetServiceSetting", "UpdateServiceSetting", "ResetServiceSetting")
def service_setting(call: Call) -> Reply:
    path = call.input["SettingId"].rpartition(":servicesetting")[2]
    values = call.memory("service settings")
    if call.operation == "UpdateServiceSetting":
        values[path] = {"SettingValue": call.input["SettingValue"], "LastModifiedDate": datetime.now(UTC)}
        return {}
    if call.operation == "ResetServiceSetting":
        values.pop(path, None)
    setting = {
        "SettingId": path,
        "ARN": f"arn:{call.partition}:ssm:{call.region}:{call.account}:servicesetting{path}",
        "SettingValue": SETTING_DEFAULTS.get(path, ""),
        "Status": "Customized" if path in values else "Default",
    }
    return {"ServiceSetting": setting | values.get(path, {})}
