import subprocess
import sys

import pytest

from tests.io.support import CLEAN, PAIR, invoke, written

_IMPORTED = """
import sys
from kappa_expectations.cli import main
try:
    main()
except SystemExit as status:
    assert not status.code
print(*sys.modules, file=sys.stderr)
"""


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"great_expectations", "numpy"}),
        (["check", "labels.csv", *PAIR, "--html=page.html"], {"great_expectations"}),
    ],
)
def test_a_command_starts_without_what_it_does_not_need(tmp_path, arguments, unwanted):
    written(tmp_path, CLEAN)
    line = [sys.executable, "-c", _IMPORTED, *arguments]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert not unwanted.intersection(done.stderr.split())


def test_every_listed_command_has_help():
    listed = invoke("--help").stdout.partition("Commands:")[2].split("\n")
    names = [line.split()[0] for line in listed if line]
    assert {"check", "run", "history"} <= set(names)
    assert all(f" {name} [OPTIONS]" in invoke(name, "--help").stdout for name in names)


def test_an_unknown_command_is_refused():
    assert invoke("flags").exit_code == 2
