"""Polygons in pieces. These calls run on the CPU."""

from typing import Literal

from . import _core
from ._context import DEFAULT, Context
from ._errors import InvalidInput
from ._options import choice, whole
from ._polygons import AnyPolygons, Fill, is_non_zero, polygon_arrays
from ._shapes import Pieces, Triangles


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
