PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test

demo: .venv/renderer
	rm -rf demo
	$(BIN)/synthzh render demo --count 200
	$(BIN)/synthzh preview demo --output demo.png

test: .venv/everything
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/renderer: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	touch $@

.venv/everything: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e '.[spotter,depth,cluster,export,test]'
	touch $@
