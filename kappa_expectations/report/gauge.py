"""What the page draws of a gate's value against its thresholds."""

from dataclasses import dataclass

from kappa_expectations.report.results import PASSED, Gate

_ENDS = {"lower_bound": 0, "upper_bound": 1}


@dataclass(frozen=True)
class Gauge:
    """`judged` is the figure that must lie between `low` and `top`, and `name` says which it is.

    It is drawn in the colour of a failure only if it `is_at_fault`, which puts it outside them.
    """

    judged: float
    name: str
    low: float | None
    top: float | None
    lines: list[tuple[str, float]]
    is_at_fault: bool
    legend: str

    @classmethod
    def of(cls, gate: Gate) -> "Gauge":
        assert gate.value is not None
        judged, name = gate.value, ""
        gate_on, ends = str(gate.kwargs.get("gate_on")), gate.details.get("confidence_interval")
        if gate_on in _ENDS and ends:
            judged, name = ends[_ENDS[gate_on]], gate_on.replace("_", " ")
        low, top = gate.bound("min_value"), gate.bound("max_value")
        panel = gate.details.get("candidate", {}).get("panel_value")
        lines = {"minimum": low, "maximum": top, "baseline": gate.baseline, "panel": panel}
        is_at_fault = bool({"below_min", "above_max"}.intersection(gate.reasons))
        if gate.baseline is not None and (drop := gate.bound("max_drop")) is not None:
            # A drop that noise explains passes, and then the limit would put a pass outside.
            floor, dropped = gate.baseline - drop, "dropped" in gate.reasons
            if judged >= floor or dropped:
                low = floor if low is None else max(low, floor)
                is_at_fault |= judged < floor
        excused = gate.status != PASSED and not is_at_fault
        legend = f"No threshold here explains the failure, which is {', '.join(gate.reasons)}."
        drawn = [(word, value) for word, value in lines.items() if value is not None]
        return cls(judged, name, low, top, drawn, is_at_fault, legend if excused else "")
