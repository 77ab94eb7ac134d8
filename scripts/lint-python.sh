#!/usr/bin/env bash
# Runs ruff on all Python code, and mypy on the package once it has been built with its stub. Their
# settings are in pyproject.toml. Usage: lint-python.sh VENV [BUILD_FOLDER]
set -uo pipefail

status=0
"$1/bin/ruff" format --no-cache --check || status=1
"$1/bin/ruff" check --no-cache || status=1
if (($# > 1)); then
  "$1/bin/mypy" --cache-dir "$1/mypy-cache" "$2/python/transect" || status=1
fi
exit "$status"
