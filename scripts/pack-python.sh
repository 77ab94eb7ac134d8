#!/usr/bin/env bash
# Copies an interpreter, NumPy, pytest, the built package and its GPU tests into a folder that can
# serve as PYTHONHOME on a host with none of them. Usage: pack-python.sh BUILD_FOLDER FOLDER
set -euo pipefail

build=$1
home=$2
python=$build/venv/bin/python

standard_library=$("$python" -c 'import os; print(os.path.dirname(os.__file__))')
library=$home/lib/$(basename "$standard_library")
packages=$home/packages
mkdir -p "$home/bin" "$library" "$home/tests"
install --strip "$(realpath "$python")" "$home/bin/python"

unused=(__pycache__ 'config-*' ensurepip idlelib lib2to3 site-packages sitecustomize.py test tkinter
  '_curses*' '_dbm*' '_gdbm*' '_hashlib*' '_sqlite3*' '_ssl*' '_test*' '_tkinter*' 'nis.*' 'readline.*')
tar -C "$standard_library" --dereference "${unused[@]/#/--exclude=}" -cf - . | tar -C "$library" -xf -
"$python" -m pip install --quiet --disable-pip-version-check --no-compile --target "$packages" \
  numpy pytest
find "$packages/numpy" -name tests -prune -exec rm -r {} +
cp -r --dereference "$build/python/transect" "$packages"
rm -rf "$packages/transect/__pycache__"
cp tests/python/{conftest,samples,test_device,test_dlpack}.py "$home/tests"
