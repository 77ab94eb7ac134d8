#!/usr/bin/env bash
# Times `transect contour` beside gdal_contour, from a raster file to a GeoPackage: lines, then
# polygons. The two take turns, and the best run of each counts.
# Usage: whole-command.sh TRANSECT GDAL_CONTOUR RASTER [INTERVAL [RUNS]]
set -euo pipefail
export LC_ALL=C

transect=${1:?the transect program}
gdal_contour=${2:?the gdal_contour program}
raster=${3:?a raster}
interval=${4:-20}
runs=${5:-5}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
output=$work/out.gpkg

# Prints the microseconds that a command takes to write the output afresh.
timed() {
  rm -f "$output"
  local start=${EPOCHREALTIME/./}
  "$@" >&2
  echo $((${EPOCHREALTIME/./} - start))
}
best() { sort -n "$1" | sed -n 1p; }
features() { ogrinfo -ro -so -al "$output" | sed -n 's/^Feature Count: //p'; }

# Usage: compare WORK 'TRANSECT OPTIONS' 'GDAL OPTIONS'
compare() {
  local ours theirs our_features
  read -ra ours <<<"$2"
  read -ra theirs <<<"$3"
  for ((run = 0; run < runs; run++)); do
    timed "$transect" contour "$raster" --interval "$interval" "${ours[@]}" --quiet -o "$output" \
      >>"$work/$1.ours"
    our_features=$(features)
    timed "$gdal_contour" -q -i "$interval" "${theirs[@]}" "$raster" "$output" >>"$work/$1.theirs"
  done
  awk -v work="$1" -v ours="$(best "$work/$1.ours")" -v theirs="$(best "$work/$1.theirs")" \
    -v counts="$our_features | $(features)" 'BEGIN {
      printf "| %s | %.3f s | %.3f s | %.1f | %s |\n", work, ours / 1e6, theirs / 1e6, theirs / ours,
        counts }'
}

shopt -s inherit_errexit
echo "$("$gdal_contour" --version); $(nproc) cores; load average $(cut -d' ' -f1 /proc/loadavg)"
echo '| Work | Transect | gdal_contour | Ratio | Features from Transect | From gdal_contour |'
echo '|---|---|---|---|---|---|'
compare lines '' '-a level'
compare polygons '--polygonize' '-p -amin low -amax high'
