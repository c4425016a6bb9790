import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from kappa_expectations.io.exports import read_export
from tests.io.exports.support import answers, read, write


def test_a_nested_response_shows_its_kind_by_its_shape(tmp_path):
    values = {
        "tone": ["warm", "cold"],
        "stars": [4, 5],
        "tags": [["a"], []],
        "names": [[{"label": "ORG", "start": 0, "end": 4}], []],
        "why": ["It reads well", "Too long for me"],
        "ranks": [[{"value": "x", "rank": 1}]] * 2,
        "order": [["x", "y"], ["y", "x"]],
    }
    responses = {
        name: [{"value": value, "user_id": user} for value, user in zip(two, "uv", strict=True)]
        for name, two in values.items()
    }
    record = {"id": "r", "fields": {"title": "Acme", "body": "Acme grew"}, "status": "pending"}
    record |= {"responses": responses, "suggestions": {"tone": {"value": "warm"}}}
    export = read(tmp_path / "records.json", [record, {"id": "s", "fields": {}, "responses": {}}])
    assert {name: (kind, [*given.values()]) for name, (kind, given) in answers(export).items()} == {
        "tone": ("single", ["warm", "cold"]),
        "stars": ("ordinal", [4, 5]),
        "tags": ("set", [["a"], []]),
        "names": ("spans", [[[0, 4, "ORG"]], []]),
    }
    assert list(export.unmeasured) == ["why", "ranks", "order"]
    assert export.left_out == {"suggestion": 1, "unanswered record": 1}
    assert export.texts(["r"]) == {"r": "Acme grew\n\ntitle: Acme"}


@pytest.mark.parametrize("name", ["records.json", "train.parquet"])
def test_only_submitted_responses_count_when_flattened(tmp_path, name):
    keys = ["id", "tone.responses", "tone.responses.users", "tone.responses.status"]
    rows = [
        ["s", None, None, None],
        ["r", ["x", "y", "z"], ["u", "v", "w"], ["submitted", "draft", "discarded"]],
    ]
    records, path = [dict(zip(keys, row, strict=True)) for row in rows], tmp_path / name
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(records), path)
    else:
        write(path, records)
    export = read_export([path])
    assert answers(export) == {"tone": ("single", {("r", "u"): "x"})}
    assert export.left_out == {"unanswered record": 1, "draft": 1, "discarded response": 1}


def test_the_servers_form_has_a_response_for_each_user(tmp_path):
    responses = [
        {"user_id": user, "status": status, "values": {"tone": {"value": "x"}}}
        for user, status in [("u", "submitted"), ("v", "draft")]
    ]
    export = read(tmp_path / "records.json", [{"id": "r", "fields": {}, "responses": responses}])
    assert answers(export) == {"tone": ("single", {("r", "u"): "x"})}
