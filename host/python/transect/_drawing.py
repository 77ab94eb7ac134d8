"""Pictures for notebooks. Only numbers are written into them."""

import colorsys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _ragged

SIDE = 520  # Of the longer one, in pixels.
STEPS = 2 * SIDE  # Vertices are rounded to half pixels.
MOST_VERTICES = 100_000  # About 1 MB, which a notebook still handles well.
MOST_SHAPES = 10_000
GOLDEN_TURN = 0.381966  # Consecutive multiples of it lie far apart on a circle.


def picture(
    coords: NDArray[Any],
    path_offsets: NDArray[Any],
    shape_offsets: NDArray[Any],
    values: NDArray[Any] | None,
    *,
    filled: bool,
) -> str:
    """An SVG of shapes that are made of paths, coloured by value, with y upwards.

    Detail below half a pixel is left out. If there is still too much, the largest shapes are drawn.
    """
    pixels, path_offsets, (width, height) = _on_grid(coords, path_offsets)
    sizes = np.diff(path_offsets[shape_offsets])
    largest = np.argsort(-sizes, kind="stable")[:MOST_SHAPES]
    shown = np.sort(largest[np.cumsum(sizes[largest]) - sizes[largest] < MOST_VERTICES])
    colours = _colours(shown, values)
    elements = []
    for shape, colour in zip(shown, colours, strict=True):
        ends = path_offsets[shape_offsets[shape] : shape_offsets[shape + 1] + 1]
        outline = "".join(
            "M" + " ".join(map(str, pixels[first:last].ravel().tolist())) + ("z" if filled else "")
            for first, last in zip(ends[:-1], ends[1:], strict=True)
            if last > first
        )
        elements.append(f'<path {"fill" if filled else "stroke"}="{colour}" d="{outline}"/>')
    if len(shown) < len(sizes):
        note = f"the {len(shown):,} largest of {len(sizes):,}"
        elements.append(f'<text y="24" font-size="26" fill="#d22" stroke="none">{note}</text>')
    style = 'fill-rule="evenodd" stroke="#2238"' if filled else 'fill="none" stroke-width="2"'
    if filled and values is None:
        style += ' fill-opacity=".6"'  # Unlike bands, these may overlap.
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width // 2 + 4}" '
        f'height="{height // 2 + 4}" viewBox="-4 -4 {width + 8} {height + 8}" '
        f'stroke-linejoin="round" {style}>{"".join(elements)}</svg>'
    )


def _on_grid(
    coords: NDArray[Any], offsets: NDArray[Any]
) -> tuple[NDArray[Any], NDArray[Any], list[int]]:
    """The vertices in half pixels, less repeated and non-finite ones."""
    finite = np.isfinite(coords).all(axis=1)
    # Halved, so that no difference overflows.
    points = coords[finite] * [0.5, -0.5]
    if len(points):
        points -= points.min(axis=0)
        points /= points.max() or 1
    pixels = np.rint(points * STEPS).astype(int)
    offsets = _ragged.offsets_of(finite)[offsets]
    kept = np.ones(len(pixels) + 1, bool)
    kept[1:-1] = (pixels[1:] != pixels[:-1]).any(axis=1)
    kept[offsets] = True
    size = pixels.max(axis=0, initial=0).tolist()
    return pixels[kept[:-1]], _ragged.offsets_of(kept[:-1])[offsets], size


def _colours(shown: NDArray[Any], values: NDArray[Any] | None) -> list[str]:
    """From blue to red by the rank of the value, or without values all different."""
    if values is None:
        hues = shown * GOLDEN_TURN % 1
    else:
        distinct, ranks = np.unique(values, return_inverse=True)
        hues = 0.62 * (1 - ranks[shown] / max(len(distinct) - 1, 1))
    channels = (colorsys.hls_to_rgb(hue, 0.55, 0.6) for hue in hues.tolist())
    return ["#" + bytes(round(255 * value) for value in rgb).hex() for rgb in channels]
