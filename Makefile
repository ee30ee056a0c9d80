PYTHON ?= python3
BIN := .venv/bin
# TORCH=cpu leaves out the several GB of CUDA that torch otherwise brings on Linux. Only uv has a flag for it.
INSTALL := $(if $(TORCH),$(BIN)/python -m pip install uv && $(BIN)/uv pip install --python $(BIN)/python --torch-backend $(TORCH),$(BIN)/python -m pip install)

.PHONY: run test test-slow lint lint-js types bench install

run: .venv/installed
	$(BIN)/vlm-arena serve $(ARGS)

# A file stays with one worker, so that its models load once, and files go in order, so that the slow browser
# tests do not come last. ARGS=-n0 runs them in one process.
test: .venv/installed-dev
	$(BIN)/pytest --ignore=tests/slow -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

# VLM_ARENA_TEST_POSTGRES=URL adds the store's tests on that server.
test-slow: .venv/installed-dev
	$(BIN)/pytest tests/slow $(if $(VLM_ARENA_TEST_POSTGRES),tests/store) $(ARGS)

lint: .venv/installed-dev lint-js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m scripts.page_types --check

# After changing an action or a record that the page gets.
types: .venv/installed-dev
	$(BIN)/python -m scripts.page_types

# Only this needs Node.js (18 or later) and npm. biome.json lists the files that are left out.
lint-js: node_modules/installed
	node_modules/.bin/biome ci --error-on-warnings
	node scripts/check_types.js
	node --test $(wildcard tests/js/*.test.js)

bench: .venv/installed-dev
	$(BIN)/python -m scripts.bench $(ARGS)

install: .venv/installed-dev

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 15) else "VLM Arena needs Python 3.11 to 3.14. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(INSTALL) -e .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(INSTALL) -e '.[dev]'
	touch $@ .venv/installed

node_modules/installed: package.json
	@command -v npm >/dev/null || { echo "Checking the JavaScript needs Node.js 18 or later, with npm."; exit 1; }
	npm install --include=dev
	touch $@
