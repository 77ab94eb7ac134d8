"""Results of queries that each meet any number of items."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._device import Array, DeviceArray, on_host
from ._options import whole

PairRecords = TypeVar("PairRecords")

NO_LIMIT = 2**64 - 1


@dataclass(eq=False, repr=False)
class Matches(Generic[PairRecords]):
    """What each query meets, sorted by query and then by item.

    A result that may be too large is taken in pages: pass a `limit`, and then `next` as `first`
    until it is the number of queries. A page holds whole queries, and at least one.

    Attributes:
        pairs: Rows of a query's number and an item's, as uint32. `numpy.asarray` gives these.
        next: The query that begins the next page.
        records: One for each pair, if the call gives any.
    """

    pairs: Array
    next: int
    records: PairRecords

    @property
    def query(self) -> Array:
        """The first column of `pairs`."""
        return self._column(0)

    @property
    def item(self) -> Array:
        """The second column of `pairs`."""
        return self._column(1)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.pairs, dtype) if copy else np.asarray(self.pairs, dtype)

    def __iter__(self) -> Iterator[NDArray[np.uint32]]:
        return iter(np.asarray(self.pairs))

    def __len__(self) -> int:
        return len(self.pairs)

    def __repr__(self) -> str:
        return f"<Matches: {len(self):,}>"

    def _column(self, index: int) -> Array:
        if isinstance(self.pairs, DeviceArray):
            return self.pairs.column(index * self.pairs.dtype.itemsize, self.pairs.dtype)
        return self.pairs[:, index]


def page(first: int, limit: int | None) -> tuple[int, int]:
    if first == 0 and limit is None:
        return 0, NO_LIMIT
    return whole("first", first, 64), NO_LIMIT if limit is None else whole("limit", limit, 64)


@dataclass(eq=False, repr=False)
class BitMatrix:
    """A matrix of booleans, 64 to a word. `numpy.asarray` unpacks it.

    Attributes:
        words: Bit c % 64 of `words[r * ceil(columns / 64) + c // 64]` is entry [r, c].
        shape: The numbers of rows and columns.
    """

    words: Array
    shape: tuple[int, int]

    def to_host(self) -> "BitMatrix":
        """The same matrix in host memory."""
        return BitMatrix(on_host(self.words), self.shape)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        rows, columns = self.shape
        packed = np.asarray(self.words).reshape(rows, (columns + 63) // 64).view(np.uint8)
        bits = np.unpackbits(packed, axis=1, count=columns, bitorder="little")
        return np.asarray(bits.view(bool), dtype)

    def __repr__(self) -> str:
        return f"<BitMatrix: {self.shape[0]:,} by {self.shape[1]:,}>"
