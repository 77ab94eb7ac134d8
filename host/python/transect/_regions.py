"""Polygons of masks and label images."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core, _drawing, _numbers
from ._arguments import AnyArray, Arguments
from ._context import Context
from ._device import Array, DeviceArray, on_host
from ._errors import InvalidInput
from ._grids import GeoTransform, even_transform
from ._options import real
from ._rasters import samples_of
from ._shapes import Polygons, _Contours

LabelImage: TypeAlias = tuple[Array, int | float | None, GeoTransform | None]


@dataclass(eq=False, repr=False)
class Regions(_Contours, Polygons):
    """Polygons, and the `label` of each: int64, or uint64 if the image was.

    Attributes:
        raster_offsets: For a stack, where each image's polygons start, then their end.
    """

    label: Any
    raster_offsets: Any = None

    _columns = ("label",)

    def _repr_svg_(self) -> str:
        host = self.to_host()
        return _drawing.picture(
            host.coords, host.ring_offsets, host.polygon_offsets, host.label, filled=True
        )


def regions(
    labels: AnyArray,
    *,
    nodata: float | None = None,
    transform: GeoTransform | None = None,
    context: Context | None = None,
) -> Regions:
    """A valid polygon for each 4-connected set of pixels with one label, along the pixels' edges.

    Neighbours share all vertices of their border. Polygons are ordered by their last pixel.

    Args:
        labels: Booleans or whole numbers, of shape (rows, columns) or (count, rows, columns).
        nodata: The label of pixels that are in no region, such as 0 for a mask's background. By
            default, an xarray's `_FillValue` or the like. Masked and NaN pixels are in none either.
        transform: It places the pixels' centres. By default pixel [row, column] is centred on
            (column, row), or for an xarray on its coordinates, which must be evenly spaced.
    """
    context, image = label_image_of(labels, nodata, transform, context)
    return regions_from(_core.regions(context, image), image[0].dtype)


def label_image_of(
    labels: Any, nodata: float | None, transform: GeoTransform | None, context: Context | None
) -> tuple[Context, LabelImage]:
    given, nodata = samples_of(labels, nodata)
    arguments = Arguments(context, given)
    pixels = arguments.read("labels", given)
    if pixels.ndim not in (2, 3):
        raise InvalidInput(
            f"labels has shape {pixels.shape}, not (rows, columns) or a stack of those"
        )
    if not (isinstance(pixels, DeviceArray) and _core.has_raster_layout(pixels)):
        pixels = arguments.place(readable_labels(on_host(pixels)))
    transform = even_transform(labels, pixels.shape, transform)
    return arguments.context, (pixels, void_label(nodata, pixels.dtype), transform)


def readable_labels(pixels: NDArray[Any]) -> NDArray[Any]:
    """The pixels themselves if they can be read in place. Masked ones become NaN."""
    if isinstance(pixels, np.ma.MaskedArray) or pixels.dtype.itemsize > 8:
        return _numbers.floats("labels", pixels)
    if _numbers.is_plain(pixels) and _core.has_raster_layout(pixels):
        return pixels
    return _numbers.aligned(pixels, pixels.dtype.newbyteorder("="))


def void_label(nodata: float | None, dtype: np.dtype[Any]) -> int | float | None:
    """The label that the library is to look for. It reads uint64 as int64."""
    if nodata is None:
        return None
    is_whole = isinstance(nodata, int | np.integer | np.bool_)
    value = int(nodata) if is_whole else real("nodata", nodata)
    if dtype == np.uint64:
        return (
            (int(value) + 2**63) % 2**64 - 2**63 if 0 <= value < 2**64 and value % 1 == 0 else None
        )
    return value if -(2**63) <= value < 2**63 else float(value)


def regions_from(arrays: list[Any], dtype: np.dtype[Any]) -> Regions:
    found = Regions(*arrays)
    if dtype == np.uint64:
        label = found.label
        found.label = (
            label.column(0, dtype) if isinstance(label, DeviceArray) else label.view(dtype)
        )
    return found
