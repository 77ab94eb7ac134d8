"""Times ContourPy or VTK for the benchmark program, on one thread.

Usage: contour_peer.py contourpy|bands|vtk SAMPLE_TYPE COLUMNS LEVEL... < raw samples
       contour_peer.py cave

Converting the samples to the library's own form is not timed.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from child import serve
from contourers import flying_edges, generator, trace_cave
from numpy.typing import NDArray

Run = Callable[[], object]


def prepare_contourpy(samples: NDArray[Any], levels: list[float]) -> tuple[list[float], Run]:
    """The summary is the number of segments, the number of lines and their length."""
    contours = generator(samples)
    segments, lines, length = 0, 0, 0.0
    for (points,), (offsets,) in contours.multi_lines(levels):
        if points is None:
            continue
        segments += len(points) - (len(offsets) - 1)
        lines += len(offsets) - 1
        length += length_of(points, offsets)
    return [segments, lines, length], lambda: contours.multi_lines(levels)


def length_of(points: NDArray[Any], offsets: NDArray[Any]) -> float:
    steps = np.hypot(*np.diff(points, axis=0).T)
    # Less the steps from one line's end to the next one's start.
    return float(np.delete(steps, offsets[1:-1] - 1).sum())


def summarise_polygons(bands: list[Any]) -> list[float]:
    """The numbers of polygons and of rings, and the rings' length."""
    found = [
        (points, rings, outers) for (points,), (rings,), (outers,) in bands if points is not None
    ]
    return [
        sum(len(outers) - 1 for _, _, outers in found),
        sum(len(rings) - 1 for _, rings, _ in found),
        sum(length_of(points, rings) for points, rings, _ in found),
    ]


def prepare_bands(samples: NDArray[Any], levels: list[float]) -> tuple[list[float], Run]:
    contours = generator(samples)
    return summarise_polygons(contours.multi_filled(levels)), lambda: contours.multi_filled(levels)


def prepare_vtk(samples: NDArray[Any], levels: list[float]) -> tuple[list[float], Run]:
    """The summary is the number of segments."""
    run = flying_edges(samples, levels)
    return [run().GetNumberOfLines()], run


def prepare(job: str, *arguments: str) -> tuple[list[float], Run]:
    if job == "cave":
        return summarise_polygons([trace_cave(1024)]), lambda: trace_cave(1024)
    sample_type, columns, *levels = arguments
    samples = np.frombuffer(sys.stdin.buffer.read(), sample_type).reshape(-1, int(columns))
    jobs = {"contourpy": prepare_contourpy, "bands": prepare_bands, "vtk": prepare_vtk}
    return jobs[job](samples, [float(level) for level in levels])


if __name__ == "__main__":
    serve(*prepare(*sys.argv[1:]))
