import json
import tracemalloc

import pytest

from kappa_expectations.io import UnreadableFileError
from kappa_expectations.io.exports import NotAnExportError, read_export
from tests.io.exports.support import annotation, read, task, write

TASK = task(1, annotation(1, {"tone": {"choices": ["warm"]}, "why": {"text": ["So"]}}))


@pytest.mark.parametrize(
    ("records", "options", "message"),
    [
        (
            [TASK],
            {"questions": ["mood"]},
            "no answers to 'mood'; its questions are 'tone' and 'why'",
        ),
        ([TASK], {"questions": ["why"]}, "nothing to measure: 'why' is free text"),
        ([task(1)], {}, "no question was answered. Left out 1 unannotated task"),
        ([TASK, {"id": 2}], {}, r"record 2 is not as in Label Studio \(it has no 'completions'\)"),
        ([TASK, task(2, "done")], {}, "record 2 is not as in Label Studio"),
        ([TASK], {"tool": "prodigy"}, "which are not those of Prodigy$"),
        ([{"a": 1}], {}, "has the keys 'a', which are not those of Label Studio, Prodigy"),
        ([], {}, "has no records"),
    ],
)
def test_what_cannot_be_read_or_measured_is_refused(tmp_path, records, options, message):
    with pytest.raises(UnreadableFileError, match=message):
        read(tmp_path / "export.json", records, **options)


@pytest.mark.parametrize("name", ["export.json", "export.jsonl"])
def test_a_file_that_is_cut_short_is_refused(tmp_path, name):
    path = write(tmp_path / name, [TASK, TASK])
    path.write_text(path.read_text()[:-20])
    with pytest.raises(UnreadableFileError, match=f"{name} cannot be read") as caught:
        read_export([path])
    assert not isinstance(caught.value, NotAnExportError)


def test_a_missing_file_a_mixture_and_an_unknown_tool_are_refused(tmp_path):
    first = write(tmp_path / "a.json", [TASK])
    with pytest.raises(UnreadableFileError, match=r"b\.json"):
        read_export([first, tmp_path / "b.json"])
    with pytest.raises(UnreadableFileError, match="different formats"):
        read_export([first, write(tmp_path / "b.json", [{"labels": [1, 2]}])])
    with pytest.raises(ValueError, match="tool must be one of 'label_studio'"):
        read_export([first], "brat")


def test_another_encoding_must_be_named(tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"votes": ["é", "e"]}', encoding="cp1252")
    with pytest.raises(UnreadableFileError, match="not utf-8 text"):
        read_export([path])
    assert read_export([path], encoding="cp1252").questions[0].labels == ["é", "e"]


def test_memory_does_not_grow_with_the_text(tmp_path):
    def peak(n_tasks):
        path = tmp_path / "export.jsonl"
        with path.open("w") as file:
            for number in range(n_tasks):
                text = f"{number} " * 20_000
                work = annotation(1, {"tone": {"choices": ["warm"]}, "why": {"text": [text]}})
                file.write(json.dumps(task(number, work, text=text)) + "\n")
        tracemalloc.start()
        try:
            assert len(read_export([path]).texts([str(n_tasks - 1)])) == 1
            return tracemalloc.get_traced_memory()[1], path.stat().st_size
        finally:
            tracemalloc.stop()

    (small, size), (large, larger_size) = peak(50), peak(200)
    assert large - small < (larger_size - size) / 20
