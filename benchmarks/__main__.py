"""python -m benchmarks [PART...]: print a Markdown table for each part."""

import importlib
import sys

PARTS = (
    "functions",
    "expectation",
    "command",
    "engines",
    "wide",
    "sets",
    "questions",
    "consensus",
    "history",
)


def duration(seconds):
    return (
        f"{seconds:.1f} s"
        if seconds >= 10
        else f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"
    )


def line(row):
    ratio = row.peer_seconds / row.seconds
    short = row.target and ratio < float(row.target.removesuffix("x"))
    cells = [
        row.work,
        duration(row.seconds),
        f"{row.peer}: {duration(row.peer_seconds)}",
        f"{ratio:.{0 if ratio >= 20 else 1 if ratio >= 2 else 2}f}x",
        f"{row.target}{' **missed**' if short else ''}",
        f"{row.megabytes:,.0f} / {row.peer_megabytes:,.0f}",
    ]
    return f"| {' | '.join(cells)} |"


for part in sys.argv[1:] or PARTS:
    print(f"\n### {part}\n")
    print("| work | ours | fastest peer | speed-up | target | peak MB, ours / peer |")
    print("| --- | ---: | --- | ---: | --- | ---: |")
    for found in importlib.import_module(f"benchmarks.{part}").rows():
        print(line(found), flush=True)
