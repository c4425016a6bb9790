"""One agreement check: where the ratings are, what to measure and what passes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from kappa_expectations.gate.conflicts import conflicts
from kappa_expectations.gate.inputs import inputs_among, parse
from kappa_expectations.gate.options import METHOD_OPTIONS, RULE_OPTIONS, Method, Rule
from kappa_expectations.model.layouts import (
    Feed,
    Join,
    Layout,
    Long,
    ScoreRequest,
    Wide,
    pair_names,
)
from kappa_expectations.model.policy import Policy, Reading
from kappa_expectations.model.wording import joined, listed
from kappa_expectations.resolve.columns import missing_numbers
from kappa_expectations.stats.coefficients import COEFFICIENTS, WITH_PANEL, Coefficient


@dataclass(frozen=True)
class Check:
    """A check with no `rule` measures and does not judge.

    With `feeds`, which lists the others, `first_feed` is the name of the batch's own.
    """

    inputs: Mapping[str, Any]
    method: Method
    rule: Rule | None
    first_feed: str = "batch"

    @classmethod
    def of(
        cls, given: Mapping[str, Any], *, judge: bool = True, first_feed: str = "batch"
    ) -> "Check":
        """From an expectation's fields. Raises a ValueError that lists all that is wrong."""
        form = inputs_among(given)
        inputs = [*form.required, *form.optional]
        _refuse_unknown(given.keys() - {*inputs, *METHOD_OPTIONS, *(RULE_OPTIONS if judge else ())})
        parsed = {name: parse(name, value) for name, value in given.items()}
        parsed.setdefault("coefficient", form.coefficient)
        # GX cannot tell a default from a choice, and a candidate is compared two at a time.
        if parsed.get("candidate") and parsed["coefficient"] == form.coefficient:
            parsed["coefficient"] = "cohen_kappa"
        if parsed.get("as_of") or any("order_column" in feed for feed in parsed.get("feeds", ())):
            parsed.setdefault("on_duplicates", "latest")

        def part(names: Iterable[str]) -> dict[str, Any]:
            return {name: parsed[name] for name in names if name in parsed}

        rule = Rule(**part(RULE_OPTIONS)) if judge else None
        check = cls(part(inputs), Method(**part(METHOD_OPTIONS)), rule, first_feed)
        if refusals := list(conflicts(check)):
            raise ValueError("; ".join(refusals))
        return check

    @property
    def coefficient(self) -> Coefficient:
        return WITH_PANEL if self.method.candidate else COEFFICIENTS[self.method.coefficient]

    @cached_property
    def policy(self) -> Policy:
        method = self.method
        whole_column = (None, self.inputs.get("label_column"))
        scoped: list[list[Any]] = [[None, *entry][-3:] for entry in method.label_map or ()]
        return Policy(
            reading=method.reading,
            design=self.coefficient.design,
            labels=method.labels,
            renames=[(None if at in whole_column else at, old, new) for at, old, new in scoped],
            missing_values=method.missing_values or (),
            on_duplicates=method.on_duplicates,
            compound=method.compound,
            label_separator=method.label_separator,
        )

    @cached_property
    def layout(self) -> Layout:
        inputs, method = self.inputs, self.method
        common: dict[str, Any] = {
            "segments": tuple(method.segment_by or ()),
            "clusters": tuple(method.cluster_by or ()),
            "weight": method.weight_column,
            "scores": self._scores(),
            "list_labels": bool(method.compound or method.label_separator),
        }
        if "item_columns" in inputs:
            columns = tuple(inputs["item_columns"]), inputs["rater_column"], inputs["label_column"]
            return Long(*columns, order=method.order_column, as_of=method.as_of, **common)
        if "column" in inputs:
            return Join(self._feeds(), as_of=method.as_of, **common)
        raters = inputs.get("column_list") or (inputs["column_A"], inputs["column_B"])
        return Wide(tuple(raters), count_column=method.count_column, **common)

    @property
    def counted_layout(self) -> Layout:
        """The layout in a form that checks on the same columns have in common."""
        layout = replace(self.layout, segments=tuple(sorted(self.layout.segments)))
        if isinstance(layout, Wide):
            return replace(layout, raters=tuple(sorted(layout.raters)))
        return layout

    def _feeds(self) -> tuple[Feed, ...]:
        """What a feed does not name, it has in common with the batch."""
        inputs, first = self.inputs, self.first_feed
        if (others := inputs.get("feeds")) is None:
            column = inputs.get("other_column") or inputs["column"]
            first, name = pair_names(inputs["column"], column)
            others = [
                {"name": name, "column": column, "key_columns": inputs.get("other_key_columns")}
            ]
        return tuple(
            Feed(
                name=feed.get("name") or feed["asset"],
                keys=tuple(feed.get("key_columns") or inputs["key_columns"]),
                label=feed.get("column") or inputs["column"],
                order=feed.get("order_column") or self.method.order_column,
            )
            for feed in [{"name": first}, *others]
        )

    def _scores(self) -> ScoreRequest | None:
        method = self.method
        if method.reading is not Reading.SCORE or method.labels or method.label_map:
            return None
        return ScoreRequest(
            complete_items=self.coefficient.distance_from == "scores",
            missing=missing_numbers(self.policy),
            may_sum=not (method.group_kinds or method.cluster_by or method.weight_column),
        )


def _refuse_unknown(names: set[str]) -> None:
    if judging := sorted(names.intersection(RULE_OPTIONS)):
        raise ValueError(
            f"{joined(judging)} would be ignored: this function measures and does not judge. "
            "Use an expectation or assert_agreement."
        )
    if names:
        raise ValueError(f"{listed(sorted(names))} is not an option for these inputs")
