"""The one metric: a batch's state. GX computes it once for all expectations that ask alike."""

from typing import Any

from kappa_expectations.gx.compat.engines import ENGINES, active_batch
from kappa_expectations.gx.compat.names import (
    ExecutionEngine,
    MetaMetricProvider,
    MetricConfiguration,
    MetricProvider,
    metric_value,
)
from kappa_expectations.gx.sources import Request, open_batch
from kappa_expectations.model.reasons import DataError
from kappa_expectations.model.states import State

METRIC_NAME = "table.agreement_state"


class _Described(str):
    """GX names a metric by its arguments as JSON, so the request travels as its own text."""

    request: Request


def state_metric(domain: dict[str, Any], request: Request) -> MetricConfiguration:
    described = _Described(repr(request))
    described.request = request
    return MetricConfiguration(METRIC_NAME, domain, {"request": described})


def _count(
    cls: type,
    execution_engine: ExecutionEngine,
    metric_domain_kwargs: dict[str, Any],
    metric_value_kwargs: dict[str, Any],
    **_: Any,
) -> State | Exception:
    """GX would retry a metric that raised and bury its error, so problems are returned."""
    request = metric_value_kwargs["request"].request
    try:
        with open_batch(active_batch(execution_engine), metric_domain_kwargs, request) as source:
            return source.count(request.layout)
    except DataError as error:
        return DataError(*error.problems)
    except Exception as error:
        return error


# A provider class registers its `metric_value` functions as it is made, one for each engine.
AgreementState = MetaMetricProvider(
    "AgreementState",
    (MetricProvider,),
    {
        "metric_name": METRIC_NAME,
        "domain_keys": ("batch_id", "row_condition", "condition_parser"),
        "value_keys": ("request",),
        **{f"_on_{kind.__name__}": metric_value(engine=kind)(_count) for kind in ENGINES},
    },
)
