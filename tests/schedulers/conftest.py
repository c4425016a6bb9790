"""Airflow and Dagster are installed by `make test-schedulers` alone. Neither starts a server."""

from importlib.util import find_spec

collect_ignore_glob = [] if find_spec("airflow") and find_spec("dagster") else ["test_*.py"]
