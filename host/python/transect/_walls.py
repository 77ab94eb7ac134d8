"""Ray casts, swept discs, distances, visibility and joins among segments."""

import math
import numbers
from functools import partial
from typing import Any

import numpy as np

from . import _core, _numbers
from ._arguments import (
    AnyArray,
    Arguments,
    box_about,
    few_floats,
    host_numbers,
    point_rows,
    precision_of,
    require_one_each,
)
from ._context import Context
from ._device import Array, DeviceArray, on_host
from ._matches import BitMatrix, Matches, page
from ._options import real
from ._records import Intersections, NearestWalls, RayHits, SweepHits
from ._relations import Relations, relation_mask
from ._shapes import Lines, Pieces


class Walls:
    """A spatial index over segments. Build it once, and use it for many calls from any thread.

    Every call refuses a masked or invalid coordinate, and names the first such item. Float32 walls
    that meet float64 queries, or host walls that meet device queries, build a second index once.

    Args:
        segments: Of shape (n, 4) or (n, 2, 2). A host array is copied. A device array is read again
            for a second index, so it should not change.
        context: Serves all calls.
    """

    def __init__(self, segments: AnyArray, *, context: Context | None = None) -> None:
        arguments = Arguments(context, segments)
        given = arguments.read("segments", segments)
        self._context = context
        self._precision = precision_of(given)
        given = arguments.segments("segments", given, self._precision)
        self._segments = given if isinstance(given, DeviceArray) else given.copy()
        self._indexes: dict[tuple[int, int | None], _core.Walls] = {}
        self._own_index = self._index(arguments, self._precision)

    def raycast(
        self, rays: AnyArray, *, start: AnyArray | None = None, ignore: AnyArray | None = None
    ) -> RayHits:
        """The smallest t at which each ray, a closed segment, meets a wall.

        Args:
            start: For each ray or for all, the t within [0, 1] from which points count.
            ignore: For each ray, a wall that it passes through; -1 for none.
        """
        return RayHits(_core.cast_rays(*self._rays(rays, start, ignore, None)[:5], False))

    def any_hit(
        self, rays: AnyArray, *, start: AnyArray | None = None, ignore: AnyArray | None = None
    ) -> Array:
        """Whether each ray meets any wall. The options are those of `raycast`."""
        return _core.cast_rays(*self._rays(rays, start, ignore, None)[:5], True)

    def sweep(
        self,
        rays: AnyArray,
        radius: AnyArray,
        *,
        start: AnyArray | None = None,
        ignore: AnyArray | None = None,
    ) -> SweepHits:
        """The least t at which a disc that moves along each ray touches a wall.

        Whether it does is exact, and tangency counts. A disc that starts in contact hits at once,
        so to bounce, pass `start` or `ignore` as for `raycast`.

        Args:
            radius: One for all rays, or one for each.
        """
        if is_one_number(radius):
            arguments = self._rays(rays, start, ignore, None)[:5]
            return SweepHits(_core.sweep(*arguments, real("radius", radius)))
        if radius is None:
            raise TypeError("radius must be a number or an array, not None")
        return SweepHits(_core.sweep(*self._rays(rays, start, ignore, radius)))

    def nearest(self, points: AnyArray, *, max_distance: float | None = None) -> NearestWalls:
        """The wall nearest to each point, among those that are exactly within `max_distance`."""
        arguments = Arguments(self._context, self._segments, points)
        given = arguments.read("points", points)
        precision = precision_of(self._segments, given)
        given = arguments.points("points", given, precision)
        limit = math.inf if max_distance is None else real("max_distance", max_distance)
        index = self._index(arguments, precision)
        return NearestWalls(_core.nearest(arguments.context, index, given, limit))

    def within(
        self, queries: AnyArray, distance: float, *, first: int = 0, limit: int | None = None
    ) -> Matches[None]:
        """Every pair of a query and a wall that are at most a distance apart, exactly.

        Args:
            queries: Points of shape (n, 2), or segments.
            first, limit: The page; see `Matches`.
        """
        arguments = Arguments(self._context, self._segments, queries)
        given = arguments.read("queries", queries)
        precision = precision_of(self._segments, given)
        are_points = given.ndim <= 2 and given.shape[-1:] == (2,)
        given = (arguments.points if are_points else arguments.segments)(
            "queries", given, precision
        )
        index = self._index(arguments, precision)
        reach = real("distance", distance)
        return Matches(*_core.within(arguments.context, index, given, reach, *page(first, limit)))

    def visibility(
        self, points: AnyArray, others: AnyArray | None = None, *, radius: float = 0
    ) -> BitMatrix:
        """Entry [a, b] is set if a disc can move straight from point a to b and touch no wall.

        Points have shape (n, 2). The columns are the `others`, if those are given.
        """
        arguments = Arguments(self._context, self._segments, points, others)
        rows = arguments.read("points", points)
        columns = rows if others is None else arguments.read("others", others)
        precision = precision_of(self._segments, rows, columns)
        rows = arguments.points("points", rows, precision)
        columns = rows if others is None else arguments.points("others", columns, precision)
        index = self._index(arguments, precision)
        words = _core.visibility(
            arguments.context,
            index,
            rows,
            None if others is None else columns,
            real("radius", radius),
        )
        return BitMatrix(words, (len(rows), len(columns)))

    def visible_from(self, points: AnyArray, *, bounds: AnyArray | None = None) -> Pieces:
        """The region that each point sees, as valid polygons whose `source` is the point.

        It is made on the CPU. A point on a wall, or outside the bounds, sees nothing.

        Args:
            bounds: x0, y0, x1, y1; by default the box of the walls and the points.
        """
        arguments = Arguments(self._context, self._segments)
        given = on_host(point_rows("points", host_numbers("points", points)))
        precision = precision_of(self._segments, given)
        given = _numbers.floats("points", given, f"f{precision}")
        if bounds is None:
            box = box_about(on_host(self._segments), given)
        else:
            box = few_floats("bounds", bounds, 4)
        index = self._index(arguments, precision)
        return Pieces(*_core.visible_from(arguments.context, index, given, box))

    def join(
        self,
        segments: AnyArray | None = None,
        *,
        relations: Relations = "meet",
        intersections: bool = False,
        first: int = 0,
        limit: int | None = None,
    ) -> Matches[Intersections | None]:
        """Every pair of a segment and a wall that meet.

        Without segments it gives every pair of walls once, the lower number being the query.

        Args:
            relations: Which meetings count, as for `among`.
            intersections: Fill `records`, the query being AB.
            first, limit: The page; see `Matches`.
        """
        return _joined(*self._queries(segments), relations, intersections, first, limit)

    def count(self, segments: AnyArray | None = None, *, relations: Relations = "meet") -> int:
        """How many pairs `join` would give, without holding them."""
        return _core.count(*self._queries(segments), relation_mask(relations))

    def to_lines(self) -> Lines:
        """Each wall as a line."""
        return Lines.from_segments(on_host(self._segments).copy())

    def __len__(self) -> int:
        return len(self._segments)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Walls, context=self._context), (on_host(self._segments),)

    def __repr__(self) -> str:
        return f"<Walls: {len(self):,}>"

    def _repr_svg_(self) -> str:
        return self.to_lines()._repr_svg_()

    def _index(self, arguments: Arguments, precision: int) -> _core.Walls:
        key = precision, arguments.context.device if arguments.on_device else None
        if key not in self._indexes:
            segments = arguments.segments("segments", self._segments, precision)
            self._indexes[key] = _core.walls(arguments.context, segments)
        return self._indexes[key]

    def _queries(self, segments: AnyArray | None) -> tuple[Context, _core.Walls, Any]:
        arguments = Arguments(self._context, self._segments, segments)
        if segments is None:
            return arguments.context, self._own_index, None
        given = arguments.read("segments", segments)
        precision = precision_of(self._segments, given)
        given = arguments.segments("segments", given, precision)
        return arguments.context, self._index(arguments, precision), given

    def _rays(
        self,
        rays: AnyArray,
        start: AnyArray | None,
        ignore: AnyArray | None,
        radii: AnyArray | None,
    ) -> tuple[Context, _core.Walls, Array, Any, Any, Any]:
        """The context, the index and those arrays, as the library reads them."""
        arguments = Arguments(self._context, self._segments, rays, start, ignore, radii)
        given = arguments.read("rays", rays)
        named = (("start", start), ("radius", radii))
        reals = {name: arguments.read(name, value) for name, value in named if value is not None}
        precision = precision_of(self._segments, given, *reals.values())
        given = arguments.segments("rays", given, precision)
        for name, each in reals.items():
            if each.ndim == 0:
                each = np.repeat(on_host(each), len(given))
            require_one_each(name, each, len(given))
            reals[name] = arguments.floats(name, each, precision)
        if ignore is not None:
            ignore = arguments.indices("ignore", arguments.read("ignore", ignore), len(given))
        index = self._index(arguments, precision)
        return arguments.context, index, given, reals.get("start"), ignore, reals.get("radius")


def is_one_number(value: Any) -> bool:
    """Such a radius is taken as float64, and does not widen a call on float32 coordinates."""
    return isinstance(value, numbers.Real)


def join(
    a: AnyArray,
    b: AnyArray | None = None,
    *,
    relations: Relations = "meet",
    intersections: bool = False,
    context: Context | None = None,
) -> Matches[Intersections | None]:
    """Every pair of a segment of `a` and one of `b` that meet, sorted.

    Without `b` it gives every such pair within `a`, once. The options are those of `Walls.join`.
    """
    arguments = Arguments(context, a, b)
    queries = arguments.read("a", a)
    walls = queries if b is None else arguments.read("b", b)
    precision = precision_of(queries, walls)
    queries = arguments.segments("a", queries, precision)
    walls = queries if b is None else arguments.segments("b", walls, precision)
    index = _core.walls(arguments.context, walls)
    segments = None if b is None else queries
    return _joined(arguments.context, index, segments, relations, intersections, 0, None)


def _joined(
    context: Context,
    index: _core.Walls,
    segments: AnyArray | None,
    relations: Relations,
    intersections: bool,
    first: int,
    limit: int | None,
) -> Matches[Intersections | None]:
    pairs, following, records = _core.join(
        context, index, segments, relation_mask(relations), bool(intersections), *page(first, limit)
    )
    return Matches(pairs, following, Intersections(records) if intersections else None)
