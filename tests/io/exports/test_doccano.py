import zipfile

import pytest

from kappa_expectations.io import UnreadableFileError
from kappa_expectations.io.exports import read_export
from tests.io.exports.support import answers, write


def members(folder, suffix=".jsonl", **files):
    return [write(folder / f"{name}{suffix}", records) for name, records in files.items()]


def test_items_are_matched_by_text_and_named_by_id(tmp_path):
    first = [{"id": 1, "text": "Oslo", "label": [[0, 4, "LOC"]]}]
    second = [
        {"id": 1, "data": "Rain", "label": []},
        {"id": 2, "data": "Oslo", "label": [[0, 3, "LOC"]]},
    ]
    export = read_export(members(tmp_path, a=first, b=second))
    spans = {("1", "a"): [[0, 4, "LOC"]], ("1 (2)", "b"): [], ("1", "b"): [[0, 3, "LOC"]]}
    assert answers(export) == {"label": ("spans", spans)}
    assert export.texts(["1", "1 (2)"]) == {"1": "Oslo", "1 (2)": "Rain"}


def test_a_project_with_relations_has_objects_for_spans(tmp_path):
    entity = {"id": 5, "label": "LOC", "start_offset": 0, "end_offset": 4}
    relation = {"id": 1, "from_id": 5, "to_id": 5, "type": "is"}
    record = {"id": 1, "text": "Oslo", "entities": [entity], "relations": [relation]}
    export = read_export(members(tmp_path, a=[record]))
    assert answers(export) == {"entities": ("spans", {("1", "a"): [[0, 4, "LOC"]]})}
    assert list(export.unmeasured) == ["relations"]


@pytest.mark.parametrize("suffix", [".json", ".csv"])
@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["x"], ("single", {("1", "a"): "x"})),
        (["x", "y"], ("set", {("1", "a"): ["x", "y"], ("1", "b"): []})),
    ],
)
def test_categories_are_sets_if_anyone_gave_two(tmp_path, suffix, given, expected):
    def file(labels):
        cell = "#".join(labels) if suffix == ".csv" else labels
        return [{"id": 1, "text": "Oslo", "label": cell, "Comments": ""}]

    paths = members(tmp_path, suffix, a=file(given), b=file([]))
    assert answers(read_export(paths)) == {"label": expected}


@pytest.mark.parametrize("packed", ["zip", "folder"])
def test_the_download_is_read_whole_without_its_idle_admin(tmp_path, packed):
    marked, blank = ([{"id": 1, "text": "Oslo", "label": label}] for label in ([[0, 4, "X"]], []))
    paths = members(tmp_path / "folder", admin=blank, a=marked, b=blank)
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as archive:
        for path in paths:
            archive.write(path, path.name)
        archive.writestr("__MACOSX/._a.jsonl", b"\0\5")
    export = read_export([tmp_path / {"zip": "download.zip", "folder": "folder"}[packed]])
    assert answers(export) == {"label": ("spans", {("1", "a"): [[0, 4, "X"]], ("1", "b"): []})}
    assert export.left_out == {"empty admin file": 1}


def test_files_of_one_name_are_different_raters_but_one_file_is_not(tmp_path):
    record = [{"id": 1, "text": "Oslo", "label": [[0, 4, "X"]]}]
    paths = [write(tmp_path / name / "all.jsonl", record) for name in "ab"]
    assert read_export(paths).questions[0].raters == list(map(str, paths))
    with pytest.raises(UnreadableFileError, match="given twice"):
        read_export([paths[0], tmp_path / "b/../a/all.jsonl"])


def test_an_early_export_names_the_user_on_each_span(tmp_path):
    marked = [{"label": 3, "start_offset": 0, "end_offset": end, "user": end} for end in (2, 4)]
    records = [{"id": 1, "text": "Rain", "annotations": []}]
    records += [{"id": 2, "text": "Oslo", "annotations": marked}]
    assert answers(read_export(members(tmp_path, file=records))) == {
        "annotations": ("spans", {("2", "2"): [[0, 2, 3]], ("2", "4"): [[0, 4, 3]]})
    }
