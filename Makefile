PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint requirements

run: .venv/installed  # make run SOURCE=https://example.com
	$(BIN)/rubricator serve $(SOURCE)

test: .venv/installed-dev
	$(BIN)/pytest

lint: .venv/installed-dev node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	NO_UPDATE_NOTIFIER=1 npm run lint

COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate
requirements: $(BIN)/python
	$(BIN)/pip install --quiet uv
	$(COMPILE) --upgrade --output-file .venv/pins.txt
	$(COMPILE) --upgrade --output-file .venv/pins-dev.txt --constraint .venv/pins.txt \
		--extra test --extra lint --extra word2vec
	printf '# Written by "make requirements".\n-e .\n' | cat - .venv/pins.txt > requirements.txt
	printf '# Written by "make requirements".\n-r requirements.txt\n' > requirements-dev.txt
	grep -vxFf .venv/pins.txt .venv/pins-dev.txt >> requirements-dev.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --requirement requirements.txt
	touch $@

.venv/installed-dev: requirements.txt requirements-dev.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	touch $@ .venv/installed

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
