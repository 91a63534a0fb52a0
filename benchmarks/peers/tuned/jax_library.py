# mypy: disable-error-code="import-not-found, untyped-decorator"
"""The library workloads in JAX."""

import jax.numpy as jnp
from jax import jit, lax

from .. import Array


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
def sparse_cg(a: Array, b: Array) -> Array:
    def step(_: int, state: tuple[Array, ...]) -> tuple[Array, ...]:
        x, residual, direction, previous = state
        image = a @ direction
        rate = previous / (direction @ image)
        residual -= rate * image
        energy = residual @ residual
        return x + rate * direction, residual, residual + energy / previous * direction, energy

    return lax.fori_loop(0, 50, step, (jnp.zeros_like(b), b, b, b @ b))[0]
