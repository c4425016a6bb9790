"""Neither the engine nor the size changes a result. Each route is held to a whole frame's."""

from contextlib import ExitStack, nullcontext
from dataclasses import replace
from functools import cache

import pandas as pd
import pytest

from kappa_expectations.cli.inputs import open_inputs
from kappa_expectations.cli.reading import Input
from kappa_expectations.engines.files import FileSource
from kappa_expectations.engines.memory import MemorySource
from kappa_expectations.engines.query import QuerySource
from kappa_expectations.gate.check import Check
from kappa_expectations.gate.listing import Listing, with_disputes
from kappa_expectations.gate.outcome import count, evaluate
from kappa_expectations.io import Location, ReadOptions, RowFilter
from kappa_expectations.model import limits
from kappa_expectations.model.states import ScoreTally
from tests import routes
from tests.engines.compare import nearly
from tests.engines.conftest import EMBEDDED, QUERIED
from tests.engines.scenarios import ALPHA, SCENARIOS, in_layout, scores
from tests.io.support import saved_as
from tests.support import CASES, VALUES

FORMS = ["frame", "csv", "parquet"]
sizes = pytest.mark.parametrize("size", ["usual", "small"])


def check_of(fields):
    return Check.of({"min_value": 0.6, **fields}, first_feed="a")


def held(form, frames, check, folder):
    if form == "frame":
        return MemorySource(frames[0], tuple(frames[1:]))
    paths = [saved_as(folder, frame, f"{at}.{form}") for at, frame in enumerate(frames)]
    inputs = [Input(Location.of(path), ReadOptions(), path.stem) for path in paths]
    return open_inputs(inputs, [check], RowFilter(), ["id"])


def queried(host, frames, stack):
    first, *others = (stack.enter_context(host.table(frame)) for frame in frames)
    return QuerySource(first, tuple(others))


def result_of(source, check):
    outcome = evaluate(check, count(source, check.counted_layout))
    return with_disputes(outcome, Listing("COMPLETE", ["id"]), lambda: nullcontext(source)).result


def resize(size, monkeypatch):
    for module, name, small in routes.SMALL if size == "small" else ():
        monkeypatch.setattr(module, name, small)


@cache
def prepared(name):
    frames, fields, expected = SCENARIOS[name]()
    check = check_of(fields)
    return frames, check, expected, result_of(held("frame", frames, check, None), check)


def assert_conforms(name, size, monkeypatch, open_source):
    frames, check, expected, whole = prepared(name)
    resize(size, monkeypatch)
    source = open_source(frames, check)
    result = result_of(source, check)
    found = {**result["details"], "value": result["observed_value"]}
    for field, wanted in expected.items():
        if field == "says":
            assert wanted in found["summary"]
        elif field == "finds":
            assert wanted in [finding["code"] for finding in found["findings"]]
        else:
            assert found[field] == nearly(wanted), found["summary"]
    # A file is called by its name, and shows a number in a message as it is written.
    if not (isinstance(source, FileSource) and name.startswith(("a_bad_weight", "one_column"))):
        assert result == nearly(whole)


@sizes
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", SCENARIOS)
def test_frames_and_files(name, form, size, monkeypatch, tmp_path):
    assert_conforms(name, size, monkeypatch, lambda *given: held(form, *given, tmp_path))


@pytest.mark.engines(*EMBEDDED)
@pytest.mark.parametrize("name", SCENARIOS)
def test_queries_with_small_states(host, name, monkeypatch):
    with ExitStack() as stack:
        assert_conforms(name, "usual", monkeypatch, lambda frames, _: queried(host, frames, stack))


@pytest.mark.engines(*QUERIED)
@pytest.mark.parametrize("name", SCENARIOS)
def test_queries_with_streamed_states(host, name, monkeypatch):
    with ExitStack() as stack:
        assert_conforms(name, "small", monkeypatch, lambda frames, _: queried(host, frames, stack))


@pytest.mark.parametrize(("form", "size"), [("csv", "small"), ("parquet", "usual")])
@pytest.mark.parametrize("case", VALUES, ids=lambda case: case["name"])
def test_reference_values_in_files(case, form, size, monkeypatch, tmp_path):
    resize(size, monkeypatch)
    frame = pd.DataFrame(case["rows"], columns=case["raters"]).assign(n=case["counts"], id=0)
    for expected in (each for each in case["expected"] if each["statistic"] != "max_kappa"):
        fields = {"column_list": case["raters"], "count_column": "n", "labels": case["categories"]}
        fields |= {"coefficient": expected["statistic"], "weights": expected["weights"]}
        check = check_of({**fields, "level": expected.get("level", "nominal")})
        outcome = evaluate(check, count(held(form, [frame], check, tmp_path), check.counted_layout))
        assert outcome.observed_value == pytest.approx(expected["value"], abs=1e-9), expected


@sizes
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_awkward_cases_in_files(case, size, monkeypatch, tmp_path):
    resize(size, monkeypatch)
    check = Check.of(case["kwargs"])
    source = held("parquet", [pd.DataFrame(case["data"])], check, tmp_path)
    outcome = evaluate(check, count(source, check.counted_layout))
    assert outcome.success == case["success"]
    assert outcome.observed_value == pytest.approx(case.get("value", outcome.observed_value))
    assert "reason" not in case or case["reason"] in outcome.details["reasons"]


@pytest.mark.engines(*EMBEDDED)
@pytest.mark.parametrize("method", [ALPHA, {"coefficient": "icc2"}], ids=["alpha", "icc"])
@pytest.mark.parametrize("raters", ["ab", "abc"])
def test_scores_are_summed_where_that_will_do(host, raters, method, monkeypatch, tmp_path):
    frame = scores(len(raters))
    frame.iloc[-50:, 0] = None
    resize("small", monkeypatch)
    sources = []
    with ExitStack() as stack:
        for layout in ["wide", "long", "feeds"][: 5 - len(raters)]:
            frames, fields = in_layout(layout, frame, raters)
            check = check_of({**fields, **method})
            sources.append((queried(host, frames, stack), check))
            if layout == "wide":
                sources += [(held(form, frames, check, tmp_path), check) for form in FORMS]
        kept = evaluate(check, MemorySource(frames[0], tuple(frames[1:])).count(check.layout))
        monkeypatch.setattr(limits, "PATTERNS", replace(limits.PATTERNS, most=100))
        for source, check in sources:
            state = source.count(check.counted_layout)
            assert isinstance(state, ScoreTally)
            summed = evaluate(check, state)
            assert summed.observed_value == nearly(kept.observed_value)
            for field in ("confidence_interval", "n_items", "left_out"):
                assert summed.details[field] == nearly(kept.details[field])
