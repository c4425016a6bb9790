"""GX's JSON documents, written without GX, which takes seconds to import."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timezone
from importlib.metadata import version
from typing import Any

from kappa_expectations.gate.check import Check
from kappa_expectations.gate.inputs import FIELDS, inputs_among, parse
from kappa_expectations.gate.options import OPTIONS
from kappa_expectations.gate.outcome import Outcome

# The first of these fields that an expectation has tells its type.
_TYPES = {
    "column_A": "expect_column_pair_kappa_to_be_between",
    "column_list": "expect_multicolumn_agreement_to_be_between",
    "item_columns": "expect_annotation_agreement_to_be_between",
    "feeds": "expect_multifeed_agreement_to_be_between",
    "column": "expect_feed_kappa_to_be_between",
}
_SET_OPERATORS = {"=": "IN", "!=": "NOT_IN"}
_NO_EXCEPTION = {"raised_exception": False, "exception_traceback": None, "exception_message": None}


def expectation_type(fields: Mapping[str, Any]) -> str:
    return next(kind for field, kind in _TYPES.items() if field in fields)


def comparison(column: str, operator: str, values: Sequence[object]) -> dict[str, Any]:
    among = _SET_OPERATORS.get(operator)
    return {
        "column": {"name": column},
        "operator": among or operator,
        "parameter": list(values) if among else values[0],
        "type": "comparison",
    }


def row_condition(alternatives: Sequence[Sequence[Any]]) -> dict[str, Any]:
    """The field for rows that pass all the tests of any alternative."""
    if not all(alternatives):
        return {}
    return {"row_condition": _combined("or", [_combined("and", tests) for tests in alternatives])}


def expectation_config(check: Check, fields: Mapping[str, Any]) -> dict[str, Any]:
    """As GX does, it leaves out the fields that are at their defaults."""
    kwargs = {name: parse(name, v) if name in FIELDS else v for name, v in fields.items()}
    shown = {"description": kwargs.pop("description")} if "description" in kwargs else {}
    shown["severity"] = kwargs.pop("severity", "critical")
    meta = kwargs.pop("meta", {})
    defaults = {name: option.default for name, option in OPTIONS.items()}
    defaults["coefficient"] = inputs_among(check.inputs).coefficient
    return {
        "type": expectation_type(fields),
        "kwargs": {name: v for name, v in kwargs.items() if v != defaults.get(name)},
        "meta": meta,
        **shown,
    }


def expectation_result(check: Check, fields: Mapping[str, Any], outcome: Outcome) -> dict[str, Any]:
    return {
        "success": outcome.success,
        "expectation_config": expectation_config(check, fields),
        "result": outcome.result,
        "meta": {},
        "exception_info": _NO_EXCEPTION,
    }


def suite_result(
    name: str, results: list[dict[str, Any]], path: str, asset: str, meta: Mapping[str, Any]
) -> dict[str, Any]:
    """The suite and its data source are both called `name`."""
    n_met = sum(result["success"] for result in results)
    return {
        "success": 0 < n_met == len(results),
        "results": results,
        "suite_name": name,
        "suite_parameters": {},
        "statistics": {
            "evaluated_expectations": len(results),
            "successful_expectations": n_met,
            "unsuccessful_expectations": len(results) - n_met,
            "success_percent": 100 * n_met / len(results) if results else None,
        },
        "meta": {
            **meta,
            "great_expectations_version": version("great_expectations"),
            "run_id": {"run_name": None, "run_time": datetime.now(timezone.utc).isoformat()},
            "batch_spec": {"path": path},
            "active_batch_definition": {
                "datasource_name": name,
                "data_asset_name": asset,
                "batch_identifiers": {},
            },
        },
        "id": None,
    }


def _combined(word: str, parts: Sequence[Any]) -> Any:
    return parts[0] if len(parts) == 1 else {"conditions": list(parts), "type": word}
