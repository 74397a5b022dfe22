# Every target sets up .venv by itself. It needs only Python 3.11 or later, and make.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check
FOLDERS := $(patsubst %/__init__.py,%,$(wildcard */__init__.py))

# The install is a tree of links, so it is renewed when the list of files changes.
FILES := $(shell find $(FOLDERS) -type f -not -path '*/__pycache__/*' | sort | cksum | cut -d' ' -f1)
INSTALLED := $(VENV)/.installed-$(FILES)
TOOLS := $(VENV)/.tools

# Kept outside the install, so that a reinstall does not cost a recompilation.
export NUMBA_CACHE_DIR ?= $(CURDIR)/.cache/numba

.PHONY: compare install test lint test-slow bench clean

compare: $(INSTALLED)
	$(BIN)/knightboard compare

install: $(INSTALLED)

test: lint
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal
	$(BIN)/knightboard verify --jobs 2

lint: $(INSTALLED) $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p knightboard
	$(BIN)/lint-imports

test-slow: $(INSTALLED) $(TOOLS)
	$(BIN)/pytest -q -m slow

bench: $(INSTALLED) $(TOOLS)
	$(INSTALL) '.[bench]'
	@$(BYTECODE)
	$(BIN)/python benchmarks/run.py $(ONLY)

clean:
	rm -rf $(VENV) build dist *.egg-info .cache .hypothesis .*_cache
	find . -name __pycache__ -type d -prune -exec rm -rf {} +

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
		|| { echo "knightboard needs Python 3.11 or later: make PYTHON=python3.11"; exit 2; }
	$(PYTHON) -m venv $(VENV)

CONSTRAINTS ?= constraints.txt
INSTALL := $(PIP) install -c $(CONSTRAINTS) --config-settings editable_mode=strict -e
# pip byte-compiles a plain install, but not an editable one.
BYTECODE := $(BIN)/python -m compileall -q build

$(INSTALLED): pyproject.toml $(CONSTRAINTS) | $(BIN)/python
	@echo "Installing knightboard into $(VENV)"
	@rm -f $(VENV)/.installed-*
	$(INSTALL) .
	@$(BYTECODE)
	@touch $@

$(TOOLS): pyproject.toml $(CONSTRAINTS) | $(INSTALLED)
	$(INSTALL) '.[dev]' --no-compile
	@$(BYTECODE)
	@touch $@
