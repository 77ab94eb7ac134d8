"""Measuring, decomposing and reshaping polygons. These calls run on the CPU."""

import dataclasses
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from . import _core, _numbers
from ._arguments import (
    AnyArray,
    few_floats,
    host_numbers,
    host_offsets,
    host_points,
    require_one_each,
)
from ._context import DEFAULT, Context
from ._errors import InvalidInput
from ._options import choice, real, whole
from ._records import Classes
from ._shapes import Lines, Pieces, Polygons, Region, Triangles

AnyPolygons: TypeAlias = Polygons | AnyArray
Fill: TypeAlias = Literal["even-odd", "non-zero"]
LinesOrPolygons = TypeVar("LinesOrPolygons", bound=Lines | Polygons)


def polygon_arrays(polygons: AnyPolygons) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """The three arrays of a batch, of one ring, or of polygons that are one ring each."""
    if isinstance(polygons, Polygons):
        arrays = polygons.coords, polygons.ring_offsets, polygons.polygon_offsets
        if _core.are_polygons(arrays):
            return arrays
        return (
            host_points("coords", arrays[0]),
            host_offsets("ring_offsets", arrays[1]),
            host_offsets("polygon_offsets", arrays[2]),
        )
    if isinstance(polygons, list | tuple) and is_list_of_rings(polygons):
        return polygon_arrays(Polygons.from_rings([ring] for ring in polygons))
    coords, offsets = ring_arrays(host_numbers("polygons", polygons))
    return _numbers.floats("polygons", coords), offsets, np.arange(len(offsets))


def is_list_of_rings(items: Sequence[Any]) -> bool:
    return len(items) > 0 and np.ndim(items[0]) == 2


def ring_arrays(rings: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    if rings.ndim == 2 and rings.shape[1] == 2:
        return rings, np.array([0, len(rings)])
    if rings.shape == (0,):
        return rings.reshape(0, 2), np.array([0])
    if rings.ndim != 3 or rings.shape[2] != 2:
        raise InvalidInput(f"polygons has shape {rings.shape}, not (k, 2) or (n, k, 2)")
    return rings.reshape(-1, 2), np.arange(len(rings) + 1) * rings.shape[1]


def is_non_zero(fill: Fill) -> bool:
    return fill != "even-odd" and choice("fill", fill, ("even-odd", "non-zero")) == 1


def areas(
    polygons: AnyPolygons, *, fill: Fill = "even-odd", context: Context | None = None
) -> NDArray[np.float64]:
    """The area of each polygon's region, which is that of its decompositions."""
    return _core.areas(context or DEFAULT, polygon_arrays(polygons), is_non_zero(fill))


def signed_areas(polygons: AnyPolygons, *, context: Context | None = None) -> NDArray[np.float64]:
    """The sum of each polygon's rings' areas, those that run clockwise being negative.

    It looks for no crossings, and so is far quicker than `areas`. The two agree, but for rounding,
    on valid polygons with counter-clockwise shells and clockwise holes, as all results have.
    """
    return _core.signed_areas(context or DEFAULT, polygon_arrays(polygons))


def windings(polygons: AnyPolygons, *, context: Context | None = None) -> NDArray[np.int8]:
    """The exact sign of each first ring's area: 1 if counter-clockwise with y upwards, 0 or -1."""
    return _core.windings(context or DEFAULT, polygon_arrays(polygons))


def bounds(polygons: AnyPolygons, *, context: Context | None = None) -> NDArray[np.float64]:
    """Rows of x0, y0, x1, y1. A polygon without vertices has a box from +inf to -inf."""
    return _core.bounds(context or DEFAULT, polygon_arrays(polygons))


def extreme_vertices(polygons: AnyPolygons, *, context: Context | None = None) -> NDArray[np.int64]:
    """Rows of places in `coords`: the first vertex of least x, least y, greatest x and greatest y.

    A polygon without vertices has -1.
    """
    return _core.extreme_vertices(context or DEFAULT, polygon_arrays(polygons))


def inspect(polygons: AnyPolygons, *, context: Context | None = None) -> Classes:
    """The classes of each polygon, such as convex, simple or self-crossing."""
    return Classes(_core.inspect(context or DEFAULT, polygon_arrays(polygons)))


def contains(
    polygons: AnyPolygons,
    points: AnyArray,
    *,
    fill: Fill = "even-odd",
    context: Context | None = None,
) -> NDArray[np.bool_]:
    """Whether point i is in polygon i or on one of its rings. One polygon serves all points.

    To find the polygon that contains each point, use `PolygonIndex`.
    """
    arrays = polygon_arrays(polygons)
    return _core.contains(
        context or DEFAULT, arrays, host_points("points", points), is_non_zero(fill)
    )


def decompose(
    polygons: AnyPolygons,
    into: Literal["simple", "monotone", "triangles", "convex"],
    *,
    fill: Fill = "even-odd",
    one_ring: bool = False,
    delaunay: bool = False,
    max_vertices: int = 0,
    context: Context | None = None,
) -> Pieces:
    """Cuts any polygons into pieces that cover them, do not overlap and have positive area.

    Args:
        into: "simple" gives an OGC-valid polygon for each connected part, "monotone" pieces that
            each horizontal line meets once, "triangles" ones without T-junctions, and "convex"
            few pieces without repeated or collinear vertices.
        fill: Which points the rings enclose.
        one_ring: For "simple": join the holes to the shell by cuts of zero width.
        delaunay: For "triangles": make the smallest angle as large as it can be.
        max_vertices: For "convex": at least 3, or 0 for no limit.
    """
    given = context or DEFAULT, polygon_arrays(polygons), is_non_zero(fill)
    if into == "convex" and not (one_ring or delaunay):
        return Pieces(*_core.convex(*given, whole("max_vertices", max_vertices)))
    if into == "triangles" and not (one_ring or max_vertices):
        return Pieces(*_core.triangles(*given, bool(delaunay)))
    if into == "simple" and not (delaunay or max_vertices):
        return Pieces(*_core.simple(*given, bool(one_ring)))
    if into == "monotone" and not (one_ring or delaunay or max_vertices):
        return Pieces(*_core.monotone(*given))
    choice("into", into, ("simple", "monotone", "triangles", "convex"))
    raise InvalidInput(
        f"one_ring is for 'simple', delaunay for 'triangles' and max_vertices for 'convex', "
        f"but the pieces are to be {into!r}"
    )


def triangulate(
    polygons: AnyPolygons,
    *,
    fill: Fill = "even-odd",
    delaunay: bool = False,
    context: Context | None = None,
) -> Triangles:
    """The triangles of `decompose`, as a vertex buffer and an index buffer."""
    arrays = polygon_arrays(polygons)
    return Triangles(
        *_core.triangulate(context or DEFAULT, arrays, is_non_zero(fill), bool(delaunay))
    )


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

    Args:
        plain: Take each ring or line alone, which is quicker and keeps none of that.
        pinned: For each row of `coords`, whether the vertex must stay.
    """
    context = context or DEFAULT
    tolerance, plain = real("tolerance", tolerance), bool(plain)
    pins = None
    if pinned is not None:
        pins = _numbers.aligned(np.ma.filled(host_numbers("pinned", pinned) != 0, False), np.uint8)
    if isinstance(shapes, Lines):
        lines = shapes.to_host()
        level = _numbers.floats("level", lines.level)
        coords, offsets, _ = _core.simplify_lines(
            context, lines.coords, lines.offsets, level, tolerance, plain, pins
        )
        return dataclasses.replace(lines, coords=coords, offsets=offsets)
    arrays = polygon_arrays(shapes)
    tiles = None
    if isinstance(shapes, Region):
        tiles = _numbers.integers("tile", host_numbers("tile", shapes.tile), np.int32)
        require_one_each("tile", tiles.reshape(-1), 2 * len(shapes))
    return _moved(shapes, _core.simplify_polygons(context, arrays, tiles, tolerance, plain, pins))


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
    polygons: AnyPolygons,
    distance: float,
    *,
    mitre_limit: float = 5.0,
    fill: Fill = "even-odd",
    context: Context | None = None,
) -> Pieces:
    """Moves each boundary outwards, or inwards for a negative distance, with mitre joins.

    A mitre is cut square at `mitre_limit` distances from its corner. Parts of one polygon may
    merge, divide or vanish, but different polygons do not merge.
    """
    options = real("distance", distance), real("mitre_limit", mitre_limit), is_non_zero(fill)
    return Pieces(*_core.inflate(context or DEFAULT, polygon_arrays(polygons), *options))


def regular_polygon(
    radius: float | tuple[float, float],
    edges: int,
    *,
    angle: float = 0,
    centre: AnyArray = (0, 0),
) -> NDArray[np.float64]:
    """An open ring on a circle or ellipse, its first vertex `angle` radians from the x axis."""
    radii = few_floats("radius", radius, 2)
    return _core.regular_polygon(
        DEFAULT, radii, whole("edges", edges), real("angle", angle), few_floats("centre", centre, 2)
    )


def rectangle(box: AnyArray) -> NDArray[np.float64]:
    """An open ring that starts at (x0, y0) and goes on to (x1, y0)."""
    return _core.rectangle(DEFAULT, few_floats("box", box, 4))
