"""The Dask tasks that contour chunks and join their seams in a tree."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from operator import itemgetter
from typing import Any, NamedTuple

import dask.array as da
import numpy as np
from dask.bag.core import Bag
from dask.base import tokenize
from dask.highlevelgraph import HighLevelGraph
from numpy.typing import NDArray

from . import _core, _numbers
from ._arguments import gpu_of, host_numbers
from ._context import DEFAULT, Context
from ._errors import Unavailable
from ._grids import GeoTransform, Grid
from ._rasters import raster_of, readable, void_value
from ._regions import label_image_of, readable_labels, regions_from
from ._shapes import Bands, Lines

Key = tuple[Any, ...]
Bytes = NDArray[np.uint8]
Blocks = list[list[Any]]
# The first row and column of a chunk, and the rows and columns of the raster.
Place = tuple[int, int, int, int]


class Partition(NamedTuple):
    """Finished shapes, and the rows of numbers that give their order in the whole result."""

    shapes: Any
    keys: NDArray[np.uint64]


@cache
def worker_context() -> Context:
    """The worker's GPU if it can use one. Dask's own threads fill its cores."""
    try:
        return Context("cuda", threads=1)
    except Unavailable:
        return Context("cpu", threads=1)


os.register_at_fork(after_in_child=worker_context.cache_clear)


@dataclass(frozen=True, eq=False)
class Job:
    """What all the tasks of one call share."""

    name: str
    nodata: float | None
    context: Context | None

    @property
    def _context(self) -> Context:
        return self.context or worker_context()

    def trace(self, place: Place, lattice: Bytes, blocks: Blocks) -> tuple[Any, Bytes, Bytes]:
        """The blocks are a chunk and the first row and column of its neighbours.

        Gives the chunk's partition, the open shapes that it holds back, and their ends.
        """
        whole, held, ends = self._trace(place, lattice, blocks)
        return self._partition(*whole), held, ends

    def join(self, first: Bytes, second: Bytes) -> tuple[Any, Any, Bytes]:
        """Gives the outcomes of each side's open shapes, and the ends that are left."""
        return _core.join_ends(self._context, first, second)

    def own_fragments(self, held: Bytes, *outcomes: NDArray[np.int32]) -> Bytes:
        aligned = tuple(_numbers.aligned(some, np.int32) for some in outcomes)
        return _core.fragments_of(self._context, held, aligned, self.name == "regions")

    def stitch(self, *fragments: Bytes) -> list[Partition]:
        whole = _core.stitch_fragments(self._context, fragments, self.name == "regions")
        return self._partition(*whole)

    def _joined(self, blocks: Blocks, convert: Callable[[NDArray[Any]], NDArray[Any]]) -> Any:
        if self._context.backend != "cpu" and gpu_of(blocks[0][0]) == self._context.device:
            # NumPy hands this to the blocks' own library, so they stay on the card.
            return np.concatenate([np.concatenate(some, axis=1) for some in blocks])
        return np.block([[convert(host_numbers("z", b)) for b in some] for some in blocks])

    def _partition(self, arrays: list[Any], keys: NDArray[Any]) -> list[Partition]:
        return [Partition(self._shapes(arrays), keys)]

    def _trace(self, place: Place, lattice: Bytes, blocks: Blocks) -> Any:
        raise NotImplementedError

    def _shapes(self, arrays: list[Any]) -> Any:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class ContourJob(Job):
    levels: NDArray[np.float64]

    def _trace(self, place: Place, lattice: Bytes, blocks: Blocks) -> Any:
        z = self._joined(blocks, partial(readable, nodata=self.nodata))
        context, raster = raster_of(z, self.nodata, None, self._context)
        levels = _numbers.aligned(self.levels, np.float64)
        return _core.contour_chunk(context, raster, place, levels, self.name == "isobands", lattice)

    def _shapes(self, arrays: list[Any]) -> Any:
        return Bands(*arrays) if self.name == "isobands" else Lines(*arrays)


@dataclass(frozen=True, eq=False)
class RegionJob(Job):
    transform: GeoTransform | None
    dtype: np.dtype[Any]

    def _trace(self, place: Place, lattice: Bytes, blocks: Blocks) -> Any:
        labels = self._joined(blocks, readable_labels)
        context, image = label_image_of(labels, self.nodata, self.transform, self._context)
        return _core.label_chunk(context, image, place)

    def _shapes(self, arrays: list[Any]) -> Any:
        return regions_from(arrays, self.dtype)


class _Rectangle(NamedTuple):
    """The tasks that tell what is open in some chunks."""

    ends: Key
    chunks: list[tuple[Key, ...]]
    """Of each chunk: what it holds, then its outcomes in each join so far."""


def _corner(rows: int | None, columns: int | None, block: Any) -> Any:
    """A copy, so that only these samples travel."""
    return block[:rows, :columns].copy()


def _rows(raster: Any, nodata: float | None, first: int, count: int) -> NDArray[np.float64]:
    """With NaN for voids."""
    rows = readable(host_numbers("z", raster[first : first + count].compute()), nodata)
    values = np.where(rows == void_value(nodata), np.nan, rows)
    return _numbers.aligned(values, np.float64)


class _Graph:
    def __init__(self, raster: Any, job: Job, lattice: _core.Lattice, token: str) -> None:
        self._job = job
        self._lattice = lattice
        self._token = token
        self.name = f"{job.name}-{token}"
        self.blocks = raster.to_delayed()
        self._starts = [np.cumsum([0, *sizes]).tolist() for sizes in raster.chunks]
        self.tasks: dict[Key, Any] = {}
        self.partitions = 0
        # A last chunk that is one sample thick has no cells of its own.
        rows, columns = (range(len(sizes) - (sizes[-1] == 1)) for sizes in raster.chunks)
        self._cover(rows, columns)

    def _cover(self, rows: range, columns: range) -> _Rectangle:
        """Adds the tasks for a rectangle of chunks."""
        if len(rows) == len(columns) == 1:
            chunk = self._add("contour", *self._contour_task(rows[0], columns[0]))
            self._add_partition(itemgetter(0), chunk)
            held = self._add("held", itemgetter(1), chunk)
            return _Rectangle(self._add("ends", itemgetter(2), chunk), [(held,)])
        if len(rows) >= len(columns):
            half = len(rows) // 2
            return self._join(self._cover(rows[:half], columns), self._cover(rows[half:], columns))
        half = len(columns) // 2
        return self._join(self._cover(rows, columns[:half]), self._cover(rows, columns[half:]))

    def _join(self, *halves: _Rectangle) -> _Rectangle:
        join = self._add("join", self._job.join, *(half.ends for half in halves))
        chunks = []
        for side, half in enumerate(halves):
            outcomes = self._add("outcomes", itemgetter(side), join)
            chunks += [(*chunk, outcomes) for chunk in half.chunks]
        fragments = [
            self._add("own_fragments", self._job.own_fragments, *chunk) for chunk in chunks
        ]
        self._add_partition(self._job.stitch, *fragments)
        return _Rectangle(self._add("ends", itemgetter(2), join), chunks)

    def _contour_task(self, row: int, column: int) -> tuple[Any, ...]:
        rows, columns = self.blocks.shape
        blocks = [
            [self._part(r, c, r > row, c > column) for c in range(column, min(column + 2, columns))]
            for r in range(row, min(row + 2, rows))
        ]
        down, across = self._starts
        place = down[row], across[column], down[-1], across[-1]
        size = min(down[row + 1] + 1, down[-1]), min(across[column + 1] + 1, across[-1])
        lattice = self._lattice.for_chunk(DEFAULT, place, size[0] - place[0], size[1] - place[1])
        return partial(self._job.trace, place, lattice), blocks

    def _part(self, row: int, column: int, first_row: bool, first_column: bool) -> Key:
        block: Key = self.blocks[row, column].key
        if not (first_row or first_column):
            return block
        key = f"seam-{self._token}", row, column, int(first_row), int(first_column)
        self.tasks[key] = partial(_corner, first_row or None, first_column or None), block
        return key

    def _add(self, step: str, *task: Any) -> Key:
        key = f"{step}-{self._token}", len(self.tasks)
        self.tasks[key] = task
        return key

    def _add_partition(self, *task: Any) -> None:
        self.tasks[self.name, self.partitions] = task
        self.partitions += 1


def trace_chunks(raster: Any, job: Job, grid: Grid) -> Bag:
    """A bag with one `Partition` for each chunk, and one for each join."""
    # The client reads rows only to learn whether a fault of the grid lies among voids.
    no_rows = np.empty((0, raster.shape[1])), None, grid
    lattice = _core.Lattice(
        Context("cpu"), no_rows, len(raster), partial(_rows, raster, job.nodata)
    )
    # A vector is hashed once, not once for each row that it is spread over.
    vectors = [
        v[:1] if v.strides[0] == 0 else v[:, :1] if v.strides[1] == 0 else v
        for v in grid[1:3]
        if v is not None
    ]
    token = tokenize(raster, vars(job), grid._replace(x=None, y=None), vectors)
    if lattice.wraps:
        raster = da.concatenate([raster, raster[:, :1]], axis=1)
    chunks = tuple(tuple(filter(None, sizes)) for sizes in raster.chunks)
    graph = _Graph(raster.rechunk(chunks), job, lattice, token)
    layers = HighLevelGraph.from_collections(graph.name, graph.tasks, [graph.blocks[0, 0]])
    return Bag(layers, graph.name, graph.partitions)
