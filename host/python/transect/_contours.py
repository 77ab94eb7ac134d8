"""Contour lines and bands of rasters."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _numbers
from ._arguments import AnyArray, few_floats, host_numbers
from ._context import DEFAULT, Context
from ._errors import InvalidInput
from ._options import real, whole
from ._rasters import GeoTransform, Raster, raster_of, samples_of
from ._shapes import Bands, Lines


def isolines(
    z: AnyArray,
    levels: AnyArray | None = None,
    *,
    interval: float | None = None,
    offset: float = 0,
    nodata: float | None = None,
    transform: GeoTransform | None = None,
    x: AnyArray | None = None,
    y: AnyArray | None = None,
    period: float | None = None,
    extend: bool = False,
    min_area: float = 0.0,
    tile: int | None = None,
    context: Context | None = None,
) -> Lines:
    """The contour lines of a raster at all the levels, in one pass.

    A sample is inside when it is >= the level. Lines are simple, never meet, and keep the higher
    side on their left. A cell with a masked, NaN, infinite or nodata corner is left out.

    Args:
        z: Samples of shape (rows, columns), or a stack of shape (count, rows, columns).
        levels: One number or several. Their order and repeats do not matter.
        interval: In place of `levels`: every `offset + k * interval` within the data's range.
        nodata: By default, an xarray's `_FillValue` or the like.
        transform: By default sample [row, column] is at (column, row), or for an xarray at its
            coordinates.
        x, y: In place of `transform`, where the samples lie: two monotone vectors, or two arrays of
            shape (rows, columns). Longitudes are unwrapped, and a NaN makes its sample a void.
        period: The first column follows the last again, so far on in x. By default 360 for an
            xarray's longitudes that go round the globe; 0 is none.
        extend: Reach the edges of the outer pixels and of voids, as gdal_contour does.
        min_area: Drop each closed line of less area, with what is inside it.
        tile: Cut the output every so many cells. These two need `z` in host memory.
    """
    context, raster = raster_of(z, nodata, transform, context, x, y, period, extend)
    return Lines(*_contour(context, raster, levels, interval, offset, False, min_area, tile))


def isobands(
    z: AnyArray,
    levels: AnyArray | None = None,
    *,
    interval: float | None = None,
    offset: float = 0,
    nodata: float | None = None,
    transform: GeoTransform | None = None,
    x: AnyArray | None = None,
    y: AnyArray | None = None,
    period: float | None = None,
    extend: bool = False,
    min_area: float = 0.0,
    tile: int | None = None,
    context: Context | None = None,
) -> Bands:
    """The regions between consecutive levels, as OGC-valid polygons, from the lowest band up.

    The arguments are those of `isolines`. Levels may also be -inf and inf, and an `interval` covers
    the whole range of the data.
    """
    context, raster = raster_of(z, nodata, transform, context, x, y, period, extend)
    return Bands(*_contour(context, raster, levels, interval, offset, True, min_area, tile))


def _contour(
    context: Context,
    raster: Raster,
    levels: AnyArray | None,
    interval: float | None,
    offset: float,
    bands: bool,
    min_area: float,
    tile: int | None,
) -> list[Any]:
    chosen = chosen_levels(
        levels, interval, offset, bands, lambda: _core.value_range(context, raster)
    )
    return _core.contour(context, raster, chosen, bands, real("min_area", min_area), tile_of(tile))


def tile_of(tile: int | None) -> int:
    """The cells to a tile's side, or 0 for no tiles."""
    if tile is None:
        return 0
    if whole("tile", tile) == 0:
        raise InvalidInput("tile must be at least 1, or None")
    return whole("tile", tile)


def chosen_levels(
    levels: AnyArray | None,
    interval: float | None,
    offset: float,
    bands: bool,
    find_range: Callable[[], tuple[float, float] | None],
) -> NDArray[np.float64]:
    if (levels is None) == (interval is None):
        raise InvalidInput("give either levels or an interval")
    if interval is None:
        array = _numbers.floats("levels", host_numbers("levels", levels))
        if array.ndim > 1:
            raise InvalidInput(f"levels has shape {array.shape}, not (n,)")
        return array.reshape(-1)
    found = find_range()
    # A raster of voids has no levels, but a bad interval is still refused.
    chosen = levels_at_interval(found or (0, 0), interval, offset, bands=bands)
    return chosen if found else chosen[:0]


def value_range(
    z: AnyArray, *, nodata: float | None = None, context: Context | None = None
) -> tuple[float, float] | None:
    """The lowest and highest sample that is not a void, or None if all are."""
    return _core.value_range(*raster_of(*samples_of(z, nodata), None, context))


def levels_at_interval(
    values: tuple[float, float], interval: float, offset: float = 0, *, bands: bool = False
) -> NDArray[np.float64]:
    """Every `offset + k * interval` from the lowest to the highest of two values, ascending.

    With `bands`, there is one more at each end where needed, so that bands hold the whole range.
    """
    low, high = few_floats("values", values, 2)
    steps = real("interval", interval), real("offset", offset)
    return _core.levels_at_interval(DEFAULT, low, high, *steps, bool(bands))
