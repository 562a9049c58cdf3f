PYTHON ?= python3
BIN := .venv/bin
PACKAGES := autograde dtlesson dtlib
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo test test-all lint notebooks bench

demo: .venv/runnable
	$(BIN)/dtcourse demo

test: lint
	$(BIN)/pytest -n auto --dist worksteal $(if $(COVERAGE),--cov --cov-report=term:skip-covered)
	$(BIN)/pytest -n auto --dist loadscope --nbval --nbval-current-env --nbval-sanitize-with tests/nbval.cfg solutions

test-all: .venv/installed
	$(BIN)/pytest -n auto --dist worksteal -m slow

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

notebooks: .venv/installed
	$(BIN)/python scripts/notebooks.py

bench: .venv/installed
	$(BIN)/python -m pip install --quiet --editable '.[bench]'
	$(BIN)/python -m compileall -q $(PACKAGES)
	$(BIN)/python benchmarks/grading.py
	$(BIN)/python benchmarks/walls.py
	$(BIN)/python benchmarks/otter_peer.py
	$(BIN)/python benchmarks/commands.py
	$(BIN)/python benchmarks/week.py
	$(BIN)/python benchmarks/waits.py
	$(BIN)/python benchmarks/reviewing.py
	$(BIN)/python benchmarks/exams.py
	$(BIN)/python benchmarks/trees.py

# pip would compile every file on one core. This uses all cores, and skips the libraries' own tests.
define install
$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "dtcourse needs Python 3.11 or later")'
test -x $(BIN)/python || $(PYTHON) -m venv .venv
$(BIN)/python -m pip install --quiet --no-compile --editable '$(1)'
-$(BIN)/python -m compileall -qq -j 0 -x /tests/ .venv/lib $(PACKAGES)
endef

.venv/runnable: pyproject.toml
	$(call install,.)
	touch $@

.venv/installed: pyproject.toml
	$(call install,.[test])
	touch $@ .venv/runnable
