from datetime import datetime, timedelta

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG


def day_of(run):
    """The day before the trigger. A manual run may have no logical date."""
    return (run.logical_date or run.run_after).date() - timedelta(days=1)


with DAG(
    "agreement_by_command",
    schedule="@daily",
    start_date=datetime(2025, 1, 1),
    user_defined_macros={"day_of": day_of},
) as dag:
    BashOperator(
        task_id="agreement",
        bash_command=(
            'kappa-expectations check "$LABELS/labels_{{ day_of(dag_run) }}.csv"'
            " --column vendor_a --column vendor_b --min 0.6"
            ' --baseline history --max-drop 0.05 --history "$LABELS_HISTORY"'
        ),
    )
