# mypy: disable-error-code="import-not-found"
"""How the Numba peers are compiled.

Large results are allocated by NumPy, outside the kernels, because it asks for huge pages and Numba
does not.
"""

from collections.abc import Callable
from typing import TypeVar, cast

from numba import njit

from .. import THREADS, Array

Function = TypeVar("Function", bound=Callable[..., object])

# Everything in fastmath that still honours infinities and NaN.
OPTIONS = {"fastmath": {"afn", "arcp", "contract", "nsz", "reassoc"}, "error_model": "numpy"}


def parallel(function: Function) -> Function:
    return cast(Function, njit(function, parallel=True, **OPTIONS))


def serial(function: Function) -> Function:
    return cast(Function, njit(function, nogil=True, **OPTIONS))


@serial
def share(x: Array, part: int) -> Array:
    return x[part * len(x) // THREADS : (part + 1) * len(x) // THREADS]
