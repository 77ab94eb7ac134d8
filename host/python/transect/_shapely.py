"""Conversions to and from arrays of Shapely geometries, which is imported only for them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _ragged
from ._errors import InvalidInput

# Shapely's type numbers. It gives -1 for None.
MISSING, LINE_STRING, LINEAR_RING, POLYGON, MULTI_LINE_STRING, MULTI_POLYGON = -1, 1, 2, 3, 5, 6


def line_arrays(geometries: Any) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    import shapely

    array, _ = _of_types(geometries, "line", LINE_STRING, LINEAR_RING, MULTI_LINE_STRING)
    lines, sources = shapely.get_parts(array, return_index=True)
    offsets = _ragged.offsets_of(shapely.get_num_coordinates(lines))
    return shapely.get_coordinates(array), offsets, sources.astype(np.float64)


def polygon_arrays(
    geometries: Any,
) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], NDArray[np.bool_] | None]:
    import shapely

    array, types = _of_types(geometries, "polygon", POLYGON, MULTI_POLYGON)
    is_multi = types == MULTI_POLYGON
    parts, sources = array, np.arange(len(array))
    if is_multi.any():
        parts, sources = shapely.get_parts(array, return_index=True)
    # Taking rings out copies them, so it is done only where there are holes.
    sizes = shapely.get_num_coordinates(parts)
    rings = np.where(sizes > 0, 1 + shapely.get_num_interior_rings(parts), 0)
    ring_sizes = np.repeat(sizes, rings)
    holed = rings > 1
    if holed.any():
        ring_sizes[np.repeat(holed, rings)] = shapely.get_num_coordinates(
            shapely.get_rings(parts[holed])
        )
    part_offsets = _ragged.offsets_of(rings)
    starts_part = None
    if is_multi.any():
        starts_part = np.zeros(len(ring_sizes), bool)
        starts_part[part_offsets[:-1][is_multi[sources] & (rings > 0)]] = True
    polygon_offsets = part_offsets[np.searchsorted(sources, np.arange(len(array) + 1))]
    coords = shapely.get_coordinates(array)
    return coords, _ragged.offsets_of(ring_sizes), polygon_offsets, starts_part


def line_strings(coords: NDArray[Any], offsets: NDArray[Any]) -> NDArray[np.object_]:
    import shapely

    lines = shapely.empty(len(offsets) - 1, geom_type=shapely.GeometryType.LINESTRING)
    if offsets[0] < offsets[-1]:
        used = coords[offsets[0] : offsets[-1]]
        shapely.linestrings(used, indices=_ragged.owners(offsets), out=lines)
    return np.asarray(lines)


def polygons(
    coords: NDArray[Any],
    ring_offsets: NDArray[Any],
    polygon_offsets: NDArray[Any],
    starts_part: NDArray[np.bool_] | None,
) -> NDArray[np.object_]:
    import shapely

    first, last = polygon_offsets[0], polygon_offsets[-1]
    rings = ring_offsets[first : last + 1]
    coords = coords[rings[0] : rings[-1]]
    if first or rings[0]:
        rings, polygon_offsets = rings - rings[0], polygon_offsets - first
    if starts_part is None:
        return _from_ragged(coords, rings, polygon_offsets)
    in_multi = np.flatnonzero(starts_part[first:last])
    part_offsets = np.union1d(polygon_offsets, in_multi)
    parts = _from_ragged(coords, rings, part_offsets)
    owners = np.searchsorted(polygon_offsets, part_offsets[:-1], side="right") - 1
    is_multi = np.isin(owners, owners[np.isin(part_offsets[:-1], in_multi)])
    geometries = shapely.empty(len(polygon_offsets) - 1, geom_type=shapely.GeometryType.POLYGON)
    geometries[owners[~is_multi]] = parts[~is_multi]
    if is_multi.any():
        shapely.multipolygons(parts[is_multi], indices=owners[is_multi], out=geometries)
    return np.asarray(geometries)


def _from_ragged(coords: NDArray[Any], *offsets: NDArray[Any]) -> NDArray[np.object_]:
    import shapely

    kind = shapely.GeometryType.POLYGON
    if len(coords) == 0:
        return np.asarray(shapely.empty(len(offsets[-1]) - 1, geom_type=kind))
    return np.asarray(shapely.from_ragged_array(kind, coords, offsets))


def _of_types(geometries: Any, noun: str, *wanted: int) -> tuple[NDArray[Any], NDArray[Any]]:
    import shapely

    array = np.array(geometries, dtype=object).reshape(-1)
    types = shapely.get_type_id(array)
    others = np.flatnonzero(~np.isin(types, (MISSING, *wanted)))
    if len(others):
        raise InvalidInput(f"geometry {others[0]} is a {array[others[0]].geom_type}, not a {noun}")
    return array, types
