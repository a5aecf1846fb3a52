# Each target sets up what it needs, in a virtual environment. PYTHON=python3.11 picks the interpreter.
VENV ?= .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/python -m pytest -n auto --maxprocesses 8 --dist loadfile
CPP_FILES = $(shell find aicore_kernels cpu_runtime op_impl ms_custom_ops benchmarks examples tests/operators tests/card -name '*.h' -o -name '*.cpp')

.PHONY: demo build test test-thorough test-exhaustive test-oldest benchmark lint format clean

demo: $(VENV)/.has-test
	$(BIN)/python build.py topk sigmoid fused_silu
	$(BIN)/python examples/demo.py

build: $(VENV)/.has-test
	$(BIN)/python build.py

test: $(VENV)/.has-test
	$(PYTEST) -m "not thorough and not exhaustive"

test-thorough: $(VENV)/.has-thorough
	$(PYTEST) -m "thorough and not exhaustive"

test-exhaustive: $(VENV)/.has-thorough
	$(PYTEST) -m exhaustive

test-oldest:
	$(MAKE) VENV=build/oldest PINS="mindspore==2.7.1" build/oldest/.has-test
	build/oldest/bin/python -m pytest -m "not thorough and not exhaustive" $(addprefix tests/test_,mindspore.py gradients.py deployment.py drop_in.py)

benchmark: $(VENV)/.has-benchmark
	$(BIN)/python -m benchmarks.rivals
	$(BIN)/python -m benchmarks.built_ins
	for table in few-rows many-rows float32; do $(BIN)/python -m benchmarks.linear $$table || exit; done
	$(BIN)/python -m benchmarks.sampling
	$(BIN)/python -m benchmarks.fused cpu

lint: $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/clang-format --dry-run --Werror $(CPP_FILES)

format: $(VENV)/.has-lint
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(BIN)/clang-format -i $(CPP_FILES)

clean:
	rm -rf $(VENV) build *.egg-info

$(VENV)/.has-%: setup.cfg
	@PYTHON="$(PYTHON)" sh scripts/make_venv.sh "$(VENV)"
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]" $(PINS)
	@touch $@
