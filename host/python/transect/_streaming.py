"""Contours of rasters that need not fit in memory."""

import os
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from . import _core, _numbers
from ._arguments import AnyArray, host_numbers
from ._context import DEFAULT, Context
from ._contours import chosen_levels
from ._errors import InvalidInput
from ._options import whole
from ._rasters import GeoTransform, readable, samples_of, transform_of, void_value
from ._shapes import Bands, Lines


class Rows(Protocol):
    """A raster that gives rows when sliced: a memory map, or an HDF5, netCDF or Zarr array."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, rows: slice, /) -> Any: ...


class RasterStream:
    """Contours a raster within a memory budget, handing over the result in batches.

    The batches, put end to end, are byte for byte the result for the whole raster. Reading,
    computing and the sink overlap, so rows are read and the sink is called on threads of their own,
    one call at a time. What they raise stops the run and reaches the caller.

    Args:
        z: The raster, of shape (rows, columns). Each run asks for each row once, top to bottom.
        block_rows: Reads start at multiples of this if memory allows, such as a tile's height.
        memory: Bytes for samples, work and results on their way out.
        spill_folder: Where unfinished shapes go beyond that. By default the temporary folder.
        progress: Is told the share of a run that is done.
    """

    def __init__(
        self,
        z: Rows,
        *,
        nodata: float | None = None,
        transform: GeoTransform | None = None,
        block_rows: int = 1,
        memory: int = 512 << 20,
        spill_folder: str | os.PathLike[str] = "",
        progress: Callable[[float], object] | None = None,
        context: Context | None = None,
    ) -> None:
        if len(z.shape) != 2:
            raise InvalidInput(f"z has shape {z.shape}, not (rows, columns)")
        self._z = z
        self._nodata = nodata
        self._context = context or DEFAULT
        self._no_rows = self._rows(0, 0)
        self._raster = (
            self._no_rows,
            void_value(samples_of(z[0:0], nodata)[1]),
            transform_of(z, transform),
        )
        self._options = (
            whole("block_rows", block_rows),
            whole("memory", memory, 64),
            os.fspath(spill_folder),
            progress,
        )

    def value_range(self) -> tuple[float, float] | None:
        """The lowest and highest sample that is not a void, or None if all are."""
        return _core.stream_value_range(self._context, self._streaming())

    def isolines(
        self,
        sink: Callable[[Lines], object],
        levels: AnyArray | None = None,
        *,
        interval: float | None = None,
        offset: float = 0,
    ) -> None:
        """Calls the sink with lines as they are completed. An `interval` reads the raster twice."""
        chosen = chosen_levels(levels, interval, offset, False, self.value_range)
        _core.stream_contours(
            self._context, self._streaming(), chosen, False, lambda arrays: sink(Lines(*arrays))
        )

    def isobands(
        self,
        sink: Callable[[Bands], object],
        levels: AnyArray | None = None,
        *,
        interval: float | None = None,
        offset: float = 0,
    ) -> None:
        """Calls the sink with polygons, once the last row has been read."""
        chosen = chosen_levels(levels, interval, offset, True, self.value_range)
        _core.stream_contours(
            self._context, self._streaming(), chosen, True, lambda arrays: sink(Bands(*arrays))
        )

    def _streaming(self) -> _core.Streaming:
        return _core.Streaming(self._raster, self._z.shape[0], self._read, *self._options)

    def _rows(self, first: int, count: int) -> NDArray[Any]:
        rows, nodata = samples_of(self._z[first : first + count], self._nodata)
        return readable(host_numbers("z", rows), nodata)

    def _read(self, first: int, count: int) -> NDArray[Any]:
        rows = self._rows(first, count)
        dtype = self._no_rows.dtype
        if rows.shape != (count, self._z.shape[1]) or not np.can_cast(rows.dtype, dtype):
            raise InvalidInput(
                f"the {count} rows of z from {first} on came as {rows.dtype} of shape "
                f"{rows.shape}, but z is {dtype} with {self._z.shape[1]} columns"
            )
        return _numbers.aligned(rows, dtype)
