import json

import pytest
from jsonschema import Draft202012Validator

from tests.helpers import JOIN, LONG, PAIR, gate, melted, panel
from tests.model import schema
from tests.support import ROOT

SHIPPED = json.loads(schema.SHIPPED.read_text())
PANEL = {"column_list": ["a", "b", "c"]}


def test_the_shipped_schema_follows_the_typed_result():
    Draft202012Validator.check_schema(SHIPPED)
    assert schema.of_details() == SHIPPED, "run `make schema`"


@pytest.mark.parametrize(
    "fields",
    [
        {**PAIR, "segment_by": ["desk"], "baseline": 0.99, "max_drop": 0},
        {**PAIR, "column_B": "absent"},
        {**PANEL, "for_each": ["label", "rater", "rater_pair"], "reference": "a"},
        {**PANEL, "coefficient": "icc2"},
        {**PANEL, "candidate": "c"},
        {**LONG, "coefficient": "krippendorff_alpha", "level": "ordinal"},
        JOIN,
    ],
    ids=str,
)
def test_details_fit_the_schema(fields):
    frame = panel(0, 200, gaps=0.1)
    frame = melted(frame) if "rater_column" in fields else frame.assign(desk=frame.index % 3)
    frame = frame.assign(id=frame.index)
    other = frame[5:] if fields is JOIN else None
    details = gate(frame, other, **fields, min_value=0.8, listing=["COMPLETE"]).details
    Draft202012Validator(SHIPPED).validate(details)
    assert details["format_version"] == 2


@pytest.mark.parametrize("release", sorted(ROOT.glob("fixtures/stored/*")), ids=lambda p: p.name)
def test_stored_results_fit_the_schema(release):
    files = list(release.glob("gx/results/**/*.json"))
    assert files
    for file in files:
        for result in json.loads(file.read_text())["results"]:
            details = result["result"]["details"]
            Draft202012Validator(SHIPPED).validate(details)
            assert details.keys() <= SHIPPED["properties"].keys()
