# Each target sets up what it needs in .venv. The only requirements are Python 3.11 or newer, and make.
PYTHON ?= python3
EXTRAS ?= test
VENV ?= .venv
BIN = $(VENV)/bin
REPORTED = basker cruz cruz-full agrawal zand anupama leaks
# The wheel carries copies of these, so a change to one needs a new install.
SHIPPED = pyproject.toml constraints.txt $(shell sed -n 's/^"\([^"]*\)" = "foldgap_resources.*/\1/p' pyproject.toml)

.PHONY: demo test lint bench compat docs reports

demo: $(VENV)/installed
	$(BIN)/foldgap run suites/basker.toml

test: lint
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal

lint: $(VENV)/installed-$(EXTRAS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Run it on an idle machine. WEKA_JAR names another Weka than Debian's.
bench: $(VENV)/installed-test,test-engines,test-data
	$(BIN)/python -m compileall -q harness plugins
	$(BIN)/pytest tests/benchmarks -s --benchmark-columns=min,max,rounds

# The tests on the oldest and the newest dependencies, then installs on every Python that PYTHONS names.
PYTHONS ?= python3.11 python3.13
compat: $(VENV)/installed-$(EXTRAS)
	$(BIN)/python tools/lower_bounds.py > $(VENV)/oldest.txt
	$(PYTHON) -m venv --clear $(VENV)-oldest && $(VENV)-oldest/bin/pip install -q -c $(VENV)/oldest.txt -e ".[test,test-engines]"
	$(VENV)-oldest/bin/pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal
	$(PYTHON) -m venv --clear $(VENV)-newest && $(VENV)-newest/bin/pip install -q -e ".[test,test-engines]"
	$(VENV)-newest/bin/pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal
	INSTALL_ON="$(PYTHONS)" $(BIN)/pytest tests/acceptance/test_install.py

docs: $(VENV)/installed
	$(BIN)/python tools/generate_pages.py

# FOLDGAP_DATA must name a folder with the files that suites/zand.toml lists.
reports: $(VENV)/installed
	for name in $(REPORTED); do $(BIN)/foldgap run suites/$$name.toml || exit; done
	$(BIN)/python tools/generate_pages.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: $(SHIPPED) | $(BIN)/python
	$(BIN)/python -m pip install -q -c constraints.txt -e .
	touch $@

$(VENV)/installed-%: $(SHIPPED) | $(BIN)/python
	$(BIN)/python -m pip install -q -c constraints.txt -e ".[$*]"
	touch $@ $(VENV)/installed
