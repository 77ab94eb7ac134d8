"""Rasters as the library reads them: samples, nodata and geotransform."""

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core, _numbers
from ._arguments import AnyArray, Arguments, few_floats
from ._context import Context
from ._device import Array, DeviceArray, on_host
from ._errors import InvalidInput
from ._options import real

SAMPLE_TYPES = frozenset(np.dtype(name) for name in ("u1", "i2", "u2", "i4", "f4", "f8"))
WIDENED = {"b1": "u1", "i1": "i2", "f2": "f4"}


class GeoTransform(NamedTuple):
    """Takes sample [row, column] to x = x0 + column * x_per_column + row * x_per_row, and so y."""

    x0: float = 0
    x_per_column: float = 1
    x_per_row: float = 0
    y0: float = 0
    y_per_column: float = 0
    y_per_row: float = 1

    @staticmethod
    def from_gdal(six: AnyArray) -> "GeoTransform":
        """From GDAL's six numbers, which locate pixel corners. A sample is at its pixel's centre.

        For rasterio, pass `dataset.transform.to_gdal()`.
        """
        return GeoTransform(*_core.transform_from_gdal(few_floats("the geotransform", six, 6)))


@dataclass(eq=False, repr=False)
class PlacedRaster:
    """Samples of shape (rows, columns), and where they lie."""

    values: Any
    transform: GeoTransform

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.values.shape)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype) if copy else np.asarray(self.values, dtype)

    def __getitem__(self, index: Any) -> Any:
        return self.values[index]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.shape[0]:,} by {self.shape[1]:,}>"


Raster: TypeAlias = tuple[Array, float | None, GeoTransform | None]


def raster_of(
    z: Any, nodata: float | None, transform: GeoTransform | None, context: Context | None
) -> tuple[Context, Raster]:
    transform = transform_of(z, transform)
    z, nodata = samples_of(z, nodata)
    arguments = Arguments(context, z)
    samples = arguments.read("z", z)
    if samples.ndim not in (2, 3):
        raise InvalidInput(f"z has shape {samples.shape}, not (rows, columns) or a stack of those")
    if not (isinstance(samples, DeviceArray) and _is_read_in_place(samples)):
        samples = arguments.place(readable(on_host(samples), nodata))
    return arguments.context, (samples, void_value(nodata), transform)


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
    return _numbers.floats("z", samples, np.float32 if dtype == np.float32 else np.float64)


def _is_xarray(z: Any) -> bool:
    return hasattr(z, "dims") and hasattr(z, "indexes")


def samples_of(z: Any, nodata: float | None) -> tuple[Any, float | None]:
    """The array within an xarray, and the given nodata or else the one that it declares."""
    if not _is_xarray(z):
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


def transform_of(z: Any, given: GeoTransform | None) -> GeoTransform | None:
    """The given geotransform, or else that of a distance field or an xarray."""
    if given is not None and not isinstance(given, GeoTransform):
        raise TypeError("transform must be a GeoTransform; see GeoTransform.from_gdal")
    if given is None and isinstance(z, PlacedRaster):
        return z.transform
    if given is not None or not _is_xarray(z) or z.ndim < 2:
        return given
    _refuse_other_positions(z)
    (y0, y_step), (x0, x_step) = (_axis(z, dimension) for dimension in z.dims[-2:])
    return GeoTransform(x0, x_step, 0, y0, 0, y_step)


def _refuse_other_positions(z: Any) -> None:
    """If the axes only count the samples, any other coordinates along them are the real ones."""
    counting = {
        dimension
        for dimension in z.dims[-2:]
        if any(np.array_equal(z[dimension], np.arange(z.sizes[dimension]) + a) for a in (0, 0.5, 1))
    }
    for name, coordinate in z.coords.items():
        if "gcps" in coordinate.attrs and counting:
            raise InvalidInput("z is placed only by control points; warp it, or pass transform=")
        along = set(coordinate.dims)
        if along and along <= counting and (len(along) == 2 or along.isdisjoint(z.coords)):
            kind = "two-dimensional" if coordinate.ndim == 2 else "separate"
            raise InvalidInput(
                f"z is placed by {kind} coordinates, such as {name!r}, which are not supported;"
                " regrid it, or pass transform="
            )


def _axis(z: Any, dimension: str) -> tuple[float, float]:
    """The first coordinate along a dimension, and the step. Without any, they are 0 and 1."""
    given = np.asarray(z[dimension])
    if len(given) < 2:
        return 0, 1
    if given.dtype.kind in "iuf":
        values = given.astype(np.float64)
        even, step = np.linspace(values[0], values[-1], len(values), retstep=True)
        # Coordinates may be off by their own rounding, or by less than a vertex may be.
        rounding = 4 * np.spacing(abs(given).max()) if given.dtype.kind == "f" else 0
        if (abs(values - even) <= max(rounding, 1e-6 * abs(step))).all():
            return float(values[0]), float(step)
    raise InvalidInput(
        f"the coordinates of {dimension!r} are not evenly spaced numbers; pass transform="
    )
