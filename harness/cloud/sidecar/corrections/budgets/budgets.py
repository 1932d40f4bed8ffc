"""A budget's defaults, and its notifications, which are kept inside the declared budget."""

from datetime import UTC, datetime
from typing import Any

from correcting import AwsError, Call, Correction, Object, Reply

BUDGET = Object(key="BudgetName", shown_by={"DescribeBudget": "Budget", "DescribeBudgets": "Budgets"})
COST_TYPES = {
    "IncludeTax": True,
    "IncludeSubscription": True,
    "IncludeRefund": True,
    "IncludeCredit": True,
    "IncludeUpfront": True,
    "IncludeRecurring": True,
    "IncludeOtherSubscription": True,
    "IncludeSupport": True,
    "IncludeDiscount": True,
    "UseBlended": False,
    "UseAmortized": False,
}
MONTHS_IN = {"MONTHLY": 1, "QUARTERLY": 3, "ANNUALLY": 12}


def start_of_period(time_unit: str) -> datetime:
    today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    if time_unit not in MONTHS_IN:
        return today
    return today.replace(day=1, month=today.month - (today.month - 1) % MONTHS_IN[time_unit])


@Correction(
    "budgets",
    "budget-defaults",
    does="A budget runs from the start of its period until 2087, has default cost types, and has a decimal limit.",
    evidence="API model: the documentation of `TimePeriod` and `CostTypes`. The limit: cloud-custodian's recording "
    "`test_budget_query`.",
).amends(BUDGET)
def add_defaults(_call: Call, budget: dict[str, Any]) -> None:
    period = budget.setdefault("TimePeriod", {})
    period.setdefault("Start", start_of_period(budget["TimeUnit"]))
    period.setdefault("End", datetime(2087, 6, 15, tzinfo=UTC))
    if budget["BudgetType"] == "COST" and "Metrics" not in budget:
        budget["CostTypes"] = COST_TYPES | budget.get("CostTypes", {})
    if "BudgetLimit" in budget:
        budget["BudgetLimit"]["Amount"] = str(float(budget["BudgetLimit"]["Amount"]))


notifications = Correction(
    "budgets",
    "notifications",
    does="A budget's notifications and their subscribers can be added, listed and deleted.",
    evidence="API model: the shapes of `CreateNotification` and `DescribeSubscribersForNotification`.",
)


def entries_of(call: Call) -> list[dict[str, Any]]:
    name = call.input["BudgetName"]
    budget = call.memory("budget").get((name,))
    if budget is None:
        raise AwsError("NotFoundException", f"The budget {name} does not exist.")
    entries: list[dict[str, Any]] = budget.setdefault("NotificationsWithSubscribers", [])
    return entries


def condition_of(notification: dict[str, Any]) -> list[Any]:
    comparison = [notification[member] for member in ("NotificationType", "ComparisonOperator", "Threshold")]
    return [*comparison, notification.get("ThresholdType", "PERCENTAGE")]


def entry_meant(call: Call) -> dict[str, Any]:
    for entry in entries_of(call):
        if condition_of(entry["Notification"]) == condition_of(call.input["Notification"]):
            return entry
    raise AwsError("NotFoundException", "The notification does not exist.")


@notifications.on("CreateNotification")
def create_notification(call: Call) -> Reply:
    entries = entries_of(call)
    if condition_of(call.input["Notification"]) in [condition_of(entry["Notification"]) for entry in entries]:
        raise AwsError("DuplicateRecordException", "The notification already exists.")
    entries.append({"Notification": call.input["Notification"], "Subscribers": call.input["Subscribers"]})
    return {}


@notifications.on("DeleteNotification")
def delete_notification(call: Call) -> Reply:
    entries_of(call).remove(entry_meant(call))
    return {}


@notifications.on("DescribeNotificationsForBudget")
def list_notifications(call: Call) -> Reply:
    return {"Notifications": [entry["Notification"] | {"NotificationState": "OK"} for entry in entries_of(call)]}


@notifications.on("DescribeSubscribersForNotification")
def list_subscribers(call: Call) -> Reply:
    return {"Subscribers": entry_meant(call)["Subscribers"]}
