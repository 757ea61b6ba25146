# Each target makes the virtual environment that it needs.
PYTHON ?= python3
RUN := .venv/bin
TEST := .venv-test/bin

.PHONY: example test check

example: .venv/ready
	$(RUN)/cdx-sem aggregate examples/responses.csv

test: .venv-test/ready
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(TEST)/python -m pytest -q -n 2 --dist loadfile

check: .venv-test/ready
	$(TEST)/ruff check .
	$(TEST)/ruff format --check .
	$(TEST)/mypy
	$(TEST)/lint-imports

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(RUN)/python -m pip install --quiet --editable .
	touch $@

# rbo is only a reference for tests. It declares numpy<2, but works with numpy 2.
.venv-test/ready: pyproject.toml requirements-test.txt
	$(PYTHON) -m venv .venv-test
	$(TEST)/python -m pip install --quiet --no-compile -r requirements-test.txt --editable ".[embeddings,owl,study,serve]"
	$(TEST)/python -m pip install --quiet --no-deps rbo==0.1.3
	touch $@
