import subprocess
import sys

import pytest

REGISTERED = (
    "from great_expectations.expectations.registry import get_expectation_impl as find; "
    "find('expect_column_pair_kappa_to_be_between')"
)


def run(*statements):
    done = subprocess.run([sys.executable, "-c", "; ".join(statements)], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize(
    "imports",
    [
        "import kappa_expectations, great_expectations",
        "import great_expectations, kappa_expectations",
        "import kappa_expectations.gx.base",
    ],
)
def test_the_expectations_are_registered_in_any_order_of_imports(imports):
    run(imports, REGISTERED)


def test_the_functions_do_not_load_gx():
    run(
        "import sys, kappa_expectations as kx",
        "kx.assert_agreement({'a': [1, 2], 'b': [1, 2]}, column_A='a', column_B='b', min_value=1)",
        "assert 'great_expectations' not in sys.modules",
    )
