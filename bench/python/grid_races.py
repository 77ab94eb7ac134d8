"""Contours of other grids, and polygons of labels, beside ContourPy, rasterio and OpenCV."""

from collections.abc import Iterator
from typing import Any

import contourpy
import cv2
import numpy as np
import rasterio.features
from inputs import fractal
from numpy.typing import NDArray
from race import ONE_THREAD, Race
from raster_races import shape_count
from scipy import ndimage

import transect as ts


def races(large: bool) -> Iterator[Race]:
    yield from grids(large)
    labels = voronoi(4096, 10_000) if large else np.ones((2, 2), np.int32)
    yield Race(
        "regions",
        f"{len(labels)}², {labels.max():,} label{'s' * large}",
        lambda: ts.regions(labels, context=ONE_THREAD),
        len,
        "rasterio",
        lambda: list(rasterio.features.shapes(labels)),
    )
    masks = blobs(100) if large else np.ones((1, 2, 2), bool)
    cv2.setNumThreads(1)
    yield Race(
        "regions",
        f"{len(masks)} mask{'s' * large} of {masks.shape[1]} by {masks.shape[2]}",
        lambda: ts.regions(masks, nodata=0, context=ONE_THREAD),
        lambda found: len(found.ring_offsets) - 1,
        "OpenCV `findContours`",
        lambda: [
            cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)[0]
            for mask in masks.view(np.uint8)
        ],
        lambda found: sum(map(len, found)),
        0.01,  # OpenCV joins pixels that meet at a corner.
    )


def grids(large: bool) -> Iterator[Race]:
    """The raster and levels are those of the regular grid's race."""
    z = fractal(2048) if large else np.array([[-1.0, 1], [-1, 2]])
    levels = np.linspace(-2, 2, 20).tolist() if large else [0.0]
    axis = np.linspace(1, 2, len(z)) ** 2
    angle = np.linspace(0, 1.5, len(z))
    fan = np.outer(axis, np.cos(angle)), np.outer(axis, np.sin(angle))
    for name, (x, y) in (("uneven", (axis, axis)), ("curvilinear", fan)):
        yield Race(
            "isolines",
            f"{len(z)}², {name}",
            lambda x=x, y=y: ts.isolines(z, levels, x=x, y=y, context=ONE_THREAD),
            len,
            "ContourPy",
            lambda x=x, y=y: contourpy.contour_generator(
                x, y, z, corner_mask=False, line_type="ChunkCombinedOffset"
            ).multi_lines(levels),
            shape_count,
        )
    yield Race(
        "isolines",
        f"{len(z)}², extended",
        lambda: ts.isolines(z, levels, extend=True, context=ONE_THREAD),
    )


def voronoi(side: int, count: int) -> NDArray[Any]:
    """Each pixel has the number of the nearest of some random ones."""
    seeds = np.zeros((side, side), np.int32)
    seeds.flat[np.random.default_rng(1).choice(seeds.size, count, replace=False)] = range(
        1, count + 1
    )
    nearest = ndimage.distance_transform_edt(
        seeds == 0, return_distances=False, return_indices=True
    )
    return seeds[tuple(nearest)]


def blobs(count: int) -> NDArray[Any]:
    """Masks of 480 by 640, where noise that has been blurred over 32 pixels is positive."""
    noise = np.random.default_rng(1).normal(size=(count, 480, 640)).astype(np.float32)
    return np.stack([cv2.GaussianBlur(image, (0, 0), 32) > 0 for image in noise])
