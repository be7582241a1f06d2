"""Synthetic monthly series: a straight trend, a yearly pattern whose shape they share, and noise."""

import numpy as np

from exercises.given import Array

MONTHS, PERIOD, NOISE = 120, 12, 5.0


def make_series(count: int, seed: int = 0) -> Array:
    """(count, MONTHS). The first series of a seed are the same for every count."""
    rng, months = np.random.default_rng(seed), np.arange(MONTHS)
    angle = 2 * np.pi * months / PERIOD
    pattern = np.sin(angle) + 0.4 * np.cos(2 * angle)
    rows = []
    for _ in range(count):
        level, slope, amplitude = rng.uniform((80, 0.2, 10), (200, 1.0, 30))
        rows.append(level + slope * months + amplitude * pattern + rng.normal(0, NOISE, MONTHS))
    return np.array(rows)
