PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
VIEWER_SOURCES := $(shell find services/cubemark_web/frontend shared/cubemark_tracks -name '*.ts' -o -name '*.json')

.NOTPARALLEL:
.PHONY: setup run test check fuzz bench load format lock deploy console

# Where PYTHONDONTWRITEBYTECODE is set, every process that a test starts would otherwise compile the source again.
setup: .venv/.installed .venv/.bundled
	@$(BIN)/python -m compileall -q cli services shared

run: .venv/.runnable .venv/.bundled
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
	$(BIN)/python infra/generate.py

# To AWS; see docs/deployment.md. `make deploy ARGS=voting` changes one service.
deploy console: setup
	@$(BIN)/python infra/deploy.py $@ $(ARGS)

# Needs uv, whose output names no package index.
lock:
	uv pip compile --quiet --universal --generate-hashes --no-header --python-version 3.11 --all-extras \
		pyproject.toml --output-file requirements.lock

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
		|| { echo "Cubemark needs Python 3.11 or later. Name one: make PYTHON=python3.12" >&2; exit 1; }
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

# Python compiles each module on its first use, and most of them are never used.
.venv/.runnable: requirements.lock pyproject.toml | $(BIN)/python
	@echo "Installing what running needs into .venv."
	@$(BIN)/python infra/image/contents.py > .venv/running.lock
	@$(PIP) --no-compile --no-deps --require-hashes -r .venv/running.lock
	@$(PIP) --no-deps --no-build-isolation --editable .
	@touch $@ .venv/.bundled

.venv/.installed: requirements.lock pyproject.toml | $(BIN)/python
	@echo "Installing into .venv, with the extras and the test tools. The first time takes a minute or two."
	@$(PIP) --require-hashes --no-deps -r requirements.lock
	@$(PIP) --no-deps --no-build-isolation --editable .
	@touch $@ .venv/.runnable .venv/.bundled

.venv/.bundled: deno.json deno.lock hatch_build.py $(VIEWER_SOURCES)
	@$(BIN)/python hatch_build.py
	@touch $@
