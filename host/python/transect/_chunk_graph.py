"""The Dask tasks that contour chunks and join their seams in a tree."""

import os
from dataclasses import dataclass
from functools import cache, partial
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from dask.bag.core import Bag
from dask.base import tokenize
from dask.highlevelgraph import HighLevelGraph
from numpy.typing import NDArray

from . import _core, _numbers
from ._arguments import gpu_of, host_numbers
from ._context import Context
from ._errors import Unavailable
from ._rasters import GeoTransform, Raster, raster_of, readable, void_value
from ._shapes import Bands, Lines

Key = tuple[Any, ...]
Bytes = NDArray[np.uint8]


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

    bands: bool
    levels: NDArray[np.float64]
    shape: tuple[int, int]
    nodata: float | None
    transform: GeoTransform | None
    context: Context | None

    @property
    def _context(self) -> Context:
        return self.context or worker_context()

    def contour(self, row: int, column: int, blocks: list[list[Any]]) -> tuple[Any, Bytes, Bytes]:
        """The blocks are a chunk and the first row and column of its neighbours.

        Gives the chunk's partition, the open shapes that it holds back, and their ends.
        """
        raster = self._raster(blocks)
        place = row, column, *self.shape
        levels = _numbers.aligned(self.levels, np.float64)
        whole, held, ends = _core.contour_chunk(self._context, raster, place, levels, self.bands)
        return self._partition(*whole), held, ends

    def join(self, first: Bytes, second: Bytes) -> tuple[Any, Any, Bytes]:
        """Gives the outcomes of each side's open shapes, and the ends that are left."""
        return _core.join_ends(self._context, first, second)

    def own_fragments(self, held: Bytes, *outcomes: NDArray[np.int32]) -> Bytes:
        aligned = tuple(_numbers.aligned(some, np.int32) for some in outcomes)
        return _core.fragments_of(self._context, held, aligned)

    def stitch(self, *fragments: Bytes) -> list[Partition]:
        return self._partition(*_core.stitch_fragments(self._context, fragments))

    def _raster(self, blocks: list[list[Any]]) -> Raster:
        context = self._context
        if context.backend != "cpu" and gpu_of(blocks[0][0]) == context.device:
            # NumPy hands this to the blocks' own library, so they stay on the card.
            z = np.concatenate([np.concatenate(some, axis=1) for some in blocks])
            return raster_of(z, self.nodata, self.transform, context)[1]
        pieces = [[readable(host_numbers("z", b), self.nodata) for b in some] for some in blocks]
        return np.block(pieces), void_value(self.nodata), self.transform

    def _partition(self, arrays: list[Any], keys: NDArray[Any]) -> list[Partition]:
        return [Partition(Bands(*arrays) if self.bands else Lines(*arrays), keys)]


class _Rectangle(NamedTuple):
    """The tasks that tell what is open in some chunks."""

    ends: Key
    chunks: list[tuple[Key, ...]]
    """Of each chunk: what it holds, then its outcomes in each join so far."""


def _corner(rows: int | None, columns: int | None, block: Any) -> Any:
    """A copy, so that only these samples travel."""
    return block[:rows, :columns].copy()


class _Graph:
    def __init__(self, raster: Any, job: Job) -> None:
        self._job = job
        token = tokenize(raster, job.bands, job.levels, job.nodata, job.transform, job.context)
        self._token = token
        self.name = f"{'isobands' if job.bands else 'isolines'}-{token}"
        self.blocks = raster.to_delayed()
        self._starts = [np.cumsum([0, *sizes[:-1]]).tolist() for sizes in raster.chunks]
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
        return partial(self._job.contour, self._starts[0][row], self._starts[1][column]), blocks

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


def contour_chunks(raster: Any, job: Job) -> Bag:
    """A bag with one `Partition` for each chunk, and one for each join."""
    graph = _Graph(raster.rechunk(tuple(tuple(filter(None, c)) for c in raster.chunks)), job)
    layers = HighLevelGraph.from_collections(graph.name, graph.tasks, [graph.blocks[0, 0]])
    return Bag(layers, graph.name, graph.partitions)
