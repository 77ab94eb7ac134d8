"""Index arithmetic on offset arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def offsets_of(lengths: ArrayLike) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def owners(offsets: NDArray[Any]) -> NDArray[np.intp]:
    """The number of the range that each item is in."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def take(offsets: NDArray[Any], chosen: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The items of some ranges, and the offsets of those ranges among them."""
    starts = offsets[:-1][chosen]
    lengths = offsets[1:][chosen] - starts
    taken = offsets_of(lengths)
    return np.arange(taken[-1]) + np.repeat(starts - taken[:-1], lengths), taken
