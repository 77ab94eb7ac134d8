import pickle

import numpy as np
import pytest
from samples import ELL, SQUARE, assert_same, lattice_segments

import transect as ts


def all_pairs(a, b):
    rows, columns = np.indices((len(a), len(b))).reshape(2, -1)
    return np.c_[rows, columns], a[rows], b[columns]


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_known_rays(shared, dtype):
    walls = np.loadtxt(shared / "data/levels/e1m1-walls.csv", dtype, delimiter=",", skiprows=1)
    cases = np.genfromtxt(shared / "cases/e1m1-rays.csv", delimiter=",", skip_header=1)
    index = ts.Walls(walls)
    hits = index.raycast(cases[:, :4].astype(dtype))
    np.testing.assert_array_equal(hits.wall, cases[:, 4])
    np.testing.assert_allclose(hits.t, cases[:, 5], atol=1e-5)
    assert_same(index.any_hit(cases[:, :4]), hits.wall >= 0)


def test_known_visibility(shared):
    walls, points = (
        np.loadtxt(shared / f"data/levels/e1m1-{name}.csv", delimiter=",", skiprows=1)
        for name in ("walls", "points")
    )
    matrix = np.asarray(ts.Walls(walls).visibility(points))
    assert np.triu(matrix, 1).sum() == 5082
    assert_same(np.asarray(ts.Walls(walls).visibility(points[:70], points[3:])), matrix[:70, 3:])


def test_rays_can_start_late_and_ignore_a_wall():
    walls = ts.Walls([[1, -1, 1, 1], [3, 1, 3, -1]])
    rays = np.array([[0.0, 0, 4, 0]] * 2)
    assert walls.raycast(rays).side.tolist() == [ts.Side.left] * 2
    assert walls.raycast(rays, ignore=np.array([0, -1])).t.tolist() == [0.75, 0.25]
    assert walls.raycast(rays, start=[0.25, 0.5]).side.tolist() == [ts.Side.left, ts.Side.right]
    assert walls.any_hit(rays, start=0.5, ignore=[0, 1]).tolist() == [True, False]
    for options in ({"start": []}, {"ignore": np.array([], int)}, {"start": 2}):
        with pytest.raises(ts.InvalidInput):
            walls.raycast(rays, **options)


@pytest.mark.parametrize("relations", ["meet", "classic", ["overlap", ts.Relation.shared_end]])
def test_a_join_is_every_pair_that_meets(relations):
    a, b = lattice_segments(40, 1), lattice_segments(30, 2)
    pairs, left, right = all_pairs(a, b)
    wanted = ts.among(ts.classify(left, right), relations)
    found = ts.join(a, b, relations=relations, intersections=True)
    np.testing.assert_array_equal(found, pairs[wanted])
    assert_same(found.records, ts.intersect(a[found.query], b[found.item]))
    assert ts.Walls(b).count(a, relations=relations) == len(found) > 0


def test_a_self_join_has_each_pair_once():
    a = lattice_segments(40, 1)
    both_ways = ts.join(a, a).pairs
    assert_same(ts.join(a).pairs, both_ways[both_ways[:, 0] < both_ways[:, 1]])
    assert_same(ts.Walls(a).join(), ts.join(a.tolist()))
    assert ts.Walls(a).count() == len(ts.join(a))


def test_pages_add_up_to_the_whole():
    a = lattice_segments(40, 1)
    walls = ts.Walls(lattice_segments(30, 2))
    pages = [walls.join(a, limit=50)]
    while pages[-1].next < len(a):
        pages.append(walls.join(a, first=pages[-1].next, limit=50))
    assert len(pages) > 2
    assert_same(np.concatenate(pages), walls.join(a).pairs)


def test_a_convex_index_gives_every_hit():
    segments = lattice_segments(30, 1)
    polygons = ts.ConvexPolygons([SQUARE / 2 + shift for shift in range(6)])
    pairs, rows, which = all_pairs(segments, np.arange(6))
    found = ts.ConvexIndex(polygons).clip(segments)
    np.testing.assert_array_equal(found, pairs[ts.clip(rows, polygons, which).hit])
    assert_same(found.records, ts.clip(segments[found.query], polygons, found.item))


def test_a_polygon_index_finds_what_contains_each_point():
    index = ts.PolygonIndex(ts.Polygons.from_rings([[ELL], [SQUARE, SQUARE / 2]]), fill="non-zero")
    points = [[1, 1], [3, 3], [9, 9]]
    assert index.locate(points).tolist() == [0, 1, -1]
    assert index.containing(points).pairs.tolist() == [[0, 0], [0, 1], [1, 1]]
    assert_same(pickle.loads(pickle.dumps(index)).containing(points), index.containing(points))


def test_walls_keep_their_own_copy_and_can_be_pickled():
    segments = lattice_segments(9, 1).astype(np.float32)
    rays = lattice_segments(20, 2)
    expected = ts.Walls(segments.astype(np.float64)).raycast(rays)
    walls = ts.Walls(segments, context=ts.Context("cpu", threads=1))
    segments += 100
    assert_same(walls.raycast(rays), expected)
    assert_same(pickle.loads(pickle.dumps(walls)).raycast(rays), expected)


def test_no_walls():
    assert ts.Walls([]).raycast([0, 0, 1, 1]).wall.tolist() == [-1]
    assert ts.join([], []).pairs.shape == (0, 2)
    assert np.asarray(ts.Walls([]).visibility([])).shape == (0, 0)
