"""Times earcut for the benchmark program.

Usage: earcut_peer.py POLYGONS RINGS < polygon offsets, ring offsets, coordinates

The summary is the triangles' area. The cost of as many calls on an empty polygon is taken off each
run, to leave earcut's own time.
"""

import sys
from itertools import pairwise
from typing import Any

import mapbox_earcut
import numpy as np
from child import seconds_of, serve
from numpy.typing import NDArray

Polygon = tuple[NDArray[Any], NDArray[Any]]


def read_polygons(polygon_count: int, ring_count: int) -> list[Polygon]:
    words = np.frombuffer(sys.stdin.buffer.read(), np.int64)
    polygons, rings, coords = np.split(words, [polygon_count + 1, polygon_count + ring_count + 2])
    points = coords.view(np.float64).reshape(-1, 2)
    return [
        (
            points[rings[first] : rings[last]].copy(),
            (rings[first + 1 : last + 1] - rings[first]).astype(np.uint32),
        )
        for first, last in pairwise(polygons)
    ]


def triangulate(polygons: list[Polygon]) -> list[NDArray[Any]]:
    return [mapbox_earcut.triangulate_float64(points, ends) for points, ends in polygons]


def area(points: NDArray[Any], indices: NDArray[Any]) -> float:
    a, b, c = (points[indices[i::3]] for i in range(3))
    u, v = b - a, c - a
    return float(np.abs(u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0]).sum() / 2)


def main() -> None:
    polygons = read_polygons(int(sys.argv[1]), int(sys.argv[2]))
    empty = [(np.zeros((0, 2)), np.zeros(0, np.uint32))] * len(polygons)
    overhead = min(seconds_of(lambda: triangulate(empty)) for _ in range(5))
    total = sum(map(area, (points for points, _ in polygons), triangulate(polygons)))
    serve([total], lambda: triangulate(polygons), overhead)


if __name__ == "__main__":
    main()
