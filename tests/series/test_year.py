"""A year of generated days gives the same, right alarms from a project and from `check`."""

import numpy as np
import pandas as pd
import pytest

import kappa_expectations as kx
from tests.series.support import Site, checked, day, gate, on

N_ITEMS, MAX_DROP = 4000, 0.05
SUDDEN, RELOADED, DECLINE, FLOOR, ACCEPTED = 120, 150, 200, 270, 300
# The gate goes live on day 41, the days before are filled in later, and two days are retried.
SCHEDULE = [
    *range(41, 81), *range(1, 41), *range(81, SUDDEN), *[SUDDEN] * 4,
    *range(SUDDEN + 1, RELOADED), *[RELOADED] * 3, *range(RELOADED + 1, 366), 100,
]  # fmt: skip


def true_kappa(number, is_retry):
    if number == SUDDEN or (number == RELOADED and not is_retry):
        return 0.65
    return 0.9 - 0.002 * np.clip(number - DECLINE, 0, FLOOR - DECLINE)


def live(site, gate_day):
    """Each run's day and details."""
    seen = set()
    for number in SCHEDULE:
        wrong = (1 - true_kappa(number, number in seen)) / 4
        shares = [0.5 - wrong, wrong, wrong, 0.5 - wrong]
        n = np.random.default_rng(number).multinomial(N_ITEMS, shares)
        site.write({number: pd.DataFrame({"a": list("xxyy"), "b": list("xyxy"), "n": n})})
        seen.add(number)
        yield number, gate_day(number, str(day(FLOOR)) if max(seen) >= ACCEPTED else None)


def from_a_project(site):
    data = site.daily(dict.fromkeys(range(1, 366), 0.9))
    validations = {}

    def gate_day(number, since):
        if since not in validations:
            validations[since] = site.validation(data, gate(baseline_since=since))
        return validations[since].run(batch_parameters=on(number)).results[0].result["details"]

    return gate_day, site.context


def from_check(site):
    flags = ["--baseline", "history", "--max-drop", MAX_DROP, "--history", site.root / "history"]

    def gate_day(number, since):
        accepted = ["--baseline-since", since] if since else []
        return checked(site.data / f"feed_{day(number)}.csv", *flags, *accepted)

    return gate_day, site.root / "history"


@pytest.mark.parametrize("route", [from_a_project, from_check])
def test_a_year(route, tmp_path):
    site = Site(tmp_path)
    gate_day, source = route(site)
    runs = list(live(site, gate_day))
    alarms = [(number, found) for number, found in runs if found["reasons"]]
    assert {tuple(found["reasons"]) for _, found in alarms} == {("dropped",)}
    days = [number for number, _ in alarms]
    assert days[:5] == [SUDDEN] * 4 + [RELOADED]

    # The decline is past max_drop from day 226, when no day is yet far from the month before it.
    first, found = alarms[5]
    assert 226 <= first <= 250
    assert found["drift"]["falls"][0]["slow"]
    assert str(day(DECLINE)) < found["drift"]["falls"][0]["since"] < str(day(first))
    assert set(range(250, ACCEPTED)) <= set(days[5:]) <= set(range(first, ACCEPTED))

    last, rerun = runs[-2][1], runs[-1][1]
    assert last["drift"]["reference"] == pytest.approx(0.76, abs=0.01)
    assert rerun["baseline"] == {"value": pytest.approx(0.9, abs=0.01), "runs": 30}
    kept = kx.history(source)
    assert list(kept.date.dt.date) == [day(number) for number in range(1, 366)]
    assert list(kept.index[~kept.success] + 1) == sorted(set(days) - {RELOADED})
