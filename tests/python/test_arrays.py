"""Awkward arrays give the answer of clean ones, and nothing is copied or rounded in silence."""

import gc
import tracemalloc
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from samples import ELL, SQUARE, assert_same, hills, lattice_segments

import transect as ts


class OnlyDLPack:
    def __init__(self, array):
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = array.__dlpack_device__


def read_only(array):
    copy = array.copy()
    copy.flags.writeable = False
    return copy


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


def in_records(array):
    records = np.zeros(array.shape, [("tag", "u1"), ("value", array.dtype)])
    records["value"] = array
    return records["value"]


FORMS = {
    "list": np.ndarray.tolist,
    "list of rows": list,
    "int8": lambda array: array.astype("i1"),
    "int64": lambda array: array.astype("i8"),
    "uint64": lambda array: array.astype("u8"),
    "long double": lambda array: array.astype(np.longdouble),
    "objects": lambda array: array.astype(int).astype(object),
    "big-endian": lambda array: array.astype(">f8"),
    "big-endian int16": lambda array: array.astype(">i2"),
    "transposed": np.asfortranarray,
    "every other row": lambda array: np.repeat(array, 2, axis=0)[::2],
    "every other column": lambda array: np.repeat(array, 2, axis=1)[:, ::2],
    "some columns": lambda array: np.pad(array, ((0, 0), (1, 2)))[:, 1:-2],
    "reversed": lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
    "upside down": lambda array: array[::-1].copy()[::-1],
    "read-only": read_only,
    "unaligned": unaligned,
    "field of records": in_records,
    "masked": np.ma.masked_array,
    "memoryview": memoryview,
    "DLPack": OnlyDLPack,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_clean_answer(form):
    a, b, z = lattice_segments(99, 1), lattice_segments(99, 2), hills(20, 31)
    points = a[:, :2].copy()
    calls = [
        lambda f: ts.classify(f(a), b),
        lambda f: ts.intersect(f(a), f(b)),
        lambda f: ts.clip(f(a), f(SQUARE)),
        lambda f: ts.join(f(a), f(b), intersections=True),
        lambda f: ts.Walls(f(a[:5])).raycast(f(b)),
        lambda f: ts.Walls(a[:5]).visibility(f(points)),
        lambda f: ts.ConvexIndex(f(SQUARE)).clip(f(a)),
        lambda f: ts.PolygonIndex(f(ELL)).locate(f(points)),
        lambda f: ts.isolines(f(z), [30, 50]),
        lambda f: ts.isobands(f(z), interval=20),
        lambda f: ts.decompose(ts.Polygons(f(ELL), [0, 6], [0, 1]), "convex"),
        lambda f: ts.contains(f(ELL), f(points)),
    ]
    for call in calls:
        assert_same(call(form), call(lambda array: array))


def test_xyz_vertices_are_read_from_above():
    a = lattice_segments(20, 1).astype(np.float32)
    xyz = np.insert(a.reshape(-1, 2, 2), 1, 99, axis=2)
    assert_same(ts.intersect(xyz[:, :, ::2], a[::-1]), ts.intersect(a, a[::-1].copy()))


def test_one_segment_can_be_broadcast():
    a = lattice_segments(20, 1)
    one = np.broadcast_to(a[0], a.shape)
    assert_same(ts.classify(one, a), ts.classify(one.copy(), a))


def test_mixed_precisions_meet_in_float64():
    wall = np.array([[0, 0, 1, 0]], np.float32)
    just_above = np.array([[0.5, 1, 0.5, 1e-50]])
    assert ts.classify(wall, just_above)[0] == ts.Relation.disjoint
    assert ts.classify(wall, just_above.astype(np.float32))[0] == ts.Relation.t_junction
    assert ts.Walls(wall).raycast(just_above).wall[0] == -1
    assert len(ts.join(just_above, wall)) == 0
    assert not ts.clip(just_above, -SQUARE.astype(np.float32) + np.float32([2, 0])).hit[0]


@pytest.mark.parametrize(
    "row",
    [
        [0, 0, 2**53 + 1, 1],
        [0.5, 0, 2**53 + 1, 1],
        [0, 0, 10**400, 1],
        [0, 0, Fraction(1, 3), 1],
        [0, 0, Decimal("0.1"), 1],
        np.array([0, 0, 2**63 - 1, 1]),
        np.array([0, 0, -(2**53) - 1, 1]),
        np.array([0, 0, 2**64 - 1, 1], np.uint64),
        np.array([0, 0, 1, 3], np.longdouble) / 3,
    ],
)
def test_a_number_that_would_be_rounded_is_refused(row):
    rows = [row, row] if isinstance(row, list) else np.stack([row, row])
    with pytest.raises(ts.InvalidInput, match=r"b\[0, 2\] is .* does not hold exactly"):
        ts.classify(np.zeros((2, 4)), rows)
    with pytest.raises(ts.InvalidInput, match=r"z\[0, 2\]"):
        ts.isolines(rows, 1)
    with pytest.raises(ts.InvalidInput, match=r"levels\[2\]"):
        ts.isolines(hills(3, 3), row)


def test_a_data_frame_is_not_rounded_either():
    frame = pytest.importorskip("pandas").DataFrame({"x": [2**53 + 1], "y": [0.5]})
    with pytest.raises(ts.InvalidInput, match=r"points\[0, 0\] is 9007199254740993"):
        ts.contains(SQUARE, frame)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ts.simplify(SQUARE, "1"), TypeError, "tolerance holds"),
        (lambda: ts.inflate(SQUARE, [1, 2]), TypeError, "distance must be one number"),
        (lambda: ts.decompose(SQUARE, "convex", max_vertices=3.5), TypeError, "max_vertices must"),
        (lambda: ts.isolines(SQUARE, 1, nodata="x"), TypeError, "nodata holds"),
        (lambda: ts.Walls(ts.isolines(SQUARE, 1)), TypeError, r"segments\(\)"),
        (lambda: ts.Walls([]).join(limit=-1), ts.InvalidInput, "limit is -1"),
        (lambda: ts.trace("x", bounds=SQUARE[::2], cell=1, tile=2**32), ts.InvalidInput, "tile is"),
    ],
)
def test_a_bad_option_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_options_may_be_numpy_scalars():
    expected = ts.simplify(ELL, 1.5, plain=True)
    assert_same(ts.simplify(ELL, np.float32(1.5), plain=np.True_), expected)


def test_large_numbers_that_are_exact_pass():
    for row in ([0, 0, 2**60, 0], [Fraction(1, 2), 0, 2**70, 0], np.array([0, 0, 2**60, 0])):
        assert ts.classify(row, [1, -1, 1, 1])[0] == ts.Relation.cross


@pytest.mark.parametrize("value", [None, "abcd", [["0"] * 4], np.zeros((1, 4), complex), {}])
def test_what_holds_no_real_numbers_is_a_type_error(value):
    with pytest.raises(TypeError, match="a holds"):
        ts.classify(value, np.zeros((1, 4)))


def test_ragged_rows_are_refused():
    with pytest.raises(ts.InvalidInput, match="differ in length"):
        ts.classify([[0, 0, 1, 1], [0, 0]], np.zeros((2, 4)))


def test_a_masked_coordinate_is_invalid():
    a = np.ma.masked_equal([[0, 0, 2, 2], [0, 0, 2, 2**53 + 1]], 2**53 + 1)
    for form in (a, list(a)):
        assert ts.classify(form, [[0, 2, 2, 0]] * 2).tolist() == [1, ts.Relation.invalid]
    with pytest.raises(ts.InvalidInput, match="1"):
        ts.Walls(a)


@pytest.mark.parametrize("dtype", ["u1", "i2", "i8", "f2", "f4", ">f8"])
def test_masked_samples_are_voids(dtype):
    z = hills(30, 30)
    voids = np.random.default_rng(1).random(z.shape) < 0.05
    expected = ts.isobands(np.where(voids, np.nan, z), [20, 50, 70])
    assert_same(ts.isobands(np.ma.masked_array(z.astype(dtype), voids), [20, 50, 70]), expected)


def test_nodata_may_be_an_integer_that_float64_lacks():
    z = hills(9, 9).astype(np.int64)
    z[4, 4] = nodata = np.iinfo(np.int64).max
    assert_same(ts.isolines(z, 60, nodata=nodata), ts.isolines(np.ma.masked_equal(z, nodata), 60))


def test_readable_arrays_go_in_and_out_without_copies():
    segments = lattice_segments(100_000, 1).astype(np.float32)
    z = hills(600, 600).astype(np.int16)
    polygon = ts.ConvexPolygons(SQUARE.astype(np.float32))
    # This sees NumPy's allocations, and not the library's.
    tracemalloc.start()
    parameters = ts.intersect(segments[::-1], np.broadcast_to(segments[0], segments.shape)).mu
    ts.clip(segments[::2], polygon)
    bands = ts.isobands(z[::-1, 5:], [30, 50])
    ts.areas(bands)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 50_000 < min(parameters.nbytes, bands.coords.nbytes)


def test_a_view_keeps_its_result_alive():
    z = hills(50, 50)
    view = ts.isolines(z, 50).coords[1:]
    expected = view.copy()
    gc.collect()
    others = [ts.isolines(z + 1, 50) for _ in range(5)]
    assert others[0].coords.flags.writeable
    np.testing.assert_array_equal(view, expected)


@pytest.mark.parametrize("library", ["jax.numpy", "torch"])
def test_host_arrays_of_other_libraries(library):
    module = pytest.importorskip(library)
    a, b = (lattice_segments(20, seed).astype(np.float32) for seed in (1, 2))
    assert_same(ts.intersect(module.asarray(a), module.asarray(b)), ts.intersect(a, b))
