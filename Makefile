# Needs only Python 3.11 or newer. Each target installs what it needs into $(VENV).
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
OLDEST := $(VENV)/oldest
MINIMUMS_TESTS ?= tests/reading tests/values tests/export tests/model tests/labels/test_labels.py \
	tests/frozen/test_frozen.py::test_figures_keep_their_limits \
	tests/server/test_guard.py tests/server/test_bodies.py tests/server/test_documents.py

.PHONY: run test minimums frozen lint bench model clean

run: $(VENV)/.synth
	$(BIN)/python examples/make_invoices.py build/examples
	$(BIN)/billsift extract build/examples --format table

test: $(VENV)/.dev
	$(BIN)/python -m pytest -q $(TESTS)

# The tests that use the libraries most, on the oldest versions that pyproject.toml allows.
minimums: $(VENV)/.minimums
	PYTHONPATH="$(CURDIR)/src" $(OLDEST)/bin/python -m pytest -q -p no:cacheprovider $(MINIMUMS_TESTS)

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

$(VENV)/.minimums: pyproject.toml | $(BIN)/pip
	$(PYTHON) -m venv --clear $(OLDEST)
	$(OLDEST)/bin/python -m pip install --quiet --disable-pip-version-check uv
	$(OLDEST)/bin/uv pip install --quiet --python $(OLDEST) --resolution lowest-direct -r pyproject.toml --extra all
	$(OLDEST)/bin/uv pip install --quiet --python $(OLDEST) pytest hypothesis httpx jsonschema
	@touch $@

$(VENV)/.synth $(VENV)/.dev: $(VENV)/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	$(BIN)/python -m compileall -q src
	@touch $@
