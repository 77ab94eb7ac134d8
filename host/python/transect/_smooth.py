"""Rounding corners. This runs on the CPU."""

import dataclasses
from typing import overload

import numpy as np

from . import _core, _numbers
from ._arguments import AnyArray, host_numbers, require_one_each
from ._context import DEFAULT, Context
from ._options import real
from ._polygons import AnyPolygons, polygon_arrays
from ._regions import Regions
from ._reshape import LinesOrPolygons, _moved
from ._shapes import Bands, Lines, Polygons, Region


@overload
def smooth(  # type: ignore[overload-overlap]
    shapes: LinesOrPolygons,
    tolerance: float,
    *,
    pinned: AnyArray | None = ...,
    context: Context | None = ...,
) -> LinesOrPolygons: ...
@overload
def smooth(
    shapes: AnyArray,
    tolerance: float,
    *,
    pinned: AnyArray | None = ...,
    context: Context | None = ...,
) -> Polygons: ...
def smooth(
    shapes: Lines | AnyPolygons,
    tolerance: float,
    *,
    pinned: AnyArray | None = None,
    context: Context | None = None,
) -> Lines | Polygons:
    """Rounds corners within the tolerance. Every shape keeps its number and its values.

    The whole batch keeps its topology, as in `simplify`: a curve tightens where it would pass over
    a vertex, and junctions stay sharp. A curve takes at most half of each edge, so simplify dense
    lines first for wider curves. Each raster of a stack stands alone.

    Args:
        pinned: For each row of `coords`, whether the vertex must stay.
    """
    context = context or DEFAULT
    tolerance = real("tolerance", tolerance)
    pins = None
    if pinned is not None:
        pins = _numbers.aligned(np.ma.filled(host_numbers("pinned", pinned) != 0, False), np.uint8)
    rasters = shapes.raster if isinstance(shapes, Lines | Bands | Regions) else None
    if isinstance(shapes, Lines):
        lines = shapes.to_host()
        paths = lines.coords, lines.offsets
        coords, offsets = _core.smooth(context, paths, None, tolerance, pins, rasters)
        return dataclasses.replace(lines, coords=coords, offsets=offsets)
    tiles = None
    if isinstance(shapes, Region):
        tiles = _numbers.integers("tile", host_numbers("tile", shapes.tile), np.int32)
        require_one_each("tile", tiles.reshape(-1), 2 * len(shapes))
    arrays = polygon_arrays(shapes)
    return _moved(shapes, _core.smooth(context, arrays, tiles, tolerance, pins, rasters))
