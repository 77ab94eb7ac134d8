#!/usr/bin/env bash
# Checks or formats every source file that git tracks or would track. `make lint` and `make format`
# prepare Python's tools in VENV and CMake's compile commands in FOLDER, and set LLVM_VERSION.
# Usage: lint.sh check VENV FOLDER JOBS | lint.sh format VENV
set -euo pipefail

mode=$1
venv=$2

sources() {
  git ls-files --cached --others --exclude-standard --deduplicate -- "$@" |
    while read -r file; do [[ ! -e $file ]] || echo "$file"; done
}

mapfile -t cpp < <(sources '*.cpp' '*.hpp' '*.cu' '*.cuh')
mapfile -t shell < <(sources '*.sh' .ci/run)
if ((${#cpp[@]} == 0)); then
  echo "No sources found; this needs a git checkout." >&2
  exit 1
fi

if [[ $mode == format ]]; then
  "clang-format-$LLVM_VERSION" -i "${cpp[@]}"
  "$venv/bin/ruff" format --no-cache
  exit
fi

# Every tool runs, so that one pass shows all findings.
status=0
"clang-format-$LLVM_VERSION" --dry-run --Werror "${cpp[@]}" || status=1
scripts/lint-python.sh "$venv" || status=1
"$venv/bin/python" scripts/check-layers.py "${cpp[@]}" || status=1
shellcheck "${shell[@]}" || status=1
"$venv/bin/python" scripts/tidy.py "clang-tidy-$LLVM_VERSION" "$3" "$4" "${cpp[@]}" || status=1
exit "$status"
