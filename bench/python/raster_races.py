"""Contours and iso functions, beside ContourPy and VTK."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely
from contourers import cave, flying_edges, generator, trace_cave
from inputs import fractal
from race import ONE_THREAD, Race

import transect as ts

CAVE = "sin(0.021*x)*cos(0.017*y) + 0.5*sin(0.043*x + 0.051*y) + 0.25*sin(0.11*x - 0.093*y) - 0.1"


def shape_count(levels: list[Any]) -> int:
    return sum(len(chunks[-1][0]) - 1 for chunks in levels if chunks[0][0] is not None)


def area(chunks: Any) -> float:
    (points,), (rings,), (outers,) = chunks
    return float(ts.areas(ts.Polygons(points, rings, outers)).sum())


def races(large: bool) -> Iterator[Race]:
    z = fractal(2048) if large else np.array([[-1.0, 1], [-1, 2]])
    levels = np.linspace(-2, 2, 20).tolist() if large else [0.0]
    edges = levels if large else [0.0, 9.0]
    size = f"{len(z)}², {len(levels)} level{'s' * large}"

    def lines() -> ts.Lines:
        return ts.isolines(z, levels, context=ONE_THREAD)

    yield Race(
        "isolines",
        size,
        lines,
        len,
        "ContourPy",
        lambda: generator(z).multi_lines(levels),
        shape_count,
    )
    yield Race(
        "isolines",
        size,
        lines,
        lambda found: len(found.coords) - len(found),
        "VTK, loose segments",
        flying_edges(z, levels),
        lambda loose: loose.GetNumberOfLines(),
    )
    yield Race(
        "isobands",
        size,
        lambda: ts.isobands(z, edges, context=ONE_THREAD),
        len,
        "ContourPy",
        lambda: generator(z).multi_filled(edges),
        shape_count,
    )
    yield Race(
        "value_range",
        f"{len(z)}²",
        lambda: ts.value_range(z, context=ONE_THREAD),
        sum,
        "NumPy",
        lambda: (np.nanmin(z), np.nanmax(z)),
        sum,
    )
    found = lines()
    yield Race(
        "Lines.to_shapely",
        f"{len(found):,}",
        found.to_shapely,
        len,
        "Shapely `from_ragged_array`",
        lambda: shapely.from_ragged_array(
            shapely.GeometryType.LINESTRING, found.coords, (found.offsets,)
        ),
    )
    yield from traces(1024 if large else 1)
    mask = z[:1024, :1024] > 0 if large else np.ones((2, 2), bool)
    yield Race("bake", f"{len(mask)}²", lambda: ts.bake(mask, context=ONE_THREAD))


def traces(cells: int) -> Iterator[Race]:
    # A function is given every point, so only a peer that does not broadcast does the same sums.
    for f, broadcast in ((CAVE, True), (cave, False), (cave, True)):
        yield Race(
            "trace",
            f"{cells}² cells, {'expression' if f is CAVE else 'function'}",
            lambda f=f: ts.trace(
                f, bounds=(0, 0, 4 * cells, 4 * cells), cell=4, refine=0, context=ONE_THREAD
            ),
            lambda region: ts.areas(region).sum(),
            f"NumPy {'broadcasting' if broadcast else 'on every point'} + ContourPy",
            lambda broadcast=broadcast: trace_cave(cells, broadcast),
            area,
            1e-4,
        )
