#!/usr/bin/env bash
# Installs Transect in each of the given ways, and runs examples/consumer in a temporary folder.
# Usage: check-install.sh BUILD_FOLDER WAY...
#   Of the build:           cmake-package debian
#   Of the working tree:    subdirectory wheel sdist
#   Of the last commit:     fetch-content pip-git
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
build=$(realpath "$1")
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset PYTHONPATH
export PIP_DISABLE_PIP_VERSION_CHECK=1

# The options keep a consumer from finding what it must not need.
cmake_consumer() {
  cmake -S consumer -B consumer/build --log-level=WARNING --no-warn-unused-cli \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_DISABLE_FIND_PACKAGE_GDAL=ON "$@"
  cmake --build consumer/build
  consumer/build/consumer
}

installed_consumer() {
  cmake_consumer -DCMAKE_PREFIX_PATH="$PWD/$1" -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON \
    -DCMAKE_CUDA_COMPILER=no-nvcc
  if grep -rlF -e "$root" -e "$build" -e /usr/local/cuda "$1"/lib*/ --include='*.cmake'; then
    echo "The package refers to the checkout or to the CUDA toolkit." >&2
    return 1
  fi
}

python_consumer() {
  python3 -m venv environment
  environment/bin/pip install --quiet "$1"
  environment/bin/python consumer/main.py
  environment/bin/python - <<'PYTHON'
import pathlib, transect
package = pathlib.Path(transect.__file__).resolve().parent
maps = pathlib.Path("/proc/self/maps").read_text().splitlines()
loaded = {line.split()[-1] for line in maps if "/libtbb.so" in line}
assert loaded == {str(package / "libtbb.so.12")}, f"oneTBB came from {loaded}"
assert (package / "py.typed").exists() and (package / "_core.pyi").exists()
print(transect.cuda_support())
PYTHON
}

python_build() {
  python3 -m venv builder
  builder/bin/pip install --quiet build
  builder/bin/python -m build "$1" --outdir dist "$root"
}

check() {
  local commit
  commit=$(git -C "$root" rev-parse HEAD 2>/dev/null || true)
  case $1 in
    cmake-package)
      cmake --install "$build" --prefix elsewhere >/dev/null
      mv elsewhere prefix
      installed_consumer prefix
      ;;
    debian)
      cpack --config "$build/CPackConfig.cmake" -B packages
      dpkg-deb --field packages/*.deb Package Version Depends
      dpkg-deb --extract packages/*.deb unpacked
      unpacked/usr/bin/transect trace 'hypot(x, y) - 1' --bounds=-2,-2,2,2 --cell 0.1 -o disc.gpkg
      installed_consumer unpacked/usr
      ;;
    subdirectory)
      cmake_consumer -DTRANSECT_FOLDER="$root" -DTRANSECT_CUDA="${TRANSECT_CUDA:-AUTO}"
      ;;
    fetch-content)
      cmake_consumer -DTRANSECT_GIT_URL="file://$root" -DTRANSECT_GIT_TAG="$commit" \
        -DTRANSECT_CUDA="${TRANSECT_CUDA:-AUTO}"
      ;;
    wheel)
      python_build --wheel
      python_consumer dist/*.whl
      ;;
    sdist)
      python_build --sdist
      python_consumer dist/*.tar.gz
      ;;
    pip-git) python_consumer "git+file://$root@$commit" ;;
    *)
      echo "There is no way to install that is called $1." >&2
      return 2
      ;;
  esac
}

for way in "$@"; do
  mkdir "$scratch/$way"
  cd "$scratch/$way"
  cp -r "$root/examples/consumer" .
  check "$way"
  echo "Installing by $way works, $SECONDS s after the start."
done
