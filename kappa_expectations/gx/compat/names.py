"""The classes and functions that GX exports without marking them public."""

from great_expectations.checkpoint.actions import NotifyOn
from great_expectations.compatibility import pydantic
from great_expectations.core.suite_parameters import SuiteParameterDict, is_suite_parameter
from great_expectations.data_context.store import ExpectationsStore
from great_expectations.exceptions import (
    MissingConfigVariableError,
)
from great_expectations.execution_engine import ExecutionEngine
from great_expectations.expectations.expectation import BatchExpectation
from great_expectations.expectations.expectation_configuration import (
    ExpectationConfiguration,
    parse_result_format,
)
from great_expectations.expectations.metrics.meta_metric_provider import MetaMetricProvider
from great_expectations.expectations.metrics.metric_provider import MetricProvider, metric_value
from great_expectations.expectations.model_field_types import ConditionParser
from great_expectations.expectations.registry import (
    get_expectation_impl,
    list_registered_expectation_implementations,
    register_expectation,
)
from great_expectations.expectations.row_conditions import RowConditionType
from great_expectations.render import (
    AtomicDiagnosticRendererType,
    LegacyDiagnosticRendererType,
    LegacyRendererType,
    RenderedAtomicContent,
    RenderedStringTemplateContent,
    RenderedTableContent,
    renderedAtomicValueSchema,
)
from great_expectations.render.renderer.renderer import renderer
from great_expectations.render.renderer_configuration import RendererValueType
from great_expectations.validator.metric_configuration import MetricConfiguration
from great_expectations.validator.validator import ValidationDependencies

__all__ = [
    "AtomicDiagnosticRendererType",
    "BatchExpectation",
    "ConditionParser",
    "ExecutionEngine",
    "ExpectationConfiguration",
    "ExpectationsStore",
    "LegacyDiagnosticRendererType",
    "LegacyRendererType",
    "MetaMetricProvider",
    "MetricConfiguration",
    "MetricProvider",
    "MissingConfigVariableError",
    "NotifyOn",
    "RenderedAtomicContent",
    "RenderedStringTemplateContent",
    "RenderedTableContent",
    "RendererValueType",
    "RowConditionType",
    "SuiteParameterDict",
    "ValidationDependencies",
    "get_expectation_impl",
    "is_suite_parameter",
    "list_registered_expectation_implementations",
    "metric_value",
    "parse_result_format",
    "pydantic",
    "register_expectation",
    "renderedAtomicValueSchema",
    "renderer",
]
