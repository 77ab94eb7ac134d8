import collections

import dask.array as da
import numpy as np
import pyarrow.parquet
import pytest
import shapely
import xarray
from samples import assert_same, hills

import transect as ts
import transect.dask as td

NORTH_UP = ts.GeoTransform.from_gdal((500, 30, 0, 900, 0, -30))
CORNERS = ts.GeoTransform.from_gdal((0, 1, 0, 0, 0, 1))


def noise(rows, columns, labels, seed=0):
    return np.random.default_rng(seed).integers(0, labels, (rows, columns), dtype=np.int32)


def nested(side):
    rings = np.minimum(np.arange(side), np.arange(side)[::-1])
    return np.minimum.outer(rings, rings).astype(np.int32) % 2


IMAGES = {
    "two labels": noise(31, 70, 2),
    "mostly one": (noise(40, 135, 10) < 7).astype(np.int32),
    "four labels": noise(25, 29, 4),
    "hills": (hills(50, 66) // 15).astype(np.int32),
    "nested": nested(30),
    "chessboard": np.indices((9, 12), np.int32).sum(axis=0, dtype=np.int32) % 2,
    "row": noise(1, 90, 2),
    "column": noise(40, 1, 2),
    "pixel": np.ones((1, 1), np.int32),
}
EVERY_IMAGE = pytest.mark.parametrize("image", IMAGES.values(), ids=list(IMAGES))
NODATA = pytest.mark.parametrize("nodata", [None, 0])


def test_a_small_image_in_full():
    found = ts.regions([[5, 5, 5], [5, 0, 5], [5, 5, 7]], nodata=0, transform=CORNERS)
    assert found.label.tolist() == [5, 7]
    assert [shape.wkt for shape in found.to_shapely()] == [
        "POLYGON ((0 0, 3 0, 3 2, 2 2, 2 3, 0 3, 0 0), (1 1, 1 2, 2 2, 2 1, 1 1))",
        "POLYGON ((2 2, 3 2, 3 3, 2 3, 2 2))",
    ]
    assert ts.regions([[1]]).coords.min() == -0.5


@NODATA
@EVERY_IMAGE
def test_polygons_are_valid_and_those_of_rasterio(image, nodata):
    features = pytest.importorskip("rasterio.features")
    found = ts.regions(image, nodata=nodata, transform=CORNERS)
    assert shapely.is_valid(found.to_shapely()).all()
    theirs = [(shapely.geometry.shape(s), v) for s, v in features.shapes(image, image != nodata)]

    def in_order(pairs):
        return sorted(pairs, key=lambda pair: (pair[0].bounds, pair[0].area, pair[1]))

    ours = zip(found.to_shapely(), found.label, strict=True)
    for (shape, label), (peer, value) in zip(in_order(ours), in_order(theirs), strict=True):
        assert label == value
        assert shape.equals(shapely.make_valid(peer))


@pytest.mark.parametrize("transform", [CORNERS, NORTH_UP])
@EVERY_IMAGE
def test_neighbours_share_their_edges_and_have_no_spare_vertex(image, transform):
    found = ts.regions(image, transform=transform)
    assert ts.signed_areas(found).sum() == image.size * transform.x_per_column**2
    edges = found.segments().reshape(-1, 2, 2)
    known = {edge.tobytes() for edge in edges}
    lone = np.array([edge for edge in edges if edge[::-1].tobytes() not in known])
    outline = abs(lone[:, 1] - lone[:, 0]).sum()
    assert outline == 2 * sum(image.shape) * transform.x_per_column
    headings = collections.defaultdict(set)
    for start, end in edges.tolist():
        headings[tuple(start)].add(start[0] == end[0])
        headings[tuple(end)].add(start[0] == end[0])
    assert all(len(both) == 2 for both in headings.values())


@NODATA
@EVERY_IMAGE
def test_a_gpu_gives_the_same_bytes(image, nodata, gpu):
    options = {"nodata": nodata, "transform": NORTH_UP}
    for labels in (image, np.stack([image, 0 * image, image[::-1]]).astype("f2")):
        expected = ts.regions(labels, **options, context=ts.Context("cpu"))
        assert_same(ts.regions(labels, **options, context=gpu), expected)
        assert_same(ts.regions(ts.to_device(labels, context=gpu), **options, context=gpu), expected)


@NODATA
@EVERY_IMAGE
def test_streams_and_chunks_give_the_same_bytes(image, nodata, twin):
    options = {"nodata": nodata, "transform": None if nodata is None else NORTH_UP}
    expected = ts.regions(image, **options)
    for context, rows in ((None, 1), (None, 1000), (twin, 7)):
        batches = []
        memory = 512 * rows * image.shape[1]
        ts.RasterStream(image, **options, memory=memory, context=context).regions(batches.append)
        assert_same(ts.Regions.concatenate(batches), expected)
    for context, chunks in ((None, (7, 11)), (None, (1, 60)), (twin, (20, 28))):
        found = td.regions(da.from_array(image, chunks), **options, context=context)
        assert_same(found.compute(scheduler="sync"), expected)


def test_a_stack_gives_each_image_its_own():
    stack = np.stack([noise(9, 11, 3, seed) * (seed != 1) for seed in range(4)])
    found = ts.regions(stack, nodata=0)
    for number, image in enumerate(stack):
        own, expected = found.take(found.raster == number), ts.regions(image, nodata=0)
        assert np.array_equal(own.coords, expected.coords)
        assert np.array_equal(own.label, expected.label)
    assert ts.regions(stack[:0]).raster_offsets.tolist() == [0]
    assert ts.regions(stack[:, :0]).raster_offsets.tolist() == [0] * 5


@pytest.mark.parametrize("dtype", ["?", "i1", "u1", ">i2", "u2", "u4", "i8", "f2", "f4", "f8"])
def test_any_type_and_layout(dtype, twin):
    image = IMAGES["two labels"]
    expected = ts.regions(image[::-1, 2:], nodata=0)
    assert_same(ts.regions(image.astype(dtype)[::-1, 2:], nodata=0), expected)
    assert_same(ts.regions(image.astype(dtype)[::-1, 2:], nodata=0, context=twin), expected)
    assert_same(ts.regions(np.asfortranarray(image[::-1, 2:], dtype), nodata=False), expected)


def test_labels_keep_all_their_bits():
    for row in (np.array([2**63 - 1, 2**63 - 2, -(2**63)]), np.array([2**64 - 1, 2**63, 1], "u8")):
        assert ts.regions(row[None]).label.tolist() == row.tolist()
        assert ts.regions(row[None], nodata=row[0]).label.tolist() == row[1:].tolist()
    assert len(ts.regions(np.array([[0, 255]], "u1"), nodata=-1)) == 2


def test_voids_of_every_kind_are_alike():
    image = IMAGES["four labels"]
    expected = ts.regions(np.where(image < 3, 0, 3), nodata=0)
    assert_same(ts.regions(np.choose(image, [np.nan, np.inf, -0.5, 3]), nodata=-0.5), expected)
    assert_same(ts.regions(np.ma.masked_less(image, 3)), expected)
    assert ts.regions([[0.0, -0.0]]).label.tolist() == [0]


def test_an_xarray_brings_its_place_and_nodata():
    image = IMAGES["four labels"]
    axes = {"y": 885 - 30 * np.arange(25), "x": 515 + 30 * np.arange(29)}
    labels = xarray.DataArray(image, axes, ("y", "x"), attrs={"_FillValue": 2})
    assert_same(ts.regions(labels), ts.regions(image, nodata=2, transform=NORTH_UP))
    with pytest.raises(ts.InvalidInput, match="not evenly spaced"):
        ts.regions(labels.assign_coords(x=np.arange(29) ** 2))


def test_bad_input_is_refused(twin):
    for context in (None, twin):
        with pytest.raises(ts.InvalidInput, match="not a whole number"):
            ts.regions([[1, 1.5]], context=context)
    with pytest.raises(ts.InvalidInput, match=r"labels has shape \(2,\)"):
        ts.regions([1, 2])
    with pytest.raises(ts.InvalidInput, match="no area"):
        ts.regions([[1]], transform=ts.GeoTransform(x_per_column=0))
    with pytest.raises(ts.InvalidInput, match="not x, y, period or extend"):
        ts.RasterStream(np.ones((2, 2)), extend=True).regions(print)


def test_simplified_regions_stay_sealed():
    found = ts.simplify(ts.regions(IMAGES["hills"]), 1.5)
    polygons = found.to_shapely()
    assert np.array_equal(found.label, ts.regions(IMAGES["hills"]).label)
    assert shapely.is_valid(polygons).all()
    whole = shapely.union_all(polygons)
    assert not whole.interiors
    assert whole.area == pytest.approx(shapely.area(polygons).sum())


def test_labels_go_to_parquet(tmp_path):
    image = IMAGES["hills"]
    td.regions(da.from_array(image, 30)).to_parquet(tmp_path / "parts", scheduler="sync")
    labels = pyarrow.parquet.read_table(tmp_path / "parts")["label"].to_pylist()
    assert sorted(labels) == sorted(ts.regions(image).label)
