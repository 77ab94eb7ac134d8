"""Clips of segments against convex polygons."""

from typing import Any

import numpy as np

from . import _core, _numbers
from ._arguments import AnyArray, Arguments, host_numbers, host_offsets, point_rows, precision_of
from ._context import DEFAULT, Context
from ._device import on_host
from ._errors import InvalidInput
from ._polygons import AnyPolygons, is_list_of_rings, ring_arrays
from ._records import Clips
from ._shapes import Polygons


class ConvexPolygons:
    """A checked copy of convex polygons. Build it once, and clip against it many times.

    Either winding will do, as will repeated and collinear vertices. Edge j runs from vertex j to
    vertex j + 1. A polygon that is not convex or has no area is refused by number.

    Args:
        polygons: `Polygons` of one ring each, a list of rings, one ring of shape (k, 2), or rings
            of shape (n, k, 2).
        offsets: With vertices of shape (n, 2): where each polygon starts, then their end.
    """

    def __init__(self, polygons: AnyPolygons, offsets: AnyArray | None = None) -> None:
        if offsets is not None:
            vertices = on_host(point_rows("polygons", host_numbers("polygons", polygons)))
        elif isinstance(polygons, Polygons):
            vertices, offsets = _single_rings(polygons.to_host())
        elif isinstance(polygons, list | tuple) and is_list_of_rings(polygons):
            rings = [host_numbers("polygons", ring) for ring in polygons]
            vertices, offsets = _single_rings(Polygons.from_rings([ring] for ring in rings))
            vertices = vertices.astype(f"f{precision_of(*rings)}")
        else:
            vertices, offsets = ring_arrays(host_numbers("polygons", polygons))
        self._precision = precision_of(vertices)
        self._vertices = _numbers.floats("polygons", vertices, f"f{self._precision}").copy()
        self._offsets = host_offsets("offsets", offsets).copy()
        self._on_host: dict[int, _core.ConvexPolygons] = {}
        self._on_device: dict[tuple[int, int], _core.ConvexPolygons] = {}
        self._host_copy(self._precision)  # Refuses bad polygons now.

    def to_polygons(self) -> Polygons:
        """The polygons as they were given, in float64."""
        coords = self._vertices.astype(np.float64)
        return Polygons(coords, self._offsets.copy(), np.arange(len(self._offsets)))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __reduce__(self) -> tuple[Any, ...]:
        return ConvexPolygons, (self._vertices, self._offsets)

    def __repr__(self) -> str:
        return f"<ConvexPolygons: {len(self):,}>"

    def _repr_svg_(self) -> str:
        return self.to_polygons()._repr_svg_()

    def _build(self, precision: int, context: Context, on_device: bool) -> _core.ConvexPolygons:
        vertices = self._vertices.astype(f"f{precision}", copy=False)
        return _core.convex_polygons(context, vertices, self._offsets, on_device)

    def _host_copy(self, precision: int) -> _core.ConvexPolygons:
        if precision not in self._on_host:
            self._on_host[precision] = self._build(precision, DEFAULT, False)
        return self._on_host[precision]

    def _copy_for(self, precision: int, arguments: Arguments) -> _core.ConvexPolygons:
        if not arguments.on_device:
            return self._host_copy(precision)
        key = precision, arguments.context.device
        if key not in self._on_device:
            self._on_device[key] = self._build(precision, arguments.context, True)
        return self._on_device[key]


def _single_rings(polygons: Polygons) -> tuple[Any, Any]:
    others = np.flatnonzero(np.diff(polygons.polygon_offsets) != 1)
    if len(others):
        raise InvalidInput(f"polygon {others[0]} is not convex, as it does not have just one ring")
    return polygons.coords, polygons.ring_offsets[polygons.polygon_offsets]


def clip(
    segments: AnyArray,
    polygons: ConvexPolygons | AnyPolygons,
    which: AnyArray | None = None,
    *,
    context: Context | None = None,
) -> Clips:
    """Clips segment i against polygon `which[i]`, or without `which` against the only polygon.

    Grazing a corner or running along an edge is a hit. A segment with a masked or invalid
    coordinate, or with no such polygon, gets `ClipStatus.invalid`.
    """
    if not isinstance(polygons, ConvexPolygons):
        polygons = ConvexPolygons(polygons)
    arguments = Arguments(context, segments, which)
    given = arguments.read("segments", segments)
    precision = max(precision_of(given), polygons._precision)
    given = arguments.segments("segments", given, precision)
    if which is not None:
        which = arguments.indices("which", arguments.read("which", which), len(given))
    checked = polygons._copy_for(precision, arguments)
    return Clips(_core.clip(arguments.context, given, checked, which))
