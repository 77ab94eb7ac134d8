import json
import os
import shutil
import signal

import dask.array as da
import numpy as np
import pyarrow.parquet
import pytest
import shapely
import xarray
from dask.callbacks import Callback
from distributed import Client, LocalCluster
from samples import SQUARE, assert_same, hills, lattice_segments

import transect as ts
import transect.dask as td

LEVELS = [20, 40, 50, 70]
NORTH_UP = ts.GeoTransform.from_gdal((-72, 1 / 1200, 0, 45, 0, -1 / 1200))
BOTH = pytest.mark.parametrize("name", ["isolines", "isobands"])


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    cluster = LocalCluster(n_workers=2, **options)
    with cluster, Client(cluster, set_as_default=False) as connected:
        yield connected


@BOTH
@pytest.mark.parametrize(
    "chunks",
    [(9, 11), (-1, 5), (7, -1), (-1, -1), ((1, 0, 1, 24, 1), (29, 1, 1))],
    ids=str,
)
def test_any_chunks_give_the_bytes_of_one_machine(name, chunks):
    z = np.random.default_rng(1).integers(-1, 9, (27, 31)).astype(np.int16)
    options = {"levels": [1, 4, 5, 7], "nodata": -1, "transform": NORTH_UP}
    found = getattr(td, name)(da.from_array(z, chunks), **options)
    assert_same(found.compute(scheduler="sync"), getattr(ts, name)(z, **options))


@pytest.mark.parametrize("seed", [9, 215])
def test_a_hole_finds_its_shell_beside_the_remains_of_other_bands(seed):
    random = np.random.default_rng(seed)
    z = np.minimum(random.integers(0, 7, (60, 60)), 3).astype(float)
    z[random.random(z.shape) < 0.02] = np.nan
    levels = [0, 0.5, 1.5, 2.5, 9]
    found = td.isobands(da.from_array(z, 30), levels).compute(scheduler="sync")
    assert_same(found, ts.isobands(z, levels))


@BOTH
def test_awkward_rasters(name):
    z = hills(20, 20)
    for raster in (np.ma.masked_equal(z.astype("i1"), 50), z.astype(">i8").T, z[:1], z * np.nan):
        found = getattr(td, name)(da.from_array(raster, 8), interval=10)
        expected = getattr(ts, name)(raster, interval=10)
        assert_same(found.compute(scheduler="sync"), expected)
        assert_same(getattr(ts, name)(da.from_array(raster, 8), interval=10), expected)


@BOTH
def test_chunks_can_be_contoured_on_a_gpu(gpu, name):
    z = hills(30, 30)
    found = getattr(td, name)(da.from_array(z, 16), LEVELS, context=gpu)
    assert_same(found.compute(scheduler="sync"), getattr(ts, name)(z, LEVELS))
    assert gpu.last_backend == "cuda"


class OnGpu:
    """As much of CuPy's array as a chunk needs. Its samples can be had only through DLPack."""

    def __init__(self, samples, gpu):
        self._samples, self._gpu = samples, gpu
        self._on_card = ts.to_device(samples, context=gpu)
        self.__dlpack__ = self._on_card.__dlpack__
        self.__dlpack_device__ = self._on_card.__dlpack_device__

    def __getitem__(self, index):
        return OnGpu(self._samples[index], self._gpu)

    def copy(self):
        return self

    def __array_function__(self, function, types, arguments, options):
        return OnGpu(function([array._samples for array in arguments[0]], **options), self._gpu)


@BOTH
def test_chunks_on_a_gpu_stay_there(gpu, name, monkeypatch):
    z = hills(30, 30) // 10 * 10
    chunks = da.from_array(z, 7).map_blocks(lambda some: OnGpu(some, gpu), meta=z[:0, :0])
    monkeypatch.setattr(ts.DeviceArray, "to_host", lambda _: pytest.fail("a chunk was copied"))
    found = getattr(td, name)(chunks, [30, 40, 60], context=gpu)
    assert_same(found.compute(scheduler="sync"), getattr(ts, name)(z, [30, 40, 60]))


@BOTH
def test_cupy_chunks_on_cuda(cuda, name):
    cupy = pytest.importorskip("cupy")
    z = hills(90, 70)
    found = getattr(td, name)(da.from_array(z, 32).map_blocks(cupy.asarray), interval=10)
    assert_same(found.compute(), getattr(ts, name)(z, interval=10))


def test_bad_arguments_are_refused_at_once():
    z = da.zeros((9, 9), chunks=3)
    with pytest.raises(ts.InvalidInput, match="level 0"):
        td.isolines(z, [np.nan])
    with pytest.raises(ts.InvalidInput, match="unknown size"):
        td.isolines(z[z[:, 0] > 0], 1)
    with pytest.raises(ts.InvalidInput, match="b has 8 rows, not 9"):
        td.classify(z[:, :4], z[1:, :4])


@BOTH
def test_a_cluster_contours_real_terrain_exactly(client, shared, name):
    z = np.fromfile(shared / "data/rasters/N22W160.hgt", ">i2").reshape(1201, 1201)
    coords = {"y": np.linspace(23, 22, 1201), "x": np.linspace(-160, -159, 1201)}
    raster = xarray.DataArray(z, coords, ("y", "x"))
    levels = np.arange(0, 1700, 100)
    found = getattr(td, name)(raster.chunk({"y": 350, "x": 250}), levels, nodata=-32768)
    assert_same(found.compute(scheduler=client), getattr(ts, name)(raster, levels, nodata=-32768))


def test_finished_shapes_stay_where_they_were_made(client):
    z = da.from_array(hills(600, 600), 300)
    lines = td.isolines(z, [75, 85]).persist(scheduler=client)
    sizes = lines.map(len).compute(scheduler=client)
    assert len(sizes) == lines.npartitions == 7
    in_chunks, in_joins = sorted(sizes)[3:], sorted(sizes)[:3]
    assert 0 < 10 * sum(in_joins) < sum(in_chunks)


def test_joins_carry_ends_but_no_vertices():
    z = hills(600, 600)
    sizes = []

    def note_size(key, result, *_):
        if key[0].startswith(("ends", "outcomes")):
            sizes.append(result.nbytes)

    with Callback(posttask=note_size):
        lines = td.isolines(da.from_array(z, 300), 50).compute(scheduler="sync")
    assert 0 < 50 * sum(sizes) < lines.coords.nbytes


def test_batches_and_rays_map_over_chunks(client):
    a, b = lattice_segments(500, 1), lattice_segments(500, 2).astype(np.float32)
    chunked = da.from_array(a, (120, 2))
    which = np.arange(500) % 3
    squares = [SQUARE, SQUARE + 2]
    walls = ts.Walls(a[:20])
    for lazy, expected in [
        (td.classify(chunked, da.from_array(b, 77)), ts.classify(a, b)),
        (td.intersect(chunked, b.reshape(-1, 2, 2)), ts.intersect(a, b)),
        (td.clip(chunked, squares, which), ts.clip(a, squares, which)),
        (td.raycast(walls, chunked, ignore=which), walls.raycast(a, ignore=which)),
        (td.any_hit(walls, chunked, start=0.5), walls.any_hit(a, start=0.5)),
        (td.sweep(walls, chunked, 0.25, ignore=which), walls.sweep(a, 0.25, ignore=which)),
        (td.sweep(walls, chunked, which / 8), walls.sweep(a, which / 8)),
        (
            td.nearest(walls, chunked[:, :2], max_distance=0.5),
            walls.nearest(a[:, :2], max_distance=0.5),
        ),
    ]:
        assert lazy.npartitions == 5
        found, expected = lazy.compute(scheduler=client), np.asarray(expected)
        for field in expected.dtype.names or [...]:
            assert_same(found[field], expected[field])


def test_pairs_matrices_and_regions_keep_their_numbers_over_chunks(client):
    points = np.random.default_rng(1).uniform(-1, 9, (50, 2))
    chunked = da.from_array(points, (20, 1))
    walls, index = ts.Walls(lattice_segments(6, 1)), ts.PolygonIndex([SQUARE, SQUARE + 2])
    for lazy, expected in [
        (td.within(walls, chunked, 1), walls.within(points, 1)),
        (td.join(walls, da.hstack([chunked, -chunked])), walls.join(np.c_[points, -points])),
        (td.join(index, chunked[:, None] + SQUARE), index.join(points[:, None] + SQUARE)),
        (td.visibility(walls, chunked, radius=0.2), walls.visibility(points, radius=0.2)),
        (td.visibility(index, chunked, points[:7]), index.visibility(points, points[:7])),
    ]:
        np.testing.assert_array_equal(lazy.compute(scheduler=client), expected)
    regions = td.visible_from(walls, chunked).compute(scheduler=client)
    assert len(regions) == 3
    assert_same(ts.Pieces.concatenate(regions), walls.visible_from(points))
    with pytest.raises(ts.InvalidInput, match="distance"):
        td.within(walls, chunked, -1)


def test_geoparquet_holds_every_bit(client, tmp_path):
    z = hills(60, 60)
    folder = tmp_path / "bands"
    bands = td.isobands(da.from_array(z, 25), LEVELS, transform=NORTH_UP)
    files = bands.to_parquet(folder, crs="EPSG:4326", scheduler=client)
    assert sorted(tmp_path.rglob("*")) == [folder, *files]
    table = pyarrow.parquet.read_table(folder)
    expected = ts.isobands(z, LEVELS, transform=NORTH_UP)
    rows = zip(expected.low, expected.high, shapely.to_wkb(expected.to_shapely()), strict=True)
    assert sorted(tuple(row.values()) for row in table.to_pylist()) == sorted(rows)
    geo = json.loads(pyarrow.parquet.read_schema(files[0]).metadata[b"geo"])
    assert geo["columns"]["geometry"]["crs"]["id"] == {"authority": "EPSG", "code": 4326}


def test_old_files_go_only_when_asked_and_only_after_success(tmp_path):
    z = da.from_array(hills(20, 20), 10)
    old = td.isolines(z, 50).to_parquet(tmp_path / "out", scheduler="sync")
    with pytest.raises(FileExistsError):
        td.isolines(z, 50).to_parquet(tmp_path / "out")
    broken = td.isolines(z.map_blocks(lambda block: 1 // 0, meta=z._meta), 50)
    with pytest.raises(ZeroDivisionError):
        broken.to_parquet(tmp_path / "out", overwrite=True, scheduler="sync")
    assert sorted(tmp_path.rglob("*"))[1:] == old
    new = td.isolines(z.rechunk(-1), 50).to_parquet(
        tmp_path / "out", overwrite=True, scheduler="sync"
    )
    assert sorted(tmp_path.rglob("*"))[1:] == new == old[:1]


@pytest.mark.parametrize("failing", range(4))
def test_parts_that_are_half_replaced_are_unreadable_and_put_back(tmp_path, monkeypatch, failing):
    z, folder = hills(20, 20), tmp_path / "out"
    [old] = td.isolines(z, 50).to_parquet(folder, scheduler="sync")
    content = old.read_bytes()
    moves, move = iter(range(99)), shutil.move

    def move_or_stop(source, target):
        with pytest.raises(pyarrow.ArrowInvalid):
            pyarrow.parquet.read_table(folder)
        if next(moves) == failing:
            raise KeyboardInterrupt
        move(source, target)

    monkeypatch.setattr(shutil, "move", move_or_stop)
    new = td.isolines(da.from_array(z, (10, 20)), 40)
    with pytest.raises(KeyboardInterrupt):
        new.to_parquet(folder, overwrite=True, scheduler="sync")
    assert sorted(tmp_path.rglob("*")) == [folder, old]
    assert old.read_bytes() == content


def test_a_worker_may_die_midway(client, tmp_path):
    z = hills(200, 200)

    def read_or_die(block, block_id):
        """Once most chunks have been read, the first worker to notice kills itself."""
        (tmp_path / f"read-{block_id}").touch()
        if len(list(tmp_path.glob("read-*"))) > 18:
            try:
                (tmp_path / "died").touch(exist_ok=False)
            except FileExistsError:
                return block
            os.kill(os.getpid(), signal.SIGKILL)
        return block

    before = set(client.run(os.getpid).values())
    raster = da.from_array(z, 40).map_blocks(read_or_die, meta=z[:0, :0])
    assert_same(td.isobands(raster, LEVELS).compute(scheduler=client), ts.isobands(z, LEVELS))
    assert (tmp_path / "died").exists()
    assert len(before - set(client.run(os.getpid).values())) == 1


def test_segment_distances_chunk_by_chunk():
    a = np.array([[0, 0, 4, 0], [0, 0, 4, 4], [0, 0, np.nan, 0]], np.float32)
    b = np.array([[7, 4, 9, 9], [0, 4, 4, 0], [1, 1, 2, 2]], np.float32)
    found = td.segment_distances(da.from_array(a, (2, 4)), da.from_array(b, (2, 4))).compute()
    assert_same(found, np.array([5, 0, np.nan], np.float32))


def test_distance_field_in_strips_has_the_same_values_and_contours():
    ring = ts.regular_polygon(3, 7)
    expected = ts.distance_field(ring, bounds=(-4, -4, 4, 4), cell=0.1)
    field = td.distance_field(ring, bounds=(-4, -4, 4, 4), cell=0.1, chunk_rows=33)
    assert field.values.chunks == ((33, 33, 14), (80,))
    assert np.array_equal(field, expected)
    assert np.array_equal(
        td.isolines(field, [0.5]).compute().coords, ts.isolines(expected, [0.5]).coords
    )
