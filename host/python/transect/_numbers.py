"""Turns whatever holds numbers in host memory into NumPy arrays, exactly or not at all."""

import numbers
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._errors import InvalidInput

# Every integer up to here is a float64.
LARGEST_SAFE_INTEGER = 2**53


def host_array(name: str, value: Any) -> NDArray[Any]:
    """An array of booleans, integers or floats, masked if the value is."""
    if isinstance(value, np.ndarray):
        array = value if isinstance(value, np.ma.MaskedArray) else np.asarray(value)
    elif isinstance(value, list | tuple):
        array = _from_sequence(name, value)
    elif hasattr(value, "__dask_graph__") and value.__dask_graph__() is not None:
        return host_array(name, value.compute())  # NumPy would drop its mask.
    elif hasattr(value, "__array__") or not hasattr(value, "__dlpack__"):
        array = np.asanyarray(value)
        if hasattr(value, "columns") and _may_be_rounded(array):
            array = np.asarray(value.astype(object))
    else:
        array = np.from_dlpack(value)
    if array.dtype == object:
        return _from_objects(name, array)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} holds {array.dtype}, not real numbers")
    return array


def floats(name: str, array: NDArray[Any], dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """A contiguous array of a type at least as wide, masked numbers becoming NaN."""
    if isinstance(array, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(array), np.nan, floats(name, array.filled(0), dtype))
    if array.dtype.itemsize < 8 or array.dtype.type is np.float64:
        return aligned(array, dtype)
    with np.errstate(all="ignore"):
        converted = aligned(array, dtype)
        if array.dtype.kind == "f":
            rounded = (converted != array) & (array == array)
        elif array.size == 0 or max(int(array.max()), -int(array.min())) <= LARGEST_SAFE_INTEGER:
            return converted
        else:
            beyond = converted >= float(np.iinfo(array.dtype).max)
            rounded = beyond | (converted.astype(array.dtype) != array)
    _refuse_rounding(name, array, rounded)
    return converted


def integers(name: str, array: NDArray[Any], dtype: DTypeLike = np.int64) -> NDArray[Any]:
    """A contiguous array of indices. Masked ones, and those beyond the type, become -1."""
    if array.dtype.kind not in "iu" and array.size:
        raise TypeError(f"{name} holds {array.dtype}, not integers")
    if array.dtype == dtype and not isinstance(array, np.ma.MaskedArray):
        return aligned(array, dtype)
    narrow = np.ma.getdata(array).astype(dtype, order="C")
    narrow[np.ma.getmaskarray(array) | (narrow != np.ma.getdata(array))] = -1
    return narrow


def aligned(array: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    """The array itself if it is contiguous, aligned and of that type, and otherwise a copy."""
    array = np.asarray(array, dtype, order="C")
    return array if array.flags.aligned else array.copy()


def is_plain(array: NDArray[Any]) -> bool:
    """Whether the library can read its numbers where they are."""
    return type(array) is np.ndarray and array.flags.aligned and array.dtype.isnative


def _from_sequence(name: str, items: list[Any] | tuple[Any, ...]) -> NDArray[Any]:
    has_masks = np.ma.MaskedArray in map(type, items)
    try:
        array = np.ma.array(items) if has_masks else np.array(items)
    except ValueError as error:
        raise InvalidInput(f"the rows of {name} differ in length") from error
    return np.array(items, dtype=object) if not has_masks and _may_be_rounded(array) else array


def _may_be_rounded(array: NDArray[Any]) -> bool:
    """In a list or a data frame, a large integer is rounded if there is a float beside it."""
    return array.dtype == np.float64 and bool((abs(array) >= LARGEST_SAFE_INTEGER).any())


def _from_objects(name: str, objects: NDArray[Any]) -> NDArray[Any]:
    converted = np.full(objects.shape, np.nan)
    rounded = np.zeros(objects.shape, bool)
    for place, item in np.ndenumerate(objects):
        number = item.item() if isinstance(item, np.generic | np.ndarray) else item
        if not isinstance(number, numbers.Real | Decimal):
            hint = "; see Polygons.from_shapely" if hasattr(item, "geom_type") else ""
            raise TypeError(f"{name} holds {type(item).__name__}, not real numbers{hint}")
        try:
            converted[place] = nearest = float(number)
            rounded[place] = nearest != number and nearest == nearest
        except OverflowError:
            rounded[place] = True
    _refuse_rounding(name, objects, rounded)
    return converted


def _refuse_rounding(name: str, array: NDArray[Any], rounded: NDArray[np.bool_]) -> None:
    if rounded.any():
        place = tuple(np.argwhere(rounded)[0].tolist())
        raise InvalidInput(
            f"{name}{list(place) or ''} is {array[place]!s}, which float64 does not hold exactly; "
            "convert it yourself if it may be rounded"
        )
