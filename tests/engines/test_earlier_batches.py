"""With no run stored, a baseline is measured on the asset's earlier days, on each engine."""

import great_expectations as gx
import pandas as pd
import pytest

from tests.engines.hosts import Files, new_name
from tests.series.support import DATED, counts, day, gate, in_table_on, on
from tests.support import details

DAYS = {at: counts(kappa, day=[day(at)] * 4) for at, kappa in enumerate((0.91, 0.89, 0.7, 0.2), 1)}


def daily(host):
    if not isinstance(host, Files):
        return host.asset(pd.concat(DAYS.values())).add_batch_definition_daily("daily", "day")
    for number, frame in DAYS.items():
        frame.to_parquet(host.folder / f"{day(number)}.parquet")
    asset = host.source.add_parquet_asset(new_name())
    return asset.add_batch_definition_daily("daily", regex=rf"{DATED}\.parquet")


# GX itself finds no partitions in DuckDB.
@pytest.mark.engines("pandas", "sqlite", "postgresql", "mariadb", "spark")
def test_earlier_days_are_measured_and_the_batch_stays_the_one_that_is_validated(host):
    batch = daily(host).get_batch(on(3) if isinstance(host, Files) else in_table_on(3))
    suite = gx.ExpectationSuite("s", [gate(), gate(max_drop=0.3)])
    fallen, allowed = batch.validate(suite).results
    assert details(fallen)["baseline"] == {"value": pytest.approx(0.9), "runs": 2}
    assert (details(fallen)["reasons"], details(allowed)["reasons"]) == (["dropped"], [])
    assert allowed.result["observed_value"] == pytest.approx(0.7)
