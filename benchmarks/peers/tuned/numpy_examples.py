# mypy: disable-error-code="import-not-found"
"""The examples in NumPy."""

import numpy as np

from .. import Array
from . import around_loops
from .around_loops import CX, CY, OPPOSITE, WEIGHT


def halo_stencil(n: int, steps: int) -> Array:
    u, sides = around_loops.warm_plate(n), np.empty((n, n - 2))
    for _ in range(steps):
        np.add(u[1:-1, :-2], u[1:-1, 2:], out=sides)
        sides += u[:-2, 1:-1]
        sides += u[2:, 1:-1]
        np.multiply(sides, 0.25, out=u[1:-1, 1:-1])
    return u[1:-1]


def kmeans_clusters(noise: Array, offsets: Array, n: int, steps: int) -> Array:
    points, k = around_loops.clustered_points(noise, offsets), offsets.shape[1]
    centres, distances = points[:, :k], np.empty((n, k))
    # The part of a squared distance that depends on the centre is one product.
    extended = np.vstack([points, np.ones(n)]).T
    for _ in range(steps):
        np.matmul(extended, np.vstack([-2 * centres, (centres**2).sum(axis=0)]), out=distances)
        nearest = distances.argmin(axis=1)
        sums = np.stack([np.bincount(nearest, coordinate, k) for coordinate in points])
        centres = sums / np.bincount(nearest, minlength=k)
    return centres


def lattice_boltzmann(height: int, steps: int) -> Array:
    f, solid = around_loops.flow_past_cylinder(height)
    moments, walls = np.array([np.ones(9), CX, CY]), np.nonzero(solid)
    for _ in range(steps):
        density, ux, uy = np.tensordot(moments, f, 1)
        ux /= density
        uy /= density
        base, bounced = 1 - 1.5 * (ux**2 + uy**2), f[:, *walls]
        for q in range(9):
            along = CX[q] * ux + CY[q] * uy
            relaxed = (4.5 * along + 3) * along + base
            relaxed *= 1.85 * WEIGHT[q] * density
            relaxed -= 0.85 * f[q]
            relaxed[walls] = bounced[OPPOSITE[q]]
            f[q] = np.roll(relaxed, (CX[q], CY[q]), (0, 1))
    return around_loops.vorticity_of(ux, uy, solid)


def mandelbrot_set(side: int) -> Array:
    z = c = around_loops.complex_plane(side).ravel()
    counts, places = np.zeros(c.size), np.arange(c.size)
    for _ in range(50):
        inside = np.abs(z) <= 2
        z, c, places = z[inside], c[inside], places[inside]
        z = z * z + c
        counts[places] += 1
    return counts.reshape(side, side)


def neural_network(noise: Array, w1: Array, b1: Array, w2: Array, n: int, steps: int) -> Array:
    x, is_label = around_loops.spirals(noise)
    w1, b1, w2 = w1.copy(), b1.copy(), w2 / 8
    losses, hidden, back = np.empty(steps), np.empty((32, n)), np.empty((32, n))
    for step in range(steps):
        np.matmul(w1, x, out=hidden)
        hidden += b1[:, None]
        p = w2 @ np.tanh(hidden, out=hidden)
        p -= p.max(axis=0)
        p /= np.exp(p, out=p).sum(axis=0)
        losses[step] = -np.log((p * is_label).sum(axis=0)).mean()

        miss = (p - is_label) / n
        np.matmul(w2.T, miss, out=back)
        w2 -= 0.2 * (miss @ hidden.T)
        back *= np.subtract(1, np.square(hidden, out=hidden), out=hidden)
        w1 -= back @ x.T
        b1 -= back.sum(axis=1)
    return losses


def parallel_training(n: int, steps: int) -> Array:
    x, y, w1, w2 = around_loops.curved_surface(n)
    losses, hidden = np.empty(steps), np.empty((32, n))
    for step in range(steps):
        np.tanh(np.matmul(w1, x, out=hidden), out=hidden)
        miss = w2 @ hidden - y
        losses[step] = miss @ miss / n

        gradient = hidden @ miss
        slope = np.subtract(1, np.square(hidden, out=hidden), out=hidden)
        w1 -= 0.1 / n * w2[:, None] * (slope @ (x * miss).T)
        w2 -= 0.1 / n * gradient
    return losses


def segment_image(picture: Array, side: int) -> Array:
    labels = around_loops.bright_labels(picture)
    bright, before, highest = np.sign(labels), np.zeros_like(labels), np.empty_like(labels)
    neighbours = [(np.s_[:, 1:], np.s_[:, :-1]), (np.s_[1:], np.s_[:-1])]
    while not np.array_equal(labels, before):
        before[...] = labels
        for pair in neighbours:
            for here, beside in (pair, pair[::-1]):
                np.maximum(labels[here], labels[beside], out=highest[here])
                np.multiply(highest[here], bright[here], out=labels[here])
    return around_loops.areas_of(labels)
