import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import kappa_expectations as kx
from kappa_expectations.cli import main
from tests.helpers import PAIR, findings, from_table, gate

FIVE = [0.1, 0.2, 0.4, 0.2, 0.1]


# The sizes come from a separate program, and their power was checked on 100,000 fresh tables.
@pytest.mark.parametrize(
    ("given", "size"),
    [
        ({"min_value": 0.7}, 375),
        ({"min_value": 0.6}, 113),
        ({"min_value": 0.7, "prevalence": 0.9}, 1114),
        ({"min_value": 0.7, "prevalence": FIVE, "weights": "quadratic"}, 569),
    ],
)
def test_known_sizes(given, size):
    assert kx.items_needed(kappa=0.8, **given) == pytest.approx(size, rel=0.04)


@pytest.mark.parametrize("power", [0.5, 0.9])
def test_the_gate_passes_as_often_as_was_asked(power):
    shares, rng = np.array([0.6, 0.3, 0.1]), np.random.default_rng(1)
    plan = {"min_value": 0.6, "confidence_level": 0.9}
    needed = kx.items_needed(kappa=0.75, prevalence=shares, power=power, **plan)
    chances = 0.75 * np.diag(shares) + 0.25 * np.outer(shares, shares)
    counts = rng.multinomial(needed, chances.ravel(), 5000).ravel()
    sample, cell = np.divmod(np.arange(len(counts)), 9)
    frame = {"a": cell // 3, "b": cell % 3, "n": counts, "sample": sample}
    fields = {"count_column": "n", "segment_by": "sample", "gate_on": "lower_bound"}
    passed = gate(frame, **PAIR, **fields, **plan).details["group_counts"]["passed"]
    assert passed / 5000 == pytest.approx(power, abs=0.03)


def test_a_pilots_table_stands_for_its_kappa_and_shares():
    needed = kx.items_needed(kappa=0.8, min_value=0.6)
    assert kx.items_needed(table=[[45, 5], [5, 45]], min_value=0.6) == needed
    swapped = pd.DataFrame([[5, 45], [45, 5]], index=["no", "yes"], columns=["yes", "no"])
    assert kx.items_needed(table=swapped, min_value=0.6) == needed


@pytest.mark.parametrize("table", [[[13, 2], [2, 13]], [[170, 5], [5, 20]], [[4, 0], [0, 4]]])
def test_too_few_to_tell_gives_the_plans_answer(table):
    found = findings(gate(from_table(table), **PAIR, min_value=0.7).details)["too_few_to_tell"]
    planned = kx.items_needed(table=table, min_value=0.7)
    assert found["items_needed"] == pytest.approx(planned, rel=0.1)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"kappa": 0.7}, "no number of items"),
        ({"kappa": 0.70001}, "over 10,000,000"),
        ({"kappa": 1.1}, "kappa must be"),
        ({"kappa": float("nan")}, "kappa must be"),
        ({"power": 80}, "power must be"),
        ({"prevalence": [0.5, 0.2]}, "adding up to 1"),
        ({"prevalence": [1, 0]}, "two or more"),
        ({"prevalence": []}, "two or more"),
        ({"prevalence": [1.5, -0.5]}, "each of prevalence"),
        ({"prevalence": [1e-4] * 10_000}, "up to 50 labels"),
        ({"weights": "cubic"}, "weights must be"),
        ({"table": [[9, 1], [1, 9]]}, "or else a pilot"),
        ({"kappa": None, "table": [[9, 0], [0, 0]]}, "undefined"),
    ],
)
def test_what_cannot_be_planned_is_refused(given, message):
    with pytest.raises(ValueError, match=message):
        kx.items_needed(**{"kappa": 0.8, "min_value": 0.7, **given})


def test_the_command_gives_the_same_number():
    flags = ["plan", "--kappa", "0.8", "--min", "0.6", "--prevalence"]
    done = CliRunner().invoke(main, [*flags, "0.8,0.2", "--power", "0.9"])
    needed = kx.items_needed(kappa=0.8, min_value=0.6, prevalence=[0.8, 0.2], power=0.9)
    assert (done.exit_code, done.output.split()[0]) == (0, str(needed))
    for wrong in ("0.8,0.8", "half"):
        assert CliRunner().invoke(main, [*flags, wrong]).exit_code == 2
