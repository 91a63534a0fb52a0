"""Each workload in a library's array operations, as a user of gpuArray would write it.

Those that need more than the interface that the peers share, such as sparse matrices, are left out.
"""

import math
from collections.abc import Callable

from . import Array
from .library import NumPy, Work

Inputs = Callable[[NumPy, int], list[Array]]

# By job, such as "fusion/triad". A program takes the library, and then its inputs.
PROGRAMS: dict[str, Work] = {}
# Makes a job's inputs at about so many elements, where Octave has not made them.
INPUTS: dict[str, Inputs] = {}

# CuPy fuses elementwise operations and one reduction.
CUPY_FUSES = {
    f"fusion/{name}"
    for name in ("black_scholes", "mandelbrot", "math_chain", "squared_distance", "triad")
}
# JAX cannot compile work whose result has a size that depends on the data.
SIZED_BY_DATA = {"library/select_and_scan", "kernels/find", "kernels/compress"}


def program_for(library: NumPy, name: str, is_fused: bool = False) -> Work:
    """JAX compiles whatever it can, since its users always do."""

    def program(*inputs: Array) -> Array:
        return PROGRAMS[name](library, *inputs)

    is_fused |= library.name == "jax" and name not in SIZED_BY_DATA
    return library.fused(program) if is_fused else program


def job(group: str, inputs: Inputs) -> Callable[[Work], Work]:
    def register(program: Work) -> Work:
        name = f"{group}/{program.__name__}"
        PROGRAMS[name], INPUTS[name] = program, inputs
        return program

    return register


def vectors(count: int) -> Inputs:
    return lambda library, n: [library.random(n) for _ in range(count)]


def squares(count: int) -> Inputs:
    return lambda library, n: [square(library, n) for _ in range(count)]


def square(library: NumPy, n: int) -> Array:
    return library.random(math.isqrt(n), math.isqrt(n))


def indexed(bound: Callable[[int], int]) -> Inputs:
    return lambda library, n: [
        library.random(n),
        library.cast(bound(n) * library.random(n), "int64"),
    ]


def systems(order: int) -> Inputs:
    return lambda library, n: [
        library.random(n // order**2, order, order) + order * library.xp.eye(order),
        library.random(n // order**2, order),
    ]


def contracts(library: NumPy, n: int) -> list[Array]:
    return [low + span * library.random(n) for low, span in ((50, 100), (50, 100), (0.25, 2))]


def picture(library: NumPy, n: int) -> list[Array]:
    sides = (round(side * math.sqrt(n / (2160 * 3840 * 3))) for side in (3840, 2160))
    return [library.cast(255 * library.random(3, *sides), "uint8")]


def complex_plane(library: NumPy, n: int) -> list[Array]:
    steps = library.xp.linspace(0, 1, math.isqrt(n))
    return [(2.6 * steps - 2)[:, None] + 1j * (2.4 * steps - 1.2)]


def dense_system(library: NumPy, n: int) -> list[Array]:
    side = math.isqrt(n)
    return [square(library, n) + 100 * library.xp.eye(side), library.random(16, side)]


def field_and_frequencies(library: NumPy, n: int) -> list[Array]:
    return [square(library, n), math.isqrt(n) * library.xp.fft.fftfreq(math.isqrt(n))]


def correlate(a: Array, weights: list[list[float]]) -> Array:
    """The valid part, as a sum of shifted views."""
    rows, columns = a.shape[0] - len(weights) + 1, a.shape[1] - len(weights[0]) + 1
    return sum(
        weight * a[i : i + rows, j : j + columns]
        for i, row in enumerate(weights)
        for j, weight in enumerate(row)
    )


@job("fusion", contracts)
def black_scholes(library: NumPy, spot: Array, strike: Array, years: Array) -> Array:
    xp = library.xp
    spread = 0.3 * xp.sqrt(years)
    d1 = (xp.log(spot / strike) + (0.02 + 0.3**2 / 2) * years) / spread
    gain = 0.5 * library.erfc(-d1 / math.sqrt(2))
    loss = 0.5 * library.erfc((spread - d1) / math.sqrt(2))
    return spot * gain - strike * xp.exp(-0.02 * years) * loss


@job("fusion", squares(1))
def heat_stencil(library: NumPy, u: Array) -> Array:
    u = u + 0
    for _ in range(20):
        sides = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
        u = library.assigned(u, (slice(1, -1), slice(1, -1)), 0.25 * sides)
    return u


@job("fusion", picture)
def image_gamma(library: NumPy, pixels: Array) -> Array:
    xp = library.xp
    x = library.cast(pixels, "float32") / 255
    level = x.mean(axis=(1, 2), keepdims=True)
    bright = 255 * xp.clip((x - level) * 1.2 + 0.5, 0, None) ** 1.8
    return library.cast(xp.clip(xp.round(bright), 0, 255), "uint8")


@job("fusion", complex_plane)
def mandelbrot(library: NumPy, c: Array) -> Array:
    z, count = c, 0 * library.xp.real(c)
    for _ in range(50):
        z = z * z + c
        count = count + (library.xp.abs(z) <= 2)
    return count


@job("fusion", lambda library, n: [library.xp.linspace(0, 4 * math.pi, n)])
def math_chain(library: NumPy, x: Array) -> Array:
    xp = library.xp
    return xp.tanh(xp.sin(x) * xp.exp(-x / 10) * xp.cos(x / 4) + 0.25 * x**2)


@job("fusion", lambda library, n: [library.cast(100 * library.xp.ones(n), "float32")])
def monte_carlo(library: NumPy, spot: Array) -> Array:
    xp = library.xp
    for step in range(64):
        spot = spot * xp.exp(0.03 / 64 + 0.2 / 8 * library.normal(step, spot))
    return xp.clip(spot - 100, 0, None).mean() * math.exp(-0.05)


@job("fusion", vectors(2))
def squared_distance(library: NumPy, x: Array, y: Array) -> Array:
    return library.xp.sum((x - y) ** 2)


@job("fusion", squares(1))
def standardize_columns(library: NumPy, a: Array) -> Array:
    centred = a - a.mean(axis=1, keepdims=True)
    return centred / library.xp.sqrt((centred**2).sum(axis=1, keepdims=True) / (a.shape[1] - 1))


@job("fusion", squares(1))
def symmetrize(_: NumPy, a: Array) -> Array:
    return a + a.T


@job("fusion", vectors(3))
def triad(_: NumPy, a: Array, b: Array, c: Array) -> Array:
    return a + b * c


@job("library", systems(8))
def batched_solve(library: NumPy, a: Array, b: Array) -> Array:
    return library.xp.linalg.solve(a.swapaxes(1, 2), b[..., None])


@job("library", squares(2))
def dense_product(_: NumPy, a: Array, b: Array) -> Array:
    return b @ a.T


@job("library", dense_system)
def dense_solve(library: NumPy, a: Array, b: Array) -> Array:
    return library.xp.linalg.solve(a.T, b.T).T


@job("library", lambda library, n: [library.cast(square(library, n), "float32")])
def edge_filter(library: NumPy, a: Array) -> Array:
    padded = library.padded(a)
    down, across = padded[2:] - padded[:-2], padded[:, 2:] - padded[:, :-2]
    x = down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:]
    y = across[:-2] + 2 * across[1:-1] + across[2:]
    return library.xp.sqrt(x * x + y * y)


@job("library", lambda library, n: [library.random(n) - 0.5])
def select_and_scan(_: NumPy, x: Array) -> Array:
    return x[x > 0].cumsum(0)


@job("library", lambda library, n: [library.xp.round(4e5 * library.random(n))])
def sort_with_order(library: NumPy, x: Array) -> Array:
    return library.stable_order(x) + 1.0


@job("library", field_and_frequencies)
def spectral_filter(library: NumPy, u: Array, k: Array) -> Array:
    xp = library.xp
    spectrum = xp.fft.rfft2(u)
    damping = xp.exp(-1e-4 * (k[:, None] ** 2 + k[: spectrum.shape[1]] ** 2))
    return xp.fft.irfft2(spectrum * damping, u.shape)


@job("kernels", vectors(1))
def negate(_: NumPy, x: Array) -> Array:
    return -x


@job("kernels", vectors(1))
def sine(library: NumPy, x: Array) -> Array:
    return library.xp.sin(x)


@job("kernels", vectors(2))
def power(_: NumPy, x: Array, y: Array) -> Array:
    return x**y


@job("kernels", vectors(1))
def total(_: NumPy, x: Array) -> Array:
    return x.sum()


@job("kernels", squares(1))
def column_sums(_: NumPy, a: Array) -> Array:
    return a.sum(1)


@job("kernels", squares(1))
def row_sums(_: NumPy, a: Array) -> Array:
    return a.sum(0)


@job("kernels", vectors(1))
def scan(_: NumPy, x: Array) -> Array:
    return x.cumsum(0)


@job("kernels", lambda library, n: [library.random(n) > 0.5])
def find(library: NumPy, mask: Array) -> Array:
    return library.xp.where(mask)[0]


@job("kernels", lambda library, n: [library.random(n), library.random(n) > 0.5])
def compress(_: NumPy, x: Array, mask: Array) -> Array:
    return x[mask]


@job("kernels", vectors(1))
def sort(library: NumPy, x: Array) -> Array:
    return library.sort(x)


@job("kernels", indexed(lambda n: n))
def gather(_: NumPy, x: Array, places: Array) -> Array:
    return x[places]


@job("kernels", lambda library, n: [library.random(n), 7919 * library.xp.arange(n) % n])
def scatter(library: NumPy, x: Array, places: Array) -> Array:
    return library.assigned(0 * x, places, x)


@job("kernels", indexed(math.isqrt))
def scatter_sum(library: NumPy, x: Array, places: Array) -> Array:
    bins = {"length" if library.name == "jax" else "minlength": math.isqrt(len(x))}
    return library.xp.bincount(places, weights=x, **bins)


@job("kernels", squares(1))
def convolution(_: NumPy, a: Array) -> Array:
    return correlate(a, [[1 / (1 + i + 5 * j) for i in range(5)] for j in range(5)])


@job("kernels", lambda library, n: [library.random(1, n)])
def finite_filter(_: NumPy, x: Array) -> Array:
    return correlate(x, [[1 / (1 + k) for k in range(16)]])


@job("kernels", lambda library, n: [library.random(n // 256, 16, 16) for _ in range(2)])
def page_product(_: NumPy, a: Array, b: Array) -> Array:
    return a @ b


@job("kernels", systems(64))
def page_solve(library: NumPy, a: Array, b: Array) -> Array:
    return batched_solve(library, a, b)
