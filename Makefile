# A thin front to the CMake presets. Each target installs the system packages that it lacks.

BUILD := build/release
VENV := build/venv
PYTHON := $(abspath $(VENV))/bin/python
DATA ?= build/textures
export PYTHONPATH := $(abspath $(BUILD))/python
export PATH := $(abspath $(BUILD)):$(PATH)

.PHONY: all demo test sanitize races fuzz lint format everything benchmarks bench bench-scaling

all:
	@scripts/install-packages
	cmake --preset release --log-level=WARNING
	cmake --build $(BUILD) --target patchlex_cli

build/textures: | all
	cmake --build $(BUILD) --target make_textures
	rm -rf $@.tmp && $(BUILD)/make_textures $@.tmp && mv $@.tmp $@

demo: all $(filter build/textures,$(DATA))
	$(BUILD)/patchlex evaluate "$(DATA)" --folds 2 --preset fast
	$(BUILD)/patchlex train "$(DATA)" -o build/demo.plx --report build/demo.html
	@echo "Try: $(BUILD)/patchlex explain build/demo.plx IMAGE -o why.png"
	@echo "Open the report: build/demo.html"

$(VENV)/installed: requirements-dev.txt
	@scripts/install-packages test
	python3 -m venv $(VENV)
	$(PYTHON) -m pip install --quiet -r $<
	touch $@

everything: $(VENV)/installed
	@scripts/install-packages test
	cmake --preset release --log-level=WARNING -DPATCHLEX_TESTS=ON -DPATCHLEX_PYTHON=ON \
	  -DPython_EXECUTABLE=$(PYTHON)
	cmake --build $(BUILD)

test: everything build/textures
	ctest --test-dir $(BUILD) --output-on-failure -j 4
	$(PYTHON) -m pytest -q

sanitize:
	@scripts/install-packages test
	cmake --preset sanitize --log-level=WARNING
	cmake --build build/sanitize --target patchlex_tests
	ctest --test-dir build/sanitize --output-on-failure -j 4

races: build/textures
	cmake --preset threads --log-level=WARNING
	cmake --build build/threads --target patchlex_cli
	scripts/check-races

FUZZ_SECONDS ?= 600
fuzz:
	@scripts/install-packages fuzz
	cmake --preset fuzz --log-level=WARNING
	cmake --build build/fuzz --target fuzzer
	cd build/fuzz && printf '%s\n' model options labels | xargs -P 3 -I{} sh -c \
	  'mkdir -p {} && ./fuzzer {} -max_total_time=$(FUZZ_SECONDS) -timeout=30 -verbosity=0 -print_funcs=0 -print_final_stats=1'

$(VENV)/peers-installed: bench/requirements.txt $(VENV)/installed
	$(PYTHON) -m pip install --quiet -r $<
	$(PYTHON) -m pip install --quiet --no-build-isolation fast-slic
	touch $@

benchmarks: everything
	@scripts/install-packages bench
	cmake --preset release --log-level=WARNING -DPATCHLEX_BENCHMARKS=ON
	cmake --build $(BUILD)

# faiss ships an old OpenBLAS that falls back to a slow kernel on new CPUs: give it NumPy's choice.
BENCH := unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE; OPENBLAS_CORETYPE=$$($(PYTHON) -c \
  "import numpy, threadpoolctl as t; print(t.threadpool_info()[0]['architecture'])") $(PYTHON)

bench: benchmarks $(VENV)/peers-installed $(filter build/textures,$(DATA))
	@$(BENCH) bench/against_peers.py "$(DATA)" build/speed.svg
	$(BUILD)/kernel_benchmarks

bench-scaling: benchmarks $(VENV)/peers-installed $(filter build/textures,$(DATA))
	@$(BENCH) bench/scaling.py "$(DATA)"

lint: benchmarks
	@scripts/install-packages lint
	scripts/lint

format: $(VENV)/installed
	@scripts/install-packages lint
	git ls-files -z '*.cc' '*.h' | xargs -0 clang-format -i
	$(VENV)/bin/ruff check --quiet --fix --select I
	$(VENV)/bin/ruff format --quiet
