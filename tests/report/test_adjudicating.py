"""What the reports give someone who must settle the disputes."""

import json
import re

import pytest

from kappa_expectations.report import marking
from kappa_expectations.report.disputes import Dispute, Vote
from kappa_expectations.report.marking import Piece
from tests.io.support import invoke, saved_as, written
from tests.report.browser import look
from tests.report.support import ESCAPE, HOSTILE, generated
from tests.support import ROOT

EXPORT = ROOT / "fixtures/label_studio.json"
PANEL = ["--column=a", "--column=b", "--column=c", "--id=id", "--min=0.99"]
LONG = ["--item=item", "--rater=rater", "--label=label", "--min=0.99"]


def reported(folder, *arguments):
    """The terminal's lines, with single spaces, and the page."""
    done = invoke("check", *arguments, "--html", folder / "page.html")
    assert done.exit_code in (0, 1), done.output
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    return lines, (folder / "page.html").read_text()


@pytest.fixture
def votes(tmp_path):
    rows = "id,a,b,c,story\n1,x,x,x,s1\n2,y,x,x,secret two\n3,x,y,z,secret three\n4,y,y,y,s4\n"
    return written(tmp_path, rows)


def test_a_dispute_names_its_dissenters_or_is_a_tie(tmp_path, votes):
    lines, page = reported(tmp_path, votes, *PANEL)
    assert lines[-3:] == ["id a b c Dissenters", "3 x y z (a tie)", "2 y x x a"]
    assert re.findall(r"dissent: (\w+)", page) == ["a"]


def test_with_a_reference_the_dissenters_are_those_who_differ_from_it(tmp_path, votes):
    lines, _ = reported(tmp_path, votes, *PANEL, "--reference=a")
    assert lines[-2:] == ["3 x y z b and c", "2 y x x b and c"]
    scored = lines.index("Each rater against a, worst first")
    assert sorted(line.split()[:2] for line in lines[scored + 2 : scored + 4]) == [
        ["b", "50%"],
        ["c", "50%"],
    ]


@pytest.mark.parametrize("output_format", ["text", "json", "markdown", "junit"])
def test_text_is_only_in_the_local_files(tmp_path, votes, output_format):
    flags = [
        "--text=story",
        "--format",
        output_format,
        "--history",
        tmp_path / "runs",
        "--date=2027-01-04",
    ]
    lines, page = reported(tmp_path, votes, *PANEL, *flags)
    assert re.findall("<blockquote>(.*?)<", page) == ["secret three", "secret two"]
    kept = [path.read_text() for path in (tmp_path / "runs").rglob("*.json")]
    assert kept
    assert "secret" not in "".join(lines + kept)


def test_a_crowds_votes_are_counted_and_the_page_names_everyone(tmp_path):
    rows = [
        f"{item},worker{at},{'xy'[item == 1 or at < 20]}" for item in (0, 1) for at in range(50)
    ]
    lines, page = reported(
        tmp_path, written(tmp_path, "\n".join(["item,rater,label", *rows])), *LONG
    )
    assert re.fullmatch(r"0 x \(30\) and y \(20\) (worker\d+, ){11}worker\d+ and 8 more", lines[-1])
    assert set(re.findall(r"worker\d+", page.partition("Disputed items")[2])) == {
        f"worker{at}" for at in range(50)
    }
    assert set(re.search("dissent: (.*?)<", page)[1].split(", ")) == {
        f"worker{at}" for at in range(20)
    }


def test_confused_pairs_count_items_only_for_two_raters(tmp_path):
    frame = generated([f"a long label {at}" for at in range(12)], {"a": 0, "b": 0.5, "c": 0.5})
    path = saved_as(tmp_path, frame, "many.csv")
    assert "Label Confused with Of disagreement" in reported(tmp_path, path, *PANEL)[0]
    assert "Label Confused with Items Of disagreement" in reported(tmp_path, path, *PANEL[1:])[0]


@pytest.mark.parametrize("output_format", ["text", "markdown"])
def test_a_rubric_opens_with_its_questions_worst_first(tmp_path, output_format):
    lines, page = reported(tmp_path, EXPORT, "--min=0.5", "--format", output_format)
    results = json.loads(invoke("check", EXPORT, "--min=0.5", "--format=json").stdout)["results"]
    results.sort(key=lambda each: each["result"]["observed_value"])
    order = [*(each["expectation_config"]["meta"]["question"] for each in results), "comment"]
    for text in ("\n".join(lines), page.partition("<main>")[2]):
        table = text.partition("Questions, worst first")[2].partition("must be")[0]
        assert re.findall(r"\b(entities|topics|urgency|comment)\b", table)[:4] == order
        assert "not measured" in table
        assert "4 cancelled annotations" in text


def test_a_candidate_is_shown_beside_the_panel_also_on_a_pass(tmp_path):
    frame = generated(list("xyz"), {"a": 0.1, "b": 0.1, "c": 0.02}, items=2000)
    lines, page = reported(
        tmp_path, saved_as(tmp_path, frame, "a.csv"), *PANEL[:3], "--candidate=c"
    )
    assert lines[0].startswith("PASSED")
    assert "Rater With c With the rest Items" in lines
    assert "c to be within 0.1 of the other raters" in page
    assert "that unite the panel" in page


def test_a_pass_lists_its_unproven_groups(tmp_path):
    good = [f"s{at},{pair}" for at in range(30) for pair in ["x,x", "y,y"] * 10]
    doubtful = [f"odd,{pair}" for pair in ["x,x", "y,y"] * 8 + ["x,y", "y,x"] * 3]
    path = written(tmp_path, "\n".join(["part,a,b", *good, *doubtful]))
    lines, _ = reported(tmp_path, path, *PANEL[:2], "--min=0.6", "--segment-by=part")
    assert lines[0].startswith("PASSED")
    at = lines.index("Unproven, by segment, worst first")
    assert "odd" in lines[at + 2]
    assert lines[at + 3] == ""


def spans(text, *each):
    dispute = Dispute({}, [Vote(json.dumps(own), ["r"], False) for own in each], text)
    return marking.marked(dispute, dispute.votes[0])


def test_spans_are_marked_also_where_they_overlap():
    assert spans("New York Times!", [[0, 8, "CITY"], [4, 14, "ORG"]], [[0, 8, "CITY"]]) == [
        Piece("New ", "shared", []),
        Piece("York", "disputed", ["CITY"]),
        Piece(" Times", "disputed", ["ORG"]),
        Piece("!", "", []),
    ]


def test_spans_beyond_the_text_are_not_marked_and_a_far_one_is_not_cut_off():
    assert spans("short", [[0, 2, "A"]], [[3, 9, "A"]]) == []
    before, mark = spans("." * 90_000 + "Oslo", [[90_000, 90_004, "CITY"]], [])
    assert (len(before.text) < 300, mark.text) == (True, "Oslo")


@pytest.mark.browser
def test_hostile_text_spans_and_questions_stay_text_in_a_browser(tmp_path):
    def result(name, kind, value):
        return {"from_name": name, "to_name": "text", "type": kind, "value": value}

    def annotation(rater, text):
        span = {"start": 1, "end": len(text) - rater, "labels": [HOSTILE[1]]}
        answers = [
            result(HOSTILE[0], "labels", span),
            result(HOSTILE[1], "choices", {"choices": [HOSTILE[rater]]}),
        ]
        return {"id": rater, "completed_by": {"email": HOSTILE[rater]}, "result": answers}

    texts = [f"{text} and {'wide' * 50}" for text in [*HOSTILE, ESCAPE]]
    tasks = [
        {"id": at, "data": {"text": text}, "annotations": [annotation(r, text) for r in (0, 1)]}
        for at, text in enumerate(texts)
    ]
    _, page = reported(tmp_path, written(tmp_path, json.dumps(tasks), "export.json"), "--min=0.9")
    assert "<mark" in page
    seen = look(tmp_path, page, width=360)
    assert (seen["title"], seen["injected"]) == ("FAILED: 0 of 2 expectations met", 0)
    assert [text for text in texts[:-1] if text not in seen["text"]] == []
    assert "\x1b" not in page
    assert seen["width"] <= 360


def test_a_group_that_drifted_reads_as_failed(tmp_path):
    def day(date, n_wrong):
        pairs = {"steady": ["x,x", "y,y"] * 2000, "odd": ["x,x", "y,y"] * 200 + ["x,y"] * n_wrong}
        rows = [f"{part},{pair}" for part in pairs for pair in pairs[part]]
        path = written(tmp_path, "\n".join(["part,a,b", *rows]))
        drift = ["--baseline=history", "--max-drop=0.1", "--history", tmp_path / "runs"]
        flags = ["--min=0.1", "--segment-by=part", f"--date={date}"]
        return reported(tmp_path, path, *PANEL[:2], *drift, *flags)[0]

    assert day("2027-01-01", 4)[0].startswith("PASSED")
    lines = day("2027-01-02", 150)
    first = lines[lines.index("By segment, worst first") + 2]
    assert re.search("odd.* FAILED: dropped", first)
