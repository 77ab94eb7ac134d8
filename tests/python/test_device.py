"""Calls on device memory, on the host twin and on a GPU."""

import pickle

import numpy as np
import pytest
from samples import ELL, SQUARE, assert_same, hills, lattice_segments

import transect as ts

Z = hills(40, 50)
WHICH = np.arange(300, dtype=np.int32) % 3


def calls(dtype):
    """Each takes a function that places an array, and a context."""
    a, b = (lattice_segments(300, seed).astype(dtype) for seed in (1, 2))
    squares = np.stack([SQUARE, SQUARE + 3]).astype(dtype)
    points = a[:70, :2].copy()
    z = Z.astype(dtype)
    return [
        lambda put, c: ts.classify(put(a), put(b), context=c),
        lambda put, c: ts.intersect(a, put(b), context=c),
        lambda put, c: ts.segment_distances(put(a), b, context=c),
        lambda put, c: ts.intersect(put(a[:0]), put(b[:0]), context=c),
        lambda put, c: ts.clip(put(a), squares[0], context=c),
        lambda put, c: ts.clip(put(a), put(squares), put(WHICH), context=c),
        lambda put, c: ts.clip(a, squares, put(WHICH.astype(np.int64)), context=c),
        lambda put, c: ts.join(put(a), put(b), intersections=True, context=c),
        lambda put, c: ts.join(put(a), context=c),
        lambda put, c: ts.Walls(put(a[:9]), context=c).raycast(b, start=0.5, ignore=WHICH),
        lambda put, c: ts.Walls(a[:9], context=c).raycast(put(b)),
        lambda put, c: ts.Walls(put(a[:9]), context=c).any_hit(put(b)),
        lambda put, c: ts.Walls(put(a[:3]), context=c).visibility(put(points)),
        lambda put, c: ts.Walls(a[:3], context=c).visibility(put(points), radius=0.5),
        lambda put, c: ts.Walls(put(a[:9]), context=c).sweep(b, 0.25, ignore=WHICH),
        lambda put, c: ts.Walls(a[:9], context=c).sweep(b, put(b[:, 0].copy())),
        lambda put, c: ts.Walls(a[:9], context=c).nearest(put(points), max_distance=1),
        lambda put, c: ts.Walls(put(a[:9]), context=c).within(points, 1, limit=50),
        lambda put, c: ts.Walls(a[:9], context=c).within(put(b), 1),
        lambda put, c: ts.ConvexIndex(squares, context=c).clip(put(a)),
        lambda put, c: ts.PolygonIndex(ELL, context=c).locate(put(points)),
        lambda put, c: ts.PolygonIndex(ELL, context=c).containing(put(points)),
        lambda put, c: ts.PolygonIndex(ELL, context=c).visibility(put(points), points[:9]),
        lambda put, c: ts.PolygonIndex(ELL, context=c).join(put(squares)),
        lambda put, c: ts.PolygonIndex(ELL, context=c).join(ts.isolines(put(z), [50], context=c)),
        lambda put, c: ts.PolygonIndex(ELL, context=c).join(
            ts.isobands(put(z), [30, 60], context=c)
        ),
        lambda put, c: ts.isolines(put(z), interval=10, context=c),
        lambda put, c: ts.isolines(put(z), [999], context=c),
        lambda put, c: ts.isobands(put(z), put(np.array([30, 60])), nodata=50, context=c),
        lambda put, c: ts.isobands(put(z.reshape(4, 10, 50)), [30, 60], context=c),
    ]


def is_on_device(result):
    inner = (getattr(result, name, None) for name in ("raw", "pairs", "words", "coords"))
    return any(isinstance(array, ts.DeviceArray) for array in (result, *inner))


@pytest.mark.parametrize("dtype", ["float32", "float64", "int64"])
def test_results_stay_on_the_device_and_have_the_cpu_s_bytes(gpu, dtype):
    for call in calls(dtype):
        result = call(lambda array: ts.to_device(array, context=gpu), gpu)
        assert is_on_device(result)
        assert_same(result, call(lambda array: array, ts.Context("cpu")))
    assert gpu.last_backend == "cuda"


def test_host_arrays_can_go_through_the_gpu(gpu):
    for call in calls("float32"):
        result = call(lambda array: array, gpu)
        assert not is_on_device(result)
        assert_same(result, call(lambda array: array, ts.Context("cpu")))


def test_fields_are_views_on_the_device(gpu):
    a, b = lattice_segments(50, 1), lattice_segments(50, 2)
    found = ts.join(ts.to_device(a, context=gpu), b, intersections=True, context=gpu)
    expected = ts.join(a, b, intersections=True)
    assert found.records.mu.address == found.records.raw.address + 8
    assert found.records.mu.copy().is_contiguous
    for field in expected.records.dtype.names:
        assert_same(found.records[field], expected.records[field])
    assert_same(found.item, expected.item)
    assert_same(
        ts.among(found.records.relation, "touch"), ts.among(expected.records.relation, "touch")
    )


def test_normals_are_a_view_of_two_columns(gpu):
    walls, rays = lattice_segments(9, 1), lattice_segments(50, 2)
    hits = ts.Walls(walls, context=gpu).sweep(ts.to_device(rays, context=gpu), 0.25)
    assert hits.normal.address == hits.raw.address + 8
    assert_same(hits.normal, ts.Walls(walls).sweep(rays, 0.25).normal)


def test_regions_and_fields_come_to_the_host(gpu):
    walls, lamps = lattice_segments(9, 1), np.array([[0.5, 0.25], [5.5, 3.25]])
    on_card = ts.to_device(walls, context=gpu)
    regions = ts.Walls(on_card, context=gpu).visible_from(ts.to_device(lamps, context=gpu))
    assert not is_on_device(regions)
    assert_same(regions, ts.Walls(walls).visible_from(lamps))
    assert_same(ts.distance_field(on_card, cell=1, context=gpu), ts.distance_field(walls, cell=1))


def test_a_traced_region_can_stay_on_the_device(gpu):
    options = {"bounds": (0, 0, 90, 60), "cell": 3, "tile": 8}
    region = ts.trace("noise(x/20, y/20)", on_device=True, context=gpu, **options)
    expected = ts.trace("noise(x/20, y/20)", context=ts.Context("cpu"), **options)
    assert is_on_device(region)
    assert_same(region.to_host(), expected)
    assert_same(ts.simplify(region, 1), ts.simplify(expected, 1))
    assert_same(ts.decompose(region, "convex"), ts.decompose(expected, "convex"))


def test_device_memory_is_never_copied_in_silence(gpu):
    array = ts.to_device(Z, context=gpu)
    for call in (np.asarray, pickle.dumps):
        with pytest.raises(TypeError, match="to_host"):
            call(array)
    with pytest.raises(ts.InvalidInput, match="CPU context"):
        ts.isolines(array, 50, context=ts.Context("cpu"))


def test_a_context_counts_what_calls_ask_of_the_gpu(gpu):
    a = ts.to_device(lattice_segments(50, 1), context=gpu)
    gpu.take_gpu_counts()
    kept = ts.classify(a, a, context=gpu)
    assert gpu.take_gpu_counts() == ts.GpuCounts(1, 0, 1, 1, 0)
    assert_same(kept.copy(), kept)


def test_a_full_card_raises_and_frees_again(make_twin):
    context = make_twin(device_memory=Z.nbytes)
    held = ts.to_device(Z, context=context)
    with pytest.raises(ts.OutOfDeviceMemory):
        ts.to_device(Z, context=context)
    del held
    assert_same(ts.to_device(Z, context=context), Z)


@pytest.mark.parametrize("library", ["cupy", "torch", "jax.numpy"])
def test_cuda_arrays_of_other_libraries(cuda, library):
    module = pytest.importorskip(library)
    where = {"device": "cuda"} if library == "torch" else {}
    for call in calls("float32"):
        result = call(lambda array: module.asarray(array, **where), None)
        assert is_on_device(result)
        assert_same(result, call(lambda array: array, ts.Context("cpu")))
    a, b = (lattice_segments(99, seed).astype(np.float32) for seed in (1, 2))
    relations = ts.classify(module.asarray(a, **where), b)
    assert module.from_dlpack(relations).tolist() == ts.classify(a, b).tolist()


def test_cupy_work_on_another_cuda_stream_is_waited_for(cuda):
    cupy = pytest.importorskip("cupy")
    ours, theirs = (cupy.cuda.Stream(non_blocking=True) for _ in range(2))
    context = ts.Context("cuda", stream=ours.ptr)
    with theirs:
        z = cupy.zeros((4096, 4096), np.float32)
        for _ in range(200):
            z += 1
        assert ts.value_range(z, context=context) == (200, 200)
    del context


def test_cupy_arrays_with_negative_strides_on_cuda(cuda):
    cupy = pytest.importorskip("cupy")
    for flip in (np.s_[::-1], np.s_[::-1, ::-1]):
        assert_same(ts.isolines(cupy.asarray(Z)[flip], 50), ts.isolines(Z[flip], 50))


def test_a_tensor_on_the_second_cuda_device(cuda):
    torch = pytest.importorskip("torch")
    if torch.cuda.device_count() < 2:
        pytest.skip("needs two GPUs")
    assert_same(ts.isolines(torch.asarray(Z, device="cuda:1"), 50), ts.isolines(Z, 50))
    assert torch.cuda.current_device() == 0
