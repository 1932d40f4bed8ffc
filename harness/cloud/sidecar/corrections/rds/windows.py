"""An instance's windows for backups and for maintenance."""

import re

from correcting import Call, Correction, Reply

from .kinds import motos_instance

windows = Correction(
    "rds",
    "windows",
    does="The backup window may begin where the maintenance window ends, and a default window avoids the other one.",
    evidence="API model: `CreateDBInstance.PreferredBackupWindow` only must not conflict; that they may touch, "
    "from memory.",
)
DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
MINUTES_IN_A_DAY = 24 * 60
# moto accepts the first of each together. The second is for when the first is taken.
BACKUP_WINDOWS = ["13:14-13:44", "03:14-03:44"]
MAINTENANCE_WINDOWS = ["wed:06:38-wed:07:08", "wed:20:38-wed:21:08"]
WINDOW = re.compile(r"(?:(\w{3}):)?(\d\d):(\d\d)-(?:(\w{3}):)?(\d\d):(\d\d)")


def minute_of_week(day: str | None, hour: str, minute: str) -> int:
    return DAYS.index(day or "mon") * MINUTES_IN_A_DAY + int(hour) * 60 + int(minute)


def minutes_of(window: str) -> set[int]:
    """The minutes of the day that it covers. Empty if it is malformed, or longer than a day."""
    match = WINDOW.fullmatch(window)
    if match is None:
        return set()
    start_day, start_hour, start_minute, end_day, end_hour, end_minute = match.groups()
    if any(day and day not in DAYS for day in (start_day, end_day)):
        return set()
    start = minute_of_week(start_day, start_hour, start_minute)
    end = minute_of_week(end_day, end_hour, end_minute)
    # A weekly window may run past the end of the week, and a daily one past midnight.
    period = 7 * MINUTES_IN_A_DAY if start_day else MINUTES_IN_A_DAY
    length = (end - start) % period
    if length > MINUTES_IN_A_DAY:
        return set()
    return {minute % MINUTES_IN_A_DAY for minute in range(start, start + length)}


def clear_of(other: str, choices: list[str]) -> str:
    return choices[0] if minutes_of(choices[0]).isdisjoint(minutes_of(other)) else choices[1]


@windows.on("CreateDBInstance", "ModifyDBInstance")
def allow_windows(call: Call) -> Reply:
    from moto.rds.utils import valid_preferred_maintenance_window as motos_objection

    backup = call.input.get("PreferredBackupWindow", "")
    maintenance = call.input.get("PreferredMaintenanceWindow", "").lower()
    is_in_a_cluster = "DBClusterIdentifier" in call.input
    if call.operation == "ModifyDBInstance":
        instance = motos_instance(call, call.input["DBInstanceIdentifier"])
        is_in_a_cluster = instance.db_cluster_identifier is not None
        backup = backup or instance.preferred_backup_window
        maintenance = maintenance or instance.preferred_maintenance_window
    if not motos_objection(maintenance or MAINTENANCE_WINDOWS[0], backup or BACKUP_WINDOWS[0]):
        return call.proceed()
    backup = backup or clear_of(maintenance, BACKUP_WINDOWS)
    maintenance = maintenance or clear_of(backup, MAINTENANCE_WINDOWS)
    are_long_enough = min(len(minutes_of(backup)), len(minutes_of(maintenance))) >= 30
    overlap = minutes_of(backup) & minutes_of(maintenance)
    if not are_long_enough or (overlap and not is_in_a_cluster):
        return call.proceed()

    # moto is given windows that it accepts, and the real ones are put in their place.
    call.input["PreferredMaintenanceWindow"] = clear_of(backup if is_in_a_cluster else "", MAINTENANCE_WINDOWS)
    if not is_in_a_cluster:
        call.input["PreferredBackupWindow"] = BACKUP_WINDOWS[0]
    reply = call.proceed()
    shown = reply["DBInstance"]
    instance = motos_instance(call, shown["DBInstanceIdentifier"])
    instance.preferred_maintenance_window = maintenance
    shown["PreferredMaintenanceWindow"] = maintenance
    if not is_in_a_cluster:
        instance.preferred_backup_window = backup
        shown["PreferredBackupWindow"] = backup
    return reply
