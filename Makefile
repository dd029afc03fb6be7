# Needs only Python 3.11 or newer. Each target installs what it needs into $(VENV).
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test frozen lint bench model clean

run: $(VENV)/.synth
	$(BIN)/python examples/make_invoices.py build/examples
	$(BIN)/billsift extract build/examples --format table

test: $(VENV)/.dev
	$(BIN)/python -m pytest -q $(TESTS)

frozen: $(VENV)/.dev
	PYTHONPATH=src:tests $(BIN)/python -m frozen.update

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.dev
	$(BIN)/python -m benchmarks $(BENCH)

model: $(VENV)/.dev
	$(BIN)/python scripts/rebuild_model.py $(LABELS)

clean:
	rm -rf $(VENV) build dist

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "billsift needs Python 3.11: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.synth $(VENV)/.dev: $(VENV)/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	$(BIN)/python -m compileall -q src
	@touch $@
