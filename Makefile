PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest -q -n 2 --dist loadgroup
RUN := $(BIN)/kappa-expectations run vendor_merge -b year=2027 -b month=01

.PHONY: demo test test-all test-schedulers lint bench schema

demo: $(VENV)/.with-sql
	@echo "A healthy day: the two vendors agree, and the gate passes."
	$(RUN) -b day=04
	@echo; echo "The next day vendor B has drifted, and the gate stops it with exit status 1."
	$(RUN) -b day=05; test $$? -eq 1

test: $(VENV)/.with-test
	$(PYTEST) -m "not server and not browser and not warehouse"

# Also needs PostgreSQL, MariaDB, Java 17 and Chromium. KX_SERVERS names a conda-forge prefix with
# mysql-server and trino-server. Classic Spark and Connect cannot share a process.
test-all: test $(addprefix $(VENV)/.with-,postgresql mariadb trino spark)
	$(PYTEST) -m "(server or browser) and not connect"
	$(BIN)/pytest -q -m connect

# Airflow pins many libraries, so the schedulers get an environment of their own.
test-schedulers:
	$(MAKE) $(VENV)-schedulers/.with-schedulers VENV=$(VENV)-schedulers
	$(VENV)-schedulers/bin/pytest -q tests/schedulers

lint: $(VENV)/.with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Set ONLY to some of the PARTS in benchmarks/__main__.py.
bench: $(VENV)/.with-bench
	$(BIN)/python -m compileall -q kappa_expectations
	$(BIN)/python -m benchmarks $(ONLY)

schema: $(VENV)/.with-test
	$(BIN)/python -m tests.model.schema

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.with-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q $(PIP_OPTIONS) -e ".[$*]"
	@touch $@
