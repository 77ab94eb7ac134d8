"""Contours, clips and collision queries of arrays that are spread over a Dask cluster.

Needs the `dask` extra. Calls build a graph; nothing runs until its result is asked for.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import dask
import dask.array as da
import dask.bag
import numpy as np
from numpy.typing import NDArray

from . import _clip, _contours, _pairs, _regions
from ._arguments import AnyArray, box_about, host_numbers
from ._chunk_graph import ContourJob, Partition, RegionJob, trace_chunks
from ._clip import ConvexPolygons
from ._context import Context
from ._device import on_host
from ._distance_field import DistanceField, field_arguments, strip
from ._errors import InvalidInput
from ._grids import GeoTransform, Grid, even_transform, grid_of
from ._indexes import PolygonIndex
from ._options import whole
from ._partitioned import Partitioned
from ._polygons import AnyPolygons, AnyShapes, Fill
from ._rasters import samples_of
from ._regions import Regions
from ._shapes import Bands, Lines, Pieces
from ._walls import Walls, is_one_number

__all__ = [
    "Partitioned",
    "any_hit",
    "classify",
    "clip",
    "distance_field",
    "intersect",
    "isobands",
    "isolines",
    "join",
    "nearest",
    "raycast",
    "regions",
    "segment_distances",
    "sweep",
    "value_range",
    "visibility",
    "visible_from",
    "within",
]


def isolines(
    z: Any,
    levels: AnyArray | None = None,
    *,
    interval: float | None = None,
    offset: float = 0,
    nodata: float | None = None,
    transform: GeoTransform | None = None,
    x: AnyArray | None = None,
    y: AnyArray | None = None,
    period: float | None = None,
    extend: bool = False,
    context: Context | None = None,
) -> Partitioned[Lines]:
    """`transect.isolines` of a chunked Dask array or xarray. Lines come out whole.

    An `interval` first reads the raster, to find its range. Without a `context`, each chunk runs on
    its worker's GPU if there is one, and otherwise on one thread. `x` and `y` are brought to
    the client and checked there.
    """
    layout = transform, x, y, period, extend
    return Partitioned(_contour(z, levels, interval, offset, nodata, layout, context, False))


def isobands(
    z: Any,
    levels: AnyArray | None = None,
    *,
    interval: float | None = None,
    offset: float = 0,
    nodata: float | None = None,
    transform: GeoTransform | None = None,
    x: AnyArray | None = None,
    y: AnyArray | None = None,
    period: float | None = None,
    extend: bool = False,
    context: Context | None = None,
) -> Partitioned[Bands]:
    """`transect.isobands` of a chunked raster, as for `isolines`. Polygons come out whole."""
    layout = transform, x, y, period, extend
    return Partitioned(_contour(z, levels, interval, offset, nodata, layout, context, True))


def regions(
    labels: Any,
    *,
    nodata: float | None = None,
    transform: GeoTransform | None = None,
    context: Context | None = None,
) -> Partitioned[Regions]:
    """`transect.regions` of a chunked label image, as for `isolines`. Polygons come out whole."""
    image, nodata = _chunked_raster("labels", labels, nodata)
    transform = even_transform(labels, image.shape, transform)
    call = partial(_regions.regions, nodata=nodata, transform=transform)
    call(np.empty((0, 0), image.dtype))  # An image without pixels shows bad arguments at once.
    if min(image.shape) < 2:
        return Partitioned(_in_one_task(partial(call, context=context), image))
    job = RegionJob("regions", nodata, context, transform, image.dtype)
    return Partitioned(trace_chunks(image, job, Grid(transform)))


def value_range(z: Any, *, nodata: float | None = None) -> tuple[float, float] | None:
    """Computes the lowest and highest sample that is not a void, or None if all are."""
    z, nodata = samples_of(z, nodata)
    of_block = dask.delayed(partial(_contours.value_range, nodata=nodata))
    ranges = dask.compute(*map(of_block, _chunked("z", z).to_delayed().flat))
    found = [some for some in ranges if some is not None]
    return (min(low for low, _ in found), max(high for _, high in found)) if found else None


def _contour(
    z: Any,
    levels: AnyArray | None,
    interval: float | None,
    offset: float,
    nodata: float | None,
    layout: tuple[Any, ...],
    context: Context | None,
    bands: bool,
) -> Any:
    raster, nodata = _chunked_raster("z", z, nodata)
    grid = grid_of(z, raster.shape, *layout)
    find_range = partial(value_range, raster, nodata=nodata)
    chosen = _contours.chosen_levels(levels, interval, offset, bands, find_range).copy()
    contour = _contours.isobands if bands else _contours.isolines
    call = partial(contour, levels=chosen, nodata=nodata)
    call(np.empty((0, 0), raster.dtype))  # A raster without cells shows bad arguments at once.
    if min(raster.shape) < 2:
        return _in_one_task(partial(call, **grid._asdict(), context=context), raster)
    return trace_chunks(raster, ContourJob(contour.__name__, nodata, context, chosen), grid)


def _chunked_raster(name: str, value: Any, nodata: float | None) -> tuple[Any, float | None]:
    samples, nodata = samples_of(value, nodata)
    raster = _chunked(name, samples)
    if raster.ndim != 2:
        raise InvalidInput(f"{name} has shape {raster.shape}, not (rows, columns)")
    return raster, nodata


def _in_one_task(call: Callable[[Any], Any], raster: Any) -> Any:
    """For a single row or column, which cannot be cut into chunks that have cells."""
    return dask.bag.from_delayed([dask.delayed(_one_partition)(call, raster)])


def _one_partition(call: Callable[[Any], Any], raster: Any) -> list[Partition]:
    shapes = call(raster).to_host()
    return [Partition(shapes, np.zeros((len(shapes), 4), np.uint64))]


def classify(a: Any, b: Any, *, context: Context | None = None) -> da.Array:
    """`transect.classify`, chunk by chunk."""
    return _by_rows(partial(_pairs.classify, context=context), {}, {"a": a, "b": b})


def intersect(a: Any, b: Any, *, context: Context | None = None) -> da.Array:
    """`transect.intersect`, chunk by chunk, as an array of records."""
    return _by_rows(partial(_pairs.intersect, context=context), {}, {"a": a, "b": b})


def segment_distances(a: Any, b: Any, *, context: Context | None = None) -> da.Array:
    """`transect.segment_distances`, chunk by chunk."""
    return _by_rows(partial(_pairs.segment_distances, context=context), {}, {"a": a, "b": b})


def clip(
    segments: Any,
    polygons: ConvexPolygons | AnyPolygons,
    which: Any = None,
    *,
    context: Context | None = None,
) -> da.Array:
    """`transect.clip`, chunk by chunk, as an array of records. Each worker gets all polygons."""
    checked = polygons if isinstance(polygons, ConvexPolygons) else ConvexPolygons(polygons)
    rows = {"segments": segments, "which": which}
    return _by_rows(partial(_clip.clip, context=context), {"polygons": checked}, rows)


def raycast(walls: Walls, rays: Any, *, start: Any = None, ignore: Any = None) -> da.Array:
    """`Walls.raycast`, chunk by chunk, as an array of records. Each worker gets all walls."""
    return _by_rows(
        Walls.raycast, {"self": walls}, {"rays": rays, "start": start, "ignore": ignore}
    )


def any_hit(walls: Walls, rays: Any, *, start: Any = None, ignore: Any = None) -> da.Array:
    """`Walls.any_hit`, chunk by chunk."""
    return _by_rows(
        Walls.any_hit, {"self": walls}, {"rays": rays, "start": start, "ignore": ignore}
    )


def sweep(
    walls: Walls, rays: Any, radius: Any, *, start: Any = None, ignore: Any = None
) -> da.Array:
    """`Walls.sweep`, chunk by chunk, as an array of records."""
    rows = {"rays": rays, "start": start, "ignore": ignore}
    if is_one_number(radius):
        return _by_rows(partial(Walls.sweep, radius=radius), {"self": walls}, rows)
    return _by_rows(Walls.sweep, {"self": walls}, {**rows, "radius": radius})


def nearest(walls: Walls, points: Any, *, max_distance: float | None = None) -> da.Array:
    """`Walls.nearest`, chunk by chunk, as an array of records."""
    call = partial(Walls.nearest, max_distance=max_distance)
    return _by_rows(call, {"self": walls}, {"points": points})


def visibility(
    index: Walls | PolygonIndex, points: Any, others: Any = None, **options: Any
) -> da.Array:
    """The index's `visibility`, as booleans, in blocks of a chunk of points by one of others.

    The option is the `radius` of `Walls.visibility`.
    """
    rows = _in_whole_rows("points", points)
    columns = rows if others is None else _in_whole_rows("others", others)
    call = partial(type(index).visibility, **options)
    on_blocks = partial(_call_on_blocks, call, ("points", "others", "self"))
    result: da.Array = da.blockwise(
        on_blocks,
        "rc",
        *(rows, "rx", columns, "cy", dask.delayed(index, traverse=False), None),
        concatenate=True,
        meta=on_blocks(_no_rows(rows), _no_rows(columns), index),
        token="transect",
    )
    return result


def within(walls: Walls, queries: Any, distance: float) -> da.Array:
    """`Walls.within`, chunk by chunk, as rows of int64 pairs in chunks of unknown size."""
    return _pairs_by_chunks(partial(Walls.within, distance=distance), walls, "queries", queries)


def join(index: Walls | PolygonIndex, shapes: Any) -> da.Array:
    """The index's `join`, as for `within`. Polygons come as rings, of shape (n, k, 2)."""
    return _pairs_by_chunks(type(index).join, index, "shapes", shapes)


def visible_from(walls: Walls, points: Any, *, bounds: AnyArray | None = None) -> dask.bag.Bag:
    """`Walls.visible_from`, as a bag with the `Pieces` of each chunk. `source` counts all points.

    Without `bounds`, the points are read at once to find them.
    """
    rows = _in_whole_rows("points", points)
    if bounds is None:
        corners = (
            dask.compute(da.nanmin(rows, axis=0), da.nanmax(rows, axis=0)) if len(rows) else ()
        )
        bounds = box_about(on_host(walls._segments), *corners)
    walls.visible_from(_no_rows(rows), bounds=bounds)  # This shows bad arguments at once.
    return dask.bag.from_delayed(_each_chunk(partial(_regions_of_chunk, bounds), walls, rows))


def distance_field(
    shapes: AnyShapes,
    *,
    bounds: AnyArray | None = None,
    cell: float,
    fill: Fill = "even-odd",
    chunk_rows: int | None = None,
    context: Context | None = None,
) -> DistanceField:
    """`transect.distance_field`, whose `values` are a Dask array in strips of `chunk_rows` rows.

    By default a strip has about 16 million pixels. Each strip indexes the shapes again.
    """
    arguments = field_arguments(shapes, bounds, cell, fill)
    empty, rows = strip(arguments, context, 0, 0)
    columns = empty.shape[1]
    step = max(2**24 // columns if chunk_rows is None else whole("chunk_rows", chunk_rows, 31), 1)
    shared = dask.delayed(arguments, traverse=False)
    strips = [
        da.from_delayed(
            dask.delayed(_values_of_strip)(shared, context, first, step),
            (min(step, rows - first), columns),
            meta=empty.values,
        )
        for first in range(0, rows, step)
    ]
    return DistanceField(da.concatenate(strips), empty.transform)


def _values_of_strip(*arguments: Any) -> Any:
    return strip(*arguments)[0].values


def _regions_of_chunk(bounds: AnyArray, walls: Walls, points: Any, first: int) -> list[Pieces]:
    regions = walls.visible_from(points, bounds=bounds)
    regions.source += first
    return [regions]


def _pairs_by_chunks(call: Callable[..., Any], index: Any, name: str, queries: Any) -> da.Array:
    rows = _in_whole_rows(name, queries)
    on_chunk = partial(_pairs_of_chunk, call)
    meta = on_chunk(index, _no_rows(rows), 0)
    chunks = _each_chunk(on_chunk, index, rows)
    result: da.Array = da.concatenate(
        [da.from_delayed(chunk, (np.nan, 2), meta=meta) for chunk in chunks]
    )
    return result


def _pairs_of_chunk(call: Callable[..., Any], index: Any, rows: Any, first: int) -> NDArray[Any]:
    return on_host(call(index, rows).pairs) + np.array([first, 0], np.int64)


def _each_chunk(call: Callable[..., Any], index: Any, rows: Any) -> list[Any]:
    """A task `call(index, chunk, number of its first row)` for each chunk."""
    shared = dask.delayed(index, traverse=False)
    starts = np.cumsum([0, *rows.chunks[0][:-1]]).tolist()
    chunks = zip(rows.to_delayed().flat, starts, strict=True)
    return [dask.delayed(call)(shared, chunk, first) for chunk, first in chunks]


def _in_whole_rows(name: str, value: Any) -> Any:
    array = _chunked(name, value)
    if array.ndim < 2:
        raise InvalidInput(f"{name} has shape {array.shape}, not a row for each item")
    return array.rechunk((array.chunks[0], *array.shape[1:]))


def _no_rows(array: Any) -> NDArray[Any]:
    return np.empty((0, *array.shape[1:]), array.dtype)


def _chunked(name: str, value: Any) -> Any:
    if not isinstance(value, da.Array):
        return da.from_array(value if hasattr(value, "shape") else host_numbers(name, value))
    if np.isnan(value.shape).any():
        raise InvalidInput(f"{name} has chunks of unknown size; call compute_chunk_sizes() on it")
    return value


def _by_rows(call: Callable[..., Any], shared: dict[str, Any], rows: dict[str, Any]) -> da.Array:
    """Maps a call over arrays with a row for each item, in the chunks of the first."""
    arrays = {name: _chunked(name, value) for name, value in rows.items() if value is not None}
    first = _in_whole_rows(*next(iter(arrays.items())))
    arguments: list[Any] = []
    no_rows = []
    for number, (name, array) in enumerate(arrays.items()):
        if array.ndim == 0:
            array = da.broadcast_to(array, first.shape[:1])
        if len(array) != len(first):
            raise InvalidInput(f"{name} has {len(array)} rows, not {len(first)}")
        others = [f"{number}.{axis}" for axis in range(1, array.ndim)]
        arguments += [array.rechunk((first.chunks[0], *array.shape[1:])), ("row", *others)]
        no_rows.append(_no_rows(array))
    for value in shared.values():
        arguments += [dask.delayed(value, traverse=False), None]
    on_blocks = partial(_call_on_blocks, call, (*arrays, *shared))
    meta = on_blocks(*no_rows, *shared.values())
    result: da.Array = da.blockwise(
        on_blocks, ("row",), *arguments, concatenate=True, meta=meta, token="transect"
    )
    return result


def _call_on_blocks(call: Callable[..., Any], names: tuple[str, ...], *values: Any) -> NDArray[Any]:
    result = call(**dict(zip(names, values, strict=True)))
    return np.asarray(result.to_host() if hasattr(result, "to_host") else result)
