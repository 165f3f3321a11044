"""Smooth random fields."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from trainview.arrays import Array

WAVES = 9
WAVELENGTH_RANGE = (0.45, 1.6)  # times the given one


@dataclass(frozen=True, eq=False)
class Noise:
    """A sum of plane waves, with a standard deviation of one. It needs no grid, so it serves any size of course."""

    wave_vectors: Array
    phases: Array
    amplitudes: Array

    @classmethod
    def from_random(cls, random: np.random.Generator, wavelength: float) -> Self:
        scales = np.geomspace(*WAVELENGTH_RANGE, WAVES)
        directions = np.exp(
            1j * (2.4 * np.arange(WAVES) + random.uniform(0, 2 * np.pi))
        )  # the golden angle apart
        amplitudes = scales * np.sqrt(2 / (scales**2).sum())
        return cls(
            2 * np.pi * directions / (wavelength * scales), random.uniform(0, 2 * np.pi, WAVES), amplitudes
        )

    def __call__(self, places: Array) -> Array:
        """At places (...) as x + iy."""
        return np.sin((places[..., None] * self.wave_vectors).real + self.phases) @ self.amplitudes
