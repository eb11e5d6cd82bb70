PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint benchmark

demo: .venv/core-installed
	$(BIN)/salticid demo

test: lint
	$(BIN)/python -c "from salticid.hierarchy import warm_up; warm_up()"
	$(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist worksteal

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
