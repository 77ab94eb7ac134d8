"""Facts about each polygon of a batch. These calls run on the CPU."""

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import (
    AnyArray,
    host_points,
)
from ._context import DEFAULT, Context
from ._polygons import AnyPolygons, AnyShapes, Fill, is_non_zero, polygon_arrays, shape_arrays
from ._records import Classes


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


def lengths(shapes: AnyShapes, *, context: Context | None = None) -> NDArray[np.float64]:
    """The length of each line or segment, or of each polygon's rings once they are closed."""
    return _core.lengths(context or DEFAULT, shape_arrays(shapes))


def centroids(
    shapes: AnyShapes, *, fill: Fill = "even-odd", context: Context | None = None
) -> NDArray[np.float64]:
    """Rows of x, y: the centre of mass of each polygon's region, or of each line.

    A polygon without an area counts as its edges, and a shape without a length as its vertices.
    One without vertices gives NaN.
    """
    return _core.centroids(context or DEFAULT, shape_arrays(shapes), is_non_zero(fill))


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
