"""Times ContourPy or VTK for the benchmark program, on one thread.

Usage: contour_peer.py contourpy|bands|vtk SAMPLE_TYPE COLUMNS LEVEL... < raw samples
       contour_peer.py cave

Prints a summary of the answer, then the seconds of one run after another until the reader closes
the pipe. Converting the samples to the library's own form is not timed.
"""

import signal
import sys
import time
from collections.abc import Callable
from typing import Any

import contourpy
import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkSMPTools
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData
from vtkmodules.vtkFiltersCore import vtkFlyingEdges2D

Run = Callable[[], object]


def prepare_contourpy(samples: NDArray[Any], levels: list[float]) -> tuple[list[float], Run]:
    """The summary is the number of segments, the number of lines and their length."""
    generator = contourpy.contour_generator(
        z=samples, name="serial", corner_mask=False, line_type="ChunkCombinedOffset"
    )
    segments, lines, length = 0, 0, 0.0
    for (points,), (offsets,) in generator.multi_lines(levels):
        if points is None:
            continue
        segments += len(points) - (len(offsets) - 1)
        lines += len(offsets) - 1
        length += length_of(points, offsets)
    return [segments, lines, length], lambda: generator.multi_lines(levels)


def length_of(points: NDArray[Any], offsets: NDArray[Any]) -> float:
    steps = np.hypot(*np.diff(points, axis=0).T)
    # Less the steps from one line's end to the next one's start.
    return float(np.delete(steps, offsets[1:-1] - 1).sum())


def polygon_generator(*grid: NDArray[Any] | None) -> contourpy.ContourGenerator:
    return contourpy.contour_generator(
        *grid, name="serial", corner_mask=False, fill_type="ChunkCombinedOffsetOffset"
    )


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
    generator = polygon_generator(None, None, samples)
    return summarise_polygons(generator.multi_filled(levels)), lambda: generator.multi_filled(
        levels
    )


def prepare_cave() -> tuple[list[float], Run]:
    """Sampling is timed. It broadcasts, so the first product takes only 2 x 1025 sines."""

    def run() -> object:
        axis = np.linspace(0, 4096, 1025)
        x, y = axis[None, :], axis[:, None]
        z = np.sin(0.021 * x) * np.cos(0.017 * y) + 0.5 * np.sin(0.043 * x + 0.051 * y)
        z += 0.25 * np.sin(0.11 * x - 0.093 * y) - 0.1
        return polygon_generator(axis, axis, z).filled(-np.inf, 0)

    return summarise_polygons([run()]), run


def prepare_vtk(samples: NDArray[Any], levels: list[float]) -> tuple[list[float], Run]:
    """The summary is the number of segments."""
    vtkSMPTools.SetBackend("Sequential")
    image = vtkImageData()
    image.SetDimensions(samples.shape[1], samples.shape[0], 1)
    image.GetPointData().SetScalars(numpy_to_vtk(samples.ravel(), deep=True))

    def run() -> vtkPolyData:
        edges = vtkFlyingEdges2D()
        edges.SetInputData(image)
        edges.ComputeScalarsOff()
        for index, level in enumerate(levels):
            edges.SetValue(index, level)
        edges.Update()
        return edges.GetOutput()

    return [run().GetNumberOfLines()], run


def seconds_of(run: Run) -> float:
    start = time.perf_counter()
    result = run()
    seconds = time.perf_counter() - start
    del result  # Freeing is not timed on either side.
    return seconds


def prepare(job: str, *arguments: str) -> tuple[list[float], Run]:
    if job == "cave":
        return prepare_cave()
    sample_type, columns, *levels = arguments
    samples = np.frombuffer(sys.stdin.buffer.read(), sample_type).reshape(-1, int(columns))
    jobs = {"contourpy": prepare_contourpy, "bands": prepare_bands, "vtk": prepare_vtk}
    return jobs[job](samples, [float(level) for level in levels])


def main() -> None:
    summary, run = prepare(*sys.argv[1:])
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    print(*summary, flush=True)
    while True:
        print(seconds_of(run), flush=True)


if __name__ == "__main__":
    main()
