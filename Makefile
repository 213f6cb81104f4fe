PYTHON ?= python3
VENV ?= .venv
DIR ?= examples/shop
BIN := $(VENV)/bin

.PHONY: run test lint conformance fuzz benchmark schema vsix

run: $(VENV)/.runs
	@$(BIN)/promptlint check "$(DIR)"

test: $(VENV)/.tests
	$(BIN)/pytest -q -n auto

lint: $(VENV)/.tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

conformance: $(VENV)/.tests
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python tools/conformance.py $(ARGS)
	$(if $(ARGS),,$(BIN)/python tools/app_conformance.py)

fuzz: $(VENV)/.runs
	$(BIN)/pip install -q atheris
	for target in imports frontmatter python typescript; do $(BIN)/python tools/fuzz.py $$target -max_total_time=120 || exit; done

benchmark: $(VENV)/.runs
	$(BIN)/python benchmarks/peers.py $(ARGS)

schema: $(VENV)/.runs
	$(BIN)/python tools/config_schema.py > promptlint.schema.json

vsix:
	mkdir -p dist
	cd editors/vscode && npm ci --ignore-scripts --no-audit --no-fund && npm run package -- --out ../../dist/promptlint.vsix

$(VENV)/.runs: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e .
	@touch $@

$(VENV)/.tests: $(VENV)/.runs
	$(BIN)/pip install -q -e ".[dev]"
	@touch $@
