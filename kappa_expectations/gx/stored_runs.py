"""GX's results store as a store of series. GX adds the results to it."""

import heapq
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from kappa_expectations.gate.following import terms_of
from kappa_expectations.gx.compat.stores import StoredResult, results_in
from kappa_expectations.gx.project import open_checkpoint, open_context
from kappa_expectations.io.locations import shown
from kappa_expectations.report.results import Validation
from kappa_expectations.series.dates import Period, periods_in
from kappa_expectations.series.identity import Identity, Stream, identify
from kappa_expectations.series.run import Run

# pandas_default.read_csv gives every file this asset.
_NAMELESS_ASSET = "#ephemeral_pandas_asset"


def stream_of(meta: Mapping[str, Any]) -> Stream:
    """From what a suite's result says of its batch."""
    definition, spec = meta["active_batch_definition"], meta.get("batch_spec") or {}
    asset, parameters = definition["data_asset_name"], dict(definition["batch_identifiers"])
    path = str(parameters.pop("path", spec.get("path", "") if asset == _NAMELESS_ASSET else ""))
    parameters.pop("dataframe", None)
    names = {"source": definition["datasource_name"], "asset": asset, "path": shown(path)}
    if path and periods_in(parameters):
        names["path"] = shape_of(names["path"])
        names["pattern"] = definition.get("batching_regex")
    words = [asset, PurePosixPath(names["path"]).stem]
    words += [value for value in parameters.values() if isinstance(value, str)]
    return Stream(" ".join(words), names, parameters, hints=[spec.get("path"), spec.get("query")])


def shape_of(path: str) -> str:
    """Beside its date, a file's name may have a time, a job's number or a hash."""
    return re.sub(r"[A-Za-z]*\d[A-Za-z\d]*", "0", path)


class StoredRuns:
    """`prefix` begins the id of every batch that may belong to the series."""

    def __init__(self, context: Any, prefix: str = "") -> None:
        self._context, self._prefix = context, prefix
        self.skipped: list[str] = []

    def latest_first(self, identity: Identity) -> Iterator[Run]:
        """A batch's id often has its date, which gives its place before it is read."""
        listed = [
            each
            for each in results_in(self._context)[::-1]
            if each.batch_id.startswith(self._prefix)
        ]
        by_date: dict[str | None, list[StoredResult]] = {}
        for each in listed:
            by_date.setdefault(_date_in(each.batch_id), []).append(each)
        others: Iterable[Run] = self._of_series(by_date.pop(None, []), identity)
        if identity.date:
            others = sorted(others, key=lambda run: run.order, reverse=True)
        dates = sorted(filter(None, by_date), reverse=True)
        results = (each for at in dates if at <= (identity.date or at) for each in by_date[at])
        dated = self._of_series(results, identity)
        return heapq.merge(dated, others, key=lambda run: run.order, reverse=True)

    def runs(self, series: str | None = None) -> list[Run]:
        """Every run, of every series: only reading a result shows whose it is."""
        return [run for stored in results_in(self._context) for run in self.read(stored)[1]]

    def read(self, stored: StoredResult) -> tuple[Mapping[str, Any], list[Run]]:
        """A result's `meta`, and the runs of its agreement gates. A torn result has neither."""
        try:
            whole = stored.read()
            meta, time = whole["meta"], stored.run_time
            stream, validation = stream_of(meta), Validation.of(whole)
            batch, origin = validation.batch, f"{validation.suite} on {validation.asset}"
            runs = (
                Run.of(identify(stream, terms_of(gate.kwargs), time), time, batch, gate.stored)
                for gate in validation.gates
                if gate.is_agreement
            )
            return meta, [replace(run, origin=origin) for run in runs]
        # GX's stores raise no one kind of error for a file that is cut short or empty.
        except Exception:
            self.skipped.append(f"{stored.suite}/{stored.run_time.isoformat()}/{stored.batch_id}")
            return {}, []

    def _of_series(self, results: Iterable[StoredResult], identity: Identity) -> Iterator[Run]:
        runs = (run for stored in results for run in self.read(stored)[1])
        return (run for run in runs if run.identity.series == identity.series)


def runs_in_project(folder: Path, name: str | None) -> tuple[list[Run], list[str]]:
    """All its runs or a checkpoint's, and the results that could not be read."""
    if name is None:
        store = StoredRuns(open_context(folder))
        return store.runs(), store.skipped
    context, checkpoint = open_checkpoint(folder, name)
    suites = {each.suite.name for each in checkpoint.validation_definitions}
    origins = {
        f"{each.suite.name} on {each.asset.name}" for each in checkpoint.validation_definitions
    }
    # Replacing a checkpoint can change its id, so the runs of one that is gone count.
    others = {None, *(each.id for each in context.checkpoints.all())} - {checkpoint.id}
    store = StoredRuns(context)
    read = (store.read(stored) for stored in results_in(context) if stored.suite in suites)
    runs = (run for meta, own in read if meta.get("checkpoint_id") not in others for run in own)
    return [run for run in runs if run.origin in origins], store.skipped


def _date_in(batch_id: str) -> str | None:
    period = Period.of(dict(re.findall(r"-(year|month|day|hour)_(\d+)(?=-|$)", batch_id)))
    return period and str(period)
