"""The DLPack protocol, against a producer and a consumer that are written from its C header."""

import ctypes
import gc
import weakref

import numpy as np
import pytest
from samples import assert_same, hills, lattice_segments

import transect as ts

CPU, CUDA, ROCM = 1, 2, 10


class Tensor(ctypes.Structure):
    _fields_ = [
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    ]


pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def tensor_in(capsule, name=b"dltensor"):
    # A versioned tensor follows its version, owner, deleter and flags.
    return Tensor.from_address(pointer(capsule, name) + (0 if name == b"dltensor" else 32))


class Producer:
    """Has a copy of a NumPy array on a GPU, with the same strides, and predates DLPack 1."""

    def __init__(self, array, gpu, device=(CUDA, 0), edit=lambda tensor: None):
        self.array = array
        self.device = device
        self.edit = edit
        self.requests = []
        low, high = np.lib.array_utils.byte_bounds(array)
        memory = np.frombuffer(ctypes.string_at(low, high - low), np.uint8)
        self.memory = ts.to_device(memory, context=gpu)
        self.address = self.memory.address + array.ctypes.data - low

    def __dlpack_device__(self):
        return self.device

    def __dlpack__(self, *, stream=None):
        self.requests.append(stream)
        return self.export(b"dltensor")

    def export(self, name, **options):
        capsule = self.array.__dlpack__(**options)
        tensor = tensor_in(capsule, name)
        tensor.data = self.address
        tensor.device_type, tensor.device_id = self.device
        self.edit(tensor)
        return capsule


class VersionedProducer(Producer):
    def __dlpack__(self, *, stream=None, max_version=None):
        self.requests.append((stream, max_version))
        return self.export(b"dltensor_versioned", max_version=max_version)


@pytest.mark.parametrize(("stream", "told"), [(0, 1), (2, 2), (0x7F00BEEF00, 0x7F00BEEF00)])
def test_the_producer_is_told_the_context_s_stream_and_version(make_twin, stream, told):
    twin = make_twin(stream=stream)
    a, b = Producer(lattice_segments(9, 1), twin), VersionedProducer(lattice_segments(9, 2), twin)
    b.array.flags.writeable = False  # Only a versioned capsule can say that.
    found = ts.classify(a, b, context=twin)
    assert (a.requests, b.requests) == ([told], [(told, (1, 0))])
    assert_same(found, ts.classify(a.array, b.array))


@pytest.mark.parametrize(
    "form",
    [
        np.asfortranarray,
        lambda array: array[::-1],
        lambda array: np.repeat(array, 2, axis=1)[::2, ::2],
        lambda array: np.pad(array, 1)[1:-1, 1:-1],
        lambda array: array.astype(np.int64)[::-1, ::-1],
        lambda array: array.astype(np.float16),
        lambda array: array > 4,
    ],
)
def test_any_layout_gives_the_clean_answer(gpu, form):
    a, z = form(lattice_segments(30, 1)), form(hills(20, 30) // 10)
    assert_same(ts.intersect(Producer(a, gpu), a[::-1], context=gpu), ts.intersect(a, a[::-1]))
    assert_same(ts.isobands(Producer(z, gpu), [1, 5], context=gpu), ts.isobands(z, [1, 5]))


def test_a_negative_stride_that_was_divided_without_its_sign_is_understood(gpu):
    z = hills(20, 30).astype(np.float32)[::-1]

    def edit(tensor):
        tensor.strides[0] = z.strides[0] % 2**64 // z.itemsize

    assert_same(ts.isolines(Producer(z, gpu, edit=edit), 50, context=gpu), ts.isolines(z, 50))


def test_a_byte_offset_and_absent_strides_are_honoured(gpu):
    def edit(tensor):
        tensor.data -= 64
        tensor.byte_offset = 64
        tensor.strides = None

    producer = Producer(hills(9, 9), gpu, edit=edit)
    array = ts.to_device(producer, context=gpu)
    assert array.address == producer.address
    assert_same(array, producer.array)


def test_the_producer_s_memory_is_held_as_long_as_it_is_needed(twin):
    producer = Producer(lattice_segments(9, 1), twin)
    alive = weakref.ref(producer.array)
    view = ts.to_device(producer, context=twin)
    result = ts.classify(producer, view, context=twin)
    del producer
    assert alive() is not None
    del view
    assert alive() is None
    assert len(result) == 9


def test_what_cannot_be_read_is_refused(twin):
    a = lattice_segments(9, 1)
    with pytest.raises(ts.InvalidInput, match="device type 10"):
        ts.classify(Producer(a, twin, (ROCM, 0)), a)
    with pytest.raises(ts.InvalidInput, match="on GPU 1, but the call runs on GPU 0"):
        ts.classify(Producer(a, twin), Producer(a, twin, (CUDA, 1)))
    with pytest.raises(TypeError, match="a holds neither"):
        ts.classify(Producer(a.astype(complex), twin), a, context=twin)
    with pytest.raises(ts.InvalidInput, match="does not hold exactly"):
        ts.classify(Producer(a.astype(np.int64) + 2**53, twin), a, context=twin)


def test_a_device_array_without_a_gpu_gives_the_reason(twin):
    support = ts.cuda_support()
    absent = Producer(hills(9, 9), twin, (CUDA, len(support.devices)))
    with pytest.raises(ts.Unavailable, match=support.reason or "no device"):
        ts.isolines(absent, 50)


@pytest.mark.parametrize(
    ("options", "name"), [({}, b"dltensor"), ({"max_version": (1, 0)}, b"dltensor_versioned")]
)
def test_a_result_describes_itself(gpu, options, name):
    a = ts.to_device(lattice_segments(9, 1), context=gpu)
    mu = ts.intersect(a, a, context=gpu).mu
    capsule = mu.__dlpack__(**options)
    tensor = tensor_in(capsule, name)
    assert mu.__dlpack_device__() == (tensor.device_type, tensor.device_id) == (CUDA, 0)
    assert (tensor.code, tensor.bits, tensor.lanes) == (2, 64, 1)
    assert (tensor.ndim, tensor.shape[0], tensor.strides[0]) == (1, 9, 4)
    assert tensor.data + tensor.byte_offset == mu.address


@pytest.mark.parametrize(("stream", "waits"), [(None, []), (1, []), (-1, [0]), (77, [0])])
def test_memory_lent_to_another_stream_is_freed_after_a_wait(gpu, monkeypatch, stream, waits):
    waited = []
    monkeypatch.setattr(ts._core, "wait_for_device", lambda d: waited.append(d) if alive() else 0)
    array = ts.to_device(np.arange(9), context=gpu)
    alive = weakref.ref(array)
    capsule = array.__dlpack__(stream=stream)
    del array
    gc.collect()
    assert alive() is not None
    del capsule
    assert (alive(), waited) == (None, waits)


def test_a_consumer_can_ask_for_a_copy(gpu):
    z = hills(9, 9)
    array = ts.to_device(z, context=gpu)
    assert_same(np.from_dlpack(array, device="cpu"), z)
    capsule = array.__dlpack__(copy=True, stream=5)
    assert tensor_in(capsule).data != array.address
    for options in (
        {"stream": 0},
        {"dl_device": (CUDA, 1)},
        {"dl_device": (CPU, 0), "copy": False},
    ):
        with pytest.raises(BufferError):
            array.__dlpack__(**options)


@pytest.mark.parametrize(
    ("options", "is_copied"),
    [({}, 0), ({"copy": False}, 0), ({"copy": True}, 2), ({"dl_device": (CPU, 0)}, 2)],
)
def test_a_copy_says_that_it_is_one(gpu, options, is_copied):
    capsule = ts.to_device(hills(9, 9), context=gpu).__dlpack__(max_version=(1, 0), **options)
    flags = ctypes.c_uint64.from_address(pointer(capsule, b"dltensor_versioned") + 24)
    assert flags.value & 2 == is_copied
