"""Segment pairs, clips and collision queries, beside Shapely."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely
from inputs import segments
from numpy.typing import NDArray
from race import ONE_THREAD, Race

import transect as ts


def line_strings(batch: NDArray[Any]) -> NDArray[Any]:
    return shapely.linestrings(batch.reshape(-1, 2, 2))


def not_empty(geometries: NDArray[Any]) -> int:
    return int(np.count_nonzero(~shapely.is_empty(geometries)))


def races(large: bool) -> Iterator[Race]:
    yield from row_by_row(200_000 if large else 1)
    yield from joins(200_000 if large else 1)
    yield from rays(*((100_000, 10_000) if large else (1, 1)))


def row_by_row(count: int) -> Iterator[Race]:
    a, b = segments(count, 0.5, 1), segments(count, 0.5, 2)
    ab, cd = line_strings(a), line_strings(b)
    size = f"{count:,}"
    yield Race(
        "classify",
        size,
        lambda: ts.classify(a, b, context=ONE_THREAD),
        np.count_nonzero,
        "Shapely `intersects`",
        lambda: shapely.intersects(ab, cd),
        np.count_nonzero,
    )
    yield Race(
        "intersect",
        size,
        lambda: ts.intersect(a, b, context=ONE_THREAD),
        lambda found: np.count_nonzero(found.relation),
        "Shapely `intersection`",
        lambda: shapely.intersection(ab, cd),
        not_empty,
    )
    rings = np.float32([ts.regular_polygon(0.2, 6, centre=(x, 0.5)) for x in (0.5, 0.3, 0.7)])
    one, three, hexagons = (
        ts.ConvexPolygons(rings[0]),
        ts.ConvexPolygons(rings),
        shapely.polygons(rings),
    )
    which = np.arange(count) % 3
    yield Race(
        "clip",
        f"{size}, one hexagon",
        lambda: ts.clip(a, one, context=ONE_THREAD),
        lambda found: found.hit.sum(),
        "Shapely `intersection`",
        lambda: shapely.intersection(ab, hexagons[0]),
        not_empty,
    )
    yield Race(
        "clip",
        f"{size}, a hexagon each",
        lambda: ts.clip(a, three, which, context=ONE_THREAD),
        lambda found: found.hit.sum(),
        "Shapely `intersection`",
        lambda: shapely.intersection(ab, hexagons[which]),
        not_empty,
    )


def joins(count: int) -> Iterator[Race]:
    a, b = segments(count, 0.002, 1), segments(count, 0.002, 2)
    ab, cd = line_strings(a), line_strings(b)
    yield Race(
        "join",
        f"{count:,} × {count:,}",
        lambda: ts.join(a, b, context=ONE_THREAD),
        len,
        "Shapely `STRtree`",
        lambda: shapely.STRtree(cd).query(ab, "intersects")[0],
    )


def rays(count: int, wall_count: int) -> Iterator[Race]:
    sides, paths = segments(wall_count, 0.01, 1), segments(count, 0.03, 2)
    walls, tree = ts.Walls(sides, context=ONE_THREAD), shapely.STRtree(line_strings(sides))
    lines = line_strings(paths)
    size = f"{count:,} × {wall_count:,}"

    def nearest_hits() -> NDArray[Any]:
        ray, wall = tree.query(lines, "intersects")
        points = shapely.intersection(lines[ray], tree.geometries[wall])
        t = np.full(count, np.nan)
        np.fmin.at(t, ray, shapely.line_locate_point(lines[ray], points, normalized=True))
        return t

    yield Race(
        "Walls.raycast",
        size,
        lambda: walls.raycast(paths),
        lambda hits: np.nansum(hits.t, dtype=float),
        "Shapely `STRtree`",
        nearest_hits,
        np.nansum,
        1e-5,
    )
    yield Race(
        "Walls.any_hit",
        size,
        lambda: walls.any_hit(paths),
        np.count_nonzero,
        "Shapely `STRtree`",
        lambda: tree.query(lines, "intersects")[0],
        lambda hits: len(np.unique(hits)),
    )
    yield Race(
        "Walls.count",
        size,
        lambda: walls.count(paths),
        int,
        "Shapely `STRtree`",
        lambda: tree.query(lines, "intersects")[0],
    )
    points = paths.reshape(-1, 2)[:300] / 8 + np.float32(0.4)
    sights = shapely.linestrings(points[np.transpose(np.triu_indices(len(points), 1))])
    yield Race(
        "Walls.visibility",
        f"{len(points)} points, {wall_count:,} walls",
        lambda: walls.visibility(points),
        lambda matrix: np.triu(matrix, 1).sum(),
        "Shapely `STRtree`",
        lambda: tree.query(sights, "intersects")[0],
        lambda hits: len(sights) - len(np.unique(hits)),
    )
    rings = np.float32(ts.regular_polygon(0.005, 6) + sides[:, None, :2])
    index = ts.ConvexIndex(rings, context=ONE_THREAD)
    hexagons = shapely.STRtree(shapely.polygons(rings))

    def clipped() -> NDArray[Any]:
        segment, polygon = hexagons.query(lines, "intersects")
        return shapely.intersection(lines[segment], hexagons.geometries[polygon])

    yield Race(
        "ConvexIndex.clip", size, lambda: index.clip(paths), len, "Shapely `STRtree`", clipped
    )
