"""Disagreement about sets, with each label taken as present or absent."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from kappa_expectations.diagnosis.evidence import Comparison, Evidence, Findings, Goal
from kappa_expectations.diagnosis.labels import per_label
from kappa_expectations.model.arrays import Ints, Reals, sum_by
from kappa_expectations.model.compound import Members, compounds
from kappa_expectations.model.wording import figure, joined, percent, quoted, sentence
from kappa_expectations.stats.table import Table

_MOST_LABELS_NAMED = 3


@dataclass(frozen=True, kw_only=True)
class _Presence(Table):
    """A table of sets, whose margins and diagonal count the labels inside them."""

    members: Members

    @cached_property
    def rows(self) -> Reals:
        return self._uses(*self.members.spread_out(self.first))

    @cached_property
    def columns(self) -> Reals:
        return self._uses(*self.members.spread_out(self.second))

    @cached_property
    def diagonal(self) -> Reals:
        cell, place = self.members.spread_out(self.first)
        both = self.members.hold(self.second[cell], self.members.member[place]) > 0
        return self._uses(cell[both], place[both])

    def _uses(self, cell: Ints, place: Ints) -> Reals:
        return sum_by(self.members.member[place], self.items[cell], self.n_labels)


@dataclass(frozen=True, kw_only=True)
class LabelsInSets(Evidence):
    """Evidence whose `labels`, and whose tables' margins, are those inside the sets."""

    sets: Evidence
    members: Members

    @classmethod
    def of(cls, sets: Evidence) -> "LabelsInSets":
        members = Members.of(compounds(sets.labels))
        same = {field.name: getattr(sets, field.name) for field in fields(sets)}
        same["labels"] = members.labels
        return cls(**same, sets=sets, members=members)

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return [each._replace(table=self._inside(each.table)) for each in self.sets.comparisons]

    @cached_property
    def overall(self) -> Table | None:
        return self.sets.overall and self._inside(self.sets.overall)

    def _inside(self, table: Table) -> Table:
        cells = table.first, table.second, table.items
        return _Presence(*cells, len(self.labels), table.mass, members=self.members)


def disputed_labels(evidence: Evidence, goal: Goal) -> Findings:
    table = evidence.overall
    if not isinstance(table, _Presence) or not goal.is_missed(evidence.estimate):
        return
    disputed = -np.sort(2 * table.diagonal - table.rows - table.columns).round(6)
    if not disputed.any():
        return
    shares = disputed[:_MOST_LABELS_NAMED] / disputed.sum()
    labels = per_label(evidence, min(int((shares.cumsum() <= 0.5).sum()) + 1, len(shares)))
    named = [
        f"{percent(share)} is over {quoted(each['label'])} (kappa {figure(each['kappa'])})"
        for share, each in zip(shares, labels, strict=False)
    ]
    yield {
        "message": sentence(
            f"of the disagreement about which labels apply, {joined(named)}; "
            "tighten the guidelines there first"
        ),
        "labels": labels,
    }
