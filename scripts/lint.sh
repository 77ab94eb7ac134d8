#!/usr/bin/env bash
# Checks or formats every source file that git tracks or would track. `make lint` and `make format`
# prepare FOLDER, with ruff in venv/ and CMake's compile commands, and set LLVM_VERSION.
# Usage: lint.sh check FOLDER JOBS | lint.sh format FOLDER
set -euo pipefail

mode=$1
folder=$2

sources() {
  git ls-files --cached --others --exclude-standard --deduplicate -- "$@" |
    while read -r file; do [[ ! -e $file ]] || echo "$file"; done
}
ruff() { "$folder/venv/bin/ruff" "$@" --no-cache --config scripts/ruff.toml "${python[@]}"; }

mapfile -t cpp < <(sources '*.cpp' '*.hpp' '*.cu' '*.cuh')
mapfile -t python < <(sources '*.py')
mapfile -t shell < <(sources '*.sh' .ci/run)
if ((${#cpp[@]} == 0)); then
  echo "No sources found; this needs a git checkout." >&2
  exit 1
fi

if [[ $mode == format ]]; then
  "clang-format-$LLVM_VERSION" -i "${cpp[@]}"
  ruff format
  exit
fi

# Every tool runs, so that one pass shows all findings.
status=0
"clang-format-$LLVM_VERSION" --dry-run --Werror "${cpp[@]}" || status=1
ruff format --check || status=1
ruff check || status=1
shellcheck "${shell[@]}" || status=1
"$folder/venv/bin/python" scripts/tidy.py "clang-tidy-$LLVM_VERSION" "$folder" "$3" "${cpp[@]}" ||
  status=1
exit "$status"
