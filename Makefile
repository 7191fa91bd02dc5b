# h5py has no build for a later Python yet.
PYTHON ?= python$(shell cat .python-version)
PORT ?= 8000
HOST ?= 127.0.0.1
BIN := .venv/bin
# pip does this for a wheel. Where Python may not write bytecode, every start would otherwise compile the source again.
COMPILE := $(BIN)/python -m compileall -q analytics corazon_web jobs

.PHONY: run test lint constraints
.DELETE_ON_ERROR:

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

# Pins the newest versions that work together.
constraints:
	$(PYTHON) -m venv --clear .venv/newest
	.venv/newest/bin/pip install --quiet --editable '.[dev]'
	.venv/newest/bin/pip list --format freeze --exclude corazon --exclude pip --exclude setuptools > constraints.txt
	rm -r .venv/newest

.venv/pyvenv.cfg: .python-version
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14))' || { echo "CORAZON needs Python 3.14. Install it, or name it: make PYTHON=/path/to/python3.14"; exit 1; }
	$(PYTHON) -m venv --clear .venv

.venv/installed: pyproject.toml constraints.txt .venv/pyvenv.cfg
	@echo "Installing CORAZON and its libraries into .venv. This takes a minute or two, once."
	@$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@$(COMPILE)
	@$(BIN)/python -m analytics.warm_up
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/installed
