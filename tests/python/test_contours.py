import pickle
from dataclasses import replace
from decimal import Context, Decimal, localcontext

import numpy as np
import pytest
from samples import assert_same, hills

import transect as ts
import transect.dask

PEAK = [[0, 0, 0], [0, 4, 0], [0, 0, 0]]


def test_a_peak_has_one_closed_line():
    lines = ts.isolines(PEAK, 2)
    assert lines.coords.tolist() == [[1, 0.5], [1.5, 1], [1, 1.5], [0.5, 1], [1, 0.5]]
    assert (lines.offsets.tolist(), lines.level.tolist()) == ([0, 5], [2])


def test_levels_come_in_many_forms():
    for levels in (2.0, [2], (2, 2.0), np.array([2]), np.float32(2)):
        assert_same(ts.isolines(PEAK, levels), ts.isolines(PEAK, np.array([2.0])))


def test_bands_tile_the_raster():
    bands = ts.isobands(PEAK, [-np.inf, 2, np.inf])
    assert ts.areas(bands).tolist() == [3.5, 0.5]
    assert (bands.low.tolist(), bands.high.tolist()) == ([-np.inf, 2], [2, np.inf])


def test_known_counts_on_real_terrain(shared):
    z = np.fromfile(shared / "data/rasters/N22W160.hgt", ">i2").reshape(1201, 1201)
    assert len(ts.isolines(z, interval=20, offset=0.3, nodata=-32768)) == 5399
    assert ts.areas(ts.isobands(z, interval=500, nodata=-32768)).sum() == pytest.approx(1_433_607)


def test_an_interval_follows_the_range_of_the_data():
    assert ts.value_range(PEAK) == (0, 4)
    assert ts.value_range(PEAK, nodata=4) == (0, 0)
    assert ts.value_range([[np.nan]]) is None
    assert ts.levels_at_interval((0.5, 4), 2, 1).tolist() == [1, 3]
    assert ts.levels_at_interval((0.5, 4), 2, 1, bands=True).tolist() == [-1, 1, 3, 5]
    assert_same(ts.isolines(PEAK, interval=2, offset=1), ts.isolines(PEAK, [3.0, 1.0]))
    assert len(ts.isobands(np.full((3, 3), np.nan), interval=1)) == 0


def test_gdal_s_geotransform_puts_samples_at_pixel_centres():
    transform = ts.GeoTransform.from_gdal((100, 10, 0, 500, 0, -10))
    assert transform == (105, 10, 0, 495, 0, -10)
    bands = ts.isobands(PEAK, [2, 9], transform=transform)
    assert ts.bounds(bands).tolist() == [[110, 480, 120, 490]]
    with pytest.raises(TypeError, match="from_gdal"):
        ts.isolines(PEAK, 2, transform=(100, 10, 0, 500, 0, -10))


def test_an_xarray_brings_its_coordinates():
    xarray = pytest.importorskip("xarray")
    z = xarray.DataArray(PEAK, {"lat": [50.0, 49.5, 49], "lon": [7, 8, 9]}, ("lat", "lon"))
    expected = ts.isolines(PEAK, 2, transform=ts.GeoTransform(7, 1, 0, 50, 0, -0.5))
    assert_same(ts.isolines(z, 2), expected)
    assert_same(ts.isolines(z.chunk(2), xarray.DataArray([2])), expected)
    assert_same(ts.isolines(xarray.DataArray(PEAK), 2), ts.isolines(PEAK, 2))
    uneven = ts.isolines(PEAK, 2, x=[7, 8, 10], y=z.lat)
    assert_same(ts.isolines(z.assign_coords(lon=[7, 8, 10]), 2), uneven)
    with pytest.raises(ts.InvalidInput, match="'lon' are not numbers"):
        ts.isolines(z.assign_coords(lon=["a", "b", "c"]), 2)


@pytest.mark.parametrize(
    "attrs",
    [
        {"_FillValue": np.int16(-32768), "missing_value": 999},
        {"missing_value": np.array([-32768, 999], np.int16)},
        {"nodatavals": (999.0, -32768.0), "_FillValue": np.nan},
    ],
)
def test_an_xarray_brings_its_nodata(attrs):
    xarray = pytest.importorskip("xarray")
    samples = hills(20, 30).astype(np.int16)
    samples[5, 5], samples[12, 20] = -32768, 999
    z = xarray.DataArray(samples, attrs=attrs)
    masked = np.ma.masked_outside(samples, 0, 900)
    expected = ts.isolines(masked, interval=10)
    streamed = []
    ts.RasterStream(z).isolines(streamed.append, interval=10)
    assert_same(ts.isolines(z, interval=10), expected)
    assert_same(ts.Lines.concatenate(streamed), expected)
    assert_same(transect.dask.isolines(z.chunk(8), interval=10).compute(), expected)
    assert ts.value_range(z) == transect.dask.value_range(z.chunk(8)) == ts.value_range(masked)
    assert ts.value_range(z, nodata=999)[0] == -32768


def test_an_xarray_that_its_axes_do_not_place_is_refused():
    xarray = pytest.importorskip("xarray")
    bare = xarray.DataArray(PEAK, dims=("y", "x"))
    curved = bare.assign_coords(lat=(("y", "x"), np.add(PEAK, 40)))
    for z, words in [
        (curved, "the coordinates 'lat'; pass two"),
        (curved.assign_coords(y=range(3), x=range(3)), "pass two"),
        (bare.assign_coords(lat=("y", [40, 41, 42])), "pass two"),
        (bare.assign_coords(spatial_ref=((), 0, {"gcps": {}})), "control points"),
    ]:
        with pytest.raises(ts.InvalidInput, match=words):
            ts.isolines(z, 2)
        assert_same(ts.isolines(z, 2, transform=ts.GeoTransform()), ts.isolines(PEAK, 2))
    projected = curved.assign_coords(y=[0, 10, 20], x=[0, 10, 20])
    assert ts.isolines(projected, 2).coords.mean() == pytest.approx(10, abs=2)


def test_levels_are_the_nearest_to_their_decimals():
    random = np.random.default_rng(1)
    for _ in range(300):
        interval = float(
            f"{random.integers(1, 10 ** random.integers(1, 18))}e{random.integers(-40, 9)}"
        )
        offset = float(
            f"{random.integers(-999, 999) * interval * 10.0 ** random.integers(-30, 3):.9g}"
        )
        with localcontext(Context(prec=200)):
            exact = [
                float(Decimal(repr(offset)) + k * Decimal(repr(interval))) for k in range(-5, 9)
            ]
        assert ts.levels_at_interval((exact[0], exact[-1]), interval, offset).tolist() == exact


@pytest.mark.parametrize(("contour", "levels"), [(ts.isolines, [50]), (ts.isobands, [50, np.inf])])
def test_each_raster_of_a_stack_is_simplified_alone_and_keeps_its_number(contour, levels):
    stack = np.stack([hills(30, 30, seed) for seed in range(4)])
    found = contour(stack, levels)
    alone = [ts.simplify(contour(raster, levels), 1) for raster in stack]
    numbers = np.repeat(np.arange(4), [len(some) for some in alone])
    expected = type(found).concatenate(alone)
    shuffled = np.random.default_rng(1).permutation(len(found))
    assert_same(ts.simplify(found, 1).coords, expected.coords)
    assert_same(ts.simplify(found.take(shuffled), 1).coords, expected.take(shuffled).coords)
    assert_same(ts.simplify(found, 1).columns()["raster"], numbers)
    halves = [found.take(shuffled[:3]), found.take(shuffled).take(slice(3, None))]
    assert_same(type(found).concatenate(halves).columns()["raster"], numbers[shuffled])
    assert "raster" not in expected.columns()


@pytest.mark.parametrize("contour", [ts.isolines, ts.isobands])
def test_a_stack_is_its_rasters_one_after_another(contour):
    stack = np.stack([hills(12, 15, seed) for seed in range(4)])
    for view in (stack, stack[::2], stack[:, 1:], stack[:, :, 2:], stack[::-1, ::-1]):
        found = contour(view, [40, 60])
        for raster, first, last in zip(
            view, found.raster_offsets[:-1], found.raster_offsets[1:], strict=True
        ):
            own = replace(found, raster_offsets=None).take(slice(first, last))
            assert_same(own, contour(raster, [40, 60]))
        assert ts.value_range(view) == (view.min(), view.max())


def test_results_can_be_pickled():
    bands = ts.isobands(hills(20, 20), [30, 60])
    assert_same(pickle.loads(pickle.dumps(bands)), bands)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"z": [1, 2, 3], "levels": 1}, "z has shape"),
        ({"z": PEAK}, "either levels or an interval"),
        ({"z": PEAK, "levels": [1.0], "interval": 1}, "either levels or an interval"),
        ({"z": PEAK, "levels": [1, np.nan]}, "level 1 is"),
        ({"z": PEAK, "levels": [[1, 2]]}, "levels has shape"),
        ({"z": PEAK, "interval": 0}, "interval"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(ts.InvalidInput, match=message):
        ts.isolines(**arguments)


def test_a_stream_gives_the_bytes_of_a_whole_run(tmp_path):
    z = hills(300, 80)
    z.astype(">i2").tofile(tmp_path / "z")
    on_disk = np.memmap(tmp_path / "z", ">i2", "r", shape=z.shape)
    shares, lines, bands = [], [], []
    stream = ts.RasterStream(
        on_disk, nodata=50, memory=200_000, spill_folder=tmp_path, progress=shares.append
    )
    stream.isolines(lines.append, interval=10)
    stream.isobands(bands.append, [20, 40, 60])
    assert min(len(lines), len(bands)) > 1
    assert shares[-1] == 1
    assert_same(ts.Lines.concatenate(lines), ts.isolines(z, interval=10, nodata=50))
    assert_same(ts.Bands.concatenate(bands), ts.isobands(z, [20, 40, 60], nodata=50))


def test_what_a_stream_s_callbacks_raise_reaches_the_caller():
    class Unreadable:
        shape = (9, 9)

        def __getitem__(self, rows):
            if rows.stop > 0:
                raise OSError("bad sector")
            return np.empty((0, 9))

    with pytest.raises(OSError, match="bad sector"):
        ts.RasterStream(Unreadable()).isolines(print, 1)
    with pytest.raises(ZeroDivisionError):
        ts.RasterStream(hills(9, 9)).isolines(lambda batch: 1 / 0, 60)
