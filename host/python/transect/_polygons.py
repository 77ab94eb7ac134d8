"""Polygons as the library reads them, and rings to make them of."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core, _numbers
from ._arguments import (
    AnyArray,
    few_floats,
    host_numbers,
    host_offsets,
    host_points,
)
from ._context import DEFAULT
from ._errors import InvalidInput
from ._options import choice, real, whole
from ._shapes import Lines, Polygons

AnyPolygons: TypeAlias = Polygons | AnyArray
AnyShapes: TypeAlias = Lines | AnyPolygons
Fill: TypeAlias = Literal["even-odd", "non-zero"]


def polygon_arrays(polygons: AnyPolygons) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """The three arrays of a batch, of one ring, or of polygons that are one ring each."""
    if isinstance(polygons, Polygons):
        return (
            host_points("coords", polygons.coords),
            host_offsets("ring_offsets", polygons.ring_offsets),
            host_offsets("polygon_offsets", polygons.polygon_offsets),
        )
    if isinstance(polygons, list | tuple) and is_list_of_rings(polygons):
        return polygon_arrays(Polygons.from_rings([ring] for ring in polygons))
    coords, offsets = ring_arrays(host_numbers("polygons", polygons))
    return _numbers.floats("polygons", coords), offsets, np.arange(len(offsets))


def shape_arrays(shapes: AnyShapes, pairs_are_rings: bool = False) -> tuple[NDArray[Any], ...]:
    """The two arrays of lines or segments, or the three of polygons."""
    if not isinstance(shapes, Lines | Polygons):
        if (
            isinstance(shapes, list | tuple)
            and is_list_of_rings(shapes)
            and any(len(ring) != 2 for ring in shapes)
        ):
            return polygon_arrays(shapes)
        given = host_numbers("shapes", shapes)
        if given.shape[1:] != (4,) and (pairs_are_rings or given.shape[1:] != (2, 2)):
            return polygon_arrays(given)
        shapes = Lines.from_segments(given)
    if isinstance(shapes, Lines):
        return host_points("coords", shapes.coords), host_offsets("offsets", shapes.offsets)
    return polygon_arrays(shapes)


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
