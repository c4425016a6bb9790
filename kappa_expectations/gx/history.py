"""A GX batch as one of a series: its stream, its project's results, and the batches before it."""

import logging
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from kappa_expectations.gate.check import Check
from kappa_expectations.gate.following import (
    MOST_MEASURED,
    Following,
    Judge,
    is_followed,
    selects_data,
)
from kappa_expectations.gate.outcome import Outcome, count, evaluate
from kappa_expectations.gx.compat.batches import Parameters, Split, context_of, parameters_of
from kappa_expectations.gx.compat.origins import loaded_at, meta_of
from kappa_expectations.gx.compat.stores import is_run_unstored, keeps_results
from kappa_expectations.gx.sources import open_batch
from kappa_expectations.gx.stored_runs import StoredRuns, shape_of, stream_of
from kappa_expectations.report.results import Validation
from kappa_expectations.report.text import described
from kappa_expectations.series.dates import periods_in
from kappa_expectations.series.identity import selection_on
from kappa_expectations.series.past import Past

logger = logging.getLogger(__name__)


def judged_in_series(
    expectation: Any, check: Check, batch: Any, result_format: Mapping[str, Any], judge: Judge
) -> Outcome:
    """`judge` evaluates the batch, given its past."""
    if check.rule is None or not is_followed(check):
        return judge(None)
    needs_results = check.rule.baseline == "history" and not check.rule.history
    if needs_results and result_format["result_format"] == "BOOLEAN_ONLY":
        raise ValueError(
            "baseline='history' needs stored values, and BOOLEAN_ONLY stores none; "
            "give history a folder or URL to keep them in"
        )
    meta = meta_of(batch)
    config, name = expectation.configuration.to_json_dict(), Validation.of({"meta": meta}).batch
    following = Following(check, config, stream_of(meta), name, loaded_at(batch))
    # An asset's name may have a date in it, and a series that is named may be any asset's.
    ids = "" if check.rule.series else f"{batch.datasource.name}-{batch.data_asset.name}"
    store = StoredRuns(context_of(batch), prefix=re.split(r"\d{4}", ids)[0])
    if following.identity.date and not following.identity.inferred and Split.of(batch).is_listed:
        return following.judged(judge, store, partial(_earlier_batches, expectation, batch))
    if needs_results and (why := _why_nothing_is_kept(batch)):
        judge = partial(_unless_baseline, judge, why)
    return following.judged(judge, store)


def _why_nothing_is_kept(batch: Any) -> str | None:
    if not keeps_results(context_of(batch)):
        return "this context's results end with the process"
    return "batch.validate stores no result" if is_run_unstored(batch) else None


def _unless_baseline(judge: Judge, why: str, past: Past | None) -> Outcome:
    if past and not past.obstacle and past.baseline() is None:
        obstacle = (
            f"it can never have a baseline, as {why} and the asset lists no earlier batches by "
            "date; give history a folder or URL that outlives the run"
        )
        past = replace(past, obstacle=obstacle)
    return judge(past)


def _earlier_batches(
    expectation: Any, batch: Any, _: str, leave_out: Collection[str]
) -> Iterator[tuple[str, Judge]]:
    split, own = Split.of(batch), parameters_of(batch)
    wanted = (each for each in _before(batch) if _date_of(each[0]) not in leave_out)
    for parameters, where in reversed(list(islice(wanted, MOST_MEASURED))):
        date = _date_of(parameters)
        try:
            yield date, _judge_of(expectation, split.load(where), own, parameters)
        # A batch that cannot be read is no baseline, and no reason to stop today's.
        except Exception as error:
            logger.warning("The batch of %s could not be measured: %s", date, described(error))


def _before(batch: Any) -> Iterator[tuple[Parameters, Parameters]]:
    """Each earlier batch's parameters, and those that load it, latest first."""
    split, own = Split.of(batch), parameters_of(batch)
    has_siblings, shape = len(split.files(own)) > 1, stream_of(meta_of(batch)).names["path"]
    for parameters in split.before(own):
        if not has_siblings:
            yield parameters, parameters
        elif alike := [each for each in split.files(parameters) if shape_of(each["path"]) == shape]:
            yield parameters, {"path": alike[-1]["path"]}


def _date_of(parameters: Parameters) -> str:
    return str(max(periods_in(parameters)))


def _judge_of(expectation: Any, batch: Any, own: Parameters, parameters: Parameters) -> Judge:
    """Under today's rules, with the dates in them moved back to the batch's."""
    fields = {name: value for name, value in expectation.dict().items() if selects_data(name)}
    moved = selection_on(fields, own, parameters)
    then = expectation.copy(update={k: v for k, v in moved.items() if v != fields[k]})
    check = then.to_check(batch)
    with open_batch(batch, then.domain(), then.request(check)) as source:
        state = count(source, check.counted_layout)
    return lambda past: evaluate(check, state, history=past)
