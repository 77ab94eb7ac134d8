"""The Dask tasks that contour chunks and join their seams in a tree."""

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
from ._arguments import host_numbers
from ._context import Context, cuda_support
from ._rasters import GeoTransform, readable, void_value
from ._shapes import Bands, Lines

Key = tuple[Any, ...]


class Partition(NamedTuple):
    """Finished shapes, and the rows of numbers that give their order in the whole result."""

    shapes: Any
    keys: NDArray[np.uint64]


@cache
def worker_context() -> Context:
    """The worker's GPU if it has one. Dask's own threads fill its cores."""
    return Context("cuda" if cuda_support().devices else "cpu", threads=1)


@dataclass(frozen=True, eq=False)
class Job:
    """What all the tasks of one call share. Each gives ([its partition], what is still open)."""

    bands: bool
    levels: NDArray[np.float64]
    shape: tuple[int, int]
    nodata: float | None
    transform: GeoTransform | None
    context: Context | None

    def contour(self, row: int, column: int, blocks: list[list[Any]]) -> tuple[Any, Any]:
        """The blocks are a chunk and the first row and column of its neighbours."""
        pieces = [[readable(host_numbers("z", b), self.nodata) for b in some] for some in blocks]
        raster = np.block(pieces), void_value(self.nodata), self.transform
        context = self.context or worker_context()
        place = row, column, *self.shape
        levels = _numbers.aligned(self.levels, np.float64)
        return self._split(*_core.contour_chunk(context, raster, place, levels, self.bands))

    def join(self, first: NDArray[np.uint8], second: NDArray[np.uint8]) -> tuple[Any, Any]:
        return self._split(*_core.join_chunks(self.context or worker_context(), first, second))

    def _split(self, arrays: list[Any], keys: NDArray[Any], still_open: Any) -> tuple[Any, Any]:
        return [Partition(Bands(*arrays) if self.bands else Lines(*arrays), keys)], still_open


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

    def _cover(self, rows: range, columns: range) -> Key:
        """Adds the tasks for a rectangle of chunks, and returns the key of what stays open."""
        if len(rows) == len(columns) == 1:
            return self._add("contour", self._contour_task(rows[0], columns[0]))
        if len(rows) >= len(columns):
            half = len(rows) // 2
            halves = self._cover(rows[:half], columns), self._cover(rows[half:], columns)
        else:
            half = len(columns) // 2
            halves = self._cover(rows, columns[:half]), self._cover(rows, columns[half:])
        return self._add("join", (self._job.join, *halves))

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

    def _add(self, step: str, task: tuple[Any, ...]) -> Key:
        number = self.partitions
        self.partitions += 1
        both = f"{step}-{self._token}", number
        still_open = f"open-{self._token}", number
        self.tasks[both] = task
        self.tasks[self.name, number] = itemgetter(0), both
        self.tasks[still_open] = itemgetter(1), both
        return still_open


def contour_chunks(raster: Any, job: Job) -> Bag:
    """A bag with one `Partition` for each chunk, and one for each join."""
    graph = _Graph(raster.rechunk(tuple(tuple(filter(None, c)) for c in raster.chunks)), job)
    layers = HighLevelGraph.from_collections(graph.name, graph.tasks, [graph.blocks[0, 0]])
    return Bag(layers, graph.name, graph.partitions)
