#!/usr/bin/env bash
# Copies an interpreter and NumPy into a folder that can serve as PYTHONHOME on a host without them.
# Its packages/ has pytest and the built package, for that interpreter or for the host's own.
# Usage: pack-python.sh BUILD_FOLDER FOLDER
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
pip_install() {
  "$python" -m pip install --quiet --disable-pip-version-check --no-compile --target "$@"
}
pip_install "$library/site-packages" numpy
find "$library/site-packages/numpy" -name tests -prune -exec rm -r {} +
pip_install "$packages" pytest
mkdir "$packages/nanobind_backend" "$packages/transect"
for version in 3.{10..14}; do
  pip_install "$home/backend" --python-version "$version" --only-binary :all: nanobind-backend
  cp "$home"/backend/nanobind_backend/* "$packages/nanobind_backend"
  rm -r "$home/backend"
done
cp "$build"/python/transect/{*.py,_core.abi3.so} "$packages/transect"
cp tests/python/{conftest,samples,test_device,test_dlpack}.py "$home/tests"
