"""Seeded input, and comparison of results by their bytes."""

import dataclasses

import numpy as np

import transect as ts

SQUARE = np.array([[0.0, 0], [4, 0], [4, 4], [0, 4]])
ELL = np.array([[0.0, 0], [4, 0], [4, 2], [2, 2], [2, 4], [0, 4]])


def lattice_segments(count, seed, side=8):
    """Whole coordinates, which every type of number holds, and which often touch or overlap."""
    return np.random.default_rng(seed).integers(0, side, (count, 4)).astype(np.float64)


def hills(rows, columns, seed=0):
    """Whole heights within 0..100, so that samples often equal a level."""
    y, x = np.mgrid[:rows, :columns]
    waves = np.sin(x / 7 + seed) * np.cos(y / 5) + 0.5 * np.sin((x + 2 * y) / 11)
    noise = np.random.default_rng(seed).integers(0, 5, (rows, columns))
    return np.rint(48 + 30 * waves) + noise


def contents(result):
    """Everything in a result as plain values, whichever memory it is in."""
    if dataclasses.is_dataclass(result):
        return [contents(getattr(result, field.name)) for field in dataclasses.fields(result)]
    if hasattr(result, "raw"):
        return contents(result.raw)
    if isinstance(result, ts.DeviceArray):
        return contents(result.to_host())
    if isinstance(result, np.ndarray):
        return result.dtype.str, result.shape, result.tobytes()
    return result


def assert_same(result, expected):
    assert type(result) is type(expected) or isinstance(result, ts.DeviceArray)
    same = contents(result) == contents(expected)
    assert same, f"{result!r} differs from {expected!r}"
