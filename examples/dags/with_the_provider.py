import os
from datetime import datetime, timedelta

from airflow.sdk import DAG
from great_expectations_provider.operators.validate_batch import GXValidateBatchOperator

import kappa_expectations as kx


def daily_labels(context):
    files = context.data_sources.add_pandas_filesystem("files", base_directory=os.environ["LABELS"])
    return files.add_csv_asset("labels").add_batch_definition_daily(
        "daily", regex=r"labels_(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)\.csv"
    )


def gate(context):
    return kx.ExpectColumnPairKappaToBeBetween(
        column_A="vendor_a",
        column_B="vendor_b",
        min_value=0.6,
        baseline="history",
        max_drop=0.05,
        history=os.environ["LABELS_HISTORY"],
    )


def choose_the_day(context):
    """The day before the trigger. The operator does not template its batch parameters."""
    run = context["dag_run"]
    day = (run.logical_date or run.run_after) - timedelta(days=1)
    context["task"].batch_parameters = {"year": day.year, "month": day.month, "day": day.day}


with DAG("agreement_by_provider", schedule="@daily", start_date=datetime(2025, 1, 1)) as dag:
    GXValidateBatchOperator(
        task_id="agreement",
        configure_batch_definition=daily_labels,
        configure_expectations=gate,
        pre_execute=choose_the_day,
    )
