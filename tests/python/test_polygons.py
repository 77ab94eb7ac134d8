import json

import numpy as np
import pytest
import shapely
from samples import ELL, SQUARE, assert_same, hills

import transect as ts

BOW_TIE = SQUARE[[0, 1, 3, 2]]
FRAME = ts.Polygons.from_rings([[SQUARE, SQUARE / 2 + 1]])


@pytest.mark.parametrize("into", ["simple", "monotone", "triangles", "convex"])
def test_pieces_have_the_known_areas(shared, into):
    features = json.loads((shared / "cases/awkward-polygons.geojson").read_text())["features"]
    polygons = ts.Polygons.from_rings(feature["geometry"]["coordinates"] for feature in features)
    pieces = ts.decompose(polygons, into)
    areas = np.bincount(pieces.source, ts.areas(pieces), len(polygons))
    assert areas == pytest.approx([feature["properties"]["area"] for feature in features], 1e-9)


def test_each_option_of_a_decomposition_takes_effect():
    assert len(ts.decompose(ELL, "convex")) == 2
    assert len(ts.decompose(ELL, "convex", max_vertices=3)) == 4
    assert len(ts.decompose(FRAME, "simple").ring_offsets) == 3
    assert len(ts.decompose(FRAME, "simple", one_ring=True).ring_offsets) == 2
    assert ts.areas(ts.decompose(FRAME, "monotone", fill="non-zero")).sum() == 16
    for kite in ([[0, -9], [1, 0], [0, 9], [-1, 0]], [[-9, 0], [0, -1], [9, 0], [0, 1]]):
        boxes = ts.bounds(ts.decompose(kite, "triangles", delaunay=True))
        assert (boxes[:, 2:] - boxes[:, :2]).max() == 9
    with pytest.raises(ts.InvalidInput, match="max_vertices for 'convex'"):
        ts.decompose(ELL, "triangles", max_vertices=5)
    with pytest.raises(ts.InvalidInput, match="into must be one of"):
        ts.decompose(ELL, "squares")


def test_indexed_triangles_are_those_of_the_decomposition():
    both = ts.Polygons.concatenate([FRAME, ts.Polygons.from_rings([[ELL]])])
    mesh = ts.triangulate(both, delaunay=True)
    assert mesh.offsets.tolist() == [0, 8, 12]
    assert_same(mesh.to_pieces(), ts.decompose(both, "triangles", delaunay=True))


def test_measures():
    rings = np.stack([SQUARE, SQUARE[::-1] + 1, BOW_TIE])
    assert ts.areas(rings).tolist() == [16, 16, 8]
    assert ts.signed_areas(rings).tolist() == [16, -16, 0]
    assert ts.windings(rings).tolist() == [1, -1, 0]
    assert ts.bounds(rings)[1].tolist() == [1, 1, 5, 5]
    assert ts.extreme_vertices(rings)[0].tolist() == [0, 0, 1, 2]
    assert ts.contains(FRAME, [[2, 2], [1, 2], [0.5, 2]]).tolist() == [False, True, True]


def test_many_points_in_one_long_ring_are_found_as_shapely_finds_them():
    ring = ts.regular_polygon(40, 700) * np.random.default_rng(1).uniform(0.5, 1, (700, 1))
    points = np.vstack([ring[:50], np.random.default_rng(2).uniform(-40, 40, (500, 2))])
    assert_same(ts.contains(ring, points), shapely.intersects_xy(shapely.Polygon(ring), *points.T))
    points[99, 1] = np.nan
    with pytest.raises(ts.InvalidInput, match="point 99 "):
        ts.contains(ring, points)


def test_classes():
    shapes = [SQUARE[:2], SQUARE[:3], ELL, BOW_TIE]
    classes = ts.inspect(ts.Polygons.from_rings([ring] for ring in shapes))
    flags = np.asarray(classes)[list(classes.dtype.names[:-1])]
    assert [{name for name in flags.dtype.names if row[name]} for row in flags[1:]] == [
        {"triangle", "convex", "monotone", "simple", "weakly_simple"},
        {"monotone", "concave", "simple", "weakly_simple"},
        {"self_crossing"},
    ]
    assert classes.degenerate.tolist() == [True, False, False, False]
    assert classes.crossing[3].tolist() == [2, 2]


def test_cut_inflate_and_transform():
    assert sorted(ts.areas(ts.cut(SQUARE, (1, 1, 1, 2)))) == [4, 12]
    assert len(ts.cut(SQUARE, [[1, 1], [1, 2]], reach="ray")) == 1
    assert ts.areas(ts.inflate(SQUARE, 1)).tolist() == [36]
    assert ts.areas(ts.inflate(SQUARE, 1, mitre_limit=1))[0] < 36
    assert ts.bounds(ts.transformed(SQUARE, [[2, 0, 1], [0, -1, 7]])).tolist() == [[1, 3, 9, 7]]


def test_rings():
    assert_same(ts.rectangle((0, 0, 4, 4)), SQUARE)
    ring = ts.regular_polygon((2, 1), 4, centre=(5, 0), angle=np.pi / 2)
    np.testing.assert_allclose(ring, [[5, 1], [3, 0], [5, -1], [7, 0]], atol=1e-15)


@pytest.mark.parametrize("contour", [ts.isolines, ts.isobands])
@pytest.mark.parametrize("plain", [False, True])
def test_simplified_shapes_keep_their_values_and_pins(contour, plain):
    shapes = contour(hills(40, 40), [30, 50, 70])
    fewer = ts.simplify(shapes, 1, plain=plain)
    assert type(fewer) is type(shapes)
    assert len(fewer.coords) < len(shapes.coords) / 2
    for name, values in shapes.columns().items():
        assert_same(fewer.columns()[name], values)
    pinned = ts.simplify(shapes, 1, plain=plain, pinned=np.ones(len(shapes.coords), bool))
    assert len(pinned.coords) == len(shapes.coords)


@pytest.mark.parametrize(
    "polygons",
    [
        ts.Polygons(SQUARE, [0, 9], [0, 1]),
        ts.Polygons(SQUARE, [0, 4], [0, 2]),
        ts.Polygons(SQUARE, [3, 1], [0, 1]),
        ts.Polygons(SQUARE, [], [0, 1]),
        ts.Polygons(SQUARE.T, [0, 2], [0, 1]),
    ],
    ids=range(5),
)
def test_arrays_that_do_not_fit_are_refused(polygons):
    for call in (ts.areas, ts.Polygons.to_shapely, ts.PolygonIndex, lambda p: ts.simplify(p, 1)):
        with pytest.raises(ts.InvalidInput):
            call(polygons)


def test_shapes_can_be_read_one_by_one():
    assert ts.areas([SQUARE, ELL]).tolist() == [16, 12]
    assert [[len(ring) for ring in polygon] for polygon in FRAME] == [[4, 4]]
    lines = ts.isolines(hills(20, 20), 50)
    assert_same(np.concatenate(list(lines)), lines.coords)
    assert_same(lines[-1], lines.take([-1]).coords)


def test_edges_as_segments():
    rings = ts.Polygons.from_rings([[SQUARE[:3]], [], [SQUARE[[0, 1, 2, 0]], []]])
    assert rings.segments().tolist() == [[0, 0, 4, 0], [4, 0, 4, 4], [4, 4, 0, 0]] * 2
    lines = ts.Lines(SQUARE, [0, 0, 1, 4], [0, 0, 0])
    assert lines.segments().tolist() == [[4, 0, 4, 4], [4, 4, 0, 4]]


def test_a_sprite_bakes_into_convex_pieces():
    mask = np.zeros((20, 30), bool)
    mask[2:18, 2:10] = mask[10:18, 2:28] = True
    rgba = np.dstack([np.zeros((20, 30, 3), np.uint8), mask * np.uint8(255)])
    baked = ts.bake([mask, rgba, mask[::-1].T], scale=0.5, anchor=(0.5, 0), y_up=True)
    assert baked.bodies.frame[0].tolist() == [-7.5, 0, 7.5, 10]
    assert baked.bodies.area == pytest.approx([mask.sum() / 4] * 3, 0.06)
    assert baked.outlines.source.tolist() == [0, 1, 2]
    assert ts.inspect(baked.pieces).convex.all()
    assert_same(ts.bake(~mask, channel="dark"), ts.bake((mask * 255).tolist()))
    with pytest.raises(ts.InvalidInput, match="image 0 has values beyond"):
        ts.bake(mask * 256)


def test_shapely_polygons_come_back_as_they_went():
    holed = shapely.Polygon(SQUARE, [SQUARE / 2 + 1])
    far = shapely.box(8, 8, 9, 9)
    given = [holed, shapely.Polygon(), shapely.MultiPolygon([far, holed]), far]
    given += [shapely.MultiPolygon([far]), shapely.Polygon()]
    for geometries in (given, given[:2], given[1:2], given[2:3], []):
        polygons = ts.Polygons.from_shapely(geometries)
        assert ts.areas(polygons).tolist() == [geometry.area for geometry in geometries]
        assert polygons.to_shapely().tolist() == geometries
        assert ts.transformed(polygons, [1, 0, 0, 0, 1, 0]).to_shapely().tolist() == geometries
    polygons = ts.Polygons.from_shapely(given)
    assert shapely.equals(ts.simplify(polygons, 0.1).to_shapely(), given).all()
    shuffled = ts.Polygons.concatenate([polygons.take([3, 2]), FRAME])
    assert shuffled.to_shapely().tolist() == [far, given[2], holed]
    assert ts.areas(ts.Polygons.from_shapely([None, far])).tolist() == [0, 1]


def test_contours_are_valid_in_shapely():
    z = hills(40, 50)
    bands = ts.isobands(z, interval=10).to_shapely()
    assert shapely.is_valid(bands).all()
    assert shapely.area(bands).sum() == pytest.approx(39 * 49)
    lines = ts.isolines(z, interval=10)
    assert shapely.is_simple(lines.to_shapely()).all()
    back = ts.Lines.from_shapely(lines.to_shapely())
    assert_same(back, ts.Lines(lines.coords, lines.offsets, np.arange(len(lines), dtype=float)))
    assert ts.isolines(z, 999).to_shapely().shape == (0,)


def test_other_geometries_are_refused():
    with pytest.raises(ts.InvalidInput, match="geometry 1 is a Point, not a polygon"):
        ts.Polygons.from_shapely([shapely.box(0, 0, 1, 1), shapely.Point(0, 0)])
    with pytest.raises(TypeError, match="from_shapely"):
        ts.areas([shapely.box(0, 0, 1, 1)])


def test_own_lines_need_no_level():
    lines = ts.Lines(np.array([[0.0, 0], [1, 0.01], [2, 0]]), np.array([0, 3]))
    assert ts.simplify(lines, 0.1).coords.tolist() == [[0, 0], [2, 0]]
