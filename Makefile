PYTHON ?= python3
PORT ?= 8000
HOST ?= 127.0.0.1
BIN := .venv/bin
# pip does this for a wheel. Where Python may not write bytecode, every start would otherwise compile the source again.
COMPILE := $(BIN)/python -m compileall -q analytics corazon_web jobs

.PHONY: run test lint constraints

run: .venv/installed
	@exec $(BIN)/corazon serve --host $(HOST) --port $(PORT)

# The references' own threads would spin against each other. Three processes, since tests of servers often only wait.
test: .venv/installed-dev
	$(COMPILE)
	$(BIN)/python -m analytics.warm_up
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins the newest versions that work together. Run it with the oldest supported Python.
constraints:
	$(PYTHON) -m venv --clear .venv/newest
	.venv/newest/bin/pip install --quiet --editable '.[dev]'
	.venv/newest/bin/pip list --format freeze --exclude corazon --exclude pip --exclude setuptools > constraints.txt
	rm -r .venv/newest

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("CORAZON needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing CORAZON and its libraries into .venv. This takes a minute or two, once."
	@$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@$(COMPILE)
	@$(BIN)/python -m analytics.warm_up
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/installed
