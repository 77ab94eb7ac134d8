"""Ray casts, visibility and joins among segments."""

from functools import partial
from typing import Any

import numpy as np

from . import _core
from ._arguments import AnyArray, Arguments, precision_of, require_one_each
from ._context import Context
from ._device import Array, DeviceArray, on_host
from ._matches import BitMatrix, Matches, page
from ._records import Intersections, RayHits
from ._relations import Relations, relation_mask
from ._shapes import Lines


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
        return RayHits(self._cast(rays, start, ignore, False))

    def any_hit(
        self, rays: AnyArray, *, start: AnyArray | None = None, ignore: AnyArray | None = None
    ) -> Array:
        """Whether each ray meets any wall. The options are those of `raycast`."""
        return self._cast(rays, start, ignore, True)

    def visibility(self, points: AnyArray, others: AnyArray | None = None) -> BitMatrix:
        """Entry [a, b] is set if the segment from point a to point b meets no wall.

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
            arguments.context, index, rows, None if others is None else columns
        )
        return BitMatrix(words, (len(rows), len(columns)))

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

    def _cast(
        self, rays: AnyArray, start: AnyArray | None, ignore: AnyArray | None, any_hit: bool
    ) -> Array:
        arguments = Arguments(self._context, self._segments, rays, start, ignore)
        given = arguments.read("rays", rays)
        starts = [] if start is None else [arguments.read("start", start)]
        precision = precision_of(self._segments, given, *starts)
        given = arguments.segments("rays", given, precision)
        for each in starts:
            if each.ndim == 0:
                each = np.repeat(on_host(each), len(given))
            require_one_each("start", each, len(given))
            start = arguments.floats("start", each, precision)
        if ignore is not None:
            ignore = arguments.indices("ignore", arguments.read("ignore", ignore), len(given))
        index = self._index(arguments, precision)
        return _core.cast_rays(arguments.context, index, given, start, ignore, any_hit)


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
