"""Contours and iso functions, beside ContourPy and VTK."""

from collections.abc import Iterator
from typing import Any

import contourpy
import numpy as np
import shapely
from numpy.typing import NDArray
from race import ONE_THREAD, Race
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkSMPTools
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData
from vtkmodules.vtkFiltersCore import vtkFlyingEdges2D

import transect as ts

CAVE = "sin(0.021*x)*cos(0.017*y) + 0.5*sin(0.043*x + 0.051*y) + 0.25*sin(0.11*x - 0.093*y) - 0.1"


def cave(x: NDArray[Any], y: NDArray[Any]) -> NDArray[Any]:
    z = np.sin(0.021 * x) * np.cos(0.017 * y) + 0.5 * np.sin(0.043 * x + 0.051 * y)
    return z + 0.25 * np.sin(0.11 * x - 0.093 * y) - 0.1


def fractal(side: int) -> NDArray[Any]:
    """Random phases and amplitude k^-1.8, scaled to a deviation of 1."""
    k = np.hypot(np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side))
    k[0, 0] = np.inf
    z = np.fft.irfft2(k**-1.8 * np.exp(2j * np.pi * np.random.default_rng(1).random(k.shape)))
    return z / z.std()


def generator(*grid: NDArray[Any] | None) -> contourpy.ContourGenerator:
    return contourpy.contour_generator(
        *grid,
        name="serial",
        corner_mask=False,
        line_type="ChunkCombinedOffset",
        fill_type="ChunkCombinedOffsetOffset",
    )


def shape_count(levels: list[Any]) -> int:
    return sum(len(chunks[-1][0]) - 1 for chunks in levels if chunks[0][0] is not None)


def area(chunks: Any) -> float:
    (points,), (rings,), (outers,) = chunks
    return float(ts.areas(ts.Polygons(points, rings, outers)).sum())


def flying_edges(image: vtkImageData, levels: list[float]) -> vtkPolyData:
    edges = vtkFlyingEdges2D()
    edges.SetInputData(image)
    edges.ComputeScalarsOff()
    for index, level in enumerate(levels):
        edges.SetValue(index, level)
    edges.Update()
    return edges.GetOutput()


def races(large: bool) -> Iterator[Race]:
    z = fractal(2048) if large else np.array([[-1.0, 1], [-1, 2]])
    levels = np.linspace(-2, 2, 20).tolist() if large else [0.0]
    edges = levels if large else [0.0, 9.0]
    size = f"{len(z)}², {len(levels)} level{'s' * large}"
    vtkSMPTools.SetBackend("Sequential")
    image = vtkImageData()
    image.SetDimensions(len(z), len(z), 1)
    image.GetPointData().SetScalars(numpy_to_vtk(z.ravel(), deep=True))

    def lines() -> ts.Lines:
        return ts.isolines(z, levels, context=ONE_THREAD)

    yield Race(
        "isolines",
        size,
        lines,
        len,
        "ContourPy",
        lambda: generator(None, None, z).multi_lines(levels),
        shape_count,
    )
    yield Race(
        "isolines",
        size,
        lines,
        lambda found: len(found.coords) - len(found),
        "VTK, loose segments",
        lambda: flying_edges(image, levels),
        vtkPolyData.GetNumberOfLines,
    )
    yield Race(
        "isobands",
        size,
        lambda: ts.isobands(z, edges, context=ONE_THREAD),
        len,
        "ContourPy",
        lambda: generator(None, None, z).multi_filled(edges),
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
    def sample_and_contour() -> Any:
        axis = np.linspace(0, 4 * cells, cells + 1)
        return generator(axis, axis, cave(axis[None, :], axis[:, None])).filled(-np.inf, 0)

    for kind, f in (("expression", CAVE), ("function", cave)):
        yield Race(
            "trace",
            f"{cells}² cells, {kind}",
            lambda f=f: ts.trace(
                f, bounds=(0, 0, 4 * cells, 4 * cells), cell=4, refine=0, context=ONE_THREAD
            ),
            lambda region: ts.areas(region).sum(),
            "NumPy + ContourPy",
            sample_and_contour,
            area,
            1e-4,
        )
