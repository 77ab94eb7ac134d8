"""Hard input beside ordinary input. Each gives calls by name, and the items that each handles."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from inputs import fractal, rings_in_a_row, rough_radii, segments
from numpy.typing import NDArray
from race import ONE_THREAD

import transect as ts

Calls = dict[str, tuple[Callable[[], object], int]]
Cases = Iterator[tuple[str, Calls, Calls]]  # A name, the hard calls and the ordinary ones.

FAR = 1e9
SEGMENTS = 200_000
HEXAGON = np.array([[3, 1], [5, 1], [7, 4], [5, 7], [3, 7], [1, 4]]) / 8


def segment_calls(move: Callable[[NDArray[Any]], NDArray[Any]], dtype: str) -> Calls:
    """`move` changes the random batches."""
    a, b, short, walls = (
        move(segments(SEGMENTS, length, seed).astype(float)).astype(dtype)
        for seed, length in enumerate([0.5, 0.5, 0.002, 0.002])
    )
    low, high = np.quantile(a, [0.1, 0.9])
    hexagon = ts.ConvexPolygons((low + (high - low) * HEXAGON).astype(dtype))
    index = ts.Walls(walls, context=ONE_THREAD)
    calls = {
        "classify": lambda: ts.classify(a, b, context=ONE_THREAD),
        "intersect": lambda: ts.intersect(a, b, context=ONE_THREAD),
        "clip": lambda: ts.clip(a, hexagon, context=ONE_THREAD),
        "join": lambda: ts.join(short, walls, context=ONE_THREAD),
        "Walls.raycast": lambda: index.raycast(short),
    }
    return {name: (call, SEGMENTS) for name, call in calls.items()}


def on_lattice(batch: NDArray[Any]) -> NDArray[Any]:
    """The segments are two to four steps long."""
    return np.round(batch * min(4 / np.hypot(*(batch[0, 2:] - batch[0, :2])), 1000))


def in_clusters(batch: NDArray[Any]) -> NDArray[Any]:
    """Each of 16 vertical strips shrinks by a factor of its own, from 1 to 180."""
    strip = np.floor(8 * (batch[:, :1] + batch[:, 2:3]))
    return strip / 16 + (batch - strip / 16) * 2 ** (-strip / 2)


def segment_cases() -> Cases:
    single, double = (segment_calls(lambda batch: batch, dtype) for dtype in ("f4", "f8"))
    yield "Float64", double, single
    yield "On a lattice", segment_calls(on_lattice, "f4"), single
    yield "Clustered", segment_calls(in_clusters, "f4"), single
    yield "Far from the origin", segment_calls(lambda batch: batch + FAR, "f8"), double


def raster_calls(z: NDArray[Any], levels: Any, per_vertex: bool = False, **options: Any) -> Calls:
    calls = {
        "isolines": lambda: ts.isolines(z, levels, context=ONE_THREAD, **options),
        "isobands": lambda: ts.isobands(z, levels, context=ONE_THREAD, **options),
    }
    return {
        name: (call, len(call().coords) if per_vertex else z.size) for name, call in calls.items()
    }


def raster_cases() -> Cases:
    z = (5 * fractal(1024)).astype(np.float32)
    levels = np.arange(-10.0, 10)
    ordinary = raster_calls(z, levels)
    yield "Float64", raster_calls(z.astype(float), levels), ordinary
    yield "On a lattice", raster_calls(np.floor(z), levels), ordinary
    far = ts.GeoTransform(x0=FAR, y0=FAR)
    yield "Far from the origin", raster_calls(z, levels, transform=far), ordinary
    thin = np.vstack(np.hsplit(z, 256))
    yield "4 columns", raster_calls(thin, levels), ordinary
    yield "4 rows", raster_calls(thin.T.copy(), levels), ordinary
    many = raster_calls(z[:256, :256], np.linspace(-10, 10, 2000), per_vertex=True)
    yield "2,000 levels, per vertex", many, raster_calls(z, levels, per_vertex=True)


def polygon_calls(rings: NDArray[Any], unit: float = 1) -> Calls:
    """`unit` is about the radius of a ring of 100."""
    polygons = ts.Polygons(
        rings.reshape(-1, 2), np.arange(len(rings) + 1) * rings.shape[1], np.arange(len(rings) + 1)
    )
    x, y = rings[0].mean(axis=0)
    options = {"context": ONE_THREAD}
    calls = {
        "bounds": lambda: ts.bounds(polygons, **options),
        "areas": lambda: ts.areas(polygons, **options),
        "triangulate": lambda: ts.triangulate(polygons, **options),
        "decompose, convex": lambda: ts.decompose(polygons, "convex", **options),
        "simplify": lambda: ts.simplify(polygons, 0.05 * unit, **options),
        "smooth": lambda: ts.smooth(polygons, 0.05 * unit, **options),
        "inflate": lambda: ts.inflate(polygons, 0.05 * unit, **options),
        "cut": lambda: ts.cut(polygons, (x, y + 0.1 * unit, x + 1, y + 0.1 * unit), **options),
    }
    return {name: (call, len(polygons.coords)) for name, call in calls.items()}


def polygon_cases() -> Cases:
    radii = rough_radii(5000, 100)
    rings = rings_in_a_row(radii)
    ordinary = polygon_calls(rings)
    yield "On a lattice", polygon_calls(np.round(16 * rings), 16), ordinary
    sizes = 2.0 ** -(np.arange(len(rings)) % 16)[:, None]
    yield "Clustered", polygon_calls(rings_in_a_row(radii * sizes)), ordinary
    yield "Far from the origin", polygon_calls(rings + FAR), ordinary
    one_ring = rings_in_a_row(len(radii) + radii.reshape(1, -1))
    yield "One ring of 500,000", polygon_calls(one_ring), ordinary
    yield "A million rings of 4", polygon_calls(rings_in_a_row(np.ones((10**6, 4)))), ordinary


def spiral_cases() -> Cases:
    ordinary = polygon_calls(rings_in_a_row(rough_radii(5000, 100)))
    for count in (200_000, 2_000_000):
        angle = 0.1 * np.arange(count)
        calls = polygon_calls(np.c_[angle * np.cos(angle), angle * np.sin(angle)][None], 10)
        chosen = {name: calls[name] for name in ("simplify", "smooth")}
        yield f"A spiral of {count:,} that crosses itself", chosen, ordinary


FAMILIES = segment_cases, raster_cases, polygon_cases, spiral_cases
