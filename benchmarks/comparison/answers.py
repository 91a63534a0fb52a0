"""Checks a contestant's answer against plain Octave's."""

import math
from pathlib import Path
from typing import Any

import numpy as np  # type: ignore[import-not-found]

CHUNK = 2**20


def mapped(file: Path) -> Any:
    return np.asarray(np.load(file, mmap_mode="r")).squeeze()


def fault_in(answer: Path, reference: Path, tolerance: float) -> str:
    """Says how the answer is wrong, or nothing. The tolerance is relative, in the 2-norm."""
    actual, expected = mapped(answer), mapped(reference)
    if (actual.dtype, actual.shape) != (expected.dtype, expected.shape):
        return f"got {actual.dtype} {actual.shape}, expected {expected.dtype} {expected.shape}"

    actual, expected = actual.reshape(-1), expected.reshape(-1)
    wide = np.result_type(expected.dtype, np.float64)
    miss = size = 0.0
    for start in range(0, expected.size, CHUNK):
        wanted = expected[start : start + CHUNK].astype(wide, copy=False)
        miss = math.hypot(miss, np.linalg.norm(actual[start : start + CHUNK] - wanted))
        size = math.hypot(size, np.linalg.norm(wanted))
    if miss <= tolerance * size:  # false for NaN
        return ""
    return f"the answer is off by {miss:.3g} in a norm of {size:.3g}, beyond {tolerance:g} of it"


def bytes_in(file: Path) -> int:
    return int(mapped(file).nbytes)
