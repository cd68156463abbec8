# The first target that you run makes .venv, which needs the network. After that none does.
# To use an environment that you have made yourself: make test BIN=/path/to/its/bin

PYTHON ?= python3
BIN ?= .venv/bin
INSTALLED := $(if $(filter .venv/bin,$(BIN)),.venv/installed)

.PHONY: demo lab test lint examples

demo: $(INSTALLED)
	$(BIN)/course demo $(ARGS)

lab: $(INSTALLED)
	$(BIN)/course lab $(ARGS)

test: $(INSTALLED)
	$(BIN)/python -m pytest -n logical --maxprocesses 8 --dist loadfile $(TESTS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

examples: $(INSTALLED)
	$(BIN)/python -m tests.support.examples

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("The course needs Python 3.11 or later. Name one, as in: make demo PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --disable-pip-version-check --editable '.[test,lint]'
	@touch $@
