#!/usr/bin/env bash
# Measures the time and peak resident memory of `transect contour` on float32 mosaics of one tile,
# to lines and to bands in a GeoPackage: whole, in tiles, and finished.
# Needs GDAL's programs and GNU time. Files go under TMPDIR,
# which should be on a disk with 10 GiB free.
# Usage: large-maps.sh TRANSECT TILE [INTERVAL [SIDES [TRANSECT OPTION...]]]
set -euo pipefail
export LC_ALL=C

transect=${1:?the transect program}
tile=${2:?a raster to repeat}
interval=${3:-500}
read -ra sides <<<"${4:-4000 12000 40000}"
options=("${@:5}")
finish=(--min-area 9000 --simplify 15 --smooth 15) # The mosaic's cells are 30 wide.

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

gdal_translate -q -ot Float32 -b 1 "$tile" "$work/tile.tif"
read -r width height < <(gdalinfo "$work/tile.tif" | sed -n 's/^Size is \(.*\), /\1 /p')
nodata=$(gdalinfo "$work/tile.tif" | sed -n 's/^ *NoData Value=//p')

write_mosaic() {
  local size="xSize='$width' ySize='$height'"
  echo "<VRTDataset rasterXSize='$1' rasterYSize='$1'>"
  echo "<GeoTransform>0, 30, 0, 0, 0, -30</GeoTransform><VRTRasterBand dataType='Float32'>"
  [[ -z $nodata ]] || echo "<NoDataValue>$nodata</NoDataValue>"
  for ((y = 0; y < $1; y += height)); do
    for ((x = 0; x < $1; x += width)); do
      echo "<SimpleSource><SourceFilename relativeToVRT='1'>tile.tif</SourceFilename>"
      echo "<SrcRect xOff='0' yOff='0' $size/><DstRect xOff='$x' yOff='$y' $size/></SimpleSource>"
    done
  done
  echo "</VRTRasterBand></VRTDataset>"
}

# Usage: measure SIDE WORK [OPTION...]
measure() {
  local output=$work/out.gpkg seconds kibibytes
  env time -f '%e %M' -o "$work/usage" "$transect" contour "$work/mosaic.vrt" \
    --interval "$interval" "${@:3}" "${options[@]}" -o "$output"
  read -r seconds kibibytes <"$work/usage"
  echo "| $1² | $2 | $seconds s | $((kibibytes / 1024)) MiB |" \
    "$(ogrinfo -ro -so -al "$output" | sed -n 's/^Feature Count: //p') |" \
    "$(($(stat -c %s "$output") >> 20)) MiB | $(cut -d' ' -f1 /proc/loadavg) |"
  rm "$output"
}

echo '| Raster | Work | Time | Peak memory | Features | Output | Load average |'
echo '|---|---|---|---|---|---|---|'
for side in "${sides[@]}"; do
  write_mosaic "$side" >"$work/mosaic.vrt"
  measure "$side" lines
  measure "$side" bands --polygonize
  measure "$side" 'bands in tiles' --polygonize --tile 1000
  measure "$side" 'finished lines' "${finish[@]}"
  measure "$side" 'finished bands in tiles' --polygonize --tile 1000 "${finish[@]}"
done
