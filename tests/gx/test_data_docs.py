import html
import logging

import great_expectations as gx
import pytest

import kappa_expectations as kx
from kappa_expectations.gx.compat.stores import results_in
from tests.report.browser import look
from tests.report.support import HOSTILE, POOR, hostile_frame, hostile_gates, pair
from tests.support import pandas_batch


def docs(project, frame, expectations, kind="validations", parameters=None, **options):
    actions = [gx.checkpoint.UpdateDataDocsAction(name="docs")]
    batch = project.file("feed", frame)
    checkpoint = project.checkpoint([batch], expectations, actions=actions, **options)
    checkpoint.run(expectation_parameters=parameters)
    (path,) = project.root.glob(f"gx/uncommitted/data_docs/*/{kind}/**/*.html")
    return path.read_text(encoding="utf-8")


def test_each_expectation_is_a_sentence_on_the_suite_page(project):
    gates = [
        pair(weights="linear", gate_on="lower_bound", min_value={"$PARAMETER": "least"}),
        kx.ExpectMulticolumnAgreementToBeBetween(column_list=["a", "b"], max_value=0.9),
        kx.ExpectAnnotationAgreementToBeBetween(
            item_columns="id", rater_column="a", label_column="b", baseline=0.8, max_drop=0.1
        ),
        kx.ExpectFeedKappaToBeBetween(
            column="a", key_columns="id", other_asset="gold", min_value=0
        ),
    ]
    text = html.unescape(docs(project, POOR, gates, "expectations", {"least": 0.5}))
    sentences = [
        "Cohen's kappa (linear weights) between a and b must be at least the suite parameter "
        "'least' at its lower bound.",
        "Fleiss' kappa between a and b must be at most 0.9.",
        "Fleiss' kappa on b across a must not drop more than 0.1 from 0.8.",
        "Cohen's kappa between a and a in gold must be at least 0",
    ]
    assert [sentence for sentence in sentences if sentence not in text] == []


@pytest.mark.parametrize("level", ["BOOLEAN_ONLY", "SUMMARY"])
def test_errored_and_unmeasured_results_render(project, caplog, level):
    gates = [pair(min_value={"$PARAMETER": "least"}), pair(column_B="absent")]
    text = docs(project, POOR, gates, parameters={"least": HOSTILE[1]}, result_format=level)
    assert "Could not be evaluated" in text
    assert HOSTILE[1] not in text
    assert [record.message for record in caplog.records if record.levelno >= logging.ERROR] == []


@pytest.mark.parametrize("kind", ["validations", "expectations"])
def test_a_description_and_a_feeds_column_stay_text(project, kind):
    script, image = HOSTILE[:2]
    feed = {"column": image, "key_columns": "id", "other_asset": "labels", "other_column": "b"}
    gates = [pair(description=script), kx.ExpectFeedKappaToBeBetween(**feed, min_value=0.1)]
    text = docs(project, POOR.assign(**{image: POOR.a}), gates, kind)
    assert script not in text
    assert image not in text
    assert script in text.replace("\u2060", "")
    [result] = [each.read() for each in results_in(project.context)]
    by_success = {each["success"]: each["expectation_config"] for each in result["results"]}
    assert by_success[False]["description"] == script
    assert project.context.suites.get("gate_suite").expectations[1].column == image
    assert True in by_success


def test_atomic_content_has_the_sentence_and_the_value():
    result = pandas_batch(POOR).validate(pair())
    result.render()
    (sentence,) = [each.value for each in result.expectation_config.rendered_content]
    (observed,) = [each.value for each in result.rendered_content]
    assert sentence.template == "$coefficient $raters must $requirement."
    assert sentence.params["requirement"]["value"] == "be at least 0.6"
    assert observed.params["observed_value"]["value"].startswith("0.400 (95% interval 0.")


@pytest.mark.browser
def test_a_result_shows_its_value_reasons_findings_and_shaded_table(project, tmp_path):
    seen = look(tmp_path, docs(project, POOR, [pair()]))
    for words in (
        "must be at least 0.6.",
        "0.400 (95% interval",
        "[below_min]",
        "the disagreement",
    ):
        assert words in seen["text"]
    assert seen["shaded"] == ["35", "15", "15", "35"]


@pytest.mark.browser
def test_markup_in_the_data_stays_text(project, tmp_path):
    result_format = {"result_format": "COMPLETE", "unexpected_index_column_names": ["id"]}
    seen = look(
        tmp_path, docs(project, hostile_frame(), hostile_gates(), result_format=result_format)
    )
    assert seen["title"] != "ran"
    assert seen["injected"] == 0
    assert [label for label in HOSTILE if label not in seen["text"]] == []
