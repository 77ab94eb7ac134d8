"""Uneven, curvilinear and periodic grids, and contours that reach the pixels' edges."""

import dask.array as da
import numpy as np
import pytest
import shapely
import xarray
from samples import assert_same, hills

import transect as ts
import transect.dask as td
from transect._rasters import readable

ROWS, COLUMNS = 23, 31
LEVELS = [20, 40, 50, 70]
ALL_BANDS = [-np.inf, *LEVELS, np.inf]
BOTH = pytest.mark.parametrize("name", ["isolines", "isobands"])


def uneven(count, seed):
    return np.cumsum(np.random.default_rng(seed).uniform(0.1, 3, count))


def fan(rows=ROWS, columns=COLUMNS, angle=2.5):
    radius, turn = np.meshgrid(
        np.linspace(2, 9, rows) ** 1.5, np.linspace(0, angle, columns), indexing="ij"
    )
    return {"x": radius * np.cos(turn), "y": radius * np.sin(turn)}


def with_voids(z, share=0.15, seed=5):
    return np.where(np.random.default_rng(seed).random(z.shape) < share, np.nan, z)


LONGITUDES = np.arange(COLUMNS) * 360 / COLUMNS
PLACES = {
    "vectors": {"x": uneven(COLUMNS, 1), "y": uneven(ROWS, 2)},
    "falling": {"x": uneven(COLUMNS, 1), "y": -uneven(ROWS, 2)},
    "fan": fan(),
    "mirrored fan": {"x": fan()["y"], "y": fan()["x"]},
}
GRIDS = {
    **PLACES,
    "void positions": {"x": with_voids(fan()["x"], 0.03, 9), "y": fan()["y"]},
    "periodic": {"x": LONGITUDES, "y": uneven(ROWS, 2), "period": 360},
    "periodic transform": {"period": COLUMNS},
    "extended": {"extend": True},
    "extended and turned": {"extend": True, "transform": ts.GeoTransform(5, 2, 1, 7, 1, -2)},
    "extended fan": {**fan(), "extend": True},
    "extended void positions": {"x": with_voids(fan()["x"], 0.03, 9), "y": fan()["y"], "extend": 1},
    "periodic and extended": {"x": LONGITUDES, "y": uneven(ROWS, 2), "period": 360, "extend": True},
}
EVERY_GRID = pytest.mark.parametrize("grid", GRIDS.values(), ids=list(GRIDS))


def assert_sealed(bands, area=None):
    polygons = bands.to_shapely()
    assert shapely.is_valid(polygons).all()
    assert shapely.is_ccw(shapely.get_exterior_ring(polygons)).all()
    total = shapely.area(polygons).sum()
    assert shapely.union_all(polygons).area == pytest.approx(total, rel=1e-12)
    assert area is None or total == pytest.approx(area, rel=1e-12)


def cell_area(z, x, y):
    """Of the cells that have no void."""
    x, y = np.meshgrid(x, y) if x.ndim == 1 else (x, y)
    p = x + 1j * y + 0 * z
    return np.nansum(abs(((p[1:, 1:] - p[:-1, :-1]).conj() * (p[1:, :-1] - p[:-1, 1:])).imag)) / 2


@pytest.mark.parametrize("place", PLACES.values(), ids=list(PLACES))
def test_lines_and_bands_agree_with_contourpy(place):
    contourpy = pytest.importorskip("contourpy")
    z = with_voids(hills(ROWS, COLUMNS), 0.03) + 0.3
    peer = contourpy.contour_generator(**place, z=np.ma.masked_invalid(z), corner_mask=False)
    for level in LEVELS:
        ours = ts.isolines(z, level, **place).to_shapely()
        theirs = [shapely.LineString(line) for line in peer.lines(level)]
        assert len(ours) == len(theirs) > 0
        assert shapely.hausdorff_distance(*map(shapely.multilinestrings, (ours, theirs))) < 1e-9
    points, rings = peer.filled(40, 70)
    area = sum(
        shapely.Polygon(p[: r[1]], np.split(p, r)[2:-1]).area
        for p, r in zip(points, rings, strict=True)
    )
    assert ts.areas(ts.isobands(z, [40, 70], **place)).sum() == pytest.approx(area, rel=1e-12)


@pytest.mark.parametrize("place", PLACES.values(), ids=list(PLACES))
def test_bands_tile_the_cells_when_samples_equal_levels(place):
    z = with_voids(np.random.default_rng(3).integers(0, 5, (ROWS, COLUMNS)))
    assert_sealed(ts.isobands(z, range(6), **place), cell_area(z, **place))


@EVERY_GRID
def test_every_grid_keeps_the_guarantees(grid):
    z = with_voids(np.random.default_rng(3).integers(0, 5, (ROWS, COLUMNS)))
    assert_sealed(ts.isobands(z, range(6), **grid))
    lines = ts.isolines(z, range(1, 5), **grid)
    assert shapely.multilinestrings(lines.to_shapely()).is_simple
    # A band's shell keeps it on the left, so the one above a level runs along its lines.
    above = {tuple(edge) for edge in ts.isobands(z, [2, 9], **grid).segments().tolist()}
    edges = lines.take(lines.level == 2).segments().tolist()
    assert edges and above.issuperset(map(tuple, edges))


@BOTH
@EVERY_GRID
def test_a_gpu_gives_the_same_bytes(name, grid, gpu):
    stack = np.stack([with_voids(hills(ROWS, COLUMNS, seed), 0.1, seed) for seed in range(3)])
    contour = getattr(ts, name)
    for z in (stack[0], stack.astype("f4")):
        expected = contour(z, LEVELS, **grid, context=ts.Context("cpu"))
        assert_same(contour(z, LEVELS, **grid, context=gpu), expected)
        assert_same(contour(ts.to_device(z, context=gpu), LEVELS, **grid, context=gpu), expected)


@BOTH
@EVERY_GRID
def test_streams_and_chunks_give_the_same_bytes(name, grid, twin):
    z = with_voids(np.random.default_rng(4).integers(0, 5, (ROWS, COLUMNS)), 0.08)
    expected = getattr(ts, name)(z, range(6), **grid)
    for context, memory in ((None, 6000), (None, 1 << 20), (twin, 40_000)):
        batches = []
        stream = ts.RasterStream(z, **grid, memory=memory, context=context)
        getattr(stream, name)(batches.append, range(6))
        assert_same(type(expected).concatenate(batches), expected)
    for context, chunks in ((None, ((1, 6, 15, 1), (7, 1, 22, 1))), (twin, (12, 16))):
        found = getattr(td, name)(da.from_array(z, chunks), range(6), **grid, context=context)
        assert_same(found.compute(scheduler="sync"), expected)


def test_a_period_repeats_the_first_column():
    z, y = hills(ROWS, COLUMNS), uneven(ROWS, 2)
    closed, x = np.hstack([z, z[:, :1]]), np.append(LONGITUDES, 360)
    expected = ts.isobands(closed, ALL_BANDS, x=x, y=y)
    assert_sealed(expected, 360 * np.ptp(y))
    assert_same(ts.isobands(z, ALL_BANDS, x=LONGITUDES, y=y, period=360), expected)
    assert_same(ts.isobands(closed, ALL_BANDS, x=x, y=y, period=360), expected)
    assert_sealed(ts.isobands(z, ALL_BANDS, x=-LONGITUDES, y=y, period=360), 360 * np.ptp(y))
    xs, ys = np.meshgrid(LONGITUDES, y)
    assert_sealed(ts.isobands(z, ALL_BANDS, x=xs + ys, y=ys, period=360), 360 * np.ptp(y))
    xs[0, 0] = np.nan
    assert_sealed(ts.isobands(z, ALL_BANDS, x=xs, y=ys, period=360))
    with pytest.raises(ts.InvalidInput, match="span more than the period"):
        ts.isolines(z, 50, x=LONGITUDES, y=y, period=300)


def test_longitudes_are_unwrapped():
    z, y = hills(ROWS, COLUMNS), np.linspace(-20, 20, ROWS)
    for x in (np.arange(COLUMNS) + 170.0, np.arange(COLUMNS) + 170 - np.arange(ROWS)[:, None] / 2):
        wrapped = (x + 180) % 360 - 180
        assert_same(ts.isolines(z, LEVELS, x=wrapped, y=y), ts.isolines(z, LEVELS, x=x, y=y))


def test_a_void_position_is_a_void_sample():
    z, place = hills(ROWS, COLUMNS), fan()
    x = with_voids(place["x"])
    found = ts.isobands(z, ALL_BANDS, x=x, y=place["y"])
    assert_same(found, ts.isobands(z + 0 * x, ALL_BANDS, **place))


def test_a_fold_among_voids_does_not_count(twin):
    z, place = hills(ROWS, COLUMNS).astype("i2"), fan()
    z[5:9, 10:20] = -1
    expected = ts.isobands(z, ALL_BANDS, nodata=-1, **place)
    options = {name: np.where(z == -1, 0, values) for name, values in place.items()} | {
        "nodata": -1
    }
    assert_same(ts.isobands(z, ALL_BANDS, **options), expected)
    on_card = ts.to_device(z, context=twin)
    assert_same(ts.isobands(on_card, ALL_BANDS, **options, context=twin), expected)
    batches = []
    ts.RasterStream(z, **options, memory=20_000).isobands(batches.append, ALL_BANDS)
    assert_same(ts.Bands.concatenate(batches), expected)
    chunked = td.isobands(da.from_array(z, 12), ALL_BANDS, **options)
    assert_same(chunked.compute(scheduler="sync"), expected)
    assert len(ts.isobands(np.stack([z, z]), ALL_BANDS, **options)) == 2 * len(expected)
    with pytest.raises(ts.InvalidInput, match="folded"):
        ts.isobands(np.stack([z, z + 1]), ALL_BANDS, **options)


def test_extended_bands_cover_exactly_the_pixels_that_count():
    for rows, columns in ((ROWS, COLUMNS), (1, 9), (9, 1), (1, 1)):
        z = with_voids(hills(rows, columns), 0.4, seed=4)
        bands = ts.isobands(z, ALL_BANDS, extend=True)
        assert_sealed(bands, np.isfinite(z).sum())
        pixels = shapely.union_all(ts.regions(0 * z).to_shapely())
        assert shapely.union_all(bands.to_shapely()).equals(pixels)
        batches = []
        ts.RasterStream(z, extend=True).isobands(batches.append, ALL_BANDS)
        assert_same(ts.Bands.concatenate(batches), bands)
        assert_same(td.isobands(z, ALL_BANDS, extend=True).compute(scheduler="sync"), bands)


def test_extending_adds_only_ends_to_the_lines():
    z = np.random.default_rng(6).normal(size=(ROWS, COLUMNS))
    plain, extended = (ts.isolines(z, [-1, 0, 1], extend=extend) for extend in (False, True))
    closed = shapely.is_closed(plain.to_shapely()).sum()
    assert len(extended) == len(plain)
    assert len(extended.coords) == len(plain.coords) + 2 * (len(plain) - closed)
    within = shapely.clip_by_rect(extended.to_shapely(), 0, 0, COLUMNS - 1, ROWS - 1)
    assert shapely.length(within).sum() == pytest.approx(shapely.length(plain.to_shapely()).sum())


def test_a_large_extended_raster_is_taken_in_windows():
    z = np.zeros((2100, 2100), np.uint8)
    z[5:-5, 7:9] = 2
    (ring,) = ts.isolines(z, 1.5, extend=True).to_shapely()
    assert ring.equals(ts.isolines(z, 1.5).to_shapely()[0])


def test_bad_grids_are_refused_by_place():
    z, place = hills(ROWS, COLUMNS), PLACES["vectors"]

    def refuse(message, samples=z, **grid):
        with pytest.raises(ts.InvalidInput, match=message):
            ts.isolines(samples, 50, **grid)

    refuse("both x and y", x=place["x"])
    refuse("or a transform", **place, transform=ts.GeoTransform())
    refuse(r"x has shape \(23,\), not \(31,\)", x=place["y"], y=place["y"])
    refuse("period must be finite", period=-1)
    refuse("y must rise or fall.* row 4,", x=place["x"], y=np.r_[:5, 4:22])
    refuse("too coarse for the cell at row 0, column ", x=1e12 + place["x"], y=place["y"])
    x, y = np.meshgrid(np.arange(COLUMNS, dtype=float), np.arange(ROWS, dtype=float))
    x[7, 9] += 0.6
    y[7, 9] += 0.6
    refuse("cell at row 7, column 9 is folded, concave", x=x, y=y)
    refuse("outline of the grid meets itself, at row", **fan(angle=7))
    # Two parts, of which one lies within the other.
    x, y = np.meshgrid([0, 9, np.nan, 3, 4], [0.0, 9])
    y[:, 3:] = [[3], [4]]
    refuse("lies over itself at row 0, column 3", z[:2, :5], x=x, y=y)


def test_an_xarray_brings_any_grid():
    z, place = hills(ROWS, COLUMNS), PLACES["falling"]
    field = xarray.DataArray(z, {"depth": place["y"], "range": place["x"]}, ("depth", "range"))
    assert_same(ts.isolines(field, LEVELS), ts.isolines(z, LEVELS, **place))
    x, y = fan().values()
    expected = ts.isolines(z, LEVELS, x=x, y=y)
    model = xarray.DataArray(z, {"TLONG": (("j", "i"), x), "TLAT": (("i", "j"), y.T)}, ("j", "i"))
    assert_same(ts.isolines(model, LEVELS), expected)
    assert_same(td.isolines(model.chunk(9), LEVELS).compute(scheduler="sync"), expected)
    unnamed = model.rename(TLONG="u", TLAT="v")
    assert_same(ts.isolines(unnamed, LEVELS, x=unnamed.u, y=unnamed.v), expected)
    with pytest.raises(ts.InvalidInput, match="'u', 'v'; pass two as x= and y="):
        ts.isolines(unnamed, LEVELS)


@pytest.mark.parametrize("longitudes", [LONGITUDES, LONGITUDES.astype("f4"), LONGITUDES.round(3)])
def test_an_xarray_that_goes_round_the_globe_is_periodic(longitudes):
    axes = {"lat": np.linspace(90, -90, ROWS), "lon": longitudes}
    field = xarray.DataArray(hills(ROWS, COLUMNS), axes, ("lat", "lon"))
    assert_sealed(ts.isobands(field, ALL_BANDS), 360 * 180)
    assert ts.isobands(field, ALL_BANDS, period=0).coords[:, 0].max() < 350
    assert ts.isobands(field[:, :-1], ALL_BANDS).coords[:, 0].max() < 340
    assert ts.isobands(field.rename(lon="x"), ALL_BANDS).coords[:, 0].max() < 350


@pytest.mark.parametrize("dtype", [bool, np.float16])
def test_masks_and_half_floats_are_read_in_place(dtype, gpu, monkeypatch):
    # Each float16 there is, with those that are not finite.
    z = np.arange(1 << 16, dtype=np.uint16).view(np.float16).reshape(256, 256)
    z = z if dtype is np.float16 else hills(40, 40) > 50
    levels = [-3e-7, 1e-6, 0.5, 300]
    expected = ts.isobands(z.astype("f4"), levels)
    on_card = ts.to_device(z, context=gpu)
    monkeypatch.setattr(ts.DeviceArray, "to_host", None)
    found = ts.isobands(on_card, levels, context=gpu)
    monkeypatch.undo()
    assert_same(found, expected)
    assert readable(z, None) is z
    assert_same(ts.isobands(z, levels), expected)
    assert ts.value_range(on_card, context=gpu) == ts.value_range(z.astype("f4"))
