"""peers PEER: lists its jobs.
peers PEER ORDINAL JOB BITS...: times a job on that GPU with 2^BITS elements, a line of JSON each.

A peer is a library, or with "-fused" that library's compiler. JAX compiles whatever it can.
"""

import json
import sys
import time

from . import Array
from .library import LIBRARIES, NumPy, Work, module
from .portable import CUPY_FUSES, INPUTS, PROGRAMS, program_for


def jobs_of(peer: str) -> list[str]:
    if peer == "cupy-fused":
        return sorted(CUPY_FUSES)
    if peer == "torch-fused":
        stencils = ["library/edge_filter", "kernels/convolution", "kernels/finite_filter"]
        return [job for job in PROGRAMS if job.startswith("fusion/")] + stencils
    return list(PROGRAMS)


def milliseconds(library: NumPy, work: Work, inputs: list[Array]) -> list[float]:
    """Of each call. The rule for how many to make is that of least_seconds.m."""
    for array in inputs:
        library.wait(array)
    times: list[float] = []
    while len(times) < 2 or (len(times) < 20 and sum(times[1:]) < 250):
        start = time.perf_counter()
        library.wait(work(*inputs))
        times.append(1e3 * (time.perf_counter() - start))
    return times


def measure(peer: str, ordinal: int, job: str, sizes: list[int]) -> None:
    library = LIBRARIES[peer.removesuffix("-fused")](ordinal)
    setting = {"version": module(library.name).__version__, "device": library.device()}
    for n in sizes:
        work, inputs = program_for(library, job, peer.endswith("-fused")), INPUTS[job](library, n)
        first, *later = milliseconds(library, work, inputs)
        figures = {"elements": n, "milliseconds": min(later), "first_milliseconds": first}
        print(json.dumps(figures | setting), flush=True)
        del work, inputs


if len(sys.argv) == 2:
    print("\n".join(jobs_of(sys.argv[1])))
else:
    measure(sys.argv[1], int(sys.argv[2]), sys.argv[3], [2 ** int(bits) for bits in sys.argv[4:]])
