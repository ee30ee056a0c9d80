PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-slow lint bench install

run: .venv/installed
	$(BIN)/vlm-arena serve $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest --ignore=tests/slow $(ARGS)

# VLM_ARENA_TEST_POSTGRES=URL adds the store's tests on that server.
test-slow: .venv/installed-dev
	$(BIN)/pytest tests/slow $(if $(VLM_ARENA_TEST_POSTGRES),tests/store) $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m scripts.bench $(ARGS)

install: .venv/installed-dev

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "VLM Arena needs Python 3.11 or later. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e '.[dev]'
	touch $@ .venv/installed
