"""Where work runs."""

from functools import cache, partial
from typing import Any, Literal, NamedTuple

from . import _core
from ._options import choice, whole

Backend = Literal["auto", "cpu", "cuda"]
InstructionSet = Literal["baseline", "avx2", "avx512"]


class GpuCounts(NamedTuple):
    """What calls have asked of the GPU. An algorithm is a scan, selection, sort or reduction."""

    launches: int
    algorithms: int
    waits: int
    allocations: int
    scratch_bytes: int


class Context(_core.Context):
    """Says where work runs. Results are the same bytes under every context.

    Args:
        backend: "auto" takes the GPU for device arrays, and for host arrays whichever should
            finish sooner. "cuda" raises `Unavailable`, with the reason, where there is no GPU.
        threads: At most this many CPU threads; 0 for all cores.
        instruction_set: By default, the widest that this processor runs.
        device: The number of the GPU.
        stream: The handle of a CUDA stream, which must outlive the context and its results.
            0 is the legacy default stream.
        device_memory: The most bytes of arrays on the card at once; 0 for no limit.
        time_transfers: Fill `transfer_times`. Copies then do not overlap kernels.
    """

    def __init__(
        self,
        backend: Backend = "auto",
        *,
        threads: int = 0,
        instruction_set: InstructionSet | None = None,
        device: int = 0,
        stream: int = 0,
        device_memory: int = 0,
        time_transfers: bool = False,
    ) -> None:
        sets = ("baseline", "avx2", "avx512")
        super().__init__(
            choice("backend", backend, ("auto", "cpu", "cuda")),
            whole("threads", threads),
            None if instruction_set is None else choice("instruction_set", instruction_set, sets),
            whole("device", device),
            whole("stream", stream, 64),
            whole("device_memory", device_memory, 64),
            bool(time_transfers),
        )
        self.backend = backend
        self.device = device
        self.stream = stream
        self._portable_options: dict[str, Any] = {
            "threads": threads,
            "instruction_set": instruction_set,
            "device": device,
            "device_memory": device_memory,
            "time_transfers": time_transfers,
        }

    def take_gpu_counts(self) -> GpuCounts:
        """The counts since they were last taken. Take them before a call and after it."""
        return GpuCounts(*self._take_gpu_counts())

    def __reduce__(self) -> tuple[Any, ...]:
        # A stream belongs to its process, so a copy takes the default one.
        return partial(Context, self.backend, **self._portable_options), ()

    def __repr__(self) -> str:
        return f"Context({self.backend!r}, threads={self.threads})"


@cache
def default_context(device: int) -> Context:
    return Context(device=device)


DEFAULT = default_context(0)


class CudaDevice(NamedTuple):
    """A GPU. Its compute capability is 90 for 9.0, and its memory is in bytes."""

    name: str
    compute_capability: int
    memory: int


class CudaSupport(NamedTuple):
    """The GPUs that are there, or the reason why there are none."""

    devices: list[CudaDevice]
    reason: str


def cuda_support() -> CudaSupport:
    """Lists the GPUs."""
    devices, reason = _core.cuda_support()
    return CudaSupport([CudaDevice(*device) for device in devices], reason)


def instruction_sets() -> list[str]:
    """The vector instructions that this processor runs, the widest last."""
    return _core.instruction_sets()
