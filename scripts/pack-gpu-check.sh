#!/usr/bin/env bash
# Packs the GPU tests and benchmarks of a build, with every library they need apart from glibc.
# Usage: pack-gpu-check.sh BUILD_FOLDER
set -euo pipefail

build=$1
name=transect-gpu-check
bundle=$build/$name
archive=$bundle.tar.gz
most_bytes=$((50 * 1024 * 1024))
files=$(mktemp -d)
trap 'rm -rf "$files"' EXIT

rm -rf "$bundle" "$archive"
mkdir "$bundle" "$files/bin" "$files/lib"
install scripts/gpu-check.sh "$bundle/run"
git describe --always --dirty >"$bundle/revision" 2>/dev/null || echo unknown >"$bundle/revision"
install --strip "$build/tests/list_gpus" "$build/tests/library/transect_tests" \
  "$build/bench/transect_bench_backends" "$files/bin"
scripts/pack-python.sh "$build" "$files"

# glibc has to be the host's own, since the driver is loaded into the same process.
programs=("$files"/bin/* "$files"/lib/python*/lib-dynload/*.so "$files"/packages/transect/*.so)
ldd "${programs[@]}" |
  awk '$2 == "=>" && $1 !~ /^(lib(c|m|dl|rt|pthread|util)\.so|.*ld-linux)/ { print $3 }' | sort -u |
  xargs cp --dereference --target-directory "$files/lib"
programs+=("$files"/lib/*.so*)
strip --strip-unneeded "${programs[@]}"
# The host's Python takes this one alone, and keeps to its own C++ library.
ln -s ../../lib/libtbb.so.12 "$files/packages/transect"

if [[ -d ../shared/cases ]]; then
  mkdir "$files/shared"
  (cd ../shared && cp -r --parents --no-preserve=mode cases \
    data/{levels,rasters,SOURCES.md,*-LICENSE} "$files/shared")
fi

# Three programs hold the same kernels, which a large dictionary stores once.
tar -C "$files" -c . | xz --lzma2=preset=2,dict=96MiB >"$bundle/files.tar.xz"
tar -C "$build" -czf "$archive" "$name"
bytes=$(du --summarize --bytes "$bundle" | cut -f1)
if ((bytes > most_bytes)); then
  echo "$bundle holds $bytes bytes, over the limit of $most_bytes." >&2
  exit 1
fi
glibc=$(objdump -T "${programs[@]}" | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1)
echo "Packed $archive ($((bytes / 1024 / 1024)) MiB)."
echo "On a GPU host with glibc ${glibc#GLIBC_} or later: tar -xf $name.tar.gz && $name/run"
