"""Rasters of distances to the nearest edge."""

from collections.abc import Sequence
from typing import Any

from . import _core
from ._arguments import AnyArray, box_about, few_floats
from ._context import DEFAULT, Context
from ._contours import isobands
from ._options import real
from ._polygons import AnyShapes, Fill, is_non_zero, shape_arrays
from ._rasters import GeoTransform, PlacedRaster

# The shapes' arrays, whether they fill by the non-zero rule, the bounds, and the cell.
FieldArguments = tuple[Any, bool, Sequence[float], float]


class DistanceField(PlacedRaster):
    """The distance at each pixel's centre, row by row from the top. `numpy.asarray` gives them.

    `isolines` and `isobands` take it as it is, and give the coordinates of its shapes.
    """

    def _repr_svg_(self) -> str:
        interval = float(abs(self.values).max()) / 6
        drawable = 0 < interval < float("inf")
        return isobands(self, interval=interval if drawable else 1)._repr_svg_()


def distance_field(
    shapes: AnyShapes,
    *,
    bounds: AnyArray | None = None,
    cell: float,
    fill: Fill = "even-odd",
    context: Context | None = None,
) -> DistanceField:
    """A raster of distances to the nearest edge, negative inside polygons, in host memory.

    Args:
        shapes: Segments, `Lines` or polygons. Without any edge, every distance is infinite.
        bounds: x0, y0, x1, y1; by default the box of the shapes.
        cell: The side of a pixel. Pixels start at (x0, y1), and cover the bounds.
    """
    return strip(field_arguments(shapes, bounds, cell, fill), context, 0, 2**31)[0]


def field_arguments(
    shapes: AnyShapes, bounds: AnyArray | None, cell: float, fill: Fill
) -> FieldArguments:
    arrays = shape_arrays(shapes)
    box = box_about(arrays[0]) if bounds is None else few_floats("bounds", bounds, 4)
    return arrays, is_non_zero(fill), box, real("cell", cell)


def strip(
    arguments: FieldArguments, context: Context | None, first_row: int, most_rows: int
) -> tuple[DistanceField, int]:
    """Some rows of a field, and how many it has in all."""
    values, (rows, columns), transform = _core.distance_field(
        context or DEFAULT, *arguments, first_row, most_rows
    )
    return DistanceField(values.reshape(-1, columns), GeoTransform(*transform)), rows
