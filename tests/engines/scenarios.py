"""Generated inputs, each with what must be found in it whatever the engine and the route."""

import datetime as dt
from typing import NamedTuple

import numpy as np
import pandas as pd

from tests.helpers import LONG, PAIR, melted, panel, rows_of
from tests.stats import naive

FEEDS = {"column": "label", "key_columns": ["id"]}
LATEST = {"on_duplicates": "latest", "order_column": "seen"}
ALPHA = {"coefficient": "krippendorff_alpha", "level": "interval"}
SCENARIOS = {}


class Scenario(NamedTuple):
    """`expected` names fields of the details, or `value`, or words that the summary `says`."""

    frames: list
    fields: dict
    expected: dict


def scenario(*variants):
    def register(make):
        for variant in variants or [None]:
            name = make.__name__ if variant is None else f"{make.__name__}-{variant}"
            SCENARIOS[name] = (lambda v=variant: make(v)) if variants else make

    return register


def words(n_raters=2, n_items=240, **options):
    frame = panel(1, n_items, n_raters, **options)
    frame = frame.map(lambda code: None if pd.isna(code) else ["buy", "hold", "sell"][int(code)])
    return frame.set_axis([f"k{at:03}" for at in range(n_items)])


def scores(n_raters=2, n_items=800):
    rng = np.random.default_rng(0)
    grid = rng.normal(size=(n_items, 1)) + rng.normal(size=(n_items, n_raters)) / 2
    index = [f"k{at:04}" for at in range(n_items)]
    return pd.DataFrame(grid + np.arange(n_raters) / 4, index, list("abc"[:n_raters])).round(9)


def feeds_of(frame, raters="ab", keep=()):
    wide = frame.reset_index(names="id")
    return [wide[["id", name, *keep]].rename(columns={name: "label"}) for name in raters]


def in_layout(layout, frame, raters="ab", keep=()):
    if layout == "wide":
        return [frame.reset_index(names="id")], {"column_list": list(raters)}
    if layout == "long":
        return [melted(frame[[*raters, *keep]], keep).sample(frac=1, random_state=0)], LONG
    others = {"feeds": [{"name": name} for name in raters[1:]]}
    return feeds_of(frame, raters, keep), {**FEEDS, **others}


def value(frame, coefficient="fleiss_kappa", **options):
    return float(naive.value(rows_of(frame), coefficient, **options))


@scenario("wide", "long", "feeds")
def gaps_and_segments(layout):
    frame = words(3, gaps=0.05).assign(desk=["fx", "oil", "oil"] * 80)
    frames, fields = in_layout(layout, frame, "abc", ["desk"])
    fields = {**fields, "segment_by": ["desk"], "for_each": "rater"}
    return Scenario(frames, fields, {"value": value(frame[list("abc")]), "n_groups": 5})


@scenario()
def three_feeds_with_keys_missing_repeated_and_null():
    frame = words(3)
    a, b, c = feeds_of(frame, "abc")
    frames = [a[10:], pd.concat([b[5:], b[100:102]]), pd.concat([c, c[:3].assign(id=None)])]
    frame.iloc[:10, 0] = None
    left_out = {"only_in_one_feed": 5, "null_key": 3, "duplicates": 2}
    fields = {**FEEDS, "feeds": [{"name": "b"}, {"name": "c"}], "on_duplicates": "drop"}
    kept = frame[5:].drop(["k100", "k101"])
    return Scenario(frames, fields, {"value": value(kept), "left_out": left_out})


@scenario()
def the_first_repeated_key_is_named():
    a, b = feeds_of(words())
    frames = [a, pd.concat([b, b[200:100:-1]])]
    return Scenario(frames, FEEDS, {"says": "repeats 100 keys, such as id='k101'"})


@scenario()
def a_crowd_keeps_its_names():
    frame = words(3, 400, skill=0.95)
    frame["c"] = frame["a"].map({"buy": "hold", "hold": "sell", "sell": "buy"})[:150]
    ratings = melted(frame).dropna()
    ratings["rater"] += np.where(ratings.rater == "c", "", (ratings.index % 70).astype(str))
    ratings.loc[ratings.rater == "a0", "label"] = ratings.label.str.upper()
    expected = {"value": value(frame), "n_raters": 141, "finds": "weak_rater"}
    return Scenario([ratings], LONG, expected)


@scenario("case", "spaces", "float")
def two_spellings_are_one_rater(kind):
    usual, other = {"case": ("ann", "Ann"), "spaces": ("a b", "a  b"), "float": ("7", "7.0")}[kind]
    frame = words()
    ratings = melted(frame).replace({"rater": {"a": usual, "b": "x"}}).assign(seen=2)
    # Half of these come before the rating that they would replace, and half after.
    revised = ratings[:100].assign(rater=other, label="hold", seen=[1, 3] * 50)
    frame.iloc[1:100:2, 0] = "hold"
    expected = {"value": value(frame), "raters": [usual, "x"]}
    return Scenario([pd.concat([ratings, revised])], {**LONG, **LATEST}, expected)


def _history(layout, times):
    """b revises 30 labels and withdraws 10 by the second time, and all goes wrong at the third."""
    frame = words()
    a, b = feeds_of(frame)
    frame.iloc[:40, 1] = ["hold"] * 30 + [None] * 10
    revised = feeds_of(frame)[1][:40].assign(seen=times[1])
    late = pd.concat([b, b[:5].assign(id=list("vwxyz"))]).assign(label="sell", seen=times[2])
    a, b = a.assign(seen=times[0]), pd.concat([late, b.assign(seen=times[0]), revised])
    expected = {"value": value(frame.dropna(), "cohen_kappa"), "left_out": {"missing_label": 10}}
    if layout == "join":
        return [a, b], {**FEEDS, **LATEST}, expected
    ratings = pd.concat([a.assign(rater="a"), b.assign(rater="b")]).rename(columns={"id": "item"})
    return [ratings], {**LONG, **LATEST, "coefficient": "cohen_kappa"}, expected


_TIMES = [dt.datetime(2027, 1, 1), dt.datetime(2027, 1, 5, 23, 59), dt.datetime(2027, 1, 6)]
_MOMENTS = {
    "numbers": ([1, 9, 10], 9),
    "numerals": (["1", "9.5", "10"], "9.5"),
    "a_whole_day": (_TIMES, "2027-01-05"),
    "an_instant": (_TIMES, "2027-01-06T08:59+09:00"),
    "zones": (["2027-01-01", "2027-01-06T08:00+09:00", "2027-01-05T20:00-05:00"], "2027-01-05"),
}


@scenario(*(f"{layout} {kind}" for layout in ("join", "long") for kind in _MOMENTS))
def as_of(variant):
    times, moment = _MOMENTS[variant.split()[1]]
    frames, fields, expected = _history(variant.split()[0], times)
    return Scenario(frames, {**fields, "as_of": moment}, expected)


@scenario("join", "long")
def as_of_a_date_among_numbers(layout):
    frames, fields, _ = _history(layout, [1, 2, 3])
    return Scenario(frames, {**fields, "as_of": "2027-01-05"}, {"reasons": ["unsupported_values"]})


@scenario()
def a_blank_that_is_not_known_to_be_later_withdraws_nothing():
    ratings = melted(words()).assign(seen=2.0)
    blanks = ratings[:90].assign(label=None, seen=[1, 2, None] * 30)
    return Scenario([pd.concat([ratings, blanks])], {**LONG, **LATEST}, {"value": value(words())})


@scenario("long", "feeds")
def a_revision_corrects_the_segment_and_the_weight(layout):
    frame = words().assign(desk="fx", w=[1, 3] * 120, seen=2)
    frames, fields = in_layout(layout, frame, keep=["desk", "w", "seen"])
    frames = [pd.concat([each, each[:90].assign(desk="old", w=7, seen=1)]) for each in frames]
    fields = {**fields, **LATEST, "segment_by": ["desk"], "weight_column": "w"}
    expected = {"value": value(frame[["a", "b"]], counts=frame.w.tolist()), "n_groups": 1}
    return Scenario(frames, fields, expected)


_HOURS = pd.date_range("2027-01-05", periods=240, freq="90min")
_KEYS = {
    "text_and_typed_times": (_HOURS.strftime("%Y-%m-%d %H:%M:%S"), _HOURS),
    "two_zones": (
        _HOURS.strftime("%Y-%m-%dT%H:%MZ"),
        (_HOURS + pd.Timedelta(hours=9)).strftime("%Y-%m-%d %H:%M:%S+09:00"),
    ),
    "floats_as_text": ([f"{n}.0" for n in range(1000, 1240)], range(1000, 1240)),
    "codes": ([*(f"1.{n}" for n in range(237)), "1", "7", "007"],) * 2,
}


@scenario(*_KEYS)
def keys_match(kind):
    frames = [
        feed.assign(id=keys) for feed, keys in zip(feeds_of(words()), _KEYS[kind], strict=True)
    ]
    return Scenario(frames, FEEDS, {"value": value(words(), "cohen_kappa"), "coverage": 1})


@scenario("wide", "long", "feeds")
def weights_and_clusters(layout):
    frame = words().assign(w=[0, 1, 3] * 80, doc=[f"d{at // 8}" for at in range(240)])
    frame["desk"] = ["fx", "oil"] * 120
    frames, fields = in_layout(layout, frame, keep=["w", "doc", "desk"])
    fields = {**fields, "weight_column": "w", "cluster_by": ["doc"], "segment_by": ["desk"]}
    expected = {"value": value(frame[["a", "b"]], counts=frame.w.tolist()), "total_items": 160}
    return Scenario(frames, fields, expected)


@scenario(*(f"{layout} {bad}" for layout in ("wide", "long", "feeds") for bad in ("-1", "nan")))
def a_bad_weight(variant):
    frame = words().assign(w=[1.0] * 239 + [float(variant.split()[1])])
    frames, fields = in_layout(variant.split()[0], frame, keep=["w"])
    return Scenario(frames, {**fields, "weight_column": "w"}, {"reasons": ["unsupported_values"]})


@scenario()
def an_item_in_two_clusters():
    ratings = melted(words()).assign(doc=["x"] * 478 + ["y"] * 2)
    says = "differs between the rows of 2 items"
    return Scenario([ratings], {**LONG, "cluster_by": ["doc"]}, {"says": says})


@scenario(
    *(f"{layout} {form}" for layout in ("wide", "long", "feeds") for form in ("icc2", "alpha"))
)
def pairs_of_scores(variant):
    layout, form = variant.split()
    frame = scores() + 1e4
    frame.iloc[:30, 0], frame.iloc[60:90, 1] = np.nan, frame.iloc[60:90, 0]
    found = frame.dropna()
    frame.iloc[:10, 0] = -999
    frames, fields = in_layout(layout, frame.assign(desk=["fx", "oil"] * 400), keep=["desk"])
    method = ALPHA if form == "alpha" else {"coefficient": form}
    fields = {**fields, **method, "missing_values": [-999], "segment_by": ["desk"]}
    return Scenario(frames, fields, {"n_items": len(found), "n_disputed": len(found) - 30})


@scenario()
def scores_on_keys_that_one_feed_lacks():
    a, b = feeds_of(scores())
    left_out = {"only_in_batch": 20, "only_in_other": 10}
    return Scenario([a[10:], b[:-20]], {**FEEDS, **ALPHA}, {"left_out": left_out})


@scenario()
def scores_too_near_the_threshold_to_tell():
    fields = {**PAIR, **ALPHA, "min_value": 0.78}
    return Scenario([scores().reset_index(names="id")], fields, {"finds": "too_few_to_tell"})


@scenario("wide", "long", "feeds")
def a_panel_of_scores_names_its_weak_rater(layout):
    frame = scores(3, 300)
    frames, fields = in_layout(layout, frame.assign(c=frame.c.to_numpy()[::-1]), "abc")
    return Scenario(frames, {**fields, "coefficient": "icc2"}, {"finds": "weak_rater"})


_SPOILED = {
    "a_handful_far_out": (3, 5000.0, "too_few_items"),
    "many_at_one_far_score": (100, 500.0, "too_few_items"),
    "a_code_for_a_gap": (1, -99.0, "ambiguous_labels"),
    "too_large": (1, 1e99, "unsupported_values"),
}


@scenario(*_SPOILED)
def unrelated_scores_with(kind):
    n_items, score, reason = _SPOILED[kind]
    frame = scores().assign(b=scores().b.to_numpy()[::-1])
    frame.iloc[-n_items:] = score
    fields = {**PAIR, "coefficient": "icc2"}
    return Scenario([frame.reset_index(names="id")], fields, {"reasons": [reason]})


@scenario("NA", "oops")
def a_word_among_scores(word):
    frame = scores().astype(str).reset_index(names="id")
    frame.loc[700, "b"] = word
    expected = {"n_items": 799, "reasons": []} if word == "NA" else {"says": "'oops'"}
    return Scenario([frame], {**PAIR, **ALPHA}, expected)


@scenario()
def one_column_under_two_spellings():
    fields = {"column_A": "a", "column_B": "A"}
    return Scenario([words().reset_index(names="id")], fields, {"reasons": ["same_source"]})


@scenario()
def names_in_another_case():
    frame = words().rename(columns={"a": "Vendor A"}).reset_index(names="id")
    fields = {"column_A": "vendor_a", "column_B": "B"}
    return Scenario([frame], fields, {"value": value(words(), "cohen_kappa")})
