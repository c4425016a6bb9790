"""The combinations of options that are refused, because one of them could not apply."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kappa_expectations.gate.options import Method, Rule
from kappa_expectations.model.layouts import Join, Long, Wide
from kappa_expectations.model.policy import Design, Reading
from kappa_expectations.model.values import LARGEST_NUMBER, meaning, spelling
from kappa_expectations.model.wording import listed, quoted
from kappa_expectations.stats.coefficients import COEFFICIENTS

if TYPE_CHECKING:
    from kappa_expectations.gate.check import Check

NO_THRESHOLD = "a gate needs min_value or max_value, or it would pass on anything"


def conflicts(check: "Check") -> Iterator[str]:
    yield from _of_method(check.method)
    yield from _of_labels(check.method)
    if check.rule:
        yield from _of_rule(check.rule, check.method)
    yield from _of_layout(check)
    if not isinstance(check.layout, Long):
        yield from _of_raters(check, check.layout.raters)


def _of_method(method: Method) -> Iterator[str]:
    distance_from = COEFFICIENTS[method.coefficient].distance_from
    if method.weights is not None and distance_from != "weights":
        instead = "; use level" if distance_from == "level" else ""
        yield f"weights do not apply to {method.coefficient}{instead}"
    if method.level != "nominal" and distance_from != "level":
        instead = "; use weights" if distance_from == "weights" else ""
        yield f"level applies to krippendorff_alpha, not to {method.coefficient}{instead}"
    if isinstance(method.weights, list) and len(method.weights) != len(method.labels or ()):
        yield "a matrix of weights needs labels, with one label for each of its rows"
    if method.span_match != "exact" and method.coefficient != "span_f1":
        yield f"span_match applies to span_f1, not to {method.coefficient}"
    is_weighted = method.reading is not Reading.NAME or method.weights is not None
    if method.label_separator and (is_weighted or method.coefficient == "span_f1"):
        yield "label_separator makes sets; use krippendorff_alpha with level='masi' or 'jaccard'"
    if method.raters_sampled and method.coefficient not in ("icc2", "icc2k"):
        yield f"raters_sampled applies to icc2 and icc2k, not to {method.coefficient}"
    if distance_from == "scores" and (method.cluster_by or method.weight_column):
        yield (
            f"cluster_by and weight_column do not apply to {method.coefficient}; "
            "use krippendorff_alpha with level='interval'"
        )
    if method.candidate and method.coefficient != "cohen_kappa":
        yield f"a candidate is compared by cohen_kappa, not by {method.coefficient}"
    if method.candidate and method.for_each:
        yield "for_each does not apply to a candidate, whose result has each rater and label"
    if method.reading is Reading.SCORE and ("label" in method.group_kinds or method.reference):
        yield "for_each='label' and reference need labels, and this coefficient reads scores"


def _of_labels(method: Method) -> Iterator[str]:
    missing = {spelling(value) for value in method.missing_values or ()}
    if both := [label for label in method.labels or () if spelling(label) in missing]:
        yield f"{listed(both)} cannot be in both labels and missing_values"
    meanings = [meaning(label) for label in method.labels or ()]
    numbers = [means for means in meanings if not isinstance(means, str)]
    if method.reading is Reading.RATIO and len([n for n in numbers if n >= 0]) < len(meanings):
        yield "level='ratio' needs labels that are numbers from 0 up"
    if method.reading not in (Reading.RATIO, Reading.SCORE):
        return
    if 0 < len(numbers) < len(meanings):
        yield "this coefficient takes numbers by value, so labels cannot mix them with words"
    if not all(-LARGEST_NUMBER <= number <= LARGEST_NUMBER for number in numbers):
        yield f"labels that are taken by value must lie within ±{LARGEST_NUMBER:g}"


def _of_rule(rule: Rule, method: Method) -> Iterator[str]:
    has_groups = method.segment_by or method.for_each
    if not rule.thresholds and method.candidate is None:
        if rule.baseline is None:
            yield NO_THRESHOLD
        elif rule.baseline == "history":
            yield "baseline='history' needs min_value too, to judge the first run"
        elif has_groups:
            yield "segment_by and for_each need min_value or max_value"
    if (rule.baseline is None) != (rule.max_drop is None):
        yield "baseline and max_drop go together"
    if rule.baseline_since is not None and rule.baseline is None:
        yield "baseline_since needs baseline"
    if rule.strict_min and rule.min_value is None:
        yield "strict_min needs min_value"
    if rule.strict_max and rule.max_value is None:
        yield "strict_max needs max_value"
    if rule.max_gap != Rule.max_gap and method.candidate is None:
        yield "max_gap needs candidate"
    if rule.group_rule != Rule.group_rule and not has_groups:
        yield "group_rule needs segment_by or for_each"
    if len(rule.thresholds) == 2 and (
        rule.is_above(rule.min_value) or rule.is_below(rule.max_value)
    ):
        yield "no value lies between min_value and max_value"


def _of_layout(check: "Check") -> Iterator[str]:
    layout, method, rule = check.layout, check.method, check.rule
    is_ordered = method.order_column is not None
    if isinstance(layout, Wide):
        tables = [[*layout.raters, *layout.segments, layout.count_column, layout.weight]]
        if method.on_duplicates != "fail":
            yield "on_duplicates needs keys, as does as_of, and a column per rater has none"
    elif isinstance(layout, Long):
        tables = [[*layout.items, layout.rater, layout.label, layout.weight]]
    else:
        tables = [[*feed.keys, feed.label] for feed in layout.feeds]
        is_ordered = any(feed.order for feed in layout.feeds)
        yield from _of_feeds(layout)
    twice = {name for roles in tables for name in roles if name and roles.count(name) > 1}
    if twice:
        yield f"column {listed(sorted(twice))} is given twice; each role needs its own column"
    if method.count_column is not None and not isinstance(layout, Wide):
        yield "count_column applies only to a column per rater"
    if method.as_of and not (is_ordered and method.on_duplicates == "latest"):
        yield "as_of takes each latest row, so it needs order_column and on_duplicates='latest'"
    elif (method.on_duplicates == "latest") != is_ordered:
        yield "on_duplicates='latest' and order_column go together"
    if rule and rule.raters and not isinstance(layout, Long):
        yield "raters applies only to a row per rating; columns and feeds must always be there"


def _of_feeds(layout: Join) -> Iterator[str]:
    if len({len(feed.keys) for feed in layout.feeds}) > 1:
        yield "other_key_columns, or a feed's own keys, must name as many columns as key_columns"
    if twice := sorted({name for name in layout.raters if layout.raters.count(name) > 1}):
        yield f"two feeds are called {listed(twice)}; give each a name of its own"


def _of_raters(check: "Check", raters: tuple[str, ...]) -> Iterator[str]:
    method = check.method
    if check.coefficient.design is Design.TWO_RATERS and len(raters) > 2:
        instead = "conger_kappa" if method.coefficient == "cohen_kappa" else "fleiss_kappa"
        yield f"{method.coefficient} compares two raters; for {len(raters)}, use {instead}"
    if method.candidate and len(raters) < 3:
        yield "a candidate needs a panel of two or more other raters"
    is_pair = not check.inputs.keys() & {"column_list", "feeds"}
    if is_pair and set(method.group_kinds) - {"label"}:
        yield "with two raters, for_each can only be 'label'"
    named = {
        "label_map": [rater for rater, _, _ in check.policy.renames],
        "reference": [method.reference],
        "candidate": [method.candidate],
    }
    for option, names in named.items():
        for name in sorted({name for name in names if name and name not in raters}):
            yield f"{option} names {quoted(name)}, but the raters are {listed(raters)}"
