"""Generated days whose kappa is known exactly, and short ways to gate them."""

import json
from datetime import date, timedelta
from fractions import Fraction

import great_expectations as gx
import pandas as pd

import kappa_expectations as kx
from tests.report.support import command
from tests.support import quiet_context

DATED = r"(?P<year>\d{4})-(?P<month>\d{2})-(?P<day>\d{2})"
GATE = {"column_A": "a", "column_B": "b", "count_column": "n", "min_value": 0.5}
DRIFT = {"baseline": "history", "max_drop": 0.05}
FLAGS = ["--column", "a", "--column", "b", "--count-column", "n", "--min", 0.5]


def counts(kappa, n_items=2_000_000, **columns):
    """Both raters split evenly, so kappa is 1 less four times each off-diagonal cell's share."""
    wrong = round(n_items * (1 - Fraction(str(kappa))) / 4)
    n = [n_items // 2 - wrong, wrong, wrong, n_items // 2 - wrong]
    return pd.DataFrame({"a": list("xxyy"), "b": list("xyxy"), "n": n, **columns})


def rows(kappa, n_items=2000):
    table = counts(kappa, n_items)
    return table.loc[table.index.repeat(table.n), ["a", "b"]].assign(id=range(n_items))


def day(number):
    """Day 1 is 1 March 2025."""
    return date(2025, 3, 1) + timedelta(days=number - 1)


def on(number):
    """As text, which every version of GX takes for files."""
    return dict(zip(("year", "month", "day"), str(day(number)).split("-"), strict=True))


def in_table_on(number):
    return {name: int(part) for name, part in on(number).items()}


def gate(**options):
    return kx.ExpectColumnPairKappaToBeBetween(**GATE | DRIFT | options)


def checked(file, *flags):
    """The details of `check`, whose exit status must go with them."""
    done = command("check", file, *FLAGS, "--format", "json", *flags)
    assert done.exit_code in (0, 1), done.output
    details = json.loads(done.stdout)["results"][0]["result"]["details"]
    assert done.exit_code == bool(details["reasons"])
    return details


class Site:
    """A folder of daily files, and a context that is opened anew as a scheduled script would."""

    def __init__(self, root, mode="file"):
        self.root, self.data = root, root / "data"
        self.data.mkdir(parents=True, exist_ok=True)
        (self.data / "README").write_text("GX refuses an empty folder.")
        self.context = quiet_context(
            mode=mode, **{"project_root_dir": root} if mode == "file" else {}
        )
        sources = self.context.data_sources
        self.files = sources.add_or_update_pandas_filesystem("files", base_directory=self.data)
        self.asset = self.files.add_csv_asset("feed")

    def write(self, days, name="feed"):
        """From each day's number to its kappa or its frame."""
        for number, given in days.items():
            frame = given if isinstance(given, pd.DataFrame) else counts(given)
            frame.to_csv(self.data / f"{name}_{day(number)}.csv", index=False)

    def daily(self, days, name="feed"):
        self.write(days, name)
        return self.asset.add_batch_definition_daily(name, regex=rf"{name}_{DATED}.*\.csv")

    def frames(self):
        asset = self.context.data_sources.add_pandas("frames").add_dataframe_asset("frame")
        return asset.add_batch_definition_whole_dataframe("whole")

    def validation(self, data, *gates):
        suite = gx.ExpectationSuite("agreement", list(gates or [gate()]))
        definition = gx.ValidationDefinition(name="agreement", data=data, suite=suite)
        return self.context.validation_definitions.add_or_update(definition)

    def run(self, data, parameters=None, **options):
        return self.run_all(data, parameters, gate(**options))[0]

    def run_all(self, data, parameters, *gates):
        """Each gate's details, with the suite saved afresh."""
        results = self.validation(data, *gates).run(batch_parameters=parameters).results
        assert all(each.result for each in results), [each.exception_info for each in results]
        return [each.result["details"] for each in results]
