# mypy: disable-error-code="import-not-found, untyped-decorator"
"""The examples in JAX, with each loop compiled whole."""

import jax.numpy as jnp
import numpy as np
from jax import jit, lax, nn, value_and_grad

from .. import Array
from . import around_loops
from .around_loops import CX, CY, OPPOSITE, equilibrium
from .jax_fusion import diffuse


def halo_stencil(n: int, steps: int) -> Array:
    return diffuse(around_loops.warm_plate(n), steps)[1:-1]


@jit(static_argnums=2)
def flow(f: Array, solid: Array, steps: int) -> Array:
    def step(_: int, state: Array) -> Array:
        f, density = state[0], sum(state[0])
        ux, uy = (sum(c[q] * f[q] for q in range(9)) / density for c in (CX, CY))
        relaxed = (f[q] + 1.85 * (equilibrium(q, density, ux, uy) - f[q]) for q in range(9))
        bounced = (jnp.where(solid, f[OPPOSITE[q]], g) for q, g in enumerate(relaxed))
        return [jnp.roll(g, (CX[q], CY[q]), (0, 1)) for q, g in enumerate(bounced)], ux, uy

    return lax.fori_loop(0, steps, step, (list(f), f[0], f[0]))[1:]


def lattice_boltzmann(height: int, steps: int) -> Array:
    f, solid = around_loops.flow_past_cylinder(height)
    ux, uy = map(np.asarray, flow(f, solid, steps))
    return around_loops.vorticity_of(ux, uy, solid)


@jit(static_argnums=3)
def classify(x: Array, is_label: Array, weights: Array, steps: int) -> Array:
    def loss_of(w1: Array, b1: Array, w2: Array) -> Array:
        scores = w2 @ jnp.tanh(w1 @ x + b1[:, None])
        return -(nn.log_softmax(scores, axis=0) * is_label).sum(axis=0).mean()

    def step(weights: Array, _: None) -> Array:
        loss, slopes = value_and_grad(loss_of, (0, 1, 2))(*weights)
        return [w - rate * g for w, rate, g in zip(weights, (1, 1, 0.2), slopes, strict=True)], loss

    return lax.scan(step, weights, length=steps)[1]


def neural_network(noise: Array, w1: Array, b1: Array, w2: Array, n: int, steps: int) -> Array:
    return classify(*around_loops.spirals(np.asarray(noise)), [w1, b1, w2 / 8], steps)


@jit(static_argnums=4)
def fit(x: Array, y: Array, w1: Array, w2: Array, steps: int) -> Array:
    def step(weights: Array, _: None) -> Array:
        w1, w2 = weights
        hidden = jnp.tanh(w1 @ x)
        miss, rate = w2 @ hidden - y, 0.1 / len(y)
        w1 -= rate * w2[:, None] * ((1 - hidden**2) @ (x * miss).T)
        return (w1, w2 - rate * (hidden @ miss)), miss @ miss / len(y)

    return lax.scan(step, (w1, w2), length=steps)[1]


def parallel_training(n: int, steps: int) -> Array:
    return fit(*around_loops.curved_surface(n), steps)
