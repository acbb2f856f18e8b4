PYTHON ?= $(shell command -v python3.11 || command -v python3)
VENV ?= .venv
BIN := $(abspath $(VENV))/bin

.PHONY: run test lint install benchmark standings

run: install
	$(BIN)/arena run

# Sorted by their number of tests, the slowest files would come last.
test: $(VENV)/develop.installed
	$(BIN)/pytest --numprocesses=auto --dist=loadfile --no-loadscope-reorder

# Only an installed tree has the four folders under one package, so mypy checks a copy.
lint: $(VENV)/develop.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build
	$(BIN)/pip install --quiet --no-deps --target build/installed .
	cd build/installed && $(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache -p arena

benchmark: $(VENV)/develop.installed
	$(BIN)/python benchmarks/speed
	$(BIN)/python benchmarks/monitoring.py
	$(BIN)/python benchmarks/linear.py
	$(BIN)/python benchmarks/accuracy.py
	$(BIN)/python benchmarks/stress.py
	$(BIN)/python benchmarks/chaos.py
	$(BIN)/python benchmarks/scale.py
	$(BIN)/python benchmarks/interval_coverage.py

standings: install
	$(BIN)/arena run standard --out results/standard
	$(BIN)/arena run papers --out results/papers
	cp results/standard/site/leaderboard.md leaderboards/standings/standard-1.md
	cp results/standard/site/leaderboard.csv leaderboards/standings/standard-1.csv
	cp results/standard/site/games/experts-n-actions-10-*-heatmap.png leaderboards/standings/experts.png
	cp results/papers/site/leaderboard.md leaderboards/standings/papers.md

install: $(VENV)/run.installed

$(VENV)/develop.installed: EXTRAS = [lint,test]
$(VENV)/%.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.$(EXTRAS)'
	touch $@
