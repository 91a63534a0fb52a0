# mypy: disable-error-code="import-not-found, import-untyped"
"""serve_peer PEER GROUP NAME FOLDER: the Python worker, whose protocol is in worker.py."""

import importlib
import json
import os
import re
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from peers import THREADS, Array
from peers.library import LIBRARIES, Work
from peers.portable import program_for

from .catalogue import COPY, Workload


def read_input(file: Path) -> Array:
    """A dense array, a size, or a sparse matrix stored by rows."""
    x = np.load(file).squeeze()
    if file.name.endswith(".sparse.npy"):
        from scipy.sparse import csr_array

        places = x[:2].astype(np.int32)
        return csr_array((x[2, 1:], tuple(places[:, 1:] - 1)), shape=tuple(places[:, 0]))
    return x if x.ndim else int(x)


def for_jax(x: Array) -> Array:
    import jax
    from jax.experimental.sparse import BCSR

    if isinstance(x, int):
        return x
    dense = isinstance(x, np.ndarray)
    return jax.block_until_ready(jax.device_put(x) if dense else BCSR.from_scipy_sparse(x))


def copier_of(inputs: list[Array]) -> Callable[..., None]:
    """Copies the inputs on every thread, into memory that is already mapped."""
    sources = [part for x in inputs for part in np.array_split(x, THREADS)]
    targets = [part.copy() for part in sources]
    pool = ThreadPoolExecutor(THREADS)

    def copy(*_: Array) -> None:
        list(pool.map(np.copyto, targets, sources))

    return copy


def program_of(peer: str, workload: Workload) -> Work:
    if not workload.is_tuned_for(peer):
        return program_for(LIBRARIES[peer](0), str(workload))
    module = importlib.import_module(f"peers.tuned.{peer}_{workload.group}")
    program: Work = getattr(module, workload.name)
    return program


def reply(**fields: float) -> None:
    print(json.dumps(fields), flush=True)


def serve(peer: str, group: str, name: str, folder: Path) -> None:
    program = None if peer == COPY else program_of(peer, Workload(group, name))
    (resident,) = re.findall(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())
    inputs = [read_input(file) for file in sorted(folder.glob("input-*"))]
    if peer == "jax":
        inputs = [for_jax(x) for x in inputs]
    program = program or copier_of(inputs)
    reply(bare_bytes=1024 * int(resident))

    result: Array = None
    while command := sys.stdin.buffer.read(1):
        if command == b"a":
            np.save(folder / f"answer-{os.getpid()}.npy", result)
            reply()
            continue
        result = None
        start = time.perf_counter()
        result = program(*inputs)
        if hasattr(result, "block_until_ready"):
            result.block_until_ready()
        reply(seconds=time.perf_counter() - start)


if __name__ == "__main__":
    serve(sys.argv[1], sys.argv[2], sys.argv[3], Path(sys.argv[4]))
