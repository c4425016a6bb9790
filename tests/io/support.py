"""Small generated files, and the command run in this process."""

import csv
import json

import openpyxl
import pandas as pd
import pytest
from click.testing import CliRunner

from kappa_expectations.cli import main

PAIR = ["--column", "vendor_a", "--column", "vendor_b", "--min", "0.3"]
ICC = ["--column", "a", "--column", "b", "--coefficient", "icc3", "--min", "0.3"]
# They agree on 35 of 50 items where chance gives 25, so kappa is 10 / 25.
LABELS = [("None", "None")] * 20 + [("None", "007")] * 5 + [("007", "None")] * 10
LABELS += [("007", "007")] * 15
KAPPA = 0.4
HEADER = ("id", "vendor_a", "vendor_b")
ITEMS = [(at, *labels) for at, labels in enumerate(LABELS)]
ROWS = [f"{at},{a},{b}" for at, (a, b) in enumerate(LABELS)]
CLEAN = "\n".join(["id,vendor_a,vendor_b", *ROWS, ""])
FRAME = pd.DataFrame(LABELS, columns=["vendor_a", "vendor_b"]).reset_index(names="id")
# The variances are 5/3 and the covariance is 1, so ICC(3,1) is 0.6.
SCORES = "id;a;b\nw;1,5;2,5\nx;2,5;1,5\ny;3,5;4,5\nz;4,5;3,5\n"

MESSY = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bom": f"\ufeff{CLEAN}",
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.strip(),
    "blank lines": CLEAN.replace("\n7,", "\n\n  \n7,") + "\n\n",
    "bare separators": CLEAN.replace("\n7,", "\n,,\n7,") + ",,\n" * 20,
    "title": f"Labels for March\n\n{CLEAN}",
    "export details": f'Exported,2027-01-02\n"By\nline",tool\n{CLEAN}',
    "separator line": f"sep=;\n{CLEAN.replace(',', ';')}",
    "header case and spaces": CLEAN.replace("vendor_a,vendor_b", " Vendor_A ,VENDOR B "),
    "quoted and padded": '"' + CLEAN.strip().replace(",", '", "').replace("\n", '"\n"') + '"\n',
    "quotes in another column": CLEAN.replace("\n7,", '\n5" tall,').replace("\n8,", '\n"a\n""b",'),
    "trailing separator": CLEAN.replace("\n", ",\n"),
}


def written(folder, content, name="labels.csv"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def saved_as(folder, frame, name):
    path = folder / name
    if ".parquet" in name:
        frame.to_parquet(path)
    elif name.endswith(".xlsx"):
        frame.to_excel(path, index=False)
    elif ".json" in name:
        frame.to_json(path, orient="records", lines=".jsonl" in name, double_precision=15)
    else:
        frame.to_csv(path, index=False, sep="\t" if ".tsv" in name else ",")
    return path


def rows_as(folder, rows, name="labels.csv", **dialect):
    path = folder / name
    if name.endswith(".xlsx"):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(list(row))
        book.save(path)
    else:
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, **dialect).writerows(rows)
    return path


def invoke(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def checked(*arguments):
    """The details of a check that reached a verdict, with its value and any listed disputes."""
    done = invoke("check", *arguments, "--format", "json")
    assert done.exit_code in (0, 1), done.output
    suite = json.loads(done.stdout)
    assert suite["success"] == (done.exit_code == 0)
    result = suite["results"][0]["result"]
    return {**result, **result["details"], "value": result["observed_value"]}


def assert_clean(path, *flags):
    """The result is that of the fifty items and no others."""
    found = checked(path, *PAIR, *flags)
    assert (found["value"], found["n_items"], found["coverage"]) == (pytest.approx(KAPPA), 50, 1)


def refused(*arguments):
    done = invoke("check", *arguments)
    assert done.exit_code == 2, done.output
    return done.stderr
