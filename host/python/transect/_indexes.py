"""Spatial indexes over polygons. Like `Walls`, they serve many calls and threads."""

from functools import partial
from typing import Any

from . import _core
from ._arguments import AnyArray, Arguments, precision_of
from ._clip import ConvexPolygons
from ._context import Context
from ._device import Array
from ._matches import BitMatrix, Matches, page
from ._polygons import AnyPolygons, AnyShapes, Fill, is_non_zero, polygon_arrays, shape_arrays
from ._records import Clips
from ._shapes import Lines, Polygons


class ConvexIndex:
    """An index over convex polygons, which are given as for `ConvexPolygons`."""

    def __init__(
        self, polygons: ConvexPolygons | AnyPolygons, *, context: Context | None = None
    ) -> None:
        checked = polygons if isinstance(polygons, ConvexPolygons) else ConvexPolygons(polygons)
        self.polygons = checked
        self._context = context
        self._indexes: dict[tuple[int, int | None], _core.ConvexIndex] = {}
        self._index(Arguments(context), checked._precision)

    def clip(
        self, segments: AnyArray, *, first: int = 0, limit: int | None = None
    ) -> Matches[Clips]:
        """Every polygon that each segment hits, with the record that `clip` gives for the two."""
        arguments = Arguments(self._context, segments)
        given = arguments.read("segments", segments)
        precision = max(precision_of(given), self.polygons._precision)
        pairs, following, records = _core.clip_all(
            arguments.context,
            self._index(arguments, precision),
            arguments.segments("segments", given, precision),
            *page(first, limit),
        )
        return Matches(pairs, following, Clips(records))

    def __len__(self) -> int:
        return len(self.polygons)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(ConvexIndex, context=self._context), (self.polygons,)

    def __repr__(self) -> str:
        return f"<ConvexIndex: {len(self):,}>"

    def _index(self, arguments: Arguments, precision: int) -> _core.ConvexIndex:
        key = precision, arguments.context.device if arguments.on_device else None
        if key not in self._indexes:
            polygons = self.polygons._host_copy(precision)
            self._indexes[key] = _core.convex_index(
                arguments.context, polygons, arguments.on_device
            )
        return self._indexes[key]


class PolygonIndex:
    """An index over a copy of any polygons. A point on a ring is in its polygon."""

    def __init__(
        self, polygons: AnyPolygons, *, fill: Fill = "even-odd", context: Context | None = None
    ) -> None:
        self._arrays = tuple(array.copy() for array in polygon_arrays(polygons))
        self._fill = fill
        self._context = context
        self._indexes: dict[int | None, _core.PolygonIndex] = {}
        self._index(Arguments(context))

    def locate(self, points: AnyArray) -> Array:
        """The lowest-numbered polygon that contains each point, or -1."""
        return _core.locate(*self._queries(points))

    def containing(
        self, points: AnyArray, *, first: int = 0, limit: int | None = None
    ) -> Matches[None]:
        """Every polygon that contains each point."""
        return Matches(*_core.containing(*self._queries(points), *page(first, limit)))

    def join(self, shapes: AnyShapes, *, first: int = 0, limit: int | None = None) -> Matches[None]:
        """Every pair of a shape and a polygon with a common point, also if one holds the other.

        Args:
            shapes: Segments, `Lines`, or polygons, which have this index's fill rule.
            first, limit: The page; see `Matches`.
        """
        if isinstance(shapes, Lines | Polygons):
            given = {name: getattr(shapes, name) for name in ("coords", *shapes._offsets)}
            arguments = Arguments(self._context, *given.values())
            coords = arguments.points("coords", arguments.read("coords", given.pop("coords")), 8)
            offsets = (arguments.offsets(name, arguments.read(name, given[name])) for name in given)
            arrays = coords, *offsets
        else:
            arguments = Arguments(self._context, shapes)
            arrays = tuple(map(arguments.place, shape_arrays(shapes)))
        index, non_zero = self._index(arguments), is_non_zero(self._fill)
        return Matches(
            *_core.overlaps(arguments.context, index, arrays, non_zero, *page(first, limit))
        )

    def visibility(self, points: AnyArray, others: AnyArray | None = None) -> BitMatrix:
        """Entry [a, b] is set if the segment from point a to b stays out of the polygons' interior.

        It may graze corners and run along an edge that has a free side, so this is the graph for
        shortest paths. The columns are the `others`, if those are given.
        """
        arguments = Arguments(self._context, points, others)
        rows = arguments.points("points", arguments.read("points", points), 8)
        columns = None
        if others is not None:
            columns = arguments.points("others", arguments.read("others", others), 8)
        words = _core.obstacle_visibility(arguments.context, self._index(arguments), rows, columns)
        return BitMatrix(words, (len(rows), len(rows if columns is None else columns)))

    def __len__(self) -> int:
        return len(self._arrays[2]) - 1

    def __reduce__(self) -> tuple[Any, ...]:
        rebuild = partial(PolygonIndex, fill=self._fill, context=self._context)
        return rebuild, (Polygons(*self._arrays),)

    def __repr__(self) -> str:
        return f"<PolygonIndex: {len(self):,}>"

    def _index(self, arguments: Arguments) -> _core.PolygonIndex:
        key = arguments.context.device if arguments.on_device else None
        if key not in self._indexes:
            self._indexes[key] = _core.polygon_index(
                arguments.context, self._arrays, is_non_zero(self._fill), arguments.on_device
            )
        return self._indexes[key]

    def _queries(self, points: AnyArray) -> tuple[Context, _core.PolygonIndex, AnyArray]:
        arguments = Arguments(self._context, points)
        given = arguments.points("points", arguments.read("points", points), 8)
        return arguments.context, self._index(arguments), given
