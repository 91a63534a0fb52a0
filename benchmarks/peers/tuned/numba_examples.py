# mypy: disable-error-code="import-not-found"
"""The examples in Numba, less the networks, whose time is in matrix products and tanh."""

import numpy as np
from numba import prange

from .. import THREADS, Array
from . import around_loops
from .around_loops import CX, CY, OPPOSITE, WEIGHT
from .numba_fusion import diffuse
from .numba_kernel import parallel, share


def halo_stencil(n: int, steps: int) -> Array:
    u = around_loops.warm_plate(n)
    v = u.copy()
    for _ in range(steps):
        u, v = diffuse(u, v), u
    return u[1:-1]


@parallel
def sum_clusters(points: Array, centres: Array, sums: Array) -> Array:
    for part in prange(THREADS):
        xs, ys, mine = share(points[0], part), share(points[1], part), sums[part]
        for start in range(0, len(xs), 512):
            x, y = xs[start : start + 512], ys[start : start + 512]
            least, nearest = np.full(len(x), np.inf), np.zeros(len(x), np.int64)
            for k in range(centres.shape[1]):
                cx, cy = centres[0, k], centres[1, k]
                for i in range(len(x)):
                    distance = (x[i] - cx) ** 2 + (y[i] - cy) ** 2
                    nearest[i] = k if distance < least[i] else nearest[i]
                    least[i] = min(distance, least[i])
            for i in range(len(x)):
                mine[0, nearest[i]] += x[i]
                mine[1, nearest[i]] += y[i]
                mine[2, nearest[i]] += 1
    return sums


def kmeans_clusters(noise: Array, offsets: Array, n: int, steps: int) -> Array:
    points, k = around_loops.clustered_points(noise, offsets), offsets.shape[1]
    centres = points[:, :k].copy()
    for _ in range(steps):
        sums = sum_clusters(points, centres, np.zeros((THREADS, 4, k))).sum(axis=0)
        centres = sums[:2] / sums[2]
    return centres


@parallel
def collide_and_stream(f: Array, solid: Array, velocity: Array, out: Array) -> Array:
    _, width, height = f.shape
    for x in prange(width):
        density, line = np.zeros(height), np.empty(height)
        ux, uy, wall = velocity[0, x], velocity[1, x], solid[x]
        ux[:] = uy[:] = 0
        for q in range(9):
            cx, cy, here = CX[q], CY[q], f[q, x]
            for y in range(height):
                density[y] += here[y]
                ux[y] += cx * here[y]
                uy[y] += cy * here[y]
        for y in range(height):
            ux[y] /= density[y]
            uy[y] /= density[y]
        for q in range(9):
            cx, cy, weight, here, facing = CX[q], CY[q], WEIGHT[q], f[q, x], f[OPPOSITE[q], x]
            for y in range(height):
                along, energy = cx * ux[y] + cy * uy[y], ux[y] ** 2 + uy[y] ** 2
                settled = density[y] * weight * (1 + 3 * along + 4.5 * along**2 - 1.5 * energy)
                relaxed, bounced = here[y] + 1.85 * (settled - here[y]), facing[y]
                line[y] = bounced if wall[y] else relaxed
            target, shift = out[q, (np.int64(x) + cx) % width], cy % height
            ahead, wrapped = target[shift:], line[height - shift :]
            for y in range(len(ahead)):
                ahead[y] = line[y]
            for y in range(shift):
                target[y] = wrapped[y]
    return out


def lattice_boltzmann(height: int, steps: int) -> Array:
    f, solid = around_loops.flow_past_cylinder(height)
    spare, velocity = np.empty_like(f), np.empty_like(f[:2])
    for _ in range(steps):
        f, spare = collide_and_stream(f, solid, velocity, spare), f
    return around_loops.vorticity_of(velocity[0], velocity[1], solid)


@parallel
def count_until_escape(points: Array, out: Array) -> Array:
    for part in prange(THREADS):
        for i in range(part, len(points), THREADS):  # neighbouring rows take as long
            for j, c in enumerate(points[i]):
                z, count = c, 0
                while count < 50 and z.real**2 + z.imag**2 <= 4:
                    z = z * z + c
                    count += 1
                out[i, j] = count
    return out


def mandelbrot_set(side: int) -> Array:
    return count_until_escape(around_loops.complex_plane(side), np.empty((side, side)))


@parallel
def spread_labels(labels: Array, along: Array) -> int:
    """One step along the rows and one across them. Returns how many labels changed."""
    height, width = labels.shape
    for i in prange(height):
        row = labels[i]
        for j in range(width - 2):
            highest = max(row[j], row[j + 1], row[j + 2])
            along[i + 1, j + 1] = highest if row[j + 1] > 0 else 0.0
    changes = 0
    for i in prange(height):
        for j in range(width):
            highest = max(along[i, j], along[i + 1, j], along[i + 2, j])
            label = highest if labels[i, j] > 0 else 0.0
            changes += label != labels[i, j]
            labels[i, j] = label
    return changes


def segment_image(picture: Array, side: int) -> Array:
    labels = np.pad(around_loops.bright_labels(picture), ((0, 0), (1, 1)))
    along = np.zeros((side + 2, side + 2))
    while spread_labels(labels, along):
        pass
    return around_loops.areas_of(labels)
