# mypy: disable-error-code="import-not-found"
"""The fusion workloads in Numba, each as fused parallel loops."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numba import float32, prange

from .. import THREADS, Array
from .numba_kernel import parallel, serial


@parallel
def fill_prices(spot: Array, strike: Array, years: Array, out: Array) -> Array:
    for i in prange(len(out)):
        spread = 0.3 * math.sqrt(years[i])
        d1 = (math.log(spot[i] / strike[i]) + (0.02 + 0.3**2 / 2) * years[i]) / spread
        gain, loss = math.erfc(-d1 / math.sqrt(2)), math.erfc((spread - d1) / math.sqrt(2))
        out[i] = 0.5 * (spot[i] * gain - strike[i] * math.exp(-0.02 * years[i]) * loss)
    return out


def black_scholes(spot: Array, strike: Array, years: Array) -> Array:
    return fill_prices(spot, strike, years, np.empty_like(spot))


@parallel
def diffuse(u: Array, out: Array) -> Array:
    for i in prange(1, len(u) - 1):
        above, here, below, row = u[i - 1], u[i], u[i + 1], out[i]
        for j in range(len(row) - 2):
            row[j + 1] = 0.25 * (here[j] + here[j + 2] + above[j + 1] + below[j + 1])
    return out


def heat_stencil(u: Array) -> Array:
    buffers = np.empty_like(u), np.empty_like(u)
    for v in buffers:
        v[[0, -1]], v[:, [0, -1]] = u[[0, -1]], u[:, [0, -1]]
    for step in range(20):
        u = diffuse(u, buffers[step % 2])
    return u


@parallel
def correct_channel(channel: Array, out: Array) -> None:
    total = 0
    for i in prange(len(channel)):
        total += channel[i]
    gain, offset = float32(1.2 / 255), float32(0.5 - 1.2 / 255 * total / len(channel))
    for i in prange(len(channel)):
        x = min(max(channel[i] * gain + offset, float32(0)), float32(1))
        out[i] = np.uint8(float32(255) * x ** float32(1.8) + float32(0.5))


def image_gamma(picture: Array) -> Array:
    out = np.empty_like(picture)
    for channel, corrected in zip(picture, out, strict=True):
        correct_channel(channel.ravel(), corrected.ravel())
    return out


@parallel
def count_escapes(c: Array, out: Array) -> Array:
    """The loop over points is innermost, so that it is vectorised."""
    for i in prange(len(c)):
        c_re, c_im, count = c[i].real.copy(), c[i].imag.copy(), out[i]
        z_re, z_im = c_re.copy(), c_im.copy()
        for _ in range(10):
            for j in range(len(count)):
                re, im, inside = z_re[j], z_im[j], count[j]
                for _ in range(5):
                    re, im = re * re - im * im + c_re[j], 2 * re * im + c_im[j]
                    inside += 1.0 if re * re + im * im <= 4 else 0.0
                z_re[j], z_im[j], count[j] = re, im, inside
    return out


def mandelbrot(c: Array) -> Array:
    return count_escapes(c, np.zeros(c.shape))


@parallel
def fill_chain(x: Array, out: Array) -> Array:
    for i in prange(len(x)):
        v = x[i]
        out[i] = math.tanh(math.sin(v) * math.exp(-v / 10) * math.cos(v / 4) + 0.25 * v * v)
    return out


def math_chain(x: Array) -> Array:
    return fill_chain(x, np.empty_like(x))


@serial
def total_payoff(spot: Array, generator: Array) -> float:
    total = 0.0
    for start in range(0, len(spot), 2048):
        price = spot[start : start + 2048].copy()
        for _ in range(64):
            noise = generator.standard_normal(len(price))  # quicker in double than in single
            for i in range(len(price)):
                price[i] *= math.exp(float32(0.03 / 64) + float32(0.2 / 8) * float32(noise[i]))
        total += np.maximum(price - 100, 0).sum()
    return total


def monte_carlo(spot: Array) -> Array:
    """A generator for each thread: its ziggurat is quicker than what prange allows."""
    generators = np.random.Generator(np.random.SFC64()).spawn(THREADS)
    with ThreadPoolExecutor(THREADS) as pool:
        total = sum(pool.map(total_payoff, np.array_split(spot, THREADS), generators))
    return np.float32(total / len(spot) * math.exp(-0.05))


@parallel
def squared_distance(x: Array, y: Array) -> float:
    total = 0.0
    for i in prange(len(x)):
        total += (x[i] - y[i]) ** 2
    return total


@parallel
def standardize_rows(a: Array, out: Array) -> Array:
    n = a.shape[1]
    for i in prange(len(a)):
        total = squares = 0.0
        for j in range(n):
            total += a[i, j]
        mean = total / n
        for j in range(n):
            squares += (a[i, j] - mean) ** 2
        scale = 1 / math.sqrt(squares / (n - 1))
        for j in range(n):
            out[i, j] = (a[i, j] - mean) * scale
    return out


def standardize_columns(a: Array) -> Array:
    return standardize_rows(a, np.empty_like(a))


@parallel
def add_transpose(a: Array, out: Array) -> Array:
    """Each block is turned in a padded buffer, as the matrix's own rows share cache sets."""
    side = 64
    for block in prange((len(a) + side - 1) // side):
        top, turned = block * side, np.empty((side, side + 8))
        for left in range(0, len(a), side):
            for j in range(min(side, len(a) - left)):
                source = a[left + j, top : top + side]
                for i in range(len(source)):
                    turned[j, i] = source[i]
            for i in range(min(side, len(a) - top)):
                source, row = a[top + i, left : left + side], out[top + i, left : left + side]
                for j in range(len(row)):
                    row[j] = source[j] + turned[j, i]
    return out


def symmetrize(a: Array) -> Array:
    return add_transpose(a, np.empty_like(a))


@parallel
def fill_triad(a: Array, b: Array, c: Array, out: Array) -> Array:
    for i in prange(len(out)):
        out[i] = a[i] + b[i] * c[i]
    return out


def triad(a: Array, b: Array, c: Array) -> Array:
    return fill_triad(a, b, c, np.empty_like(a))
