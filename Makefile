# Each target installs what it lacks (on Debian and Ubuntu), then builds in $(BUILD).
# docs/development.md describes the targets and the settings.

BUILD ?= build
JOBS ?= $(shell nproc)
TRANSECT_CUDA ?= AUTO
TRANSECT_WERROR ?= OFF
# Formatting and findings differ between LLVM versions, so one is pinned.
export LLVM_VERSION := 19
export CMAKE_GENERATOR ?= Ninja

# PACKAGE:PROGRAM is satisfied by that program, wherever it came from.
library_packages := g++:c++ cmake:cmake ninja-build:ninja libtbb-dev
cli_packages := libgdal-dev libcli11-dev
test_packages = libgtest-dev libgmp-dev libgeos-dev libbox2d-dev $(if $(has_toolkit),,libthrust-dev)
bench_packages := libbenchmark-dev
peer_packages := librecast-dev libgeos-dev libcgal-dev libgdal-dev python3-venv
format_packages := clang-format-$(LLVM_VERSION):clang-format-$(LLVM_VERSION) python3-venv
lint_packages := clang-tidy-$(LLVM_VERSION):clang-tidy-$(LLVM_VERSION) shellcheck:shellcheck
has_toolkit = $(shell command -v nvcc)

install := scripts/install-packages.sh $(library_packages)
build = cmake --build $(1) --parallel $(JOBS)
run_tests = ctest --test-dir $(1) --parallel $(JOBS) --output-on-failure --no-tests=error \
  --timeout 300
# $(call configure,FOLDER,PARTS) turns the parts on, and the others off.
parts := CLI TESTS BENCHMARKS BENCHMARK_PEERS
configure = cmake -S . -B $(1) --log-level=WARNING --no-warn-unused-cli \
  -DTRANSECT_CUDA=$(TRANSECT_CUDA) -DTRANSECT_WERROR=$(TRANSECT_WERROR) \
  $(foreach part,$(parts),-DTRANSECT_$(part)=$(if $(filter $(part),$(2)),ON,OFF))
# $(call python_environment,FOLDER,REQUIREMENTS) does nothing once they are met.
python_environment = { test -x $(1)/bin/pip || python3 -m venv $(1); } && \
  $(1)/bin/pip install --quiet --disable-pip-version-check --requirement $(2)

.PHONY: all demo test sanitize lint format bench gpu-check clean
.NOTPARALLEL:

all:
	@$(install) $(cli_packages)
	@$(call configure,$(BUILD),CLI)
	@$(call build,$(BUILD))

demo: all
	$(BUILD)/transect demo

test:
	@$(install) $(cli_packages) $(test_packages)
	@$(call configure,$(BUILD),CLI TESTS)
	@$(call build,$(BUILD))
	@$(call run_tests,$(BUILD))

# The twin runs the kernels here, and this is also the check of a build without CUDA.
sanitize: override TRANSECT_CUDA := OFF
sanitize:
	@$(install) $(cli_packages) $(test_packages)
	@$(call configure,$(BUILD)/sanitize,CLI TESTS) -DTRANSECT_SANITIZE=address,undefined \
	  -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-g1
	@$(call build,$(BUILD)/sanitize)
	@$(call run_tests,$(BUILD)/sanitize)

lint:
	@$(install) $(cli_packages) $(test_packages) $(bench_packages) $(peer_packages) \
	  $(format_packages) $(lint_packages)
	@$(call python_environment,$(BUILD)/lint/venv,scripts/lint-requirements.txt)
	@$(call configure,$(BUILD)/lint,$(parts))
	@scripts/lint.sh check $(BUILD)/lint $(JOBS)

format:
	@scripts/install-packages.sh $(format_packages)
	@$(call python_environment,$(BUILD)/lint/venv,scripts/lint-requirements.txt)
	@scripts/lint.sh format $(BUILD)/lint

bench:
	@$(install) $(bench_packages) $(peer_packages)
	@$(call python_environment,$(BUILD)/peers-venv,bench/peers/requirements.txt)
	@$(call configure,$(BUILD),BENCHMARKS BENCHMARK_PEERS)
	@$(call build,$(BUILD)) --target transect_bench
	TRANSECT_PYTHON=$(BUILD)/peers-venv/bin/python $(BUILD)/bench/transect_bench \
	  --benchmark_filter='$(or $(ONLY),.)'

gpu-check: override TRANSECT_CUDA := ON
gpu-check:
	@$(install) $(test_packages) $(bench_packages)
	@$(call configure,$(BUILD),TESTS BENCHMARKS)
	@$(call build,$(BUILD)) --target list_gpus transect_tests transect_bench_backends
	@scripts/pack-gpu-check.sh $(BUILD)

clean:
	rm -rf $(BUILD)
