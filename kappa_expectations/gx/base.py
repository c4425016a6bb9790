"""What the agreement expectations share: their options, and how they run in GX."""

from functools import partial
from typing import Any, ClassVar

from kappa_expectations.gate.check import Check
from kappa_expectations.gate.conflicts import NO_THRESHOLD
from kappa_expectations.gate.inputs import FIELDS, parse
from kappa_expectations.gate.listing import Listing, with_disputes
from kappa_expectations.gate.options import OPTIONS
from kappa_expectations.gate.outcome import Outcome, evaluate
from kappa_expectations.gx.compat.batches import context_of
from kappa_expectations.gx.compat.engines import active_batch
from kappa_expectations.gx.compat.markup import as_written, without_tags
from kappa_expectations.gx.compat.names import (
    BatchExpectation,
    ConditionParser,
    ExecutionEngine,
    ExpectationConfiguration,
    RowConditionType,
    SuiteParameterDict,
    ValidationDependencies,
    is_suite_parameter,
    parse_result_format,
    pydantic,
)
from kappa_expectations.gx.compat.origins import turns_words_into_nulls
from kappa_expectations.gx.guard import guard_store_being_written, restore_guard
from kappa_expectations.gx.history import judged_in_series
from kappa_expectations.gx.metric import METRIC_NAME, state_metric
from kappa_expectations.gx.renderers import AgreementRenderers
from kappa_expectations.gx.sources import Request, open_batch
from kappa_expectations.gx.watching import Validated, report_to_watcher
from kappa_expectations.model.reasons import DataError
from kappa_expectations.report.results import is_tolerable

_THRESHOLDS = ("min_value", "max_value", "baseline", "candidate")
# To leave one of these out would check something else than the suite says.
_NEVER_NONE = (*_THRESHOLDS, "as_of", "raters", "min_rater_coverage")
_KEEP_WORDS = "if None or NA is a label here, give the asset keep_default_na=False"
_UNCHECKED: Any = {"$PARAMETER": "unchecked"}
_OPTION_FIELDS: Any = {
    name: (each.type | SuiteParameterDict, pydantic.Field(each.default, description=each.help))
    for name, each in OPTIONS.items()
}


class _Unregistered(BatchExpectation):
    @classmethod
    def is_abstract(cls) -> bool:
        """GX registers every class that is not abstract."""
        return not cls.args_keys


_WithOptions: Any = pydantic.create_model("_WithOptions", __base__=_Unregistered, **_OPTION_FIELDS)


class AgreementExpectation(AgreementRenderers, _WithOptions):  # type: ignore[misc]
    """docs/reference.md describes the options."""

    row_condition: RowConditionType = None
    condition_parser: ConditionParser | None = None

    # A row condition that is not a domain key is silently ignored.
    domain_keys: ClassVar[tuple[str, ...]] = ("batch_id", "row_condition", "condition_parser")

    def __init__(self, **fields: Any) -> None:
        fields |= _converted(fields, description=without_tags, column=as_written)
        if "batch_id" not in fields:
            super().__init__(**fields)
            return
        # GX sets batch_id once it has filled in suite parameters. To refuse one now would stop the
        # whole suite, so options are left for `to_check`, which fails this expectation alone.
        options = {name: fields.pop(name) for name in list(fields) if self._is_option(name)}
        super().__init__(**fields, **dict.fromkeys(self.args_keys, _UNCHECKED))
        for name, value in options.items():
            setattr(self, name, value)

    @classmethod
    def _is_option(cls, name: str) -> bool:
        return name in FIELDS and name in cls.__fields__

    @pydantic.root_validator(pre=True)
    def _parse_options(cls, fields: dict[str, Any]) -> dict[str, Any]:
        options = {name: value for name, value in fields.items() if cls._is_option(name)}
        known = {name: parse(name, value) for name, value in options.items() if _is_known(value)}
        if len(known) == len(options):
            cls._check_of(known)
        elif "batch_id" not in fields and all(options.get(name) is None for name in _THRESHOLDS):
            raise ValueError(NO_THRESHOLD)
        return {**fields, **known}

    @property
    def configuration(self) -> ExpectationConfiguration:
        if self.id:
            guard_store_being_written()
        configuration: ExpectationConfiguration = super().configuration
        configuration.description = as_written(configuration.description)
        configuration.kwargs.update(_converted(configuration.kwargs, column=without_tags))
        return configuration

    def to_check(self, batch: Any = None) -> Check:
        """Raises ValueError for options that are wrong, or that are still suite parameters."""
        names = [name for name in self.__fields_set__ if name in FIELDS]
        given = {name: getattr(self, name) for name in names}
        for name in _NEVER_NONE:
            if self.batch_id and name in given and given[name] is None:
                raise ValueError(f"the suite parameter for {name} is None, which checks nothing")
        return self._check_of(given, batch)

    @classmethod
    def _check_of(cls, fields: dict[str, Any], batch: Any = None) -> Check:
        return Check.of(fields)

    def request(self, check: Check) -> Request:
        return Request(check.counted_layout)

    def domain(self) -> dict[str, Any]:
        return dict(self.dict(include=set(self.domain_keys), exclude_none=True))

    def get_validation_dependencies(
        self,
        execution_engine: ExecutionEngine | None = None,
        runtime_configuration: dict[str, Any] | None = None,
    ) -> ValidationDependencies:
        result_format: Any = (runtime_configuration or {}).get("result_format", self.result_format)
        dependencies = ValidationDependencies({}, parse_result_format(result_format))
        try:
            check = self.to_check(execution_engine and active_batch(execution_engine))
            metric = state_metric(self.domain(), self.request(check))
        except ValueError:
            return dependencies
        dependencies.set_metric_configuration(METRIC_NAME, metric)
        return dependencies

    def _validate(
        self,
        metrics: dict[str, Any],
        runtime_configuration: dict[str, Any] | None = None,
        execution_engine: ExecutionEngine | None = None,
    ) -> dict[str, Any]:
        assert execution_engine is not None
        batch = active_batch(execution_engine)
        if self.id:
            restore_guard(context_of(batch))
        check = self.to_check(batch)
        state = metrics[METRIC_NAME]
        if isinstance(state, Exception) and not isinstance(state, DataError):
            raise state
        result_format = (runtime_configuration or {})["result_format"]
        hint = _KEEP_WORDS if turns_words_into_nulls(batch) else None

        def judge(past: Any) -> Outcome:
            return evaluate(check, state, history=past, missing_label_hint=hint)

        outcome = judged_in_series(self, check, batch, result_format, judge)
        listing = Listing.of(result_format)
        open_source = partial(open_batch, batch, self.domain(), self.request(check))
        outcome = with_disputes(outcome, listing, open_source)
        report_to_watcher(Validated(self, batch, outcome, listing.id_columns, open_source))
        if not outcome.success and not is_tolerable(outcome.details):
            # GX does the same with an expectation that raised, and its actions go by severity.
            self.severity = "critical"
        return {"success": outcome.success, "result": outcome.result}


def _converted(fields: dict[str, Any], **conversions: Any) -> dict[str, Any]:
    return {name: convert(fields[name]) for name, convert in conversions.items() if name in fields}


def _is_known(value: object) -> bool:
    return not (isinstance(value, dict) and is_suite_parameter(value))
