PYTHON ?= python3
BIN := .venv/bin
VIEWER_SOURCES := $(shell find services/cubemark_web/frontend shared/cubemark_tracks -name '*.ts' -o -name '*.json')

.PHONY: setup run test check fuzz bench load format lock deploy console

setup: .venv/.installed .venv/.bundled

run: setup
	@$(BIN)/cubemark serve $(ARGS)

test: setup
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

check: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/deno fmt --check
	$(BIN)/deno lint
	$(BIN)/deno check

# New random inputs each time, for a few minutes: first for crashes, then for time that grows faster than the text.
fuzz: setup
	$(BIN)/pytest --slow --hypothesis-profile fuzz tests/test_fuzz.py $(ARGS)
	$(BIN)/python -m benchmarks parsers

bench: setup
	$(BIN)/python -m benchmarks $(ARGS)

load: setup
	$(BIN)/python -m load $(ARGS)

format: setup
	$(BIN)/ruff format
	$(BIN)/ruff check --fix
	$(BIN)/deno fmt
	$(BIN)/python -m cubemark_schema.catalog

# To AWS; see docs/deployment.md. `make deploy ARGS=voting` changes one service.
deploy console: setup
	@$(BIN)/python infra/deploy.py $@ $(ARGS)

# Needs uv, whose output names no package index.
lock:
	uv pip compile --quiet --universal --generate-hashes --no-header --python-version 3.11 --extra dev \
		pyproject.toml --output-file requirements.lock

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
		|| { echo "Cubemark needs Python 3.11 or later. Name one: make PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.installed: requirements.lock pyproject.toml | $(BIN)/python
	@echo "Installing into .venv. The first time takes a minute or two."
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --require-hashes -r requirements.lock
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation --editable .
	@touch $@

.venv/.bundled: .venv/.installed deno.json deno.lock hatch_build.py $(VIEWER_SOURCES)
	@$(BIN)/python hatch_build.py
	@touch $@
