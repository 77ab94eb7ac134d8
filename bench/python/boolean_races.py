"""Booleans and offsets, beside Shapely (GEOS) and pyclipr (Clipper2)."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyclipr
import pyogrio
import shapely
from inputs import rings_in_a_row, rough_radii
from polygon_races import ELL, our_area, their_area
from race import ONE_THREAD, Race

import transect as ts

SHARED = Path(os.environ.get("TRANSECT_SHARED_DIR", Path(__file__).parents[3] / "shared"))
CLIPPER_SCALE = 1e9  # It rounds to integers.


def beside_shapely(
    call: str, size: str, run: Callable[[], Any], peer_run: Callable[[], Any], within: float = 1e-9
) -> Race:
    return Race(call, size, run, our_area, "Shapely", peer_run, their_area, within)


def beside_clipper(
    call: str, size: str, run: Callable[[], Any], peer_run: Callable[[], Any], within: float = 1e-6
) -> Race:
    def area(rings: list[Any]) -> float:
        return float(ts.signed_areas(ts.Polygons.from_rings([rings])).sum())

    return Race(call, size, run, our_area, "Clipper2", peer_run, area, within)


def rings_of(geometries: Any) -> list[list[Any]]:
    polygons = ts.Polygons.from_shapely(shapely.orient_polygons(geometries))
    return [polygons[i] for i in range(len(polygons))]


def clipper_union(rings: list[Any]) -> Any:
    clipper = pyclipr.Clipper()
    clipper.scaleFactor = CLIPPER_SCALE
    clipper.addPaths(rings, pyclipr.Subject)
    return clipper.execute(pyclipr.Union, pyclipr.FillRule.NonZero)


def clipper_offsets(polygons: list[list[Any]], distance: float) -> list[Any]:
    moved = []
    for rings in polygons:
        offset = pyclipr.ClipperOffset()
        offset.scaleFactor = CLIPPER_SCALE
        offset.arcTolerance = distance / 200 * CLIPPER_SCALE
        offset.addPaths(rings, pyclipr.JoinType.Round, pyclipr.EndType.Polygon)
        moved += offset.execute(distance)
    return moved


def races(large: bool) -> Iterator[Race]:
    rings = rings_in_a_row(rough_radii(2000, 100)) if large else ELL
    size = f"{len(rings):,} of {rings.shape[1]} vertices"
    first, second = shapely.polygons(rings), shapely.polygons(rings + np.array([0.3, 0.2]))
    a, b = ts.Polygons.from_shapely(first), ts.Polygons.from_shapely(second)
    one = ONE_THREAD
    for name in ("intersection", "union", "difference", "symmetric_difference"):
        ours, theirs = getattr(ts, name), getattr(shapely, name)
        yield beside_shapely(
            name, size, lambda f=ours: f(a, b, context=one), lambda f=theirs: f(first, second)
        )
    yield beside_shapely(
        "inflate, round",
        size,
        lambda: ts.inflate(a, 0.2, join="round", context=one),
        lambda: shapely.buffer(first, 0.2),
        0.01,
    )
    paths = shapely.linestrings(rings)
    lines = ts.Lines.from_shapely(paths)
    yield beside_shapely(
        "inflate, lines",
        size,
        lambda: ts.inflate(lines, 0.2, context=one),
        lambda: shapely.buffer(paths, 0.2),
        0.01,
    )
    yield beside_shapely(
        "convex_hull",
        size,
        lambda: ts.convex_hull(a, context=one),
        lambda: shapely.convex_hull(first),
    )
    body = ts.regular_polygon(0.2, 6)
    yield Race("minkowski_sum", size, lambda: ts.minkowski_sum(a, body, context=one))
    yield Race(
        "centroids",
        size,
        lambda: ts.centroids(a, context=one),
        np.sum,
        "Shapely",
        lambda: shapely.centroid(first),
        lambda points: shapely.get_coordinates(points).sum(),
    )
    yield Race(
        "lengths",
        size,
        lambda: ts.lengths(a, context=one),
        np.sum,
        "Shapely",
        lambda: shapely.length(first),
        np.sum,
    )


def valid_parts(name: str) -> Any:
    parts = shapely.get_parts(shapely.from_wkb(pyogrio.raw.read(SHARED / "data/maps" / name)[2]))
    return parts[shapely.is_valid(parts)]


def union_races(size: str, geometries: Any) -> Iterator[Race]:
    polygons = ts.Polygons.from_shapely(geometries)
    rings = [ring for polygon in rings_of(geometries) for ring in polygon]

    def run() -> ts.Pieces:
        return ts.dissolve(polygons, context=ONE_THREAD)

    yield beside_shapely("dissolve", size, run, lambda: shapely.union_all(geometries))
    yield beside_clipper("dissolve", size, run, lambda: clipper_union(rings))


def crop_races(country: Any) -> Iterator[Race]:
    """Shapely prepares the region, and intersects only the shapes that its boundary passes."""
    low, high = np.reshape(country.bounds, (2, 2))
    rings = np.random.default_rng(2).uniform(low, high, (100_000, 1, 2)) + ts.regular_polygon(
        0.02, 8
    )
    geometries, region = shapely.polygons(rings), ts.Polygons.from_shapely(country)

    def peer() -> Any:
        shapely.prepare(country)
        near = geometries[shapely.intersects(country, geometries)]
        cut = ~shapely.contains_properly(country, near)
        near[cut] = shapely.intersection(near[cut], country)
        shapely.destroy_prepared(country)
        return near

    size = f"{len(rings):,} of 8 vertices, by a coast of {len(region.coords):,}"
    yield beside_shapely("crop", size, lambda: ts.crop(rings, region, context=ONE_THREAD), peer)


def map_races() -> Iterator[Race]:
    centres = np.random.default_rng(1).random((20_000, 1, 2))
    discs = shapely.polygons(centres + ts.regular_polygon(0.004, 32))
    yield from union_races("20,000 of 32 vertices", discs)
    if not SHARED.exists():
        return
    countries, counties = valid_parts("countries.fgb"), valid_parts("us-counties.fgb")
    yield from union_races("Countries", countries)
    yield from crop_races(countries[shapely.get_num_coordinates(countries).argmax()])

    moved = shapely.transform(counties, lambda coords: coords + np.array([0.1, 0.07]))
    a, b = ts.Polygons.from_shapely(counties), ts.Polygons.from_shapely(moved)

    def overlay() -> Any:
        i, j = shapely.STRtree(moved).query(counties, "intersects")
        return shapely.intersection(counties[i], moved[j])

    yield beside_shapely(
        "overlay", "Counties", lambda: ts.overlay(a, b, context=ONE_THREAD), overlay
    )

    land, land_rings = ts.Polygons.from_shapely(countries), rings_of(countries)

    def grow() -> ts.Pieces:
        return ts.inflate(land, 0.1, join="round", context=ONE_THREAD)

    call = "inflate, round"
    yield beside_shapely(call, "Countries", grow, lambda: shapely.buffer(countries, 0.1), 1e-3)
    yield beside_clipper(call, "Countries", grow, lambda: clipper_offsets(land_rings, 0.1), 1e-3)
