"""Regions of iso functions."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _numbers
from ._arguments import AnyArray, few_floats, host_numbers
from ._context import DEFAULT, Context
from ._errors import InvalidInput
from ._options import whole
from ._shapes import Region

Function = Callable[[NDArray[np.float64], NDArray[np.float64]], ArrayLike]


class Expression(_core.Expression):
    """A function of x and y, such as "noise(x/80, y/80) + 0.3*sin(y/20)".

    It is evaluated in float64, as written, and gives the same bits on every back end. Text that is
    no expression raises `ExpressionError`.
    """

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.text = text

    def __call__(self, x: AnyArray, y: AnyArray) -> NDArray[np.float64]:
        """The values at points. The two arrays are broadcast together."""
        xs, ys = np.broadcast_arrays(
            _numbers.floats("x", host_numbers("x", x)), _numbers.floats("y", host_numbers("y", y))
        )
        return _core.evaluate(DEFAULT, self, xs.ravel(), ys.ravel()).reshape(xs.shape)

    def __reduce__(self) -> tuple[Any, ...]:
        return Expression, (self.text,)

    def __repr__(self) -> str:
        return f"Expression({self.text!r})"


_parsed = lru_cache(maxsize=16)(Expression)


def trace(
    f: str | Expression | Function,
    *,
    bounds: AnyArray,
    cell: float | tuple[float, float],
    refine: int = 2,
    subdivide: int = 0,
    tile: int = 0,
    only_tile: tuple[int, int] | None = None,
    on_device: bool = False,
    context: Context | None = None,
) -> Region:
    """The region where f(x, y) < 0, as valid polygons that are closed along the bounds.

    Args:
        f: An expression, or a function of two arrays. A function runs on the CPU, may be called
            from several threads, and must always give one point the same value.
        bounds: x0, y0, x1, y1.
        cell: The width of a cell, or its width and height.
        refine: False-position steps on each crossed edge; 0 is linear interpolation.
        subdivide: How often to halve the cells that the boundary passes through.
        tile: Cuts the output every so many cells. A tile depends only on f within it.
        only_tile: The x and y of the one tile to trace.
        on_device: Trace on the GPU, and leave the result there.
    """
    context = context or DEFAULT
    function: object = _parsed(f) if isinstance(f, str) else f
    if not isinstance(function, Expression):
        if not callable(function):
            raise TypeError(f"f is {type(f).__name__}, not an expression or a function")
        if on_device or context.backend == "cuda":
            raise InvalidInput("a Python function cannot run on a GPU; use an expression")
        function = partial(_values, function)
    grid = few_floats("bounds", bounds, 4), few_floats("cell", cell, 2)
    counts = whole("refine", refine), whole("subdivide", subdivide), whole("tile", tile)
    if only_tile is not None:
        x, y = only_tile
        only_tile = whole("only_tile", x), whole("only_tile", y)
    return Region(*_core.trace(context, function, *grid, *counts, only_tile, bool(on_device)))


def _values(f: Function, x: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.float64]:
    values = _numbers.floats("f(x, y)", host_numbers("f(x, y)", f(x, y)))
    if values.shape == x.shape:
        return values
    if values.ndim == 0:
        return np.full(x.shape, values)
    raise InvalidInput(f"f(x, y) has shape {values.shape}, but x and y have {x.shape}")
