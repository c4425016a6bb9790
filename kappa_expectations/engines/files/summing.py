"""Sum continuous scores a table at a time, where there are too many to keep."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from kappa_expectations.engines.files.merging import distinct_patterns, merged_as_they_come
from kappa_expectations.engines.memory.frame import Frame
from kappa_expectations.engines.memory.summing import ColumnSummer
from kappa_expectations.model import limits
from kappa_expectations.model.arrays import Ints, Reals, dense_ids
from kappa_expectations.model.layouts import ScoreRequest, Wide
from kappa_expectations.model.reasons import DataError, Reason, data_error
from kappa_expectations.model.states import Coded, Scores, ScoreTally
from kappa_expectations.model.values import LARGEST_NUMBER, Label, meaning, plain, unusable_score
from kappa_expectations.model.wording import quoted


class Summer:
    def __init__(
        self, layout: Wide, request: ScoreRequest, is_missing: Callable[[Label], bool]
    ) -> None:
        self.layout, self.request, self.is_missing = layout, request, is_missing
        self.columns = ColumnSummer(len(layout.raters), request)

    def sum(self, tables: Iterable[pa.Table]) -> ScoreTally:
        parts = (self._part(Frame(table, self.layout.columns)) for table in tables)
        return merged_as_they_come(parts, self._merged, lambda part: len(part.items))

    def _part(self, frame: Frame) -> ScoreTally:
        scores = [self._scores(frame, name) for name in self.layout.raters]
        coded = frame.coded(self.layout.segments, limits.SEGMENTS)
        group, segments = self._groups([coded], frame.n_rows)
        items = np.bincount(group, minlength=0 if segments else 1)
        sums, (given, compared) = self.columns.sum(scores, group, len(items))
        return ScoreTally(
            self.layout.raters,
            segments,
            sums,
            items,
            np.full(len(given), frame.n_rows),
            given,
            compared,
        )

    def _merged(self, parts: Sequence[ScoreTally]) -> ScoreTally:
        items = np.concatenate([part.items for part in parts])
        group, segments = self._groups([part.segments for part in parts], len(items))
        totals = np.bincount(group, items).astype(np.int64)
        limits.SEGMENTS.enforce(len(totals))
        stacked = {
            name: np.concatenate([getattr(part.sums, name) for part in parts])
            for name in ("products", "rater_totals", "low", "high")
        }
        sums = replace(parts[0].sums, centres=self.columns.centres[None], **stacked)  # type: ignore[arg-type]
        given = np.sum([part.scores_given for part in parts], axis=0)
        compared = np.sum([part.scores_compared for part in parts], axis=0)
        return ScoreTally(
            self.layout.raters,
            segments,
            sums.merged(group, len(totals)),
            totals,
            np.full(len(given), totals.sum()),
            given,
            compared,
        )

    def _groups(
        self, parts: Sequence[dict[str, Coded]], n_rows: int
    ) -> tuple[Ints, dict[str, Coded]]:
        if not self.layout.segments:
            return np.zeros(n_rows, np.int64), {}
        return distinct_patterns(parts, dict.fromkeys(self.layout.segments, limits.SEGMENTS))

    def _scores(self, frame: Frame, name: str) -> Reals:
        column = frame.ratings(name, self.request)
        assert isinstance(column, Scores)
        numbers = column.numbers
        if column.words:
            codes, used = dense_ids(column.words.codes)
            read = [self._number(name, column.words.values[at]) for at in used.tolist()]
            numbers = np.where(np.isnan(numbers), np.array(read)[codes], numbers)
        if self.request.missing:
            numbers = np.where(np.isin(numbers, self.request.missing), np.nan, numbers)
        if len(unusable := numbers[np.abs(numbers) > LARGEST_NUMBER]):
            raise DataError(unusable_score(f"column {quoted(name)}", unusable[0]))
        return numbers

    def _number(self, name: str, word: object) -> float:
        label = plain(word)
        if label is None or self.is_missing(label):
            return np.nan
        if isinstance(means := meaning(label), str):
            raise data_error(
                Reason.UNSUPPORTED_VALUES,
                f"column {quoted(name)} holds {quoted(label)} where numbers are needed; "
                "correct it, or name it in missing_values",
            )
        return float(means)
