"""Arrays in GPU memory, and their exchange through DLPack."""

import math
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._context import Context

# DLPack's numbers for kinds of memory and of number, and for the default CUDA stream.
CPU, CUDA, CUDA_PINNED, CUDA_MANAGED = 1, 2, 3, 13
TYPE_CODES = {"i": 0, "u": 1, "f": 2, "b": 6}
LEGACY_STREAM = 1


class DeviceArray:
    """An array in GPU memory, which is complete when a call returns it.

    Pass it to another call, or to `from_dlpack` of CuPy, PyTorch or JAX; none of them copies it.
    """

    def __init__(
        self,
        address: int,
        shape: tuple[int, ...],
        dtype: DTypeLike,
        context: Context,
        owner: object,
        strides: tuple[int, ...] | None = None,
    ) -> None:
        self.address = address
        self.shape = shape
        self.dtype: np.dtype[Any] = np.dtype(dtype)
        self.context = context
        self.strides = self._packed_strides() if strides is None else strides
        self._owner = owner

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def is_contiguous(self) -> bool:
        steps = zip(self.shape, self.strides, self._packed_strides(), strict=True)
        return all(length < 2 or stride == packed for length, stride, packed in steps)

    def column(self, offset: int, dtype: DTypeLike) -> "DeviceArray":
        """A view of the number, or the few numbers, that lie `offset` bytes into each row."""
        address = self.address + offset if self.size else 0
        cell = np.empty((), dtype)
        shape, strides = self.shape[:1] + cell.shape, self.strides[:1] + cell.strides
        return DeviceArray(address, shape, cell.dtype, self.context, self, strides)

    def to_host(self) -> NDArray[Any]:
        """A copy in host memory."""
        if self.size == 0:
            return np.empty(self.shape, self.dtype)
        reaches = [(n - 1) * stride for n, stride in zip(self.shape, self.strides, strict=True)]
        before = -sum(reach for reach in reaches if reach < 0)
        size = sum(map(abs, reaches)) + self.dtype.itemsize
        memory = _core.download(self.context, self.address - before, size)
        view: NDArray[Any] = np.ndarray(self.shape, self.dtype, memory, before, self.strides)
        return np.asarray(view, order="C")

    def copy(self) -> "DeviceArray":
        """A contiguous copy on the same device. One with gaps goes by way of the host."""
        if not self.is_contiguous:
            return upload(self.to_host(), self.context)
        memory = _core.copy_on_device(self.context, self.address, self.size * self.dtype.itemsize)
        return DeviceArray(memory.address, self.shape, self.dtype, self.context, memory)

    def __dlpack_device__(self) -> tuple[int, int]:
        return CUDA, self.context.device

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if dl_device is not None and dl_device[0] == CPU and copy is not False:
            version = {} if max_version is None else {"max_version": max_version}
            return _copied(self.to_host().__dlpack__(**version))  # type: ignore[arg-type]
        if dl_device is not None and tuple(dl_device) != self.__dlpack_device__():
            raise BufferError(f"the array is on GPU {self.context.device}, not on {dl_device}")
        if stream is not None and (stream == 0 or stream < -1):
            raise BufferError(f"DLPack has no CUDA stream {stream}")
        array = self.copy() if copy else self
        same_stream = (stream or LEGACY_STREAM) == (self.context.stream or LEGACY_STREAM)
        capsule = _core.exporter(
            array.address,
            array.shape,
            [stride // array.dtype.itemsize for stride in array.strides],
            TYPE_CODES[array.dtype.kind],
            8 * array.dtype.itemsize,
            array.context.device,
            array if same_stream else _Loan(array),
        ).__dlpack__(max_version=max_version)
        return _copied(capsule) if copy else capsule

    def __array__(self, *_args: object, **_options: object) -> NoReturn:
        raise TypeError("the array is in GPU memory; call to_host() to copy it")

    def __reduce__(self) -> NoReturn:
        raise TypeError("an array in GPU memory cannot be pickled; call to_host() first")

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype}, device={self.context.device})"

    def _packed_strides(self) -> tuple[int, ...]:
        return tuple(self.dtype.itemsize * math.prod(self.shape[i + 1 :]) for i in range(self.ndim))


Array: TypeAlias = NDArray[Any] | DeviceArray


class _Loan:
    """Memory that another stream uses. Its kernels may still run when the consumer lets go."""

    def __init__(self, array: DeviceArray) -> None:
        self._array = array
        self._wait = _core.wait_for_device  # Modules may be gone by the time of `__del__`.

    def __del__(self) -> None:
        self._wait(self._array.context.device)


def _copied(capsule: object) -> object:
    _core.mark_copied(capsule)
    return capsule


def _capsule_of(producer: Any, stream: int) -> object:
    try:
        return producer.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:  # How the standard says to meet a producer from before version 1.
        return producer.__dlpack__(stream=stream)


def from_dlpack(name: str, producer: Any, context: Context) -> DeviceArray:
    """Views a GPU array. Its producer makes the context's stream wait until it is complete."""
    # PyTorch exports only from the current device.
    capsule = _core.while_current(
        context, lambda: _capsule_of(producer, context.stream or LEGACY_STREAM)
    )
    address, shape, strides, (code, bits, lanes), owner = _core.open_capsule(capsule)
    kind = next((kind for kind, known in TYPE_CODES.items() if known == code), None)
    if kind is None or lanes != 1 or bits not in (8, 16, 32, 64):
        raise TypeError(f"{name} holds neither integers nor float16, float32 or float64 numbers")
    size = bits // 8
    # CuPy divides a negative stride by the size as if it had no sign.
    in_bytes = tuple((size * stride + 2**63) % 2**64 - 2**63 for stride in strides)
    return DeviceArray(address, tuple(shape), f"{kind}{size}", context, owner, in_bytes)


def upload(array: NDArray[Any], context: Context) -> DeviceArray:
    packed = np.ascontiguousarray(array, array.dtype.newbyteorder("="))
    memory = _core.upload(context, packed.reshape(-1).view(np.uint8))
    return DeviceArray(memory.address, array.shape, packed.dtype, context, memory)


def on_host(array: Array) -> NDArray[Any]:
    return array.to_host() if isinstance(array, DeviceArray) else array


def beside(array: NDArray[Any], neighbour: Array) -> Array:
    """The array, in the memory that its neighbour is in."""
    return upload(array, neighbour.context) if isinstance(neighbour, DeviceArray) else array
