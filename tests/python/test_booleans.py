import numpy as np
import pytest
import shapely

import transect as ts

OPERATIONS = ["intersection", "union", "difference", "symmetric_difference"]
SQUARES = np.array([ts.rectangle((x, 0, x + 1, 1)) for x in range(4)])
TWICE = ts.Polygons.from_rings([[ts.rectangle((0, 0, 2, 2)), ts.rectangle((0, 0, 1, 1))]])


def blobs(count, seed):
    random = np.random.default_rng(seed)
    rings = ts.regular_polygon(1, 20) * random.uniform(0.4, 1, (count, 20, 1))
    return shapely.polygons(rings + random.uniform(0, 3, (count, 1, 2)))


def areas_by_source(pieces, count):
    assert shapely.is_valid(pieces.to_shapely()).all()
    return np.bincount(pieces.source, ts.signed_areas(pieces), count)


@pytest.mark.parametrize("name", OPERATIONS)
@pytest.mark.parametrize("rows", [30, 1])
def test_booleans_match_shapely(name, rows):
    a, b = blobs(30, 1), blobs(rows, 2)
    pieces = getattr(ts, name)(ts.Polygons.from_shapely(a), ts.Polygons.from_shapely(b))
    assert areas_by_source(pieces, 30) == pytest.approx(shapely.area(getattr(shapely, name)(a, b)))


def test_each_operand_has_its_own_fill_rule():
    assert len(ts.difference(TWICE, TWICE, fill="non-zero")) == 0
    assert ts.areas(ts.difference(TWICE, TWICE, fill=("non-zero", "even-odd"))).tolist() == [1]
    assert ts.areas(ts.crop(SQUARES, TWICE, fill=("even-odd", "non-zero"))).tolist() == [1, 1]
    with pytest.raises(ts.InvalidInput, match="one rule or two"):
        ts.union(TWICE, TWICE, fill=("non-zero",))


def test_overlay_names_both_sources():
    pieces = ts.overlay(SQUARES[:2], ts.rectangle((1.5, 0, 3, 1)), how="union")
    columns = {name: values.tolist() for name, values in pieces.take(slice(None)).columns().items()}
    assert columns == {"source": [0, 1, 1, -1], "other": [-1, 0, -1, 0]}
    assert ts.areas(pieces).tolist() == [1, 0.5, 0.5, 1]
    with pytest.raises(ts.InvalidInput, match="how must be one of"):
        ts.overlay(SQUARES, SQUARES, how="identity")


@pytest.mark.parametrize(
    "by",
    [
        [9, 9, 2, 2],
        ["b", "b", "a", "a"],
        [np.nan, np.nan, 0.5, 0.5],
        np.array([None, None, float("nan"), float("nan")], object),
    ],
)
def test_dissolve_groups_by_any_values(by):
    pieces = ts.dissolve(SQUARES, by=by)
    assert (pieces.source.tolist(), ts.areas(pieces).tolist()) == ([0, 2], [2, 2])


def test_dissolve_needs_a_value_for_each_polygon():
    assert ts.areas(ts.dissolve(SQUARES)).tolist() == [4]
    with pytest.raises(ts.InvalidInput, match="by"):
        ts.dissolve(SQUARES, by=[])


def test_cropped_lines_keep_their_levels_and_match_shapely():
    lines = ts.isolines(np.random.default_rng(3).random((2, 6, 6)), [0.3, 0.6])
    region = blobs(4, 4)
    parts = ts.crop(lines, ts.Polygons.from_shapely(region))
    expected = shapely.length(shapely.intersection(lines.to_shapely(), shapely.union_all(region)))
    assert np.bincount(parts.source, ts.lengths(parts), len(lines)) == pytest.approx(expected)
    assert parts.level.tolist() == lines.level[parts.source].tolist()
    assert parts.raster.tolist() == lines.raster[parts.source].tolist()
    assert ts.LinePieces.concatenate([parts, parts.take([1])]).source[-1] == parts.source[1]
    assert ts.crop([[9, 0.5, -9, 0.5]], SQUARES).coords.tolist() == [[4, 0.5], [0, 0.5]]


@pytest.mark.parametrize("join", ["mitre", "round", "bevel"])
@pytest.mark.parametrize("cap", ["round", "square", "flat"])
def test_inflated_lines_match_shapely(join, cap):
    line = shapely.linestrings([(0, 0), (4, 0), (5, 3), (9, 1), (2, -3), (2, 2)])
    ours = ts.inflate(ts.Lines.from_shapely(line), 0.4, join=join, cap=cap, tolerance=1e-5)
    theirs = shapely.buffer(line, 0.4, quad_segs=200, join_style=join, cap_style=cap)
    assert shapely.symmetric_difference(ours.to_shapely().item(), theirs).area < 1e-3


def test_segments_and_points_inflate():
    disc = 32 * np.tan(np.pi / 32)
    assert ts.areas(ts.inflate([[0, 0, 3, 4]], 1)) == pytest.approx([10 + disc])
    assert ts.areas(ts.inflate([[[0, 0]], [[3, 4]]], 1, join="round")) == pytest.approx([disc] * 2)
    with pytest.raises(ts.InvalidInput, match="join must be one of"):
        ts.inflate(SQUARES, 1, join="miter")


def test_minkowski_sum_takes_one_convex_ring():
    moved = ts.minkowski_sum(SQUARES[:1], ts.rectangle((5, 5, 7, 6)))
    assert ts.bounds(moved).tolist() == [[5, 5, 8, 7]]
    with pytest.raises(ts.InvalidInput, match="one ring"):
        ts.minkowski_sum(SQUARES, SQUARES)


def test_hulls_centroids_and_lengths_match_shapely():
    polygons = blobs(9, 5)
    lines = shapely.linestrings(shapely.get_coordinates(polygons).reshape(9, 21, 2)[:, :12])
    for theirs, ours in (
        (polygons, ts.Polygons.from_shapely(polygons)),
        (lines, ts.Lines.from_shapely(lines)),
    ):
        assert shapely.equals(ts.convex_hull(ours).to_shapely(), shapely.convex_hull(theirs)).all()
        assert ts.centroids(ours) == pytest.approx(
            shapely.get_coordinates(shapely.centroid(theirs))
        )
        assert ts.lengths(ours) == pytest.approx(shapely.length(theirs))
