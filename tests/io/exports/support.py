"""Write small generated exports, and read them back."""

import csv
import json

from kappa_expectations.io.exports import read_export
from tests.support import real_file


def write(path, records):
    """In the form that the suffix names."""
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".csv":
        with path.open("w", newline="", encoding="utf-8") as file:
            names = list(dict.fromkeys(name for record in records for name in record))
            rows = csv.DictWriter(file, names)
            rows.writeheader()
            rows.writerows({name: _cell(cell) for name, cell in each.items()} for each in records)
    elif path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
    else:
        path.write_text(json.dumps(records, indent=1))
    return path


def _cell(value):
    return json.dumps(value) if isinstance(value, list | dict) else value


def read(path, records, **options):
    return read_export([write(path, records)], **options)


def answers(export):
    """For each question, its kind and each (item, rater)'s label."""
    return {
        question.name: (
            question.kind.value,
            {
                (item, rater): json.loads(label) if question.holds_lists else label
                for item, rater, label in zip(
                    question.items, question.raters, question.labels, strict=True
                )
            },
        )
        for question in export.questions
    }


def task(number, *annotations, text="Some text", **more):
    """A task of Label Studio."""
    return {"id": number, "data": {"id": 99, "text": text}, "annotations": annotations, **more}


def annotation(rater, values, **more):
    """`values` maps a question to its result's value, or to a list of them."""
    result = [
        {"from_name": name, "value": value}
        for name, given in values.items()
        for value in (given if isinstance(given, list) else [given])
    ]
    return {"completed_by": rater, "result": result, **more}


def real_exports():
    """Each entry of the public exports' answers, its files, and its options with their values."""
    index = real_file("exports/answers.json")
    for entry in json.loads(index.read_text()):
        expected = [(_options(name), value) for name, value in entry["expected"].items()]
        yield entry, [index.parent / name for name in entry["files"]], expected


def _options(figure):
    if figure == "f1_mean_of_pairs":
        return {"coefficient": "span_f1"}
    return {"coefficient": "krippendorff_alpha", "level": figure.removeprefix("alpha_")}
