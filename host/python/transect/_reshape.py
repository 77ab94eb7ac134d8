"""Simplifying, moving, cutting and inflating. These calls run on the CPU."""

import dataclasses
from typing import Any, Literal, TypeVar, overload

import numpy as np

from . import _core, _numbers
from ._arguments import (
    AnyArray,
    few_floats,
    host_numbers,
    require_one_each,
)
from ._context import DEFAULT, Context
from ._errors import InvalidInput
from ._options import choice, real
from ._polygons import AnyPolygons, AnyShapes, Fill, is_non_zero, polygon_arrays, shape_arrays
from ._regions import Regions
from ._shapes import Bands, Lines, Pieces, Polygons, Region

LinesOrPolygons = TypeVar("LinesOrPolygons", bound=Lines | Polygons)


@overload
def simplify(  # type: ignore[overload-overlap]
    shapes: LinesOrPolygons,
    tolerance: float,
    *,
    plain: bool = ...,
    pinned: AnyArray | None = ...,
    context: Context | None = ...,
) -> LinesOrPolygons: ...
@overload
def simplify(
    shapes: AnyArray,
    tolerance: float,
    *,
    plain: bool = ...,
    pinned: AnyArray | None = ...,
    context: Context | None = ...,
) -> Polygons: ...
def simplify(
    shapes: Lines | AnyPolygons,
    tolerance: float,
    *,
    plain: bool = False,
    pinned: AnyArray | None = None,
    context: Context | None = None,
) -> Lines | Polygons:
    """Drops vertices that lie within the tolerance. Every shape keeps its number and its values.

    The whole batch keeps its topology: no new crossing, no ring collapsed or moved to the other
    side of another, and shared borders still shared. A `Region` also keeps its seams and bounds.
    Each raster of a stack stands alone.

    Args:
        plain: Take each ring or line alone, which is quicker and keeps none of that.
        pinned: For each row of `coords`, whether the vertex must stay.
    """
    context = context or DEFAULT
    tolerance, plain = real("tolerance", tolerance), bool(plain)
    pins = None
    if pinned is not None:
        pins = _numbers.aligned(np.ma.filled(host_numbers("pinned", pinned) != 0, False), np.uint8)
    rasters = shapes.raster if isinstance(shapes, Lines | Bands | Regions) else None
    if isinstance(shapes, Lines):
        lines = shapes.to_host()
        level = _numbers.floats("level", lines.level)
        coords, offsets, _ = _core.simplify_lines(
            context, lines.coords, lines.offsets, level, tolerance, plain, pins, rasters
        )
        return dataclasses.replace(lines, coords=coords, offsets=offsets)
    arrays = polygon_arrays(shapes)
    tiles = None
    if isinstance(shapes, Region):
        tiles = _numbers.integers("tile", host_numbers("tile", shapes.tile), np.int32)
        require_one_each("tile", tiles.reshape(-1), 2 * len(shapes))
    simpler = _core.simplify_polygons(context, arrays, tiles, tolerance, plain, pins, rasters)
    return _moved(shapes, simpler)


def transformed(
    polygons: AnyPolygons, matrix: AnyArray, *, context: Context | None = None
) -> Polygons:
    """Takes each (x, y) to (xx x + xy y + x0, yx x + yy y + y0). Shapes keep their values.

    The matrix is [[xx, xy, x0], [yx, yy, y0]]. A reflection reverses windings.
    """
    six = few_floats("matrix", matrix, 6)
    return _moved(polygons, _core.transformed(context or DEFAULT, polygon_arrays(polygons), six))


def _moved(polygons: AnyPolygons, arrays: list[Any]) -> Polygons:
    """The same polygons and rings, with other vertices."""
    if not isinstance(polygons, Polygons) or (
        type(polygons) is Polygons and polygons.starts_part is None
    ):
        return Polygons(*arrays)
    host = polygons.to_host()
    starts_part = host.starts_part
    if starts_part is not None and len(starts_part) != len(arrays[1]) - 1:
        starts_part = starts_part[host.polygon_offsets[0] : host.polygon_offsets[-1]]
    return dataclasses.replace(
        host,
        coords=arrays[0],
        ring_offsets=arrays[1],
        polygon_offsets=arrays[2],
        starts_part=starts_part,
    )


def cut(
    polygons: AnyPolygons,
    blade: AnyArray,
    *,
    reach: Literal["line", "ray", "segment"] = "line",
    fill: Fill = "even-odd",
    context: Context | None = None,
) -> Pieces:
    """The connected parts of each polygon once a blade, x0, y0, x1, y1, has gone through.

    The blade reaches both ways, beyond its end only, or just from its start to its end.
    """
    return Pieces(
        *_core.cut(
            context or DEFAULT,
            polygon_arrays(polygons),
            few_floats("blade", blade, 4),
            choice("reach", reach, ("line", "ray", "segment")),
            is_non_zero(fill),
        )
    )


def inflate(
    polygons: AnyShapes,
    distance: float,
    *,
    join: Literal["mitre", "round", "bevel"] | None = None,
    cap: Literal["round", "square", "flat"] | None = None,
    tolerance: float | None = None,
    mitre_limit: float = 5.0,
    fill: Fill = "even-odd",
    context: Context | None = None,
) -> Pieces:
    """Moves each boundary outwards, or inwards for a negative distance.

    Parts of one shape may merge, divide or vanish, but different shapes do not merge.

    Args:
        polygons: Also `Lines`, segments of shape (n, 4) or (n, 2, 2), or points of shape (n, 1, 2).
        join: What fills the gap at a corner. By default "round" for `Lines` and segments of shape
            (n, 4), and otherwise "mitre".
        cap: How a line ends, or what a point becomes. By default "round" for those, and for round
            joins; otherwise "square".
        tolerance: How far a round join or cap may lie outside the true arc; it is never inside. By
            default 1/200 of the distance, which gives a circle 32 edges.
        mitre_limit: A mitre is cut square at so many distances from its corner.
    """
    return Pieces(
        *_core.inflate(
            context or DEFAULT,
            shape_arrays(polygons, pairs_are_rings=True),
            is_non_zero(fill),
            real("distance", distance),
            real("mitre_limit", mitre_limit),
            None if join is None else choice("join", join, ("mitre", "round", "bevel")),
            None if cap is None else choice("cap", cap, ("round", "square", "flat")),
            None if tolerance is None else real("tolerance", tolerance),
        )
    )


def minkowski_sum(
    polygons: AnyPolygons,
    convex: AnyPolygons,
    *,
    fill: Fill = "even-odd",
    context: Context | None = None,
) -> Pieces:
    """All sums of a point of each polygon and a point of one convex ring.

    With `-body`, these are the places at which a body would collide with the polygon.
    """
    coords, rings, rows = polygon_arrays(convex)
    if len(rows) != 2 or rows[1] - rows[0] != 1 or not 0 <= rows[0] < len(rings) - 1:
        raise InvalidInput("convex must be one ring")
    ring = coords[rings[rows[0]] : rings[rows[1]]]
    return Pieces(
        *_core.minkowski_sum(context or DEFAULT, polygon_arrays(polygons), is_non_zero(fill), ring)
    )


def convex_hull(shapes: AnyShapes, *, context: Context | None = None) -> Pieces:
    """The smallest convex polygon about each shape. One that lies on a line gives no piece."""
    return Pieces(*_core.convex_hull(context or DEFAULT, shape_arrays(shapes)))
