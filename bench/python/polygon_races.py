"""The polygon calls, beside Shapely and earcut."""

from collections.abc import Iterator
from typing import Any

import mapbox_earcut
import numpy as np
import shapely
import shapely.ops
from inputs import rings_in_a_row, rough_radii
from numpy.typing import NDArray
from race import ONE_THREAD, Race

import transect as ts

ELL = np.array([[[0.0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]]) - 0.6


def our_area(polygons: ts.Polygons) -> float:
    return float(ts.areas(polygons).sum())


def their_area(geometries: Any) -> float:
    return float(np.sum(shapely.area(geometries)))


def races(large: bool) -> Iterator[Race]:
    rings = rings_in_a_row(rough_radii(2000, 100)) if large else ELL
    size = f"{len(rings):,} of {rings.shape[1]} vertices"
    geometries = shapely.polygons(rings)
    polygons = ts.Polygons.from_shapely(geometries)
    one = ONE_THREAD

    def beside(call: str, run: Any, peer: str, peer_run: Any, tolerance: float = 1e-9) -> Race:
        """For calls that make polygons."""
        return Race(call, size, run, our_area, f"Shapely {peer}", peer_run, their_area, tolerance)

    def fact(call: str, run: Any, peer: str, peer_run: Any) -> Race:
        return Race(call, size, run, np.sum, f"Shapely `{peer}`", peer_run, np.sum)

    ends = np.array([rings.shape[1]], np.uint32)
    ring_list = list(rings)
    yield Race(
        "triangulate",
        size,
        lambda: ts.triangulate(polygons, context=one),
        len,
        "mapbox-earcut",
        lambda: [mapbox_earcut.triangulate_float64(ring, ends) for ring in ring_list],
        lambda corners: sum(map(len, corners)) / 3,
    )
    yield beside(
        "decompose, Delaunay",
        lambda: ts.decompose(polygons, "triangles", delaunay=True, context=one),
        "`constrained_delaunay_triangles`",
        lambda: shapely.constrained_delaunay_triangles(geometries),
    )
    yield beside(
        "decompose, simple",
        lambda: ts.decompose(polygons, "simple", context=one),
        "`make_valid`",
        lambda: shapely.make_valid(geometries),
    )
    for into in ("monotone", "convex"):
        yield Race(
            f"decompose, {into}", size, lambda i=into: ts.decompose(polygons, i, context=one)
        )
    for plain in (True, False):
        yield beside(
            "simplify, plain" if plain else "simplify",
            lambda plain=plain: ts.simplify(polygons, 0.05, plain=plain, context=one),
            "`simplify`",
            lambda plain=plain: shapely.simplify(geometries, 0.05, preserve_topology=not plain),
            0.01,
        )
    yield Race("smooth", size, lambda: ts.smooth(polygons, 0.05, context=one))
    yield beside(
        "inflate",
        lambda: ts.inflate(polygons, 0.05, context=one),
        "`buffer`",
        lambda: shapely.buffer(geometries, 0.05, join_style="mitre"),
        0.01,
    )
    blade = (-9.0, 0.1, 5.0 * len(rings), 0.1)
    line = shapely.linestrings(np.reshape(blade, (2, 2)))
    yield beside(
        "cut",
        lambda: ts.cut(polygons, blade, context=one),
        "`split`",
        lambda: [shapely.ops.split(geometry, line) for geometry in geometries],
    )
    yield beside(
        "transformed",
        lambda: ts.transformed(polygons, (2.0, 0.0, 0.0, 0.0, 2.0, 0.0), context=one),
        "`transform`",
        lambda: shapely.transform(geometries, lambda coords: 2 * coords),
    )
    shells = shapely.get_exterior_ring(geometries)
    yield fact(
        "signed_areas",
        lambda: ts.signed_areas(polygons, context=one),
        "area",
        lambda: shapely.area(geometries),
    )
    # `areas` is that of the region, which Shapely's is only for a valid polygon.
    yield fact(
        "areas",
        lambda: ts.areas(polygons, context=one),
        "area(make_valid)",
        lambda: shapely.area(shapely.make_valid(geometries)),
    )
    # Shapely found its boxes when it made the geometries, so NumPy is the peer that reads vertices.
    coords, starts = polygons.coords, polygons.ring_offsets[:-1]
    yield Race(
        "bounds",
        size,
        lambda: ts.bounds(polygons, context=one),
        np.sum,
        "NumPy `reduceat`",
        lambda: (np.minimum.reduceat(coords, starts), np.maximum.reduceat(coords, starts)),
        np.sum,
    )
    yield fact(
        "bounds",
        lambda: ts.bounds(polygons, context=one),
        "bounds",
        lambda: shapely.bounds(geometries),
    )
    yield fact(
        "windings",
        lambda: ts.windings(polygons, context=one),
        "is_ccw",
        lambda: shapely.is_ccw(shells),
    )
    yield Race(
        "inspect",
        size,
        lambda: ts.inspect(polygons, context=one),
        lambda classes: classes.simple.sum(),
        "Shapely `is_valid`",
        lambda: shapely.is_valid(geometries),
        np.sum,
    )
    yield Race("extreme_vertices", size, lambda: ts.extreme_vertices(polygons, context=one))
    near = rings[:, 0] - [0.2, 0.1] if large else np.zeros((1, 2))
    x, y = near.T
    yield fact(
        "contains",
        lambda: ts.contains(polygons, near, context=one),
        "intersects_xy",
        lambda: shapely.intersects_xy(geometries, x, y),
    )
    yield from point_queries(polygons, geometries, 200_000 if large else 1)
    yield Race(
        "Polygons.from_shapely",
        size,
        lambda: ts.Polygons.from_shapely(geometries),
        lambda found: len(found.coords),
        "Shapely `to_ragged_array`",
        lambda: shapely.to_ragged_array(geometries)[1],
    )
    arrays = polygons.coords, (polygons.ring_offsets, polygons.polygon_offsets)
    yield Race(
        "Polygons.to_shapely",
        size,
        polygons.to_shapely,
        their_area,
        "Shapely `from_ragged_array`",
        lambda: shapely.from_ragged_array(shapely.GeometryType.POLYGON, *arrays),
        their_area,
    )


def point_queries(polygons: ts.Polygons, geometries: Any, count: int) -> Iterator[Race]:
    low, high = np.reshape(shapely.total_bounds(geometries), (2, 2))
    spots = np.random.default_rng(2).uniform(low, high, (count, 2))
    index, tree = ts.PolygonIndex(polygons, context=ONE_THREAD), shapely.STRtree(geometries)
    points = shapely.points(spots)
    size = f"{count:,} × {len(polygons):,}"

    def inside() -> NDArray[Any]:
        return tree.query(points, "intersects")[0]

    yield Race(
        "PolygonIndex.locate",
        size,
        lambda: index.locate(spots),
        lambda found: np.count_nonzero(found >= 0),
        "Shapely `STRtree`",
        inside,
    )
    yield Race(
        "PolygonIndex.containing",
        size,
        lambda: index.containing(spots),
        len,
        "Shapely `STRtree`",
        inside,
    )
