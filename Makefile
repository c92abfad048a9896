PYTHON ?= python3
BIN := .venv/bin

# What `make test-real` installs and runs. To try other versions, name them and remove the folder.
REAL := .venv/real
CLAUDE_CODE ?= 2.1.358
CODEX ?= 0.177.3
LLAMA_CPP ?= 9222
TINY_MODEL := ../shared/tools/tiny-model

.PHONY: demo test pytest test-real lint format

demo: .venv/.installed
	$(BIN)/repaso demo

# Side by side, as mypy uses one core only.
test: .venv/.installed-dev
	@$(MAKE) --no-print-directory -j2 lint pytest

# Without bytecode files, each worker would compile every test anew at every run.
pytest: .venv/.installed-dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n auto --dist worksteal

# A program whose installer is missing is left out, and its tests are skipped.
has = $(shell command -v $(1))
test-real: .venv/.installed-dev $(if $(call has,npm),$(REAL)/clients/.installed) \
		$(if $(and $(call has,micromamba),$(wildcard $(TINY_MODEL))),$(REAL)/tiny.gguf)
	$(BIN)/pytest -q -rs tests/real

lint: .venv/.installed-dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

format: .venv/.installed-dev
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format .

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "repaso needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet -c constraints.txt -e .
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet -c constraints.txt -e '.[dev]'
	@touch $@ .venv/.installed

$(REAL)/clients/.installed: | $(BIN)/python
	npm install --prefix $(@D) --no-audit --no-fund @anthropic-ai/claude-code@$(CLAUDE_CODE) @openai/codex@$(CODEX)
	@touch $@

$(REAL)/llama/bin/llama-server: | $(BIN)/python
	micromamba create --yes --quiet --prefix $(abspath $(REAL)/llama) --override-channels --channel conda-forge \
		'llama.cpp=$(LLAMA_CPP)=cpu*'

$(REAL)/tiny.gguf: | $(REAL)/llama/bin/llama-server
	$(PYTHON) -m venv $(REAL)/gguf
	$(REAL)/gguf/bin/pip install --quiet gguf huggingface_hub numpy
	$(REAL)/gguf/bin/python $(TINY_MODEL) $@.f16
	$(REAL)/llama/bin/llama-quantize $@.f16 $@.part q8_0 >/dev/null 2>&1
	mv $@.part $@ && rm $@.f16
