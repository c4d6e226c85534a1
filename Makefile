PYTHON ?= python3
BIN := .venv/bin
SOURCES := config demo operations products search tenants
PIN := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --all-extras \
	--no-annotate --custom-compile-command 'make pins'

.PHONY: run test install bytecode lint wheel pins messages

# Serves two demo shops. Pass options like this: make run ARGS='--port 8001'
run: .venv/installed
	@exec $(BIN)/python manage.py serve --demo $(ARGS)

# Runs the tests. Choose some like this: make test ARGS=tests/tenants
test: bytecode
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile -rfEs $(ARGS)

# Compiles ahead, so that no command waits for it.
install: bytecode
	$(BIN)/python -c 'from search.engine.warm import warm_up; warm_up()'

bytecode: .venv/installed-dev $(if $(shell command -v npm),node_modules/installed)
	$(BIN)/python -m compileall -q $(SOURCES)

lint: export SHELFRANK_DATA_DIR = .venv/data
lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy

wheel: .venv/installed-dev
	$(BIN)/python -m build --wheel

# Run after changing the dependencies in pyproject.toml. To move every pin: make pins ARGS=--upgrade
pins: .venv/installed-dev
	$(PIN) $(ARGS) --output-file requirements.txt
	$(PIN) $(ARGS) --group dev --constraint requirements.txt --output-file requirements-dev.txt

messages: .venv/installed-dev
	$(BIN)/python -m scripts.admin_messages

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' \
		|| { echo 'Shelfrank needs Python 3.11, 3.12 or 3.13. Name one like this: make run PYTHON=python3.12'; exit 1; }
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

.venv/installed-dev: requirements-dev.txt | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@ .venv/installed

# InstantSearch's own widgets, for the browser tests that drive them.
node_modules/installed: package.json
	npm install --no-audit --no-fund --ignore-scripts --no-package-lock
	@touch $@
