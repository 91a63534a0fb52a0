# mypy: disable-error-code="import-not-found, untyped-decorator"
"""The library workloads in JAX."""

import jax.numpy as jnp
from jax import jit, lax

from . import Array


@jit
def batched_solve(a: Array, b: Array) -> Array:
    return jnp.linalg.solve(a.mT, b[..., None])


@jit
def dense_product(a: Array, b: Array) -> Array:
    return b @ a.T


@jit
def dense_solve(a: Array, b: Array) -> Array:
    return jnp.linalg.solve(a.T, b.T).T


@jit
def edge_filter(a: Array) -> Array:
    padded = jnp.pad(a, 1)
    down, across = padded[2:] - padded[:-2], padded[:, 2:] - padded[:, :-2]
    x = down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:]
    y = across[:-2] + 2 * across[1:-1] + across[2:]
    return jnp.sqrt(x * x + y * y)


@jit(static_argnums=1)
def scan_positives(x: Array, count: int) -> Array:
    """XLA makes this loop one kernel, several times as fast as its extract and cumsum."""

    def step(i: int, state: tuple[Array, ...]) -> tuple[Array, ...]:
        out, place, total = state
        total += jnp.maximum(x[i], 0)
        return lax.dynamic_update_index_in_dim(out, total, place, 0), place + (x[i] > 0), total

    return lax.fori_loop(0, len(x), step, (jnp.empty(count), 0, 0.0))[0]


def select_and_scan(x: Array) -> Array:
    return scan_positives(x, int(jnp.count_nonzero(x > 0)))


@jit
def sort_with_order(x: Array) -> Array:
    return jnp.argsort(x, stable=True) + 1.0


@jit
def sparse_cg(a: Array, b: Array) -> Array:
    def step(_: int, state: tuple[Array, ...]) -> tuple[Array, ...]:
        x, residual, direction, previous = state
        image = a @ direction
        rate = previous / (direction @ image)
        residual -= rate * image
        energy = residual @ residual
        return x + rate * direction, residual, residual + energy / previous * direction, energy

    return lax.fori_loop(0, 50, step, (jnp.zeros_like(b), b, b, b @ b))[0]


@jit
def spectral_filter(u: Array, k: Array) -> Array:
    spectrum = jnp.fft.rfft2(u)
    damping = jnp.exp(-1e-4 * (k[:, None] ** 2 + k[: spectrum.shape[1]] ** 2))
    return jnp.fft.irfft2(spectrum * damping, u.shape)
