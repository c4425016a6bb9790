"""Data, results and projects for the report tests."""

import json

import great_expectations as gx
import numpy as np
import pandas as pd
from click.testing import CliRunner

import kappa_expectations as kx
from kappa_expectations.cli import main
from tests.support import pandas_batch, quiet_context

HOSTILE = [
    "<script>document.title='ran'</script>",
    "<img src=x onerror=document.title='ran'>",
    "[red]x[/red]",
    "$x $$y",
    "{{x}}",
    "a|b",
    "<!channel> @here",
    "=1+1",
    "**bold** :tada:",
]
ESCAPE = "\x1b[2Jwiped"


def from_table(table, labels=("no", "yes"), columns=("a", "b")):
    rows = [
        (labels[row], labels[column])
        for row, counts in enumerate(table)
        for column, count in enumerate(counts)
        for _ in range(count)
    ]
    return pd.DataFrame(rows, columns=list(columns)).reset_index(names="id")


# Both raters split evenly, so chance agreement is 0.5: kappa is 0.4 for POOR and 0.9 for GOOD.
POOR = from_table([[35, 15], [15, 35]])
GOOD = from_table([[95, 5], [5, 95]])


def generated(labels, error_rates, items=600):
    """Each rater copies a true label, and guesses at their error rate."""
    random = np.random.default_rng(7)
    truth = random.choice(labels, items)
    ratings = {
        rater: np.where(random.random(items) < rate, random.choice(labels, items), truth)
        for rater, rate in error_rates.items()
    }
    return pd.DataFrame(ratings).reset_index(names="id")


def pair(**options):
    fields = {"column_A": "a", "column_B": "b", "min_value": 0.6}
    return kx.ExpectColumnPairKappaToBeBetween(**fields | options)


def stored(frame, *expectations, level="SUMMARY"):
    suite = gx.ExpectationSuite("vendors", expectations=list(expectations))
    result_format = {"result_format": level, "unexpected_index_column_names": ["id"]}
    result = pandas_batch(frame).validate(suite, result_format=result_format)
    return json.loads(json.dumps(result.to_json_dict()))


def hostile_frame():
    """Its second rater's name, its labels, its segments and its ids are all markup."""
    frame = generated([*HOSTILE, ESCAPE], {"a": 0.1, HOSTILE[1]: 0.8, "c": 0.1})
    ids = [f"{HOSTILE[0]}{at}" for at in frame.id]
    return frame.assign(id=ids, part=[HOSTILE[0], ESCAPE] * (len(frame) // 2))


def hostile_gates():
    return [
        pair(column_B=HOSTILE[1], segment_by="part"),
        kx.ExpectMulticolumnAgreementToBeBetween(column_list=["a", HOSTILE[1], "c"], min_value=0.9),
        pair(labels=["x", "y"]),
    ]


def command(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


class Project:
    """A file context in `root`, the working directory, with CSV files in a relative folder."""

    def __init__(self, root):
        self.root = root
        (root / "data").mkdir()
        (root / "data" / "README").write_text("GX refuses an empty folder.")
        self.context = quiet_context(mode="file", project_root_dir=root)
        source = self.context.data_sources.add_pandas_filesystem("files", base_directory="data")
        self.asset = source.add_csv_asset("labels")

    def file(self, name, frame):
        frame.to_csv(self.root / "data" / f"{name}.csv", index=False)
        return self.asset.add_batch_definition_path(name, path=f"{name}.csv")

    def monthly(self, **frames):
        for month, frame in frames.items():
            frame.to_csv(self.root / "data" / f"2024-{month[1:]}.csv", index=False)
        regex = r"(?P<year>\d{4})-(?P<month>\d{2})\.csv"
        return self.asset.add_batch_definition_monthly("monthly", regex=regex)

    def checkpoint(self, batches, expectations, name="gate", **options):
        context = self.context
        suite = context.suites.add(gx.ExpectationSuite(f"{name}_suite", expectations=expectations))
        definitions = [
            context.validation_definitions.add(
                gx.ValidationDefinition(name=f"{name}_{batch.name}", data=batch, suite=suite)
            )
            for batch in batches
        ]
        return context.checkpoints.add(
            gx.Checkpoint(name=name, validation_definitions=definitions, **options)
        )
