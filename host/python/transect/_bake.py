"""From sprites to the convex pieces that a physics engine takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core, _numbers
from ._arguments import AnyArray, few_floats, host_numbers
from ._context import DEFAULT, Context
from ._errors import InvalidInput
from ._options import choice, real, whole
from ._records import Bodies
from ._shapes import Pieces


@dataclass(eq=False)
class Baked:
    """Shells and pieces have positive signed area, whichever way y points.

    Attributes:
        bodies: One for each image.
        outlines: A valid polygon for each island. `source` is the body.
        pieces: Convex, of one ring each, of which only reshaped ones may overlap.
            `source` is the outline.
    """

    bodies: Bodies
    outlines: Pieces
    pieces: Pieces

    def _repr_svg_(self) -> str:
        return self.pieces._repr_svg_()


def bake(
    images: AnyArray | Sequence[AnyArray],
    *,
    channel: Literal["alpha", "dark", "light"] = "alpha",
    threshold: float = 128,
    tolerance: float = 0.5,
    max_vertices: int = 8,
    min_island: float = 0,
    min_thickness: float | None = None,
    scale: float = 1,
    origin: AnyArray = (0, 0),
    anchor: AnyArray = (0, 0),
    y_up: bool = False,
    context: Context | None = None,
) -> Baked:
    """Traces each image's solid pixels, simplifies the outlines and divides them convexly.

    Output is (position - anchor * size - origin) * scale, where the position is in pixels from the
    top left corner or, with `y_up`, from the bottom left one.

    Args:
        images: One array of shape (rows, columns) or (rows, columns, channels), or a list of such
            arrays. Pixels are booleans, or integers from 0 to 255. A mask may also be 0 and 1.
        channel: What makes a pixel solid. "alpha" takes the only channel of a mask.
        threshold: A pixel is solid from this value up: 1 to 255 or, below 1, a fraction of 255.
        tolerance: How far simplification may move an outline, in pixels.
        max_vertices: In each piece: at least 3, or 0 for no limit.
        min_island: Islands of fewer square pixels are dropped.
        min_thickness: Thinner pieces are dropped. By default none is, and those that Box2D would
            not load are trimmed or thickened. With 0, the pieces are left as they are.
    """
    several = isinstance(images, list | tuple) and (not images or np.ndim(images[0]) >= 2)
    given: Any = images if several else [images]
    bodies, outlines, pieces = _core.bake(
        context or DEFAULT,
        tuple(_pixels(f"image {i}", image) for i, image in enumerate(given)),
        choice("channel", channel, ("alpha", "dark", "light")),
        real("threshold", threshold),
        real("tolerance", tolerance),
        whole("max_vertices", max_vertices),
        real("min_island", min_island),
        None if min_thickness is None else real("min_thickness", min_thickness),
        real("scale", scale),
        few_floats("origin", origin, 2),
        few_floats("anchor", anchor, 2),
        bool(y_up),
    )
    return Baked(Bodies(bodies), Pieces(*outlines), Pieces(*pieces))


def _pixels(name: str, image: AnyArray) -> NDArray[Any]:
    pixels = host_numbers(name, image)
    if pixels.ndim not in (2, 3):
        raise InvalidInput(f"{name} has shape {pixels.shape}, not (rows, columns[, channels])")
    pixels = np.ma.filled(pixels, 0)
    if pixels.dtype == bool:
        pixels = pixels * np.uint8(255)
    elif pixels.dtype.kind == "f":
        raise TypeError(f"{name} holds {pixels.dtype}, not booleans or integers from 0 to 255")
    elif pixels.dtype != np.uint8 and pixels.size and not 0 <= pixels.min() <= pixels.max() <= 255:
        raise InvalidInput(f"{name} has values beyond 0 to 255")
    return np.atleast_3d(_numbers.aligned(pixels, np.uint8))
