import csv
import pickle

import numpy as np
import pytest
from samples import SQUARE, assert_same, lattice_segments

import transect as ts


def read_rows(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def columns(rows, names):
    return np.array([[float(row[name] or "nan") for name in names.split()] for row in rows])


@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 1e-5), ("float64", 1e-12)])
def test_known_pairs(shared, dtype, tolerance):
    rows = read_rows(shared / f"cases/pairs-{dtype}.csv")
    a, b = (columns(rows, names).astype(dtype) for names in ("ax ay bx by", "cx cy dx dy"))
    found = ts.intersect(a, b)
    assert_same(ts.classify(a, b), found.relation)
    for name in ("disjoint", "cross", "touch", "overlap"):
        assert ts.among(found.relation, name).tolist() == [row["relation"] == name for row in rows]
    for field in ("on_ab", "on_cd"):
        assert [ts.Place(place).name for place in found[field]] == [row[field] for row in rows]
    with np.errstate(over="ignore"):
        expected = columns(rows, "lambda mu").astype(dtype)
    assert found.lambda_.dtype == dtype
    np.testing.assert_allclose(np.c_[found.lambda_, found.mu], expected, tolerance, tolerance)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_known_clips(shared, dtype):
    rows = read_rows(shared / "cases/clips.csv")
    rings = [np.array(row["polygon"].split(), dtype).reshape(-1, 2) for row in rows]
    found = ts.clip(columns(rows, "x0 y0 x1 y1").astype(dtype), rings, np.arange(len(rows)))
    assert found.t_enter.dtype == dtype
    assert found.hit.tolist() == [row["hit"] == "1" for row in rows]
    parameters = np.c_[found.t_enter, found.t_exit]
    np.testing.assert_allclose(parameters, columns(rows, "t_enter t_exit"), atol=1e-5)
    edges = np.nan_to_num(columns(rows, "edge_enter edge_exit"), nan=-1)
    np.testing.assert_array_equal(np.c_[found.edge_enter, found.edge_exit], edges)


def test_an_overlap_has_a_first_and_a_last_point():
    found = np.asarray(ts.intersect([0, 0, 4, 0], [1, 0, 3, 0]))
    assert found[["lambda", "lambda_last", "relation"]].tolist() == [(0.25, 0.75, 4)]


def test_presets_select_relations():
    found = np.array(list(ts.Relation), np.uint8)
    assert found[ts.among(found, "recast")].tolist() == [ts.Relation.cross]
    assert found[ts.among(found, "classic")].tolist() == [ts.Relation.cross, ts.Relation.t_junction]
    assert found[ts.among(found, ["touch", ts.Relation.invalid])].tolist() == [2, 3, 5]
    with pytest.raises(ts.InvalidInput, match="must be one of .* not 'near'"):
        ts.among(found, "near")


@pytest.mark.parametrize("dtype", ["i1", "i4", "i8", "u4", "u8", ">i8"])
def test_an_index_without_a_polygon_is_invalid(dtype):
    which = np.array([1, 2, -1, 0]).astype(dtype)
    found = ts.clip(np.tile([1.0, 1, 2, 2], (4, 1)), [SQUARE, SQUARE + 9], which)
    assert found.status.tolist() == [ts.ClipStatus.miss, 2, 2, ts.ClipStatus.hit]


def test_an_index_never_wraps_around_to_a_polygon():
    for which in ([2**32], np.array([2**32]), np.ma.masked_array([0], True)):
        assert ts.clip([[1, 1, 2, 2]], SQUARE, which).status[0] == ts.ClipStatus.invalid


def test_convex_polygons_come_in_many_forms():
    segments = lattice_segments(50, 1)
    which = np.arange(50) % 2
    both = np.stack([SQUARE, SQUARE + 3])
    expected = ts.clip(segments, both, which)
    flat = ts.ConvexPolygons(both.reshape(-1, 2), [0, 4, 8])
    rings = ts.Polygons.from_rings([[SQUARE], [SQUARE + 3]])
    for polygons in (both.tolist(), flat, rings, pickle.loads(pickle.dumps(flat))):
        assert_same(ts.clip(segments, polygons, which), expected)


def test_convex_polygons_keep_their_own_copy():
    ring = SQUARE.astype(np.float32)
    polygon = ts.ConvexPolygons(ring)
    ring += 100
    assert ts.clip([[1.0, 1, 2, 2]], polygon).hit[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ts.classify(np.zeros((3, 4)), np.zeros((2, 4))), "3"),
        (lambda: ts.classify(np.zeros((3, 5)), np.zeros((3, 4))), r"a has shape \(3, 5\)"),
        (lambda: ts.clip(np.zeros((1, 4)), [SQUARE, SQUARE[[0, 2, 1, 3]]], [0]), "polygon 1"),
        (lambda: ts.clip(np.zeros((1, 4)), [SQUARE, SQUARE]), "exactly one polygon"),
        (lambda: ts.clip(np.zeros((1, 4)), SQUARE, [0, 0]), "which has shape"),
        (lambda: ts.ConvexPolygons(SQUARE, [0, 9]), "offsets"),
        (lambda: ts.ConvexPolygons(ts.Polygons.from_rings([[SQUARE, SQUARE]])), "one ring"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ts.InvalidInput, match=message):
        call()


def test_empty_batches():
    assert ts.classify([], []).shape == (0,)
    assert ts.intersect(np.empty((0, 4)), np.empty((0, 4))).mu.shape == (0,)
    assert len(ts.clip([], SQUARE, [])) == 0
