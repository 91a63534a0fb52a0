# mypy: disable-error-code="import-not-found, import-untyped"
"""What comes before and after each example's loop. Every peer does it in NumPy, while timed."""

import numpy as np
from scipy.ndimage import correlate1d

from .. import Array

# The D2Q9 lattice. Arrays are indexed by direction, then x, then y.
CX = (0, 1, 0, -1, 0, 1, -1, -1, 1)
CY = (0, 0, 1, 0, -1, 1, 1, -1, -1)
WEIGHT = tuple(w / 36 for w in (16, 4, 4, 4, 4, 1, 1, 1, 1))
OPPOSITE = (0, 3, 4, 1, 2, 7, 8, 5, 6)


def warm_plate(n: int) -> Array:
    """With a cold row added at each end."""
    place = np.arange(1, n + 1) / n
    u = np.zeros((n + 2, n))
    np.exp(-40 * ((place - 0.4) ** 2 + (place[:, None] - 0.5) ** 2), out=u[1:-1])
    return u


def clustered_points(noise: Array, offsets: Array) -> Array:
    return noise + 4 * offsets.take(np.arange(1, noise.shape[1] + 1) % offsets.shape[1], axis=1)


def equilibrium(q: int, density: Array, ux: Array, uy: Array) -> Array:
    along = CX[q] * ux + CY[q] * uy
    return density * WEIGHT[q] * (1 + 3 * along + 4.5 * along**2 - 1.5 * (ux**2 + uy**2))


def flow_past_cylinder(height: int) -> tuple[Array, Array]:
    x, y = np.ogrid[1 : 4 * height + 1, 1 : height + 1]
    solid = np.hypot(x - height, y - 0.48 * height) < height / 10
    ux, uy = 0.1 * ~solid, 0.02 * np.sin(x / height) * ~solid
    return np.stack([equilibrium(q, 1, ux, uy) for q in range(9)]), solid


def vorticity_of(ux: Array, uy: Array, solid: Array) -> Array:
    curl = np.roll(uy, -1, 0) - np.roll(uy, 1, 0) - np.roll(ux, -1, 1) + np.roll(ux, 1, 1)
    return np.where(solid, 0, curl / 2)


def complex_plane(side: int) -> Array:
    return np.linspace(-2.1, 0.7, side)[:, None] + 1j * np.linspace(-1.3, 1.3, side)


def spirals(noise: Array) -> tuple[Array, Array]:
    """A column for each point: its place, and its label as a mask."""
    labels, radius = np.arange(1, len(noise) + 1) % 3 + 1, np.linspace(0.1, 1, len(noise))
    angle = 4 * radius + 2 * np.pi / 3 * labels + 0.2 * noise
    return radius * [np.cos(angle), np.sin(angle)], labels == np.arange(1, 4)[:, None]


def curved_surface(n: int) -> tuple[Array, ...]:
    """A column for each sample, their heights, and the first weights of both layers."""
    x = np.sin(np.sqrt([2, 3, 5, 7, 11, 13, 17, 19])[:, None] * np.arange(1, n + 1))
    units = np.arange(1, 33)
    w1 = np.cos(units[:, None] * np.arange(1, 9) ** 2) / 2
    return x, x[0] * x[1] + np.cos(3 * x[2]), w1, np.sin(units) / 8


def bright_labels(picture: Array) -> Array:
    """A number of its own for each pixel in the brightest fifth of the blurred picture, else 0."""
    bell = np.exp(-(np.arange(-6, 7) ** 2) / 8)
    for axis in (0, 1):
        picture = correlate1d(picture, bell, axis, mode="constant")
    bright = picture > np.sort(picture, axis=None)[round(0.8 * picture.size) - 1]
    return bright * np.arange(1.0, picture.size + 1).reshape(picture.shape)


def areas_of(labels: Array) -> Array:
    _, areas = np.unique(labels[labels > 0], return_counts=True)
    return np.sort(areas)[::-1].astype(np.float64)
