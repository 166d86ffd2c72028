PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: run test lint bench ready-made

run: .venv/app-installed
	$(BIN)/mlp-lab serve $(ARGS)

test: .venv/dev-installed
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev-installed
	$(INSTALL) '.[bench]'
	$(BIN)/python -m benchmarks.epochs --cores 1
	$(BIN)/python -m benchmarks.epochs
	$(BIN)/python -m benchmarks.race --cores 1
	$(BIN)/python -m benchmarks.race
	$(BIN)/python -m benchmarks.start

ready-made: .venv/app-installed
	$(BIN)/python -m mlp.runs.rebuild

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "MLP Lab needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/app-installed: pyproject.toml requirements.txt constraints.txt | $(BIN)/python
	@echo "Installing MLP Lab in .venv. The first time takes a few minutes."
	$(INSTALL) .
	@touch $@

.venv/dev-installed: pyproject.toml requirements.txt constraints.txt | $(BIN)/python
	@echo "Installing MLP Lab and its test tools in .venv. The first time takes a few minutes."
	$(INSTALL) '.[dev]'
	@touch $@ .venv/app-installed
