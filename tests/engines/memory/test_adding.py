"""Parts add up to the whole, also where some are empty or lie far apart."""

import numpy as np
import pytest

from kappa_expectations.engines.memory import MemorySource
from kappa_expectations.engines.memory.adding import add_up
from kappa_expectations.gate.check import Check
from kappa_expectations.gate.outcome import evaluate
from kappa_expectations.model.states import ScoreTally
from tests.engines.compare import nearly
from tests.engines.scenarios import ALPHA, scores
from tests.helpers import PAIR


@pytest.mark.parametrize("method", [ALPHA, {"coefficient": "icc3"}], ids=["alpha", "icc"])
@pytest.mark.parametrize("segments", [{}, {"segment_by": ["desk"]}], ids=["whole", "segments"])
def test_sums_about_different_centres_add_up(method, segments, request):
    frame = scores().sort_values("a").assign(desk=np.arange(800) // 300)
    frame.iloc[100:200, 1] = np.nan
    check = Check.of({**PAIR, **method, **segments, "min_value": 0.5})
    kept = evaluate(check, MemorySource(frame).count(check.layout))
    request.getfixturevalue("small_blocks")
    parts = [frame[:0], frame[:100], frame[100:200], frame[:0], frame[200:]]
    summed = add_up(lambda: (MemorySource(p).patterns(check.layout) for p in parts), check.layout)
    assert isinstance(summed, ScoreTally)
    assert evaluate(check, summed).result == nearly(kept.result)
