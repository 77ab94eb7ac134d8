"""Contours of rasters that need not fit in memory."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from . import _core, _numbers
from ._arguments import AnyArray, host_numbers
from ._context import DEFAULT, Context
from ._contours import chosen_levels, tile_of
from ._errors import InvalidInput
from ._grids import GeoTransform, even_transform, grid_of
from ._options import real, whole
from ._rasters import readable, samples_of, void_value
from ._regions import Regions, readable_labels, regions_from, void_label
from ._shapes import Bands, Lines

# Makes rows readable, given their nodata.
Convert = Callable[[NDArray[Any], float | None], NDArray[Any]]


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
        x, y: As for `isolines`. Arrays of the raster's shape are not part of the budget.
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
        x: AnyArray | None = None,
        y: AnyArray | None = None,
        period: float | None = None,
        extend: bool = False,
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
        self._transform = transform
        self._is_plain = x is None and not period and not extend
        self._grid = grid_of(z, z.shape, transform, x, y, period, extend)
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
        min_area: float = 0.0,
        tile: int | None = None,
        simplify: float | None = None,
        smooth: float | None = None,
    ) -> None:
        """Calls the sink with lines as they are completed. An `interval` reads the raster twice.

        Args:
            min_area, tile: As for `transect.isolines`. A `min_area` reads the raster once more.
            simplify, smooth: The tolerances of those calls, which then run within the budget. Lines
                come once the last row has been read.
        """
        steps = _steps(min_area, tile, simplify, smooth)
        chosen = chosen_levels(levels, interval, offset, False, self.value_range)
        _core.stream_contours(
            self._context,
            self._streaming(),
            chosen,
            False,
            lambda arrays: sink(Lines(*arrays)),
            steps,
        )

    def isobands(
        self,
        sink: Callable[[Bands], object],
        levels: AnyArray | None = None,
        *,
        interval: float | None = None,
        offset: float = 0,
        min_area: float = 0.0,
        tile: int | None = None,
        simplify: float | None = None,
        smooth: float | None = None,
    ) -> None:
        """Calls the sink with polygons, once the last row of the raster or of their tile is read.

        The arguments are those of `isolines`.
        """
        steps = _steps(min_area, tile, simplify, smooth)
        chosen = chosen_levels(levels, interval, offset, True, self.value_range)
        _core.stream_contours(
            self._context,
            self._streaming(),
            chosen,
            True,
            lambda arrays: sink(Bands(*arrays)),
            steps,
        )

    def regions(self, sink: Callable[[Regions], object]) -> None:
        """Calls the sink with the polygons of `transect.regions`, as they are completed."""
        if not self._is_plain:
            raise InvalidInput("regions takes a transform, but not x, y, period or extend")
        transform = even_transform(self._z, self._z.shape, self._transform)
        no_rows, nodata, read = self._reader(lambda rows, _: readable_labels(rows))
        _core.stream_regions(
            self._context,
            lambda arrays: sink(regions_from(arrays, no_rows.dtype)),
            (no_rows, void_label(nodata, no_rows.dtype), transform),
            self._z.shape[0],
            read,
            *self._options,
        )

    def _streaming(self) -> _core.Streaming:
        no_rows, nodata, read = self._reader(readable)
        raster = no_rows, void_value(nodata), self._grid
        return _core.Streaming(raster, self._z.shape[0], read, *self._options)

    def _reader(self, convert: Convert) -> tuple[NDArray[Any], float | None, Callable[..., Any]]:
        """No rows, for their width and type; the nodata; and the function that reads rows."""
        no_rows, nodata = self._rows(convert, 0, 0)
        return no_rows, nodata, partial(self._read, convert, no_rows.dtype)

    def _rows(self, convert: Convert, first: int, count: int) -> tuple[NDArray[Any], float | None]:
        rows, nodata = samples_of(self._z[first : first + count], self._nodata)
        return convert(host_numbers("z", rows), nodata), nodata

    def _read(self, convert: Convert, dtype: np.dtype[Any], first: int, count: int) -> NDArray[Any]:
        rows, _ = self._rows(convert, first, count)
        if rows.shape != (count, self._z.shape[1]) or not np.can_cast(rows.dtype, dtype):
            raise InvalidInput(
                f"the {count} rows of z from {first} on came as {rows.dtype} of shape "
                f"{rows.shape}, but z is {dtype} with {self._z.shape[1]} columns"
            )
        return _numbers.aligned(rows, dtype)


def _steps(
    min_area: float, tile: int | None, simplify: float | None, smooth: float | None
) -> tuple[float, int, float | None, float | None]:
    return (
        real("min_area", min_area),
        tile_of(tile),
        None if simplify is None else real("simplify", simplify),
        None if smooth is None else real("smooth", smooth),
    )
