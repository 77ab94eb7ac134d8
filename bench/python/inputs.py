"""Ordinary input, from fixed seeds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def segments(count: int, length: float, seed: int) -> NDArray[Any]:
    """In the unit square. A single one goes through its middle, so that it meets the others."""
    random = np.random.default_rng(seed)
    middles = random.random((count, 2)) if count > 1 else np.full((1, 2), 0.5)
    angles = random.uniform(0, 2 * np.pi, count)
    halves = np.c_[np.cos(angles), np.sin(angles)] * length / 2
    return np.hstack([middles - halves, middles + halves]).astype(np.float32)


def fractal(side: int) -> NDArray[Any]:
    """Random phases and amplitude k^-1.8, scaled to a deviation of 1."""
    k = np.hypot(np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side))
    k[0, 0] = np.inf
    z = np.fft.irfft2(k**-1.8 * np.exp(2j * np.pi * np.random.default_rng(1).random(k.shape)))
    return z / z.std()


def rough_radii(count: int, corners: int) -> NDArray[Any]:
    random = np.random.default_rng(1)
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    radii = np.ones((count, corners))
    for wave in range(2, corners // 3):
        radii += 0.25 / wave * np.sin(wave * angles + random.uniform(0, 7, (count, 1)))
    return radii


def rings_in_a_row(radii: NDArray[Any]) -> NDArray[Any]:
    """A ring for each row of radii, their centres 5 apart along the x axis."""
    angles = np.linspace(0, 2 * np.pi, radii.shape[1], endpoint=False)
    centres = 5 * np.arange(len(radii))[:, None]
    return np.dstack([radii * np.cos(angles) + centres, radii * np.sin(angles)])
