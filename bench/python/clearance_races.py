"""Nearest walls and overlapping shapes, beside Shapely and SciPy."""

from collections.abc import Iterator

import numpy as np
import scipy.spatial
import shapely
from inputs import segments
from race import ONE_THREAD, Race
from segment_races import line_strings

import transect as ts


def races(large: bool) -> Iterator[Race]:
    yield from nearest(100_000 if large else 1)
    yield from overlaps(100_000 if large else 1)


def nearest(count: int) -> Iterator[Race]:
    """Each side's index is built beforehand."""
    sides = segments(count, 0.002, 1).astype(float)
    points = np.random.default_rng(2).random((count, 2))
    walls, tree = ts.Walls(sides, context=ONE_THREAD), shapely.STRtree(line_strings(sides))
    geometries = shapely.points(points)
    size = f"{count:,} × {count:,}"
    yield Race(
        "Walls.nearest",
        size,
        lambda: walls.nearest(points),
        lambda found: found.distance.sum(),
        "Shapely `query_nearest`",
        lambda: tree.query_nearest(geometries, return_distance=True, all_matches=False)[1],
        np.sum,
    )
    # SciPy knows only points, so here the walls are points too.
    dots = ts.Walls(np.tile(sides[:, :2], 2), context=ONE_THREAD)
    vertices = scipy.spatial.KDTree(sides[:, :2])
    yield Race(
        "Walls.nearest",
        f"{size}, walls of no length",
        lambda: dots.nearest(points),
        lambda found: found.distance.sum(),
        "SciPy `KDTree`",
        lambda: vertices.query(points)[0],
        np.sum,
    )


def overlaps(count: int) -> Iterator[Race]:
    """Building the index is included."""
    centres = np.random.default_rng(3).random((2, count, 1, 2))
    a, b = centres + ts.regular_polygon(0.0015, 8)
    first, second = shapely.polygons(a), shapely.polygons(b)
    yield Race(
        "PolygonIndex.join",
        f"{count:,} × {count:,} 8-gons",
        lambda: ts.PolygonIndex(b, context=ONE_THREAD).join(a),
        len,
        "Shapely `STRtree`",
        lambda: shapely.STRtree(second).query(first, "intersects")[0],
    )
