PYTHON ?= python3
MODELS ?= builtin/solver,builtin/chatter
BIN := .venv/bin
READY := .venv/.installed

.PHONY: run test lint bench reference

run: $(READY) ## Run the core suite: make run MODELS=a,b ARGS="--runs 3"
	$(BIN)/agentbench --models "$(MODELS)" $(ARGS)

test: $(READY)
	$(BIN)/python -m pytest -n auto --dist worksteal $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY) ## Measure agentbench beside its peers, which it installs on first use
	$(BIN)/python benchmarks/all.py $(ARGS)

reference: $(READY) ## Write the docs that are generated from the code
	$(BIN)/python scripts/reference.py > docs/reference.md
	$(BIN)/agentbench tasks schema > docs/suite.schema.json

$(READY): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("agentbench needs Python 3.11 or later. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@
