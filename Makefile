PYTHON ?= python3
PORT ?= 8000
HOST ?= 127.0.0.1
BIN := .venv/bin

.PHONY: run test lint constraints

run: .venv/installed
	@exec $(BIN)/corazon serve --host $(HOST) --port $(PORT)

test: .venv/installed-dev
	$(BIN)/python -m analytics.warm_up
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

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
	@$(BIN)/python -m analytics.warm_up
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/installed
