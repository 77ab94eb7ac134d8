"""Intersections, unions and differences of any polygons. These calls run on the CPU.

Results are OGC-valid polygons. They are exact unless edges cross; there a vertex is rounded.
`fill` is the rule for both operands, or a pair with one for each.
"""

from typing import Any, Literal, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import AnyArray, require_one_each
from ._context import DEFAULT, Context
from ._errors import InvalidInput
from ._options import choice
from ._polygons import AnyPolygons, AnyShapes, Fill, is_non_zero, polygon_arrays, shape_arrays
from ._shapes import LinePieces, Lines, OverlayPieces, Pieces, Polygons

Fills: TypeAlias = Fill | tuple[Fill, Fill]


def intersection(
    a: AnyPolygons, b: AnyPolygons, *, fill: Fills = "even-odd", context: Context | None = None
) -> Pieces:
    """What polygon i of `a` shares with polygon i of `b`, or with its only polygon."""
    return _combine(0, a, b, fill, context)


def union(
    a: AnyPolygons, b: AnyPolygons, *, fill: Fills = "even-odd", context: Context | None = None
) -> Pieces:
    """What is in polygon i of `a` or in polygon i of `b`, or in its only polygon.

    To unite the polygons of one batch, use `dissolve`.
    """
    return _combine(1, a, b, fill, context)


def difference(
    a: AnyPolygons, b: AnyPolygons, *, fill: Fills = "even-odd", context: Context | None = None
) -> Pieces:
    """What is left of polygon i of `a` outside polygon i of `b`, or outside its only polygon.

    To take away all of several polygons, use `overlay` with how="difference".
    """
    return _combine(2, a, b, fill, context)


def symmetric_difference(
    a: AnyPolygons, b: AnyPolygons, *, fill: Fills = "even-odd", context: Context | None = None
) -> Pieces:
    """What is in just one of polygon i of `a` and polygon i of `b`, or its only polygon."""
    return _combine(3, a, b, fill, context)


def overlay(
    a: AnyPolygons,
    b: AnyPolygons,
    *,
    how: Literal["intersection", "difference", "union"] = "intersection",
    fill: Fills = "even-odd",
    context: Context | None = None,
) -> OverlayPieces:
    """Lays two layers over each other. `source` is a piece's row of `a`, and `other` that of `b`.

    Args:
        how: "intersection" gives what each polygon of `a` shares with each of `b`, "difference"
            what is left of each outside all of `b`, and "union" both of those and what is left of
            `b` outside `a`. A piece outside a layer has -1 for it.
    """
    operation = choice("how", how, ("intersection", "difference", "union"))
    operands = _operands(polygon_arrays(a), b, fill)
    return OverlayPieces(*_core.overlay(context or DEFAULT, operation, *operands))


def dissolve(
    polygons: AnyPolygons,
    by: ArrayLike | None = None,
    *,
    fill: Fill = "even-odd",
    context: Context | None = None,
) -> Pieces:
    """The union of all polygons, or of those with equal values in `by`, such as numbers or names.

    A piece's `source` is the first polygon of its group. NaNs form one group, as do Nones.
    """
    arrays = polygon_arrays(polygons)
    groups = None
    if by is not None:
        values = np.asarray(by)
        require_one_each("by", values, len(arrays[2]) - 1)
        if values.dtype == object:
            numbers: dict[object, int] = {}
            keys = (np.nan if key != key else key for key in values)  # noqa: PLR0124
            values = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
        groups = np.unique(values, return_inverse=True)[1].astype(np.int64)
    return Pieces(*_core.dissolve(context or DEFAULT, arrays, is_non_zero(fill), groups))


@overload
def crop(  # type: ignore[overload-overlap]
    shapes: Lines, region: AnyPolygons, *, fill: Fills = ..., context: Context | None = ...
) -> LinePieces: ...
@overload
def crop(  # type: ignore[overload-overlap]
    shapes: Polygons, region: AnyPolygons, *, fill: Fills = ..., context: Context | None = ...
) -> Pieces: ...
@overload
def crop(
    shapes: AnyArray, region: AnyPolygons, *, fill: Fills = ..., context: Context | None = ...
) -> Pieces | LinePieces: ...
def crop(
    shapes: AnyShapes,
    region: AnyPolygons,
    *,
    fill: Fills = "even-odd",
    context: Context | None = None,
) -> Pieces | LinePieces:
    """The parts of lines, segments or polygons that are inside any polygon of the region.

    Lines keep their direction and level, and their parts along the region's boundary.
    """
    arrays = _core.crop(context or DEFAULT, *_operands(shape_arrays(shapes), region, fill))
    if len(arrays) == 4:
        return Pieces(*arrays)
    coords, offsets, source = arrays
    level = shapes.to_host().level[source] if isinstance(shapes, Lines) else None
    raster = shapes.raster if isinstance(shapes, Lines) else None
    return LinePieces(
        coords, offsets, level, source=source, _raster=None if raster is None else raster[source]
    )


def _combine(
    operation: int, a: AnyPolygons, b: AnyPolygons, fill: Fills, context: Context | None
) -> Pieces:
    operands = _operands(polygon_arrays(a), b, fill)
    return Pieces(*_core.combine(context or DEFAULT, operation, *operands))


def _operands(
    first: tuple[Any, ...], second: AnyPolygons, fill: Fills
) -> tuple[tuple[Any, ...], bool, tuple[Any, ...], bool]:
    fills = fill if isinstance(fill, tuple | list) else (fill, fill)
    if len(fills) != 2:
        raise InvalidInput(f"fill must be one rule or two, not {len(fills)}")
    return first, is_non_zero(fills[0]), polygon_arrays(second), is_non_zero(fills[1])
