"""Times ContourPy or VTK for the benchmark program, on one thread.

Usage: contour_peer.py contourpy|vtk SAMPLE_TYPE COLUMNS LEVEL... < raw samples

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
        steps = np.hypot(*np.diff(points, axis=0).T)
        steps = np.delete(steps, offsets[1:-1] - 1)  # From one line's end to the next one's start.
        segments += len(steps)
        lines += len(offsets) - 1
        length += float(steps.sum())
    return [segments, lines, length], lambda: generator.multi_lines(levels)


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


def main() -> None:
    library, sample_type, columns, *levels = sys.argv[1:]
    samples = np.frombuffer(sys.stdin.buffer.read(), sample_type).reshape(-1, int(columns))
    prepare = {"contourpy": prepare_contourpy, "vtk": prepare_vtk}[library]
    summary, run = prepare(samples, [float(level) for level in levels])
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    print(*summary, flush=True)
    while True:
        print(seconds_of(run), flush=True)


if __name__ == "__main__":
    main()
