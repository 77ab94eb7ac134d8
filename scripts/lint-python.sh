#!/usr/bin/env bash
# Runs ruff on all Python code and mypy on the package. Their settings are in pyproject.toml.
# Usage: lint-python.sh VENV
set -uo pipefail

status=0
"$1/bin/ruff" format --no-cache --check || status=1
"$1/bin/ruff" check --no-cache || status=1
"$1/bin/mypy" --cache-dir "$1/mypy-cache" || status=1
exit "$status"
