"""What fell and since when, and what could not be compared, as clauses of the summary."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from kappa_expectations.gate.groups import Groups
from kappa_expectations.model.reasons import Problem, Reason
from kappa_expectations.model.result.drift import Fall
from kappa_expectations.model.wording import counted, figure, joined
from kappa_expectations.series.past import Past
from kappa_expectations.series.track import Track
from kappa_expectations.stats.drift import REFERENCE_RUNS

# Of each kind. Every run keeps the figures of every group that it follows.
MOST_FOLLOWED = 1000


def fall_problems(falls: Sequence[Fall], max_drop: float, past: Past) -> Iterator[Problem]:
    for kind, alike in groupby(falls, lambda fall: fall.kind):
        own = list(alike)
        message = _of_groups(own, kind, max_drop) if kind else _of_whole(own[0], max_drop, past)
        yield Problem(Reason.DROPPED, message)


def remarks(
    past: Past, whole: Track | None, kinds: Sequence[Groups], tracks: Collection[Track]
) -> Iterator[str]:
    if past.skipped:
        n_torn = counted(len(past.skipped), "unreadable record")
        yield f"it skipped {n_torn} of earlier runs: {joined(past.skipped, most=1)}"
    if past.measured:
        yield f"no run was stored that could be the baseline, so {_batches(past.measured)} measured"
    if whole is None or past.obstacle:
        return
    if whole.baseline is None:
        since = f" since {past.since}" if past.since else ""
        yield f"no earlier run has passed{since}, so drift was not judged"
        if past.namesakes:
            yield (
                f"it starts a series beside {joined(past.namesakes, most=2)}, so if a name or a "
                "condition changes with every run, set series to keep the runs together"
            )
        return
    if whole.reference is None:
        yield f"slow drift was not judged, as that takes {REFERENCE_RUNS} earlier batches"
    if whole.earlier and (new := sum(track.baseline is None for track in tracks)):
        yield f"{counted(new, 'group')} had no past to be compared with"
    for groups in kinds:
        if len(groups.keys) > MOST_FOLLOWED:
            yield f"only the largest {_groups(MOST_FOLLOWED, groups.kind)} are followed for drift"


def _of_whole(fall: Fall, max_drop: float, past: Past) -> str:
    size, before = figure(fall.before - fall.now, beside=0), figure(fall.before)
    fell = f"it fell by {size} from the baseline of {before}"
    if fall.slow:
        fell = f"its moving average fell by {size} from the reference of {before}"
    message = (
        f"{fell}, and by at least {figure(fall.at_least, max_drop)} allowing for sampling noise, "
        f"which is over max_drop={max_drop:g}"
    )
    if not fall.since or not past.runs:
        return message
    message += f", and it has been low since {_shown(fall.since)}"
    if not past.position.startswith(fall.since):
        message += " (if that level is right, accept it with baseline_since)"
    return message


def _of_groups(falls: Sequence[Fall], kind: str, max_drop: float) -> str:
    examples = [
        f"{fall.name} from {figure(fall.before)} to {'a moving average of ' * fall.slow}"
        f"{figure(fall.now, beside=round(fall.before, 3))} since {_shown(fall.since or '')}"
        for fall in falls[:3]
    ]
    return (
        f"{_groups(len(falls), kind)} fell by more than max_drop={max_drop:g}, allowing for "
        f"sampling noise: {joined(examples, total=len(falls))}"
    )


def _groups(number: int, kind: str) -> str:
    return counted(number, kind.replace("_", " "))


def _batches(number: int) -> str:
    return "1 earlier batch was" if number == 1 else f"{number} earlier batches were"


def _shown(position: str) -> str:
    return position.replace("T", " ")
