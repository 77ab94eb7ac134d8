"""Checks of options that are one number or word, so that a refusal can name the option."""

import operator
from typing import Any

from . import _numbers
from ._errors import InvalidInput


def choice(name: str, value: str, choices: tuple[str, ...]) -> int:
    """The place of an option's value among its choices."""
    if value not in choices:
        raise InvalidInput(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return choices.index(value)


def whole(name: str, value: Any, bits: int = 31) -> int:
    """An integer from 0 up to 2**bits."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if number < 0 or number >> bits:
        raise InvalidInput(f"{name} is {number}, but must be from 0 up to 2**{bits}")
    return number


def real(name: str, value: Any) -> float:
    if type(value) is float:
        return value
    array = _numbers.host_array(name, value)
    if array.ndim:
        raise TypeError(f"{name} must be one number")
    return float(_numbers.floats(name, array))
