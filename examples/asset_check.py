import os
from datetime import date

import dagster as dg
import great_expectations as gx

import kappa_expectations as kx

days = dg.DailyPartitionsDefinition(start_date="2025-01-01")


@dg.asset(partitions_def=days)
def labels() -> None:
    """Your own step, which writes the day's file."""


@dg.asset_check(asset=labels, partitions_def=days, blocking=True)
def agreement(context: dg.AssetCheckExecutionContext) -> dg.AssetCheckResult:
    sources = gx.get_context(mode="ephemeral").data_sources
    files = sources.add_pandas_filesystem("files", base_directory=os.environ["LABELS"])
    daily = files.add_csv_asset("labels").add_batch_definition_daily(
        "daily", regex=r"labels_(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)\.csv"
    )
    gate = kx.ExpectColumnPairKappaToBeBetween(
        column_A="vendor_a",
        column_B="vendor_b",
        min_value=0.6,
        baseline="history",
        max_drop=0.05,
        history=os.environ["LABELS_HISTORY"],
    )
    day = date.fromisoformat(context.partition_key)
    found = daily.get_batch({"year": day.year, "month": day.month, "day": day.day}).validate(gate)
    return dg.AssetCheckResult(
        passed=found.success,
        description=found.result.get("details", {}).get("summary") or str(found.exception_info),
    )
