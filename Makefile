# Each target installs what it lacks (on Debian and Ubuntu), then builds in $(BUILD).
# docs/development.md describes the targets and the settings.

BUILD ?= build
JOBS ?= $(shell nproc)
TRANSECT_CUDA ?= AUTO
TRANSECT_WERROR ?= OFF
# Formatting and findings differ between LLVM versions, so one is pinned.
export LLVM_VERSION := 19
export CMAKE_GENERATOR ?= Ninja
export CMAKE_CXX_COMPILER_LAUNCHER ?= ccache
export CMAKE_CUDA_COMPILER_LAUNCHER ?= ccache

# PACKAGE:PROGRAM is satisfied by that program, wherever it came from.
library_packages := g++:c++ cmake:cmake ninja-build:ninja ccache:ccache libtbb-dev
cli_packages := libgdal-dev libcli11-dev libexpat1-dev
test_packages := libgtest-dev libgmp-dev libgeos-dev libbox2d-dev
python_packages := python3-venv python3-dev
pack_packages := dpkg-dev file:file
peer_packages := librecast-dev libgeos-dev libcgal-dev libgdal-dev libembree-dev libbox2d-dev \
  python3-venv
format_packages := clang-format-$(LLVM_VERSION):clang-format-$(LLVM_VERSION)
lint_packages := clang-tidy-$(LLVM_VERSION):clang-tidy-$(LLVM_VERSION) shellcheck:shellcheck

install := scripts/install-packages.sh $(library_packages)
build = cmake --build $(1) --parallel $(JOBS)
run_tests = ctest --test-dir $(1) --parallel $(JOBS) --output-on-failure --no-tests=error \
  --timeout 300
# $(call configure,FOLDER,PARTS) turns the parts on, and the others off.
parts := CLI PYTHON PYTHON_ANY_VERSION TESTS BENCHMARKS BENCHMARK_PEERS
configure = cmake -S . -B $(1) --log-level=WARNING --no-warn-unused-cli \
  -DTRANSECT_CUDA=$(TRANSECT_CUDA) -DTRANSECT_WERROR=$(TRANSECT_WERROR) \
  -DPython_EXECUTABLE=$(python) \
  $(foreach part,$(parts),-DTRANSECT_$(part)=$(if $(filter $(part),$(2)),ON,OFF))
# $(call python_environment,FOLDER,REQUIREMENTS) does nothing once they are met.
python_environment = { test -x $(1)/bin/pip || python3 -m venv $(1); } && \
  $(1)/bin/pip install --quiet --disable-pip-version-check --requirement $(2)
python := $(abspath $(BUILD))/venv/bin/python
prepare_python = scripts/install-packages.sh $(python_packages) && \
  $(call python_environment,$(BUILD)/venv,tests/python/requirements.txt)
check_python := scripts/lint-python.sh $(BUILD)/venv $(BUILD)

.PHONY: all demo python package test check install-check sanitize sanitize-threads fuzz lint format \
  bench bench-python gpu-check clean
.NOTPARALLEL:

all:
	@$(install) $(cli_packages)
	@$(call configure,$(BUILD),CLI)
	@$(call build,$(BUILD))

demo: all
	$(BUILD)/transect demo

python:
	@$(install)
	@$(prepare_python)
	@$(call configure,$(BUILD),PYTHON)
	@$(call build,$(BUILD))
	@echo "To use the package in place: PYTHONPATH=$(abspath $(BUILD))/python $(python)"

package: all
	@scripts/install-packages.sh $(pack_packages)
	cd $(BUILD) && cpack

test:
	@$(install) $(cli_packages) $(test_packages)
	@$(prepare_python)
	@$(call configure,$(BUILD),CLI PYTHON TESTS)
	@$(call build,$(BUILD))
	@$(call run_tests,$(BUILD))
	@$(check_python)

# One folder of tests/, without CUDA, in a build folder of its own.
check_targets_library := transect_tests
check_targets_polygon := polygon_tests
check_targets_expression := transect_expression_tests
check_targets_cli := cli_tests transect_cli
check_targets_python := transect_python transect_python_twin
check: override TRANSECT_CUDA := OFF
check:
	@test -n '$(check_targets_$(TOPIC))' || \
	  { echo 'Give TOPIC=library, polygon, expression, cli or python.'; exit 2; }
	@$(install) $(cli_packages) $(test_packages)
	@$(prepare_python)
	@$(call configure,$(BUILD)/check,CLI PYTHON TESTS)
	@$(call build,$(BUILD)/check) --target $(check_targets_$(TOPIC))
	@PYTEST_ADDOPTS="-k '$(ONLY)'" $(call run_tests,$(BUILD)/check/tests/$(TOPIC)) \
	  $(if $(filter python,$(TOPIC)),,--tests-regex '$(or $(ONLY),.)')

install-check: all
	@scripts/install-packages.sh $(pack_packages) $(python_packages) git:git
	@TRANSECT_CUDA=$(TRANSECT_CUDA) CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) scripts/check-install.sh \
	  $(BUILD) $(or $(ONLY),cmake-package debian subdirectory fetch-content wheel sdist pip-git)

# The twin runs the kernels here, and this is also the check of a build without CUDA.
sanitize: override TRANSECT_CUDA := OFF
sanitize:
	@$(install) $(cli_packages) $(test_packages)
	@$(call configure,$(BUILD)/sanitize,CLI TESTS) -DTRANSECT_SANITIZE=address,undefined \
	  -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-g1
	@$(call build,$(BUILD)/sanitize)
	@$(call run_tests,$(BUILD)/sanitize)

# Each fuzzer keeps its corpus, and any input that breaks it, in $(BUILD)/fuzz.
fuzz: override TRANSECT_CUDA := OFF
fuzz: override TRANSECT_WERROR := OFF
fuzz:
	@$(install) $(test_packages) clang-$(LLVM_VERSION) llvm-$(LLVM_VERSION) \
	  libclang-rt-$(LLVM_VERSION)-dev
	@$(call configure,$(BUILD)/fuzz,TESTS) -DCMAKE_CXX_COMPILER=clang++-$(LLVM_VERSION) \
	  -DTRANSECT_SANITIZE=fuzzer-no-link,address,undefined -DCMAKE_BUILD_TYPE=None \
	  -DCMAKE_CXX_FLAGS='-O1 -gline-tables-only -w'
	@$(call build,$(BUILD)/fuzz) --target fuzzers
	cd $(BUILD)/fuzz && for name in $(or $(ONLY),contour expression polygon); do \
	  mkdir -p corpus/$$name && tests/fuzz/$${name}_fuzzer corpus/$$name -max_len=400 \
	    -dict=$(CURDIR)/tests/fuzz/expression.dict -max_total_time=$(or $(DURATION),300) || exit; \
	done

sanitize-threads: override TRANSECT_CUDA := OFF
sanitize-threads:
	@$(install) $(test_packages)
	@$(call configure,$(BUILD)/threads,TESTS) -DTRANSECT_SANITIZE=thread \
	  -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-g1
	@$(call build,$(BUILD)/threads) --target thread_tests
	$(BUILD)/threads/tests/threads/thread_tests

lint:
	@$(install) $(cli_packages) $(test_packages) $(peer_packages) \
	  $(format_packages) $(lint_packages)
	@$(prepare_python)
	@$(call configure,$(BUILD)/lint,$(filter-out %_VERSION,$(parts))) -DCMAKE_UNITY_BUILD=OFF
	@scripts/lint.sh check $(BUILD)/venv $(BUILD)/lint $(JOBS)

format:
	@scripts/install-packages.sh $(format_packages)
	@$(prepare_python)
	@scripts/lint.sh format $(BUILD)/venv

bench:
	@$(install) $(peer_packages)
	@$(call python_environment,$(BUILD)/peers-venv,bench/peers/requirements.txt)
	@$(call configure,$(BUILD),BENCHMARKS BENCHMARK_PEERS)
	@$(call build,$(BUILD)) --target transect_bench
	TRANSECT_PYTHON=$(BUILD)/peers-venv/bin/python $(BUILD)/bench/transect_bench \
	  $(BUILD)/bench/report '$(ONLY)'

# pyclipr builds from source, for the first Python on the path.
bench-python: python
	@export PATH=$(dir $(python)):$$PATH && \
	  $(call python_environment,$(BUILD)/venv,bench/python/requirements.txt)
	PYTHONPATH=$(BUILD)/python $(python) bench/python/main.py '$(ONLY)'

gpu-check: override TRANSECT_CUDA := ON
gpu-check:
	@$(install) $(test_packages) xz-utils:xz
	@$(prepare_python)
	@$(call configure,$(BUILD),PYTHON PYTHON_ANY_VERSION TESTS BENCHMARKS)
	@$(call build,$(BUILD)) --target list_gpus transect_tests transect_bench_backends transect_python
	@scripts/pack-gpu-check.sh $(BUILD)

clean:
	rm -rf $(BUILD)
