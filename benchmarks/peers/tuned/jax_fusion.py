# mypy: disable-error-code="import-not-found, untyped-decorator"
"""The fusion workloads in JAX, each compiled whole."""

import math

import jax.numpy as jnp
from jax import jit, lax, random

from .. import Array


@jit(static_argnums=1)
def diffuse(u: Array, steps: int) -> Array:
    inside = jnp.pad(jnp.ones((u.shape[0] - 2, u.shape[1] - 2), bool), 1)

    def step(_: int, u: Array) -> Array:
        sides = u[1:-1, :-2] + u[1:-1, 2:] + u[:-2, 1:-1] + u[2:, 1:-1]
        return jnp.where(inside, jnp.pad(0.25 * sides, 1), u)

    return lax.fori_loop(0, steps, step, u, unroll=2)


def heat_stencil(u: Array) -> Array:
    return diffuse(u, 20)


@jit
def image_gamma(picture: Array) -> Array:
    x = picture.astype(jnp.float32) / 255
    level = x.mean(axis=2, keepdims=True).mean(axis=1, keepdims=True)
    bright = jnp.exp(1.8 * jnp.log(jnp.clip((x - level) * 1.2 + 0.5, 0, 1)))  # ** is not vectorised
    return (255 * bright + 0.5).astype(jnp.uint8)


@jit
def mandelbrot(c: Array) -> Array:
    """Unrolled, so that it becomes one kernel."""
    re, im, count = c.real, c.imag, jnp.zeros(c.shape)
    for _ in range(50):
        re, im = re * re - im * im + c.real, 2 * re * im + c.imag
        count += re * re + im * im <= 4
    return count


@jit
def monte_carlo(spot: Array) -> Array:
    def step(spot: Array, key: Array) -> tuple[Array, None]:
        noise = random.normal(key, spot.shape, spot.dtype)
        return spot * jnp.exp(0.03 / 64 + 0.2 / 8 * noise), None

    spot, _ = lax.scan(step, spot, random.split(random.key(1), 64))
    return jnp.maximum(spot - 100, 0).mean() * math.exp(-0.05)
