PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test engine lint benchmark

demo: .venv/core-installed
	$(BIN)/salticid demo

test: .venv/dev-installed
	$(MAKE) --jobs 2 engine lint
	$(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist worksteal

# Compiled once here, or each test process would compile it for itself.
engine: .venv/core-installed
	$(BIN)/python -c "from salticid.hierarchy import warm_up; warm_up()"

lint: .venv/dev-installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/dev-installed
	$(BIN)/python benchmarks/engine.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/core-installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/dev-installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[dev]"
	touch $@ .venv/core-installed
