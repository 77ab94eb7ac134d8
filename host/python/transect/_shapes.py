"""Flat batches of lines and polygons, laid out as GeoArrow's."""

import dataclasses
import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NoReturn, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _drawing, _numbers, _ragged, _shapely
from ._arguments import AnyArray, host_numbers, host_offsets, host_points, require_one_each
from ._errors import InvalidInput

AnyShapes = TypeVar("AnyShapes", bound="Shapes")


def _ranges(name: str, offsets: Any, count: int) -> Any:
    offsets = host_offsets(name, offsets)
    if offsets[0] < 0 or offsets[-1] > count or (offsets[1:] < offsets[:-1]).any():
        raise InvalidInput(f"{name} must ascend, from 0 or more to at most {count}")
    return offsets


class Shapes:
    """What all batches have in common. Their arrays are NumPy's, or `DeviceArray`s."""

    coords: Any
    # The names of the offset arrays from the innermost out, and of those with a row per shape.
    _offsets: tuple[str, ...]
    _columns: ClassVar[tuple[str, ...]] = ()

    def to_host(self: AnyShapes) -> AnyShapes:
        """The same shapes in NumPy arrays, after a check that those fit one another."""
        arrays = {"coords": host_points("coords", self.coords)}
        count = len(arrays["coords"])
        for name in self._offsets:
            arrays[name] = _ranges(name, getattr(self, name), count)
            count = len(arrays[name]) - 1
        for name in self._columns:
            arrays[name] = host_numbers(name, getattr(self, name))
            if arrays[name].shape[:1] != (count,):
                require_one_each(name, arrays[name], count)
        if (starts := getattr(self, "raster_offsets", None)) is not None:
            arrays["raster_offsets"] = host_offsets("raster_offsets", starts)
        changed = {
            name: array for name, array in arrays.items() if array is not getattr(self, name)
        }
        return self._with(changed) if changed else self

    def to_shapely(self) -> NDArray[np.object_]:
        """An array with one Shapely geometry for each shape."""
        raise NotImplementedError

    def columns(self) -> dict[str, NDArray[Any]]:
        """The arrays that have one value for each shape, by name, in host memory."""
        host = self.to_host()
        return {name: getattr(host, name) for name in self._columns}

    def take(self: AnyShapes, which: AnyArray | slice) -> AnyShapes:
        """A copy of some shapes, chosen as NumPy chooses rows, in host memory."""
        host = self.to_host()
        rows = which if isinstance(which, slice) else host_numbers("which", which)
        chosen = np.arange(len(host))[rows if np.size(rows) else slice(0)].reshape(-1)  # type: ignore[arg-type]
        arrays = {name: getattr(host, name)[chosen] for name in self._columns}
        arrays.update(host._extras_for(chosen))
        for name in reversed(self._offsets):
            chosen, arrays[name] = _ragged.take(getattr(host, name), chosen)
        return host._with({**arrays, "coords": host.coords.take(chosen, axis=0)})

    @classmethod
    def concatenate(cls: type[AnyShapes], batches: Iterable[AnyShapes]) -> AnyShapes:
        """One batch of several, end to end, in host memory."""
        parts = [batch.to_host() for batch in batches]
        if not parts:
            raise InvalidInput("there are no batches to concatenate")
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(part, name) for part in parts]) for name in cls._columns
        }
        spans = [(0, len(part)) for part in parts]
        for name in reversed(cls._offsets):
            ranges = [getattr(p, name)[a : b + 1] for p, (a, b) in zip(parts, spans, strict=True)]
            arrays[name] = _ragged.offsets_of(np.concatenate([np.diff(some) for some in ranges]))
            spans = [(some[0], some[-1]) for some in ranges]
        used = [part.coords[a:b] for part, (a, b) in zip(parts, spans, strict=True)]
        return cls(**arrays, **cls._joined_extras(parts), coords=np.concatenate(used))  # type: ignore[call-arg]

    def __array__(self, *_args: object, **_options: object) -> NoReturn:
        raise TypeError(f"{type(self).__name__} is no array; use its coords or segments()")

    def __len__(self) -> int:
        return len(getattr(self, self._offsets[-1])) - 1

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self):,} with {len(self.coords):,} vertices>"

    def _with(self: AnyShapes, arrays: dict[str, Any]) -> AnyShapes:
        return dataclasses.replace(self, **arrays)  # type: ignore[type-var]

    def _extras_for(self, chosen: NDArray[Any]) -> dict[str, Any]:
        return {}

    @classmethod
    def _joined_extras(cls, parts: Sequence[Any]) -> dict[str, Any]:
        return {}


@dataclass(eq=False, repr=False)
class _Contours(Shapes):
    """Shapes that may have come from a stack of rasters."""

    # Once shapes have been taken from a stack, in any order, offsets cannot tell their rasters.
    _raster: NDArray[np.int64] | None = field(default=None, kw_only=True)

    @property
    def raster(self) -> NDArray[np.int64] | None:
        """The number of each shape's raster in its stack, or None if there was no stack."""
        starts = getattr(self, "raster_offsets", None)
        if starts is None:
            return self._raster
        return _ragged.owners(_ranges("raster_offsets", starts, len(self)))

    def columns(self) -> dict[str, NDArray[Any]]:
        """The arrays that have one value for each shape, by name, in host memory."""
        raster = self.raster
        return super().columns() | ({} if raster is None else {"raster": raster})

    def _extras_for(self, chosen: NDArray[Any]) -> dict[str, Any]:
        extras = super()._extras_for(chosen)
        if (raster := self.raster) is not None:
            extras.update(raster_offsets=None, _raster=raster[chosen])
        return extras

    @classmethod
    def _joined_extras(cls, parts: Sequence[Any]) -> dict[str, Any]:
        extras = super()._joined_extras(parts)
        rasters = [part.raster for part in parts]
        if all(some is not None for some in rasters):
            extras["_raster"] = np.concatenate(rasters)
        return extras


@dataclass(eq=False, repr=False)
class Lines(_Contours):
    """Lines. A closed one ends with its first vertex.

    Attributes:
        coords: The vertices, of shape (n, 2).
        offsets: Line i is `coords[offsets[i]:offsets[i + 1]]`.
        level: One for each line; 0 if left out.
        raster_offsets: For a stack, where each raster's lines start, then their end.
    """

    coords: Any
    offsets: Any
    level: Any = None
    raster_offsets: Any = None

    _offsets = ("offsets",)
    _columns: ClassVar[tuple[str, ...]] = ("level",)

    def __post_init__(self) -> None:
        if self.level is None:
            self.level = np.zeros(max(len(self.offsets) - 1, 0))

    @staticmethod
    def from_shapely(geometries: Any) -> "Lines":
        """A line for each LineString or LinearRing, and for each part of a MultiLineString.

        Its `level` is the number of the geometry that it came from.
        """
        return Lines(*_shapely.line_arrays(geometries))

    @staticmethod
    def from_segments(segments: AnyArray) -> "Lines":
        """A line for each segment, at level 0."""
        given = host_numbers("segments", segments)
        if given.size and given.shape[1:] not in ((4,), (2, 2)):
            raise InvalidInput(f"segments has shape {given.shape}, not (n, 4) or (n, 2, 2)")
        coords = _numbers.floats("segments", given).reshape(-1, 2)
        return Lines(coords, np.arange(0, len(coords) + 1, 2))

    def to_shapely(self) -> NDArray[np.object_]:
        """An array with one LineString for each line."""
        host = self.to_host()
        return _shapely.line_strings(host.coords, host.offsets)

    def segments(self) -> NDArray[np.float64]:
        """Every edge, line by line, in an array of shape (n, 4)."""
        host = self.to_host()
        starts = np.setdiff1d(np.arange(host.offsets[0], host.offsets[-1]), host.offsets - 1, True)
        return np.hstack([host.coords[starts], host.coords[starts + 1]])

    def __getitem__(self, line: int) -> NDArray[np.float64]:
        """A view of one line's vertices."""
        line = range(len(self))[line]
        first, last = np.asarray(self.offsets)[line : line + 2]
        return np.asarray(self.coords)[first:last]

    def _repr_svg_(self) -> str:
        host = self.to_host()
        each = np.arange(len(host) + 1)
        return _drawing.picture(host.coords, host.offsets, each, host.level, filled=False)


@dataclass(eq=False, repr=False)
class Polygons(Shapes):
    """Polygons, each of which is any list of rings.

    In results, a polygon's first ring is its shell and runs counter-clockwise, the others are holes
    and run clockwise, and each ring ends with its first vertex.

    Attributes:
        coords: The vertices, of shape (n, 2).
        ring_offsets: Where each ring starts in `coords`, then their end.
        polygon_offsets: Where each polygon starts among the rings, then their end.
        starts_part: For each ring, whether it is the shell of a part of a MultiPolygon. Only
            `to_shapely` reads it, and it may be None.
    """

    coords: Any
    ring_offsets: Any
    polygon_offsets: Any
    starts_part: NDArray[np.bool_] | None = field(default=None, kw_only=True)

    _offsets = ("ring_offsets", "polygon_offsets")

    @staticmethod
    def from_shapely(geometries: Any) -> "Polygons":
        """One polygon for each Polygon, MultiPolygon or None, so that numbers stay the same."""
        coords, ring_offsets, polygon_offsets, starts_part = _shapely.polygon_arrays(geometries)
        return Polygons(coords, ring_offsets, polygon_offsets, starts_part=starts_part)

    @staticmethod
    def from_rings(polygons: Iterable[Iterable[AnyArray]]) -> "Polygons":
        """From a list of polygons, each a list of rings of shape (k, 2)."""
        each = [
            [host_points(f"ring {j} of polygon {i}", ring) for j, ring in enumerate(polygon)]
            for i, polygon in enumerate(polygons)
        ]
        rings = [ring for polygon in each for ring in polygon]
        return Polygons(
            np.concatenate([np.empty((0, 2)), *rings]),
            _ragged.offsets_of([len(ring) for ring in rings]),
            _ragged.offsets_of([len(polygon) for polygon in each]),
        )

    def to_shapely(self) -> NDArray[np.object_]:
        """An array with one Polygon for each polygon, or a MultiPolygon if it came from one."""
        host = self.to_host()
        return _shapely.polygons(
            host.coords, host.ring_offsets, host.polygon_offsets, host.starts_part
        )

    def segments(self) -> NDArray[np.float64]:
        """Every edge, ring by ring, in an array of shape (n, 4). Open rings are closed."""
        host = self.take(slice(None))
        bounds = np.unique(host.ring_offsets)
        first, last = bounds[:-1], bounds[1:] - 1
        following = np.arange(1, len(host.coords) + 1)
        following[last] = first
        closed = last[(host.coords[first] == host.coords[last]).all(axis=1)]
        return np.delete(np.hstack([host.coords, host.coords[following]]), closed, axis=0)

    def __getitem__(self, polygon: int) -> list[NDArray[np.float64]]:
        """Views of one polygon's rings."""
        polygon = range(len(self))[polygon]
        first, last = np.asarray(self.polygon_offsets)[polygon : polygon + 2]
        ends = np.asarray(self.ring_offsets)[first : last + 1]
        return [np.asarray(self.coords)[start:end] for start, end in itertools.pairwise(ends)]

    def _repr_svg_(self) -> str:
        host = self.to_host()
        values = getattr(host, "low", None)
        return _drawing.picture(
            host.coords, host.ring_offsets, host.polygon_offsets, values, filled=True
        )

    def _extras_for(self, chosen: NDArray[Any]) -> dict[str, Any]:
        extras = super()._extras_for(chosen)
        if self.starts_part is not None:
            extras["starts_part"] = self.starts_part[_ragged.take(self.polygon_offsets, chosen)[0]]
        return extras

    @classmethod
    def _joined_extras(cls, parts: Sequence["Polygons"]) -> dict[str, Any]:
        if all(part.starts_part is None for part in parts):
            return {}
        flags = []
        for part in parts:
            first, last = part.polygon_offsets[[0, -1]]
            given = part.starts_part
            flags.append(np.zeros(last - first, bool) if given is None else given[first:last])
        return {"starts_part": np.concatenate(flags)}


@dataclass(eq=False, repr=False)
class Bands(_Contours, Polygons):
    """Polygons, and for each the values [low, high) that it holds.

    Attributes:
        raster_offsets: For a stack, where each raster's polygons start, then their end.
    """

    low: Any
    high: Any
    raster_offsets: Any = None

    _columns = ("low", "high")


@dataclass(eq=False, repr=False)
class Region(Polygons):
    """Traced polygons. `tile` has shape (n, 2), and holds the x and y of each one's tile."""

    tile: Any

    _columns = ("tile",)

    def columns(self) -> dict[str, NDArray[Any]]:
        """The x and y of each polygon's tile, in host memory."""
        tile = self.to_host().tile
        return {"tile_x": tile[:, 0], "tile_y": tile[:, 1]}


@dataclass(eq=False, repr=False)
class Pieces(Polygons):
    """Polygons that were made from others. `source` is the number of each one's origin."""

    source: Any

    _columns: ClassVar[tuple[str, ...]] = ("source",)


@dataclass(eq=False, repr=False)
class OverlayPieces(Pieces):
    """Pieces of two layers. `source` is a row of the first and `other` of the second, or -1."""

    other: Any

    _columns = ("source", "other")


@dataclass(eq=False, repr=False)
class LinePieces(Lines):
    """Parts of lines. `source` is the number of the line that each came from."""

    source: Any = field(kw_only=True)

    _columns = ("level", "source")


@dataclass(eq=False, repr=False)
class Triangles:
    """A vertex buffer and an index buffer. No vertex is shared between polygons.

    Attributes:
        vertices: Of shape (n, 2).
        corners: Of shape (m, 3): places in `vertices`, counter-clockwise.
        offsets: Where each polygon starts in `corners`, then their end.
    """

    vertices: NDArray[np.float64]
    corners: NDArray[np.uint32]
    offsets: NDArray[np.int64]

    def to_pieces(self) -> Pieces:
        """Each triangle as a polygon."""
        each = np.arange(len(self) + 1)
        rings = self.vertices[self.corners[:, [0, 1, 2, 0]].ravel()]
        return Pieces(rings, 4 * each, each, _ragged.owners(self.offsets))

    def to_shapely(self) -> NDArray[np.object_]:
        """An array with one Polygon for each triangle."""
        return self.to_pieces().to_shapely()

    def __len__(self) -> int:
        return len(self.corners)

    def __repr__(self) -> str:
        return f"<Triangles: {len(self):,} with {len(self.vertices):,} vertices>"

    def _repr_svg_(self) -> str:
        return self.to_pieces()._repr_svg_()
