"""Each job with the library's array operations, as a user of gpuArray would write it.

A job takes a library and a number of elements, and gives the work and its inputs. Those that need
more than the interface that the peers share, such as sparse matrices, are left out.
"""

import math
from collections.abc import Callable

from .library import Array, NumPy, Work

Case = tuple[Work, list[Array]]
Job = Callable[[NumPy, int], Case]
JOBS: dict[str, Job] = {}

# CuPy fuses elementwise operations and one reduction.
CUPY_FUSES = {
    f"fusion/{name}"
    for name in ("black_scholes", "mandelbrot", "math_chain", "squared_distance", "triad")
}
# JAX cannot compile work whose result has a size that depends on the data.
SIZED_BY_DATA = {"library/select_and_scan", "kernels/find", "kernels/compress"}


def job(group: str) -> Callable[[Job], Job]:
    def register(function: Job) -> Job:
        JOBS[f"{group}/{function.__name__}"] = function
        return function

    return register


def square(library: NumPy, n: int) -> Array:
    return library.random(math.isqrt(n), math.isqrt(n))


def indices(library: NumPy, n: int, bound: int) -> Array:
    return library.cast(bound * library.random(n), "int64")


def correlate(a: Array, weights: list[list[float]]) -> Array:
    """The valid part, as a sum of shifted views."""
    rows, columns = a.shape[0] - len(weights) + 1, a.shape[1] - len(weights[0]) + 1
    return sum(
        weight * a[i : i + rows, j : j + columns]
        for i, row in enumerate(weights)
        for j, weight in enumerate(row)
        if weight
    )


@job("fusion")
def black_scholes(library: NumPy, n: int) -> Case:
    xp = library.xp

    def price(spot: Array, strike: Array, years: Array) -> Array:
        spread = 0.3 * xp.sqrt(years)
        d1 = (xp.log(spot / strike) + (0.02 + 0.3**2 / 2) * years) / spread
        gain = 0.5 * library.erfc(-d1 / math.sqrt(2))
        loss = 0.5 * library.erfc((spread - d1) / math.sqrt(2))
        return spot * gain - strike * xp.exp(-0.02 * years) * loss

    return price, [
        low + span * library.random(n) for low, span in ((50, 100), (50, 100), (0.25, 2))
    ]


@job("fusion")
def heat_stencil(library: NumPy, n: int) -> Case:
    def diffuse(u: Array) -> Array:
        u = u + 0
        for _ in range(20):
            sides = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
            u = library.assigned(u, (slice(1, -1), slice(1, -1)), 0.25 * sides)
        return u

    return diffuse, [square(library, n)]


@job("fusion")
def image_gamma(library: NumPy, n: int) -> Case:
    xp = library.xp

    def correct(picture: Array) -> Array:
        x = library.cast(picture, "float32") / 255
        level = x.mean(axis=(1, 2), keepdims=True)
        bright = 255 * xp.clip((x - level) * 1.2 + 0.5, 0, None) ** 1.8
        return library.cast(xp.clip(xp.round(bright), 0, 255), "uint8")

    sides = (round(side * math.sqrt(n / (2160 * 3840 * 3))) for side in (3840, 2160))
    return correct, [library.cast(255 * library.random(3, *sides), "uint8")]


@job("fusion")
def mandelbrot(library: NumPy, n: int) -> Case:
    def escape_counts(c: Array) -> Array:
        z, count = c, 0 * library.xp.real(c)
        for _ in range(50):
            z = z * z + c
            count = count + (library.xp.abs(z) <= 2)
        return count

    steps = library.xp.linspace(0, 1, math.isqrt(n))
    return escape_counts, [(2.6 * steps - 2)[:, None] + 1j * (2.4 * steps - 1.2)]


@job("fusion")
def math_chain(library: NumPy, n: int) -> Case:
    xp = library.xp
    return (
        lambda x: xp.tanh(xp.sin(x) * xp.exp(-x / 10) * xp.cos(x / 4) + 0.25 * x**2),
        [xp.linspace(0, 4 * math.pi, n)],
    )


@job("fusion")
def monte_carlo(library: NumPy, n: int) -> Case:
    xp = library.xp

    def price(spot: Array) -> Array:
        for step in range(64):
            spot = spot * xp.exp(0.03 / 64 + 0.2 / 8 * library.normal(step, spot))
        return xp.clip(spot - 100, 0, None).mean() * math.exp(-0.05)

    return price, [library.cast(100 * xp.ones(n), "float32")]


@job("fusion")
def squared_distance(library: NumPy, n: int) -> Case:
    return lambda x, y: library.xp.sum((x - y) ** 2), [library.random(n), library.random(n)]


@job("fusion")
def standardize_columns(library: NumPy, n: int) -> Case:
    return (
        lambda a: (a - a.mean(axis=1, keepdims=True)) / a.std(axis=1, keepdims=True),
        [square(library, n)],
    )


@job("fusion")
def symmetrize(library: NumPy, n: int) -> Case:
    return lambda a: a + a.T, [square(library, n)]


@job("fusion")
def triad(library: NumPy, n: int) -> Case:
    return lambda a, b, c: a + b * c, [library.random(n) for _ in range(3)]


def small_systems(library: NumPy, n: int, order: int) -> Case:
    pages = n // order**2
    a = library.random(pages, order, order) + order * library.xp.eye(order)
    return library.xp.linalg.solve, [a, library.random(pages, order, 1)]


@job("library")
def batched_solve(library: NumPy, n: int) -> Case:
    return small_systems(library, n, 8)


@job("library")
def dense_product(library: NumPy, n: int) -> Case:
    return lambda a, b: a.T @ b, [square(library, n), square(library, n)]


@job("library")
def dense_solve(library: NumPy, n: int) -> Case:
    side = math.isqrt(n)
    a = square(library, n) + 100 * library.xp.eye(side)
    return library.xp.linalg.solve, [a, library.random(side, 16)]


@job("library")
def edge_filter(library: NumPy, n: int) -> Case:
    down: list[list[float]] = [[1, 2, 1], [0, 0, 0], [-1, -2, -1]]
    across: list[list[float]] = [[1, 0, -1], [2, 0, -2], [1, 0, -1]]
    return (
        lambda a: library.xp.hypot(correlate(a, down), correlate(a, across)),
        [library.cast(square(library, n), "float32")],
    )


@job("library")
def select_and_scan(library: NumPy, n: int) -> Case:
    return lambda x: x[x > 0].cumsum(0), [library.random(n) - 0.5]


@job("library")
def sort_with_order(library: NumPy, n: int) -> Case:
    return library.stable_order, [library.xp.round(4e5 * library.random(n))]


@job("library")
def spectral_filter(library: NumPy, n: int) -> Case:
    xp = library.xp

    def smooth(u: Array, k: Array) -> Array:
        return xp.fft.ifft2(xp.fft.fft2(u) * xp.exp(-1e-4 * (k[:, None] ** 2 + k**2))).real

    return smooth, [square(library, n), math.isqrt(n) * xp.fft.fftfreq(math.isqrt(n))]


@job("kernels")
def negate(library: NumPy, n: int) -> Case:
    return lambda x: -x, [library.random(n)]


@job("kernels")
def sine(library: NumPy, n: int) -> Case:
    return library.xp.sin, [library.random(n)]


@job("kernels")
def power(library: NumPy, n: int) -> Case:
    return lambda x, y: x**y, [library.random(n), library.random(n)]


@job("kernels")
def total(library: NumPy, n: int) -> Case:
    return lambda x: x.sum(), [library.random(n)]


@job("kernels")
def column_sums(library: NumPy, n: int) -> Case:
    return lambda a: a.sum(1), [square(library, n)]


@job("kernels")
def row_sums(library: NumPy, n: int) -> Case:
    return lambda a: a.sum(0), [square(library, n)]


@job("kernels")
def scan(library: NumPy, n: int) -> Case:
    return lambda x: x.cumsum(0), [library.random(n)]


@job("kernels")
def find(library: NumPy, n: int) -> Case:
    return lambda mask: library.xp.where(mask)[0], [library.random(n) > 0.5]


@job("kernels")
def compress(library: NumPy, n: int) -> Case:
    return lambda x, mask: x[mask], [library.random(n), library.random(n) > 0.5]


@job("kernels")
def sort(library: NumPy, n: int) -> Case:
    return library.sort, [library.random(n)]


@job("kernels")
def gather(library: NumPy, n: int) -> Case:
    return lambda x, i: x[i], [library.random(n), indices(library, n, n)]


@job("kernels")
def scatter(library: NumPy, n: int) -> Case:
    places = 7919 * library.xp.arange(n) % n
    return lambda x, i: library.assigned(0 * x, i, x), [library.random(n), places]


@job("kernels")
def scatter_sum(library: NumPy, n: int) -> Case:
    bins = {"length" if library.name == "jax" else "minlength": math.isqrt(n)}
    return (
        lambda x, i: library.xp.bincount(i, weights=x, **bins),
        [library.random(n), indices(library, n, math.isqrt(n))],
    )


@job("kernels")
def convolution(library: NumPy, n: int) -> Case:
    weights = [[1 / (1 + i + 5 * j) for i in range(5)] for j in range(5)]
    return lambda a: correlate(a, weights), [square(library, n)]


@job("kernels")
def finite_filter(library: NumPy, n: int) -> Case:
    return lambda x: correlate(x, [[1 / (1 + k) for k in range(16)]]), [library.random(1, n)]


@job("kernels")
def page_product(library: NumPy, n: int) -> Case:
    return lambda a, b: a @ b, [library.random(n // 256, 16, 16) for _ in range(2)]


@job("kernels")
def page_solve(library: NumPy, n: int) -> Case:
    return small_systems(library, n, 64)
