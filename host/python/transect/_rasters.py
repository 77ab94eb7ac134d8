"""Rasters as the library reads them: samples, nodata and grid."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core, _numbers
from ._arguments import Arguments
from ._context import Context
from ._device import Array, DeviceArray, on_host
from ._errors import InvalidInput
from ._grids import GeoTransform as GeoTransform
from ._grids import Grid, grid_of, is_xarray
from ._grids import PlacedRaster as PlacedRaster
from ._options import real

SAMPLE_TYPES = frozenset(map(np.dtype, ("b1", "u1", "i2", "u2", "i4", "f2", "f4", "f8")))
WIDENED = {"i1": "i2"}

Raster: TypeAlias = tuple[Array, float | None, Grid]


def raster_of(
    z: Any,
    nodata: float | None,
    transform: GeoTransform | None,
    context: Context | None,
    *layout: Any,
) -> tuple[Context, Raster]:
    """The `layout` is the rest of the arguments of `grid_of`."""
    given, nodata = samples_of(z, nodata)
    arguments = Arguments(context, given)
    samples = arguments.read("z", given)
    if samples.ndim not in (2, 3):
        raise InvalidInput(f"z has shape {samples.shape}, not (rows, columns) or a stack of those")
    grid = grid_of(z, samples.shape, transform, *layout)
    if not (isinstance(samples, DeviceArray) and _is_read_in_place(samples)):
        samples = arguments.place(readable(on_host(samples), nodata))
    return arguments.context, (samples, void_value(nodata), grid)


def void_value(nodata: float | None) -> float | None:
    """The value that the library is to look for. `readable` masks very large integers itself."""
    if nodata is None:
        return None
    return float(nodata) if isinstance(nodata, int | np.integer) else real("nodata", nodata)


def _is_read_in_place(samples: Array) -> bool:
    return samples.dtype in SAMPLE_TYPES and samples.ndim <= 3 and _core.has_raster_layout(samples)


def readable(samples: NDArray[Any], nodata: float | None) -> NDArray[Any]:
    """The samples themselves if they can be read in place. Masked ones become NaN."""
    if _numbers.is_plain(samples) and _is_read_in_place(samples):
        return samples
    name = samples.dtype.str[1:]
    dtype = np.dtype(WIDENED.get(name, name))
    if dtype in SAMPLE_TYPES and not isinstance(samples, np.ma.MaskedArray):
        return _numbers.aligned(samples, dtype)
    if name in ("i8", "u8") and nodata is not None and abs(nodata) > _numbers.LARGEST_SAFE_INTEGER:
        samples = np.ma.masked_equal(samples, nodata)
    return _numbers.floats("z", samples, np.float32 if name in ("f2", "f4") else np.float64)


def samples_of(z: Any, nodata: float | None) -> tuple[Any, float | None]:
    """The array within an xarray, and the given nodata or else the one that it declares."""
    if not is_xarray(z):
        return z.values if isinstance(z, PlacedRaster) else z, nodata
    # CF's names, and those that rioxarray also reads.
    names = "_FillValue", "missing_value", "fill_value", "nodata", "nodatavals"
    given = (value for name in names for value in np.ravel(z.attrs.get(name, ())).tolist())
    voids = [
        void for void in dict.fromkeys(given) if isinstance(void, int | float) and void == void
    ]
    if nodata is not None or not voids:
        return z.data, nodata
    return (z.where(~z.isin(voids[1:])) if voids[1:] else z).data, voids[0]
