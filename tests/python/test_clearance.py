"""Queries for bodies that have a size, against Shapely and at exact tangency."""

import pickle
import xml.etree.ElementTree as ET

import numpy as np
import pytest
import shapely
from samples import ELL, SQUARE, assert_same, lattice_segments

import transect as ts

DOOR = np.array([[4.0, -5, 4, -1], [4, 1, 4, 5]])


def lines_of(segments):
    return shapely.linestrings(segments.reshape(-1, 2, 2))


def scattered(count, seed):
    return np.random.default_rng(seed).uniform(0, 8, (count, 2))


@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 1e-5), ("float64", 1e-12)])
def test_nearest_walls_are_shapely_s(dtype, tolerance):
    walls, points = lattice_segments(9, 1).astype(dtype), scattered(200, 2).astype(dtype)
    distances = shapely.distance(shapely.points(points)[:, None], lines_of(walls))
    found = ts.Walls(walls).nearest(points)
    assert found.distance.dtype == dtype
    close = {"rtol": tolerance, "atol": tolerance * 8}
    np.testing.assert_allclose(found.distance, distances.min(axis=1), **close)
    np.testing.assert_allclose(found.distance, distances[np.arange(200), found.wall], **close)
    start, end = walls[found.wall, :2], walls[found.wall, 2:]
    place = np.c_[found.x, found.y]
    np.testing.assert_allclose(place, start + found.t[:, None] * (end - start), **close)
    np.testing.assert_allclose(np.hypot(*(place - points).T), found.distance, **close)


def test_max_distance_is_exact():
    walls = ts.Walls(DOOR)
    assert walls.nearest([[1, 9], [0, 9]], max_distance=5).wall.tolist() == [1, -1]
    assert np.isnan(walls.nearest([1, 9], max_distance=np.nextafter(5, 0)).distance[0])


@pytest.mark.parametrize("shape", [(-1, 2), (-1, 4), (-1, 2, 2)])
def test_within_takes_points_or_segments_in_pages(shape):
    walls, queries = lattice_segments(9, 1), scattered(60, 2).reshape(shape)
    geometries = shapely.points(queries) if shape == (-1, 2) else lines_of(queries)
    expected = np.argwhere(shapely.dwithin(geometries[:, None], lines_of(walls), 0.7))
    index = ts.Walls(walls)
    np.testing.assert_array_equal(index.within(queries, 0.7), expected)
    page = index.within(queries, 0.7, limit=20)
    rest = index.within(queries, 0.7, first=page.next)
    assert 0 < len(page) <= 20
    np.testing.assert_array_equal(np.concatenate([page, rest]), expected)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_disc_that_just_fits_a_door_touches_it(dtype):
    walls, rays = ts.Walls(DOOR.astype(dtype)), np.array([[0, 0, 8, 0]] * 2, dtype)
    narrower = np.nextafter(1.0, 0)
    hits = walls.sweep(rays, 1)
    assert hits.t.dtype == dtype
    assert (hits.wall[0], hits.t[0], hits.normal[0].tolist()) == (0, 0.5, [0, 1])
    assert walls.sweep(rays, narrower).wall.tolist() == [-1, -1]
    assert walls.sweep(rays, [narrower, 1]).wall.tolist() == [-1, 0]
    assert walls.sweep(rays, 1, ignore=[0, -1]).wall.tolist() == [1, 0]
    assert walls.sweep(rays, 1, start=[0.25, 0.75]).wall.tolist() == [0, -1]
    ends = rays[0].reshape(2, 2)
    assert not np.asarray(walls.visibility(ends, radius=1))[0, 1]
    assert np.asarray(walls.visibility(ends[:1], ends[1:], radius=narrower)).all()


@pytest.mark.parametrize("bad", [-1, np.nan])
def test_a_bad_length_is_refused_by_name(bad):
    walls, ray = ts.Walls(DOOR), [[0, 0, 8, 0]]
    for name, call in [
        ("distance", lambda: walls.nearest([0, 0], max_distance=bad)),
        ("distance", lambda: walls.within(ray, bad)),
        ("radius", lambda: walls.sweep(ray, bad)),
        ("ray 0 .*radius", lambda: walls.sweep(ray, [bad])),
        ("radius", lambda: walls.visibility([0, 0], radius=bad)),
        ("cell", lambda: ts.distance_field(SQUARE, cell=bad)),
    ]:
        with pytest.raises(ts.InvalidInput, match=name):
            call()
    with pytest.raises(ts.InvalidInput, match="radius has shape"):
        walls.sweep(ray, [1, 2])


def test_regions_hold_what_their_points_see():
    walls, lamps, samples = ts.Walls(lattice_segments(9, 1)), scattered(5, 2), scattered(500, 3)
    regions = walls.visible_from(lamps, bounds=(0, 0, 8, 8))
    assert regions.source.tolist() == [0, 1, 2, 3, 4]
    assert shapely.is_valid(regions.to_shapely()).all()
    inside = shapely.contains_xy(regions.to_shapely()[:, None], *samples.T)
    assert_same(inside, np.asarray(walls.visibility(lamps, samples)))


def test_regions_end_at_the_box_of_walls_and_points():
    regions = ts.Walls(DOOR).visible_from([[0, 0], [4, 3], [6, 0]])
    assert regions.source.tolist() == [0, 2]
    assert ts.areas(regions).tolist() == [40 + 5, 20 + 16]
    assert len(ts.Walls([]).visible_from([])) == 0
    with pytest.raises(ts.InvalidInput, match="point 1 "):
        ts.Walls(DOOR).visible_from([[0, 0], [np.inf, 0]])


def test_a_polygon_index_joins_lines_and_polygons():
    corners = scattered(40, 1)[:, None] * 3
    rings, others = corners[:20] + ELL, corners[20:] + SQUARE / 4
    index, polygons = ts.PolygonIndex(rings), shapely.polygons(rings)
    segments = others[:, :2].reshape(-1, 4)
    for shapes, geometries in [
        (others, shapely.polygons(others)),
        (ts.Polygons.from_rings(others[:, None]), shapely.polygons(others)),
        (ts.Lines.from_shapely(shapely.linestrings(others)), shapely.linestrings(others)),
        (segments, lines_of(segments)),
        (segments.tolist(), lines_of(segments)),
    ]:
        expected = np.argwhere(shapely.intersects(geometries[:, None], polygons))
        page = index.join(shapes, limit=2)
        assert 0 < page.next < 20
        pairs = np.concatenate([page, index.join(shapes, first=page.next)])
        np.testing.assert_array_equal(pairs, expected)


def test_a_path_may_graze_obstacles_but_not_pass_between_neighbours():
    index = ts.PolygonIndex([SQUARE, SQUARE + [4, 0]])
    ends = [[8, 0], [4, 4], [0, 4]]
    assert np.asarray(index.visibility([[0, 0], [4, 0]], ends)).tolist() == [
        [True, False, True],
        [True, False, False],
    ]
    assert np.asarray(index.visibility(ends))[1].tolist() == [False, True, True]


def test_a_distance_field_is_negative_inside_and_contours_in_place():
    field = ts.distance_field(ELL, bounds=(-2, -2, 7, 6), cell=0.25)
    assert field.shape == (32, 36)
    x, y = np.meshgrid(np.arange(36) / 4 - 1.875, 5.875 - np.arange(32) / 4)
    ell = shapely.Polygon(ELL)
    distances = shapely.distance(ell.boundary, shapely.points(x, y))
    np.testing.assert_allclose(field, np.where(shapely.contains_xy(ell, x, y), -1, 1) * distances)
    assert ts.bounds(ts.isobands(field, [-np.inf, 1])).tolist() == [[-1, -1, 5, 5]]
    assert_same(pickle.loads(pickle.dumps(field)), field)
    assert len(ET.fromstring(field._repr_svg_())) > 5

    edges = ts.Polygons.from_rings([[ELL]]).segments()
    for outline in edges, ts.Lines.from_shapely([ell.boundary]):
        assert_same(ts.distance_field(outline, cell=0.25).values, abs(field[8:24, 8:24]))
