# mypy: disable-error-code="import-not-found, import-untyped"
"""The library workloads in NumPy and SciPy."""

import numpy as np
from scipy import fft, linalg
from scipy.linalg.blas import daxpy, ddot

from .. import THREADS, Array


def dense_solve(a: Array, b: Array) -> Array:
    factors = linalg.lu_factor(a.T, check_finite=False)
    return linalg.lu_solve(factors, b.T, check_finite=False).T


def edge_filter(a: Array) -> Array:
    """Slices are quicker than scipy.ndimage for a separable kernel this small."""
    padded = np.pad(a, 1)
    down, across = padded[2:] - padded[:-2], padded[:, 2:] - padded[:, :-2]
    x, y = 2 * down[:, 1:-1], 2 * across[1:-1]
    x += down[:, 2:]
    x += down[:, :-2]
    y += across[2:]
    y += across[:-2]
    x *= x
    y *= y
    x += y
    return np.sqrt(x, out=x)


def select_and_scan(x: Array) -> Array:
    chosen = np.compress(x > 0, x)
    return np.cumsum(chosen, out=chosen)


def sort_with_order(x: Array) -> Array:
    """Only the unstable sorts are vectorised, so a second one puts the ties in order."""
    order = np.argsort(x)
    ordered = x[order]
    keys = np.zeros(len(x), np.int64)
    np.cumsum(ordered[1:] != ordered[:-1], out=keys[1:])
    keys <<= 32
    keys |= order
    keys.sort()
    keys &= 2**32 - 1
    return keys + 1.0


def sparse_cg(a: Array, b: Array) -> Array:
    x, residual, direction = np.zeros_like(b), b.copy(), b.copy()
    energy = ddot(residual, residual)
    for _ in range(50):
        image = a @ direction
        rate = energy / ddot(direction, image)
        x = daxpy(direction, x, a=rate)
        residual = daxpy(image, residual, a=-rate)
        previous, energy = energy, ddot(residual, residual)
        direction *= energy / previous
        direction += residual
    return x


def spectral_filter(u: Array, k: Array) -> Array:
    spectrum = fft.rfft2(u, workers=THREADS)
    spectrum *= np.exp(-1e-4 * (k[:, None] ** 2 + k[: spectrum.shape[1]] ** 2))
    return fft.irfft2(spectrum, u.shape, overwrite_x=True, workers=THREADS)
