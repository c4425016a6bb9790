"""The manual's recipes under the real schedulers, over generated days with a drop among them."""

import os
import runpy
import subprocess
import sys
from datetime import date, datetime, time, timedelta, timezone
from pathlib import Path

import pytest

import kappa_expectations as kx
from tests.series.support import rows
from tests.support import ROOT

YESTERDAY = datetime.now(timezone.utc).date() - timedelta(days=1)
# The third day is over min_value, and only its drop fails it.
KAPPAS = {date(2025, 3, day): kappa for day, kappa in enumerate((0.9, 0.89, 0.7, 0.91), start=1)}
PASSES = [True, True, False, True]


@pytest.fixture
def history(tmp_path, monkeypatch):
    for day, kappa in {**KAPPAS, YESTERDAY: 0.72}.items():
        labels = rows(kappa).rename(columns={"a": "vendor_a", "b": "vendor_b"})
        labels.to_csv(tmp_path / f"labels_{day}.csv", index=False)
    monkeypatch.setenv("LABELS", str(tmp_path))
    monkeypatch.setenv("LABELS_HISTORY", str(tmp_path / "history"))
    return tmp_path / "history"


@pytest.fixture(scope="module")
def airflow(tmp_path_factory):
    settings = {
        "AIRFLOW_HOME": str(tmp_path_factory.mktemp("airflow")),
        "AIRFLOW__CORE__DAGS_FOLDER": str(ROOT / "examples/dags"),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
        "AIRFLOW__CORE__HOSTNAME_CALLABLE": "socket.gethostname",
        "SCARF_ANALYTICS": "false",
        "GX_ANALYTICS_ENABLED": "false",
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in settings.items():
            patch.setenv(name, value)
        subprocess.run(["airflow", "db", "migrate"], check=True, capture_output=True)
        yield


@pytest.mark.usefixtures("airflow")
@pytest.mark.parametrize("recipe", ["with_the_provider", "with_the_command"])
def test_an_airflow_dag_fails_on_the_day_of_the_drop(recipe, history):
    dag = runpy.run_path(str(ROOT / f"examples/dags/{recipe}.py"))["dag"]
    triggers = [datetime.combine(day + timedelta(days=1), time(), timezone.utc) for day in KAPPAS]
    runs = [dag.test(logical_date=trigger) for trigger in triggers]
    assert [run.state == "success" for run in runs] == PASSES
    assert dag.test(logical_date=None).state == "failed"
    kept = kx.history(history)
    assert list(kept.date.dt.date) == [*KAPPAS, YESTERDAY]
    assert list(kept.reasons) == [[], [], ["dropped"], [], ["dropped"]]


def test_a_dagster_asset_check_fails_on_the_day_of_the_drop(history, monkeypatch):
    monkeypatch.setenv("DAGSTER_DISABLE_TELEMETRY", "1")
    monkeypatch.setenv("GX_ANALYTICS_ENABLED", "false")
    import dagster

    recipe = runpy.run_path(str(ROOT / "examples/asset_check.py"))
    assets = [recipe["labels"], recipe["agreement"]]
    runs = [
        dagster.materialize(assets, partition_key=str(day), raise_on_error=False) for day in KAPPAS
    ]
    assert [run.success for run in runs] == PASSES
    [check] = runs[2].get_asset_check_evaluations()
    assert "fell by 0.195 from the baseline of 0.895" in check.description
    assert list(kx.history(history).success) == PASSES
