"""Where a raster's samples lie: as the caller says, or as an xarray's coordinates do."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core, _numbers
from ._arguments import AnyArray, few_floats, host_numbers
from ._errors import InvalidInput
from ._options import real

FULL_CIRCLE = 360.0
# CF's units and standard names, and the usual names of such coordinates.
LONGITUDE = re.compile(r"degrees?_?e(ast)?$|(.*_)?[xtuvg]?lon(g|s|gitude)?(_.*)?$|glam[tuvf]$")
LATITUDE = re.compile(r"degrees?_?n(orth)?$|(.*_)?[xtuvg]?lat(s|itude)?(_.*)?$|gphi[tuvf]$")
EASTING = re.compile(r"x[cx]?$|x_rho$|easting$|projection_x_coordinate$")
NORTHING = re.compile(r"y[cy]?$|y_rho$|northing$|projection_y_coordinate$")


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


class Grid(NamedTuple):
    """As the library reads it. x and y have the raster's shape, perhaps by broadcasting."""

    transform: GeoTransform | None = None
    x: NDArray[np.float64] | None = None
    y: NDArray[np.float64] | None = None
    period: float = 0
    extend: bool = False


PIXELS = Grid()


def is_xarray(z: Any) -> bool:
    return hasattr(z, "dims") and hasattr(z, "indexes")


def grid_of(
    z: Any,
    shape: tuple[int, ...],
    transform: GeoTransform | None = None,
    x: Any = None,
    y: Any = None,
    period: float | None = None,
    extend: bool = False,
) -> Grid:
    """The grid that is given, or else that of a distance field or an xarray."""
    if transform is not None and not isinstance(transform, GeoTransform):
        raise TypeError("transform must be a GeoTransform; see GeoTransform.from_gdal")
    if (x is None) != (y is None) or (x is not None and transform is not None):
        raise InvalidInput("give both x and y, or a transform, or neither")
    if x is not None:
        grid = Grid(None, _spread("x", x, z, shape, -1), _spread("y", y, z, shape, -2))
    elif transform is not None:
        grid = Grid(transform)
    elif is_xarray(z):
        x, y = _own_coordinates(z)
        grid = _grid_from(x, y, z, shape)
    else:
        grid = Grid(z.transform) if isinstance(z, PlacedRaster) else PIXELS
    if period is None and _is_named(x, LONGITUDE) and _core.goes_round(shape[-2], shape[-1], grid):
        period = FULL_CIRCLE
    if period is None and not extend:
        return grid
    return grid._replace(period=real("period", period or 0), extend=bool(extend))


def even_transform(
    z: Any, shape: tuple[int, ...], given: GeoTransform | None
) -> GeoTransform | None:
    """For a call that takes only even grids. An xarray's coordinates may be rounded."""
    if given is not None or not is_xarray(z):
        return grid_of(z, shape, given).transform
    x, y = _own_coordinates(z)
    transform = _grid_from(x, y, z, shape, cells_off=0.01).transform
    if transform is None:
        raise InvalidInput(
            f"the coordinates {x.name!r} and {y.name!r} are not evenly spaced; pass transform="
        )
    return transform


def _spread(name: str, given: Any, z: Any, shape: tuple[int, ...], axis: int) -> NDArray[Any]:
    """A coordinate for each sample. A vector runs along the axis, unless its dimension says."""
    if is_xarray(given) and is_xarray(z) and given.dims and set(given.dims) <= set(z.dims[-2:]):
        lacking = [dimension for dimension in z.dims[-2:] if dimension not in given.dims]
        given = given.expand_dims(lacking).transpose(*z.dims[-2:])
    values = _numbers.floats(name, host_numbers(name, given.data if is_xarray(given) else given))
    rows, columns = shape[-2:]
    if values.shape == (shape[axis],):
        values = values[:, None] if axis == -2 else values[None]
    elif values.shape not in ((rows, columns), (rows, 1), (1, columns)):
        raise InvalidInput(
            f"{name} has shape {values.shape}, not ({shape[axis]},) or ({rows}, {columns})"
        )
    return np.broadcast_to(values, (rows, columns))


def _is_named(coordinate: Any, *patterns: re.Pattern[str]) -> bool:
    if coordinate is None or not is_xarray(coordinate):
        return False
    words = coordinate.name, *map(coordinate.attrs.get, ("units", "standard_name"))
    return any(pattern.match(str(word).lower()) for pattern in patterns for word in words)


def _own_coordinates(z: Any) -> tuple[Any, Any]:
    """If the axes only count the samples, any other coordinates along them are the real ones."""
    y, x = (z[dimension] for dimension in z.dims[-2:])
    counting = {
        axis.name
        for axis in (x, y)
        if any(np.array_equal(axis, np.arange(axis.size) + first) for first in (0, 0.5, 1))
    }
    others = []
    for coordinate in z.coords.values():
        if "gcps" in coordinate.attrs and counting:
            raise InvalidInput("z is placed only by control points; warp it, or pass transform=")
        along = set(coordinate.dims)
        if along and along <= counting and (len(along) == 2 or along.isdisjoint(z.coords)):
            others.append(coordinate)
    if not others:
        return x, y
    for patterns in ((LONGITUDE, LATITUDE), (EASTING, NORTHING)):
        xs, ys = ([other for other in others if _is_named(other, p)] for p in patterns)
        if len(xs) == len(ys) == 1:
            return xs[0], ys[0]
    names = ", ".join(repr(other.name) for other in others)
    raise InvalidInput(f"z has the coordinates {names}; pass two as x= and y=, or pass transform=")


def _grid_from(x: Any, y: Any, z: Any, shape: tuple[int, ...], cells_off: float = 1e-6) -> Grid:
    """A geotransform if the coordinates are no farther than so many cells from even."""
    for coordinate in (x, y):
        if coordinate.dtype.kind not in "iuf" and coordinate.size > 1:
            raise InvalidInput(
                f"the coordinates of {coordinate.name!r} are not numbers;"
                " pass x= and y=, or transform="
            )
    if (y.dims, x.dims) == (z.dims[-2:-1], z.dims[-1:]):
        across, down = _even_steps(x, cells_off), _even_steps(y, cells_off)
        if across and down:
            return Grid(GeoTransform(*across, 0, down[0], 0, down[1]))
        # Rounding to float32 can make two neighbours equal.
        x = across[0] + across[1] * np.arange(x.size) if across else x
        y = down[0] + down[1] * np.arange(y.size) if down else y
    return Grid(None, _spread("x", x, z, shape, -1), _spread("y", y, z, shape, -2))


def _even_steps(axis: Any, cells_off: float) -> tuple[float, float] | None:
    """The first coordinate and the step. Without two coordinates, they are 0 and 1."""
    given = np.asarray(axis)
    if len(given) < 2:
        return 0, 1
    values = given.astype(np.float64)
    even, step = np.linspace(values[0], values[-1], len(values), retstep=True)
    rounding = 4 * np.spacing(abs(given).max()) if given.dtype.kind == "f" else 0
    is_even = (abs(values - even) <= max(rounding, cells_off * abs(step))).all()
    return (float(values[0]), float(step)) if is_even else None
