# mypy: disable-error-code="import-not-found, import-untyped"
"""The fusion workloads in numexpr, with NumPy or SciPy for what it lacks."""

import math

import numpy as np
from numexpr import evaluate
from scipy.special import ndtr

from .. import Array


def fused(expression: str, out: Array = None, **arrays: Array) -> Array:
    return evaluate(expression, local_dict=arrays, out=out)


def black_scholes(spot: Array, strike: Array, years: Array) -> Array:
    d1 = fused(
        "(log(s / k) + (0.02 + 0.3**2 / 2) * t) / (0.3 * sqrt(t))", s=spot, k=strike, t=years
    )
    d2 = fused("d1 - 0.3 * sqrt(t)", d1=d1, t=years)
    gain, loss = ndtr(d1, out=d1), ndtr(d2, out=d2)
    return fused("s * g - k * exp(-0.02 * t) * l", gain, s=spot, k=strike, t=years, g=gain, l=loss)


def heat_stencil(u: Array) -> Array:
    u, v = u.copy(), u.copy()
    for _ in range(20):
        sides = {"a": u[1:-1, :-2], "b": u[1:-1, 2:], "c": u[:-2, 1:-1], "d": u[2:, 1:-1]}
        fused("0.25 * (a + b + c + d)", v[1:-1, 1:-1], **sides)
        u, v = v, u
    return u


def image_gamma(picture: Array) -> Array:
    x = picture.astype(np.float32)
    offset = 0.5 - 1.2 / 255 * x.mean(axis=(1, 2), keepdims=True)
    # A literal with a fraction would be a double.
    gain, gamma, half = np.float32([1.2 / 255, 1.8, 0.5])
    curve = "255 * minimum(maximum(x * gain + offset, 0), 1) ** gamma + half"
    return fused(curve, x, x=x, gain=gain, offset=offset, gamma=gamma, half=half).astype(np.uint8)


def mandelbrot(c: Array) -> Array:
    z, count = c.copy(), np.zeros(c.shape)
    for _ in range(50):
        fused("z * z + c", z, z=z, c=c)
        fused("where(real(z)**2 + imag(z)**2 <= 4, n + 1, n)", count, z=z, n=count)
    return count


def math_chain(x: Array) -> Array:
    return fused("tanh(sin(x) * exp(-x / 10) * cos(x / 4) + 0.25 * x**2)", x=x)


def monte_carlo(spot: Array) -> Array:
    generator = np.random.Generator(np.random.SFC64())
    spot, noise = spot.copy(), np.empty_like(spot)
    drift, spread = np.float32([0.03 / 64, 0.2 / 8])
    for _ in range(64):
        generator.standard_normal(dtype=np.float32, out=noise)
        fused("s * exp(drift + spread * n)", spot, s=spot, n=noise, drift=drift, spread=spread)
    return fused("where(s > 100, s - 100, 0)", spot, s=spot).mean() * math.exp(-0.05)


def squared_distance(x: Array, y: Array) -> Array:
    return fused("sum((x - y)**2)", x=x, y=y)


def standardize_columns(a: Array) -> Array:
    centred = fused("a - mean", a=a, mean=a.mean(axis=1, keepdims=True))
    deviation = np.sqrt(np.vecdot(centred, centred) / (a.shape[1] - 1))[:, None]
    return fused("c / deviation", centred, c=centred, deviation=deviation)


def symmetrize(a: Array) -> Array:
    return fused("a + b", a=a, b=a.T)


def triad(a: Array, b: Array, c: Array) -> Array:
    return fused("a + b * c", a=a, b=b, c=c)
