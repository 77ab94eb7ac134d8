"""Brings the arrays of one call to one memory, and to the layouts that the library reads."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core, _device, _numbers
from ._context import Context, default_context
from ._device import Array, DeviceArray, on_host
from ._errors import InvalidInput


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> tuple[int, int]: ...


AnyArray: TypeAlias = ArrayLike | SupportsDLPack


def gpu_of(value: Any) -> int | None:
    """The number of the GPU that holds an array, or None for host memory."""
    if isinstance(value, np.ndarray) or not hasattr(value, "__dlpack_device__"):
        return None
    kind, number = value.__dlpack_device__()
    if kind in (_device.CPU, _device.CUDA_PINNED):
        return None
    if kind in (_device.CUDA, _device.CUDA_MANAGED):
        return int(number)
    raise InvalidInput(f"an array is on DLPack device type {int(kind)}, which is not CPU or CUDA")


def precision_of(*arrays: Array) -> int:
    """The bytes in a call's coordinates: 4 only if no array needs more."""
    return 4 if all(a.dtype.kind == "f" and a.dtype.itemsize <= 4 for a in arrays) else 8


class Arguments:
    """If any array of a call is on a GPU, the others go there too.

    A device array that cannot be read in place is converted on the host, under the same rules.
    """

    def __init__(self, context: Context | None, *values: object) -> None:
        if not isinstance(context, Context | None):
            raise TypeError(f"context must be a Context, not {type(context).__name__}")
        gpus = [gpu for gpu in map(gpu_of, values) if gpu is not None]
        self.on_device = bool(gpus)
        self.context = context or default_context(gpus[0] if gpus else 0)
        for gpu in gpus:
            if self.context.backend == "cpu":
                raise InvalidInput("a CPU context cannot work on device memory")
            if gpu != self.context.device:
                raise InvalidInput(
                    f"an array is on GPU {gpu}, but the call runs on GPU {self.context.device}"
                )

    def read(self, name: str, value: Any) -> Array:
        """The value as an array, where it is."""
        if isinstance(value, DeviceArray):
            return value
        if self.on_device and gpu_of(value) is not None:
            return _device.from_dlpack(name, value, self.context)
        return _numbers.host_array(name, value)

    def place(self, array: NDArray[Any]) -> Array:
        return _device.upload(array, self.context) if self.on_device else array

    def segments(self, name: str, array: Array, precision: int) -> Array:
        if array.shape in ((4,), (0,)):
            array = on_host(array).reshape(-1, 4)
        if array.shape[1:] not in ((4,), (2, 2)):
            raise InvalidInput(f"{name} has shape {array.shape}, not (n, 4) or (n, 2, 2)")
        if isinstance(array, DeviceArray):
            if array.dtype == f"f{precision}":
                return array
        elif array.dtype == f"f{precision}" and _numbers.is_plain(array):
            return self.place(array)
        return self.place(_numbers.floats(name, on_host(array), f"f{precision}"))

    def points(self, name: str, array: Array, precision: int) -> Array:
        return self.floats(name, point_rows(name, array), precision)

    def floats(self, name: str, array: Array, precision: int) -> Array:
        if _is_packed_on_device(array, f"f{precision}"):
            return array
        return self.place(_numbers.floats(name, on_host(array), f"f{precision}"))

    def offsets(self, name: str, array: Array) -> Array:
        if _is_packed_on_device(array, np.int64) and array.ndim == 1 and array.size:
            return array
        return self.place(host_offsets(name, array))

    def indices(self, name: str, array: Array, count: int) -> Array:
        """One int32 for each of so many items."""
        require_one_each(name, array, count)
        if _is_packed_on_device(array, np.int32):
            return array
        return self.place(_numbers.integers(name, on_host(array), np.int32))


def _is_packed_on_device(array: Array, dtype: DTypeLike) -> bool:
    return isinstance(array, DeviceArray) and array.dtype == dtype and array.is_contiguous


def point_rows(name: str, array: Array) -> Array:
    if array.shape in ((2,), (0,)):
        return on_host(array).reshape(-1, 2)
    if array.shape[1:] != (2,):
        raise InvalidInput(f"{name} has shape {array.shape}, not (n, 2)")
    return array


def require_one_each(name: str, array: Array, count: int) -> None:
    if array.shape != (count,):
        raise InvalidInput(f"{name} has shape {array.shape}, not ({count},)")


def host_numbers(name: str, value: Any) -> NDArray[Any]:
    """For what the library reads on the host, wherever it is."""
    if type(value) is np.ndarray and value.dtype.kind in "biuf":
        return value
    if gpu_of(value) is None:
        return _numbers.host_array(name, value)
    return on_host(Arguments(None, value).read(name, value))


def host_points(name: str, value: Any) -> NDArray[Any]:
    return _numbers.floats(name, on_host(point_rows(name, host_numbers(name, value))))


def host_offsets(name: str, value: Any) -> NDArray[Any]:
    offsets = host_numbers(name, value)
    if offsets.ndim != 1 or offsets.size == 0:
        raise InvalidInput(f"{name} has shape {offsets.shape}, not (n + 1,)")
    return _numbers.integers(name, offsets)


def few_floats(name: str, value: Any, count: int) -> Sequence[float]:
    """The numbers of an option such as a box. One number can stand for a pair."""
    array = _numbers.floats(name, host_numbers(name, value)).ravel()
    if array.size != count and (array.size, count) != (1, 2):
        raise InvalidInput(f"{name} has {array.size} numbers, not {count}")
    return array.tolist() * (count // array.size)


def box_about(*point_sets: NDArray[Any]) -> Sequence[float]:
    """x0, y0, x1, y1 of the finite points, so that the call itself can name any other."""
    points = np.concatenate([some.reshape(-1, 2) for some in point_sets], dtype=np.float64)
    points = points[np.isfinite(points).all(axis=1)]
    return [*points.min(axis=0).tolist(), *points.max(axis=0).tolist()] if len(points) else [0] * 4


def to_device(array: AnyArray, *, context: Context | None = None) -> DeviceArray:
    """Copies an array to the context's GPU, or views one that is already there."""
    arguments = Arguments(context, array)
    given = arguments.read("array", array)
    if isinstance(given, DeviceArray):
        # The producer has ordered only one stream, and the view may go to any other.
        _core.wait_for_device(arguments.context.device)
        return given
    if isinstance(given, np.ma.MaskedArray) or given.dtype.itemsize > 8:
        given = _numbers.floats("array", given, f"f{precision_of(given)}")
    return _device.upload(given, arguments.context)
