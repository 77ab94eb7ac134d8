"""ContourPy and VTK on one thread, set up as both benchmarks run them."""

from collections.abc import Callable
from typing import Any

import contourpy
import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkSMPTools
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData
from vtkmodules.vtkFiltersCore import vtkFlyingEdges2D


def generator(z: NDArray[Any], axis: NDArray[Any] | None = None) -> contourpy.ContourGenerator:
    return contourpy.contour_generator(
        axis,
        axis,
        z,
        name="serial",
        corner_mask=False,
        line_type="ChunkCombinedOffset",
        fill_type="ChunkCombinedOffsetOffset",
    )


def flying_edges(z: NDArray[Any], levels: list[float]) -> Callable[[], vtkPolyData]:
    """Converts the samples, and returns what contours them."""
    vtkSMPTools.SetBackend("Sequential")
    image = vtkImageData()
    image.SetDimensions(z.shape[1], z.shape[0], 1)
    image.GetPointData().SetScalars(numpy_to_vtk(z.ravel(), deep=True))

    def run() -> vtkPolyData:
        edges = vtkFlyingEdges2D()
        edges.SetInputData(image)
        edges.ComputeScalarsOff()
        for index, level in enumerate(levels):
            edges.SetValue(index, level)
        edges.Update()
        return edges.GetOutput()

    return run


def cave(x: NDArray[Any], y: NDArray[Any]) -> NDArray[Any]:
    z = np.sin(0.021 * x) * np.cos(0.017 * y) + 0.5 * np.sin(0.043 * x + 0.051 * y)
    z += 0.25 * np.sin(0.11 * x - 0.093 * y) - 0.1
    return z


def trace_cave(cells: int, broadcast: bool = True) -> Any:
    """Samples and contours. By broadcasting, the first product takes only a row and a column."""
    axis = np.linspace(0, 4 * cells, cells + 1)
    z = cave(*np.meshgrid(axis, axis, sparse=broadcast, copy=False))
    return generator(z, axis).filled(-np.inf, 0)
