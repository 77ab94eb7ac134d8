"""Results that have one record for each item."""

from enum import IntEnum
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._device import Array, DeviceArray, beside, on_host

AnyRecords = TypeVar("AnyRecords", bound="Records")


class Place(IntEnum):
    """Where on a segment's line the other's line meets it; `none` for parallels and points."""

    none = 0
    before = 1
    start = 2
    inside = 3
    end = 4
    after = 5


class ClipStatus(IntEnum):
    """`invalid` is for a coordinate that is not finite or in range, or for no such polygon."""

    miss = 0
    hit = 1
    invalid = 2


class Side(IntEnum):
    """The side of a wall that a ray comes from, seen from the wall's start with y upwards."""

    right = -1
    none = 0
    left = 1


def _layouts(reserved: int = 0, /, **fields: str) -> dict[int, np.dtype[Any]]:
    """A C struct for each precision, by its size. "real" is float32 or float64.

    `reserved` counts bytes after the fields, where alignment alone would not add them.
    """
    layouts = {}
    for real in ("f4", "f8"):
        named = [(name, kind.replace("real", real)) for name, kind in fields.items()]
        struct = np.dtype([*named, ("reserved", "u1", (reserved,))], align=True)[list(fields)]
        layouts[struct.itemsize] = struct
    return layouts


class Records:
    """One record for each item. Each field is a view, and `numpy.asarray` gives them all.

    Attributes:
        raw: The bytes of the records, a row for each.
    """

    __slots__ = ("raw",)
    _layouts: ClassVar[dict[int, np.dtype[Any]]]

    def __init__(self, raw: Array) -> None:
        self.raw = raw

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._layouts[self.raw.shape[1]]

    def to_host(self: AnyRecords) -> AnyRecords:
        """The same records in host memory."""
        return type(self)(on_host(self.raw))

    def __getitem__(self, field: str) -> Array:
        if isinstance(self.raw, DeviceArray):
            fields: Any = self.dtype.fields
            dtype, offset = fields[field]
            return self.raw.column(offset, dtype)
        return self.raw.view(self.dtype)[:, 0][field]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        records = np.asarray(self.raw).view(self.dtype)[:, 0]
        return np.array(records, dtype) if copy else np.asarray(records, dtype)

    def __len__(self) -> int:
        return len(self.raw)

    def __repr__(self) -> str:
        return f"<{len(self)} {type(self).__name__}: {', '.join(self.dtype.names or ())}>"


class _Field:
    """A field as an attribute. A name that Python reserves has an underscore after it."""

    def __init__(self, meaning: str) -> None:
        self.__doc__ = meaning

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name.rstrip("_")

    def __get__(self, records: Records | None, owner: type) -> Any:
        return self if records is None else records[self._name]


class Intersections(Records):
    """Where segments AB and CD meet: A + lambda (B - A) = C + mu (D - C)."""

    __slots__ = ()
    _layouts = _layouts(
        **{"lambda": "real"}, mu="real", lambda_last="real", relation="u1", on_ab="u1", on_cd="u1"
    )

    lambda_ = _Field("The first common point along AB, else where the lines meet, else NaN.")
    mu = _Field("The same point along CD.")
    lambda_last = _Field("The last common point along AB; NaN if there is none.")
    relation = _Field("A `Relation`.")
    on_ab = _Field("The `Place` on AB where the lines meet.")
    on_cd = _Field("The `Place` on CD where the lines meet.")


class Clips(Records):
    """The parts of segments within convex polygons. A miss has NaN parameters and edges of -1."""

    __slots__ = ()
    _layouts = _layouts(t_enter="real", t_exit="real", edge_enter="i4", edge_exit="i4", status="u1")

    t_enter = _Field("Where the part starts along the segment.")
    t_exit = _Field("Where the part ends along the segment.")
    edge_enter = _Field("The lowest-numbered edge that it enters by; -1 if it starts inside.")
    edge_exit = _Field("The lowest-numbered edge that it leaves by; -1 if it ends inside.")
    status = _Field("A `ClipStatus`.")

    @property
    def hit(self) -> Array:
        """Whether the status is `ClipStatus.hit`."""
        return beside(on_host(self.status) == ClipStatus.hit, self.raw)


class RayHits(Records):
    """Where rays first meet a wall."""

    __slots__ = ()
    _layouts = _layouts(t="real", wall="i4", side="i1")

    t = _Field("The parameter along the ray; NaN for a miss.")
    wall = _Field("The lowest-numbered wall there; -1 for a miss.")
    side = _Field("The `Side` of the wall that was hit.")


class SweepHits(Records):
    """Where moving discs first touch a wall. For a miss, the numbers are NaN and the wall is -1."""

    __slots__ = ()
    _layouts = _layouts(4, t="real", normal="(2,)real", wall="i4")

    t = _Field("The parameter of the disc's centre along the ray.")
    normal = _Field("The unit vector from the wall towards that centre, of shape (n, 2).")
    wall = _Field("The wall with the least computed t, and then the lowest number.")


class NearestWalls(Records):
    """The wall nearest to each point. Without one, the numbers are NaN and the wall is -1."""

    __slots__ = ()
    _layouts = _layouts(4, distance="real", t="real", x="real", y="real", wall="i4")

    distance = _Field("0 exactly if the point is on the wall.")
    t = _Field("The parameter, along the wall, of its nearest point.")
    x = _Field("Where that point is.")
    y = _Field("Where that point is.")
    wall = _Field("The wall with the least computed distance, and then the lowest number.")


class Bodies(Records):
    """What became of each image in `bake`, in output units."""

    __slots__ = ()
    _layouts = _layouts(
        frame="(4,)f8", area="f8", island_area="f8", sliver_area="f8", added_area="f8"
    )

    frame = _Field("Where the image lies, as x0, y0, x1, y1.")
    area = _Field("The area of its pieces.")
    island_area = _Field("The area of the islands that were dropped as too small.")
    sliver_area = _Field("The area that was trimmed off pieces, or dropped as too thin.")
    added_area = _Field("The area that was added by thickening pieces.")


class Classes(Records):
    """The classes of polygons. Repeated and collinear vertices change none of them."""

    __slots__ = ()
    _layouts = _layouts(
        degenerate="?",
        triangle="?",
        convex="?",
        monotone="?",
        concave="?",
        simple="?",
        weakly_simple="?",
        self_crossing="?",
        crossing="(2,)f8",
    )

    degenerate = _Field("The even-odd region has no area.")
    triangle = _Field("Convex, with three corners.")
    convex = _Field("Simple, one ring, and no reflex corner.")
    monotone = _Field("Simple, one ring, and met by each horizontal line in one interval.")
    concave = _Field("Weakly simple, and neither convex nor degenerate.")
    simple = _Field("Not degenerate, and no ring meets itself or another.")
    weakly_simple = _Field("Not self-crossing; the rings may touch or double back.")
    self_crossing = _Field("Edges cross, or rings wind about some place more than once.")
    crossing = _Field("One place where it crosses itself, rounded; otherwise NaN.")
