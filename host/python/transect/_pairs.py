"""Row-by-row tests of segment pairs."""

from . import _core
from ._arguments import AnyArray, Arguments, precision_of
from ._context import Context
from ._device import Array
from ._records import Intersections


def classify(a: AnyArray, b: AnyArray, *, context: Context | None = None) -> Array:
    """The exact `Relation` of each segment in `a` to the one in the same row of `b`, as uint8.

    Segments have shape (n, 4), as x0, y0, x1, y1, or (n, 2, 2). A pair with a masked, NaN,
    infinite or out-of-range coordinate is `Relation.invalid`.
    """
    return _core.classify(*_converted(a, b, context))


def intersect(a: AnyArray, b: AnyArray, *, context: Context | None = None) -> Intersections:
    """As `classify`, and also where each pair meets.

    Parameters are within 1e-5 (float32) or 1e-12 (float64) of the truth, times max(1, |t|), and
    exactly 0 or 1 at an end.
    """
    return Intersections(_core.intersect(*_converted(a, b, context)))


def segment_distances(a: AnyArray, b: AnyArray, *, context: Context | None = None) -> Array:
    """The distance from each segment in `a` to the one in the same row of `b`.

    It is 0 exactly if they meet, and otherwise within 1e-5 (float32) or 1e-12 (float64) of the
    truth, relatively. A pair that `classify` finds invalid gets NaN.
    """
    return _core.segment_distances(*_converted(a, b, context))


def _converted(a: AnyArray, b: AnyArray, context: Context | None) -> tuple[Context, Array, Array]:
    arguments = Arguments(context, a, b)
    ab, cd = arguments.read("a", a), arguments.read("b", b)
    precision = precision_of(ab, cd)
    return (
        arguments.context,
        arguments.segments("a", ab, precision),
        arguments.segments("b", cd, precision),
    )
