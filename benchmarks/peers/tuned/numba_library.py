# mypy: disable-error-code="import-not-found"
"""The library workloads that loops can do. For the others Numba would only call NumPy's library."""

import math

import numpy as np
from numba import prange, uint64

from .. import THREADS, Array
from .numba_kernel import parallel, serial, share


@serial
def eliminate(m: Array, x: Array) -> None:
    """Solves in place, with partial pivoting. The right-hand side is the last column."""
    n = len(x)
    for k in range(n):
        pivot = k
        for i in range(k + 1, n):
            if abs(m[i, k]) > abs(m[pivot, k]):
                pivot = i
        if pivot != k:
            for j in range(n + 1):
                m[k, j], m[pivot, j] = m[pivot, j], m[k, j]
        for i in range(k + 1, n):
            factor = m[i, k] / m[k, k]
            for j in range(uint64(k + 1), uint64(n + 1)):
                m[i, j] -= factor * m[k, j]
    for k in range(n - 1, -1, -1):
        rest = m[k, n]
        for j in range(uint64(k + 1), uint64(n)):
            rest -= m[k, j] * x[j]
        x[k] = rest / m[k, k]


@parallel
def batched_solve(a: Array, b: Array) -> Array:
    (pages, n), x = b.shape, np.empty_like(b)
    for part in prange(THREADS):
        m = np.empty((n, n + 1))
        for page in range(part * pages // THREADS, (part + 1) * pages // THREADS):
            for i in range(n):
                for j in range(n):
                    m[i, j] = a[page, j, i]
                m[i, n] = b[page, i]
            eliminate(m, x[page])
    return x


@parallel
def fill_edges(a: Array, out: Array) -> Array:
    height, width = a.shape
    border = np.zeros(width, a.dtype)
    for row in prange(height):
        i = np.int64(row)
        above, below = a[i - 1] if i > 0 else border, a[i + 1] if i + 1 < height else border
        down, smooth = np.zeros(width + 2, a.dtype), np.zeros(width + 2, a.dtype)
        for j in range(width):
            down[j + 1] = below[j] - above[j]
            smooth[j + 1] = above[j] + a[row, j] + a[row, j] + below[j]
        for j in range(width):
            x, y = down[j] + down[j + 1] + down[j + 1] + down[j + 2], smooth[j + 2] - smooth[j]
            out[row, j] = math.sqrt(x * x + y * y)
    return out


def edge_filter(a: Array) -> Array:
    return fill_edges(a, np.empty_like(a))


@parallel
def tally_positives(x: Array, counts: Array, totals: Array) -> None:
    for part in prange(THREADS):
        mine, count, total = share(x, part), 0, 0.0
        for i in range(len(mine)):
            count += mine[i] > 0
            total += mine[i] if mine[i] > 0 else 0.0
        counts[part + 1], totals[part + 1] = count, total


@parallel
def scan_positives(x: Array, starts: Array, totals: Array, out: Array) -> Array:
    for part in prange(THREADS):
        mine, total = share(x, part), totals[part]
        i, place, end = uint64(0), uint64(starts[part]), uint64(starts[part + 1])
        while place < end:  # with no branch on the data
            total += max(mine[i], 0.0)
            out[place] = total
            place += uint64(mine[i] > 0)
            i += uint64(1)
    return out


def select_and_scan(x: Array) -> Array:
    counts, totals = np.zeros(THREADS + 1, np.int64), np.zeros(THREADS + 1)
    tally_positives(x, counts, totals)
    return scan_positives(x, counts.cumsum(), totals.cumsum(), np.empty(counts.sum()))


@parallel
def radix_pass(keys: Array, order: Array, shift: int, new_keys: Array, new_order: Array) -> None:
    places = np.zeros((THREADS, 2048), np.uint32)
    for part in prange(THREADS):
        for key in share(keys, part):
            places[part, (key >> uint64(shift)) & uint64(2047)] += 1
    total = 0
    for digit in range(2048):
        for thread in range(THREADS):
            total, places[thread, digit] = total + places[thread, digit], total
    for part in prange(THREADS):
        mine, indices, place = share(keys, part), share(order, part), places[part]
        for i in range(len(mine)):
            bucket = (mine[i] >> uint64(shift)) & uint64(2047)
            new_keys[place[bucket]], new_order[place[bucket]] = mine[i], indices[i]
            place[bucket] += 1


@parallel
def make_keys(bits: Array, keys: Array) -> Array:
    """Integers in the order of the doubles, and the same for both zeros."""
    sign = uint64(1) << uint64(63)
    for i in prange(len(bits)):
        keys[i] = ~bits[i] + uint64(1) if bits[i] >= sign else bits[i] | sign
    return keys


def sort_with_order(x: Array) -> Array:
    """A radix sort, which skips the low bits that no key has."""
    keys = make_keys(x.view(np.uint64), np.empty(len(x), np.uint64))
    order = np.arange(1, len(x) + 1, dtype=np.uint32)
    spare_keys, spare_order = np.empty_like(keys), np.empty_like(order)
    used = int(np.bitwise_or.reduce(keys))
    for shift in range((used & -used).bit_length() - 1, 64, 11):
        radix_pass(keys, order, shift, spare_keys, spare_order)
        keys, spare_keys, order, spare_order = spare_keys, keys, spare_order, order
    return order.astype(np.float64)


@parallel
def descend(starts: Array, columns: Array, values: Array, vectors: Array) -> None:
    x, residual, direction, image = vectors[0], vectors[1], vectors[2], vectors[3]
    energy = 0.0
    for i in prange(len(x)):
        energy += residual[i] ** 2
    for _ in range(50):
        curvature = 0.0
        for i in prange(len(x)):
            total = 0.0
            for k in range(starts[i], starts[i + 1]):
                total += values[k] * direction[columns[k]]
            image[i] = total
            curvature += total * direction[i]
        rate, remaining = energy / curvature, 0.0
        for i in prange(len(x)):
            residual[i] -= rate * image[i]
            remaining += residual[i] ** 2
        kept, energy = remaining / energy, remaining
        for i in prange(len(x)):
            x[i] += rate * direction[i]
            direction[i] = residual[i] + kept * direction[i]


def sparse_cg(a: Array, b: Array) -> Array:
    vectors = np.zeros((4, len(b)))
    vectors[1:3] = b
    descend(a.indptr.view(np.uint32), a.indices.view(np.uint32), a.data, vectors)
    return vectors[0]
