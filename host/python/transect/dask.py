"""Contours, clips and ray casts of arrays that are spread over a Dask cluster.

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

from . import _clip, _contours, _pairs
from ._arguments import AnyArray, host_numbers
from ._chunk_graph import Job, Partition, contour_chunks
from ._clip import ConvexPolygons
from ._context import Context
from ._errors import InvalidInput
from ._partitioned import Partitioned
from ._polygons import AnyPolygons
from ._rasters import GeoTransform, samples_of, transform_of
from ._shapes import Bands, Lines
from ._walls import Walls

__all__ = [
    "Partitioned",
    "any_hit",
    "classify",
    "clip",
    "intersect",
    "isobands",
    "isolines",
    "raycast",
    "segment_distances",
    "value_range",
]


def isolines(
    z: Any,
    levels: AnyArray | None = None,
    *,
    interval: float | None = None,
    offset: float = 0,
    nodata: float | None = None,
    transform: GeoTransform | None = None,
    context: Context | None = None,
) -> Partitioned[Lines]:
    """`transect.isolines` of a chunked Dask array or xarray. Lines come out whole.

    An `interval` first reads the raster, to find its range. Without a `context`, each chunk runs on
    its worker's GPU if there is one, and otherwise on one thread.
    """
    return Partitioned(_contour(z, levels, interval, offset, nodata, transform, context, False))


def isobands(
    z: Any,
    levels: AnyArray | None = None,
    *,
    interval: float | None = None,
    offset: float = 0,
    nodata: float | None = None,
    transform: GeoTransform | None = None,
    context: Context | None = None,
) -> Partitioned[Bands]:
    """`transect.isobands` of a chunked raster, as for `isolines`. Polygons come out whole."""
    return Partitioned(_contour(z, levels, interval, offset, nodata, transform, context, True))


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
    transform: GeoTransform | None,
    context: Context | None,
    bands: bool,
) -> Any:
    transform = transform_of(z, transform)
    z, nodata = samples_of(z, nodata)
    raster = _chunked("z", z)
    if raster.ndim != 2:
        raise InvalidInput(f"z has shape {raster.shape}, not (rows, columns)")
    find_range = partial(value_range, raster, nodata=nodata)
    chosen = _contours.chosen_levels(levels, interval, offset, bands, find_range).copy()
    # A raster without cells shows bad arguments at once.
    contour = _contours.isobands if bands else _contours.isolines
    nothing = contour(np.empty((0, 0), raster.dtype), chosen, nodata=nodata, transform=transform)
    if min(raster.shape) < 2:
        return dask.bag.from_sequence([Partition(nothing, np.empty((0, 4), np.uint64))])
    return contour_chunks(raster, Job(bands, chosen, raster.shape, nodata, transform, context))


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


def _chunked(name: str, value: Any) -> Any:
    if not isinstance(value, da.Array):
        return da.from_array(value if hasattr(value, "shape") else host_numbers(name, value))
    if np.isnan(value.shape).any():
        raise InvalidInput(f"{name} has chunks of unknown size; call compute_chunk_sizes() on it")
    return value


def _by_rows(call: Callable[..., Any], shared: dict[str, Any], rows: dict[str, Any]) -> da.Array:
    """Maps a call over arrays with a row for each item, in the chunks of the first."""
    arrays = {name: _chunked(name, value) for name, value in rows.items() if value is not None}
    first = next(iter(arrays.values()))
    if first.ndim < 2:
        raise InvalidInput(f"{next(iter(arrays))} has shape {first.shape}, not (n, 4) or (n, 2, 2)")
    arguments: list[Any] = []
    no_rows = []
    for number, (name, array) in enumerate(arrays.items()):
        if array.ndim == 0:
            array = da.broadcast_to(array, first.shape[:1])
        if len(array) != len(first):
            raise InvalidInput(f"{name} has {len(array)} rows, not {len(first)}")
        others = [f"{number}.{axis}" for axis in range(1, array.ndim)]
        arguments += [array.rechunk((first.chunks[0], *array.shape[1:])), ("row", *others)]
        no_rows.append(np.empty((0, *array.shape[1:]), array.dtype))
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
