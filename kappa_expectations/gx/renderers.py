"""How the agreement expectations read in Data Docs, and as GX's atomic content.

Older GX escapes nothing and newer GX escapes only parameters, so the legacy renderers use no
parameters and escape all text themselves.
"""

import html
from collections.abc import Mapping
from typing import Any

from kappa_expectations.gx.compat.names import (
    AtomicDiagnosticRendererType,
    LegacyDiagnosticRendererType,
    LegacyRendererType,
    RenderedAtomicContent,
    RenderedStringTemplateContent,
    RenderedTableContent,
    RendererValueType,
    renderedAtomicValueSchema,
    renderer,
)
from kappa_expectations.model.wording import percent
from kappa_expectations.report import phrases, shading, tables
from kappa_expectations.report.brief import brief_of
from kappa_expectations.report.results import Gate
from kappa_expectations.report.text import printable
from kappa_expectations.stats.coefficients import COEFFICIENTS

_TABLE_WIDTH = 300
_PADDED = {"padding": "2px 8px"}


class AgreementRenderers:
    """GX registers these under the name of each expectation that inherits them."""

    __fields__: Any

    @classmethod
    def _sentence_parts(cls, kwargs: Mapping[str, Any]) -> dict[str, str]:
        name = kwargs.get("coefficient", cls.__fields__["coefficient"].default)
        title = COEFFICIENTS[name].title if str(name) in COEFFICIENTS else "Agreement"
        return {
            "coefficient": f"{title}{phrases.variant(kwargs)}",
            "raters": phrases.subject(kwargs),
            "requirement": phrases.requirement(kwargs),
        }

    @classmethod
    @renderer(renderer_type=LegacyRendererType.PRESCRIPTIVE)
    def _prescriptive_renderer(
        cls,
        configuration: Any = None,
        result: Any = None,
        runtime_configuration: Any = None,
        **_: Any,
    ) -> Any:
        kwargs = (configuration or result.expectation_config).to_json_dict()["kwargs"]
        sentence = "{coefficient} {raters}{where} must {requirement}."
        return [_block(sentence.format(**cls._sentence_parts(kwargs), where=phrases.where(kwargs)))]

    @classmethod
    @renderer(renderer_type=LegacyDiagnosticRendererType.OBSERVED_VALUE)
    def _diagnostic_observed_value_renderer(
        cls, configuration: Any = None, result: Any = None, runtime_configuration: Any = None
    ) -> str:
        return _escaped(_observed(result))

    @classmethod
    @renderer(renderer_type=LegacyDiagnosticRendererType.UNEXPECTED_STATEMENT)
    def _diagnostic_unexpected_statement_renderer(
        cls, configuration: Any = None, result: Any = None, runtime_configuration: Any = None
    ) -> Any:
        gate = Gate(result.to_json_dict())
        codes = f" [{', '.join(gate.reasons)}]" if gate.reasons else ""
        classes = ["mt-2", "mb-2"] if result.success else ["mt-2", "mb-2", "text-danger"]
        notes = [_block(note, "p", ["mb-2"]) for note in brief_of(gate).notes]
        return [_block(f"{gate.summary}{codes}", "p", classes), *notes]

    @classmethod
    @renderer(renderer_type=LegacyDiagnosticRendererType.UNEXPECTED_TABLE)
    def _diagnostic_unexpected_table_renderer(
        cls, configuration: Any = None, result: Any = None, runtime_configuration: Any = None
    ) -> Any:
        gate = Gate(result.to_json_dict())
        shown = brief_of(gate, _TABLE_WIDTH).tables
        matrix = tables.confusion(gate)
        return [
            block
            for table in shown
            for block in (
                _block(table.caption, "p", ["mt-3", "mb-1", "font-weight-bold"]),
                _table(table, shading.confusion(gate) if table == matrix else {}),
            )
        ]

    @classmethod
    def _prescriptive_template(cls, renderer_configuration: Any) -> Any:
        kwargs = renderer_configuration.kwargs
        for name, text in cls._sentence_parts(kwargs).items():
            renderer_configuration.add_param(name, RendererValueType.STRING, printable(text))
        renderer_configuration.template_str = "$coefficient $raters must $requirement."
        return renderer_configuration

    @classmethod
    @renderer(renderer_type=AtomicDiagnosticRendererType.OBSERVED_VALUE)
    def _atomic_diagnostic_observed_value(
        cls, configuration: Any = None, result: Any = None, runtime_configuration: Any = None
    ) -> Any:
        observed = {"schema": {"type": "string"}, "value": _observed(result)}
        value = {
            "template": "$observed_value",
            "params": {"observed_value": observed},
            "schema": {"type": "com.superconductive.rendered.string"},
        }
        return RenderedAtomicContent(
            name=AtomicDiagnosticRendererType.OBSERVED_VALUE,
            value=renderedAtomicValueSchema.load(value),
            value_type="StringValueType",
        )


def _observed(result: Any) -> str:
    gate = Gate(result.to_json_dict() if result else {})
    if not gate.details:
        return "--"
    value = phrases.value(gate.value, gate.bound("min_value"))
    if not (interval := phrases.interval(gate.details["confidence_interval"])):
        return value
    return f"{value} ({percent(gate.details['confidence_level'])} interval {interval})"


def _escaped(text: str) -> str:
    return html.escape(printable(text), quote=False).replace("$", "&#36;")


def _block(text: str, tag: str = "span", classes: Any = (), **options: Any) -> Any:
    template = {"template": _escaped(text), "tag": tag, "styling": {"classes": list(classes)}}
    return RenderedStringTemplateContent(string_template=template, **options)


def _table(table: tables.Table, shades: shading.Shades) -> RenderedTableContent:
    def cell(text: str, row: int, column: int) -> Any:
        align = "left" if column < table.text_columns else "right"
        styles = {**_PADDED, "text-align": align, **shades.get((row, column), {})}
        return _block(text, styling={"parent": {"styles": styles}})

    return RenderedTableContent(
        header_row=[_block(name, classes=["px-2"]) for name in table.header],
        table=[
            [cell(text, at, column) for column, text in enumerate(row)]
            for at, row in enumerate(table.rows)
        ],
        styling={"body": {"classes": ["table-bordered", "table-sm"], "styles": {"width": "auto"}}},
    )
