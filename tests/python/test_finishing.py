"""Smoothing, dropping specks and cutting into tiles."""

import numpy as np
import pytest
import shapely

import transect as ts


@pytest.fixture
def rough():
    y, x = np.mgrid[0:60, 0:80]
    return np.sin(x / 7) * np.cos(y / 5) + np.random.default_rng(1).normal(0, 0.2, x.shape)


def test_smooth_lines_stay_apart_and_near_and_keep_their_levels(rough):
    lines = ts.isolines(rough, interval=0.5)
    smooth = ts.smooth(lines, 0.1)
    assert len(smooth.coords) > 2 * len(lines.coords)
    assert np.array_equal(smooth.level, lines.level)
    assert shapely.multilinestrings(smooth.to_shapely()).is_simple
    assert 0.09 < shapely.hausdorff_distance(lines.to_shapely(), smooth.to_shapely()).max() <= 0.1


def test_smooth_bands_stay_a_coverage(rough):
    bands = ts.smooth(ts.isobands(rough, interval=0.5), 0.3)
    assert isinstance(bands, ts.Bands)
    polygons = bands.to_shapely()
    whole = shapely.union_all(polygons)
    assert shapely.is_valid(polygons).all() and not whole.interiors
    assert whole.area == pytest.approx(shapely.area(polygons).sum(), rel=1e-12)


def test_smooth_takes_rings_pins_regions_and_stacks(rough):
    square = np.array([[0, 0], [4, 0], [4, 4], [0, 4]])
    corners = {*map(tuple, square)}
    assert corners & {*map(tuple, ts.smooth(square, 1, pinned=[0, 1, 0, 0]).coords)} == {(4, 0)}

    region = ts.smooth(ts.trace("x - 2.5", bounds=(0, 0, 4, 4), cell=1, tile=2), 1)
    assert ts.areas(region).sum() == 10 and len(region.tile) == 4

    alone = ts.smooth(ts.isolines(rough, 0), 1)
    twice = ts.smooth(ts.isolines(np.stack([rough, rough]), 0), 1)
    assert np.array_equal(twice.coords, np.tile(alone.coords, (2, 1)))
    with pytest.raises(ts.InvalidInput, match="tolerance"):
        ts.smooth(square, -1)


def test_min_area_drops_just_the_small_closed_lines(rough):
    expected = [
        line
        for line in ts.isolines(rough, interval=0.5).to_shapely()
        if not line.is_closed or shapely.Polygon(line.coords).area >= 3
    ]
    assert list(ts.isolines(rough, interval=0.5, min_area=3).to_shapely()) == expected


@pytest.mark.parametrize("stack", [False, True])
def test_tiles_are_small_and_cover_the_raster(rough, stack):
    bands = ts.isobands(rough[None] if stack else rough, interval=0.5, tile=25, min_area=3)
    x0, y0, x1, y1 = shapely.bounds(bands.to_shapely()).T
    assert np.maximum(x1 - x0, y1 - y0).max() == 25
    assert ts.areas(bands).sum() == pytest.approx(59 * 79, rel=1e-12)
    assert (bands.raster is not None) == stack


def test_stream_finishes_within_its_budget_as_the_whole_raster_does(rough):
    batches = []
    stream = ts.RasterStream(rough, memory=1 << 16)
    stream.isolines(batches.append, interval=0.5, min_area=3, tile=30, simplify=0.5, smooth=0.5)
    whole = ts.isolines(rough, interval=0.5, min_area=3, tile=30)
    assert len(batches) > 1
    found = np.concatenate([batch.coords for batch in batches])
    assert np.array_equal(found, ts.smooth(ts.simplify(whole, 0.5), 0.5).coords)


@pytest.mark.parametrize(
    "options", [{"min_area": -1}, {"min_area": np.nan}, {"tile": 0}, {"tile": -2}]
)
def test_bad_finishing_options_are_refused(rough, options):
    with pytest.raises(ts.InvalidInput, match=r"area|tile"):
        ts.isolines(rough, 0, **options)


def test_a_raster_on_the_device_is_not_finished(rough, gpu):
    with pytest.raises(ts.InvalidInput, match="host memory"):
        ts.isolines(ts.to_device(rough, context=gpu), 0, min_area=1, context=gpu)
