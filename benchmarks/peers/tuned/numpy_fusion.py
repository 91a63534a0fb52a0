# mypy: disable-error-code="import-not-found, import-untyped"
"""The fusion workloads in NumPy, with temporaries reused in place."""

import math

import numpy as np
from scipy.special import ndtr

from .. import Array


def black_scholes(spot: Array, strike: Array, years: Array) -> Array:
    spread = np.sqrt(years)
    spread *= 0.3
    d = spot / strike
    np.log(d, out=d)
    price = years * (0.02 + 0.3**2 / 2)
    d += price
    d /= spread
    ndtr(d, out=price)
    price *= spot
    d -= spread
    ndtr(d, out=d)
    d *= strike
    d *= np.exp(np.multiply(years, -0.02, out=spread), out=spread)
    price -= d
    return price


def heat_stencil(u: Array) -> Array:
    u = u.copy()
    sides = np.empty_like(u[1:-1, 1:-1])
    for _ in range(20):
        np.add(u[1:-1, :-2], u[1:-1, 2:], out=sides)
        sides += u[:-2, 1:-1]
        sides += u[2:, 1:-1]
        np.multiply(sides, 0.25, out=u[1:-1, 1:-1])
    return u


def image_gamma(picture: Array) -> Array:
    x = np.divide(picture, 255, dtype=np.float32)
    x -= x.mean(axis=(1, 2), keepdims=True)
    x *= 1.2
    x += 0.5
    np.clip(x, 0, 1, out=x)
    x **= 1.8
    x *= 255
    return np.rint(x, out=x).astype(np.uint8)


def mandelbrot(c: Array) -> Array:
    z, count = c.copy(), np.zeros(c.shape, np.uint8)
    size, inside = np.empty(c.shape), np.empty(c.shape, bool)
    with np.errstate(all="ignore"):
        for _ in range(50):
            z *= z
            z += c
            count += np.less_equal(np.abs(z, out=size), 2, out=inside).view(np.uint8)
    return count.astype(np.float64)


def math_chain(x: Array) -> Array:
    y, t = np.sin(x), x / -10
    y *= np.exp(t, out=t)
    y *= np.cos(np.multiply(x, 0.25, out=t), out=t)
    np.square(x, out=t)
    t *= 0.25
    y += t
    return np.tanh(y, out=y)


def monte_carlo(spot: Array) -> Array:
    generator = np.random.Generator(np.random.SFC64())
    spot, noise = spot.copy(), np.empty_like(spot)
    for _ in range(64):
        generator.standard_normal(dtype=np.float32, out=noise)
        noise *= 0.2 / 8
        noise += 0.03 / 64
        spot *= np.exp(noise, out=noise)
    spot -= 100
    return np.maximum(spot, 0, out=spot).mean() * math.exp(-0.05)


def squared_distance(x: Array, y: Array) -> Array:
    difference = x - y
    return difference @ difference


def standardize_columns(a: Array) -> Array:
    centred = a - a.mean(axis=1, keepdims=True)
    centred /= np.sqrt(np.vecdot(centred, centred) / (a.shape[1] - 1))[:, None]
    return centred


def symmetrize(a: Array) -> Array:
    out, side = np.empty_like(a), 128
    blocks = [slice(start, start + side) for start in range(0, len(a), side)]
    for i in blocks:
        for j in blocks:
            np.add(a[i, j], a[j, i].T, out=out[i, j])
    return out


def triad(a: Array, b: Array, c: Array) -> Array:
    out = b * c
    out += a
    return out
