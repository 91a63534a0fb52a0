"""What is measured, and who takes part."""

import re
from dataclasses import dataclass
from pathlib import Path

from peers.library import LIBRARIES
from peers.portable import PROGRAMS

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WORKLOADS = HERE.parent / "workloads"

PLAIN = "octave"
HUGE_PAGES = "octave-huge"
PROVIDERS = ("cpu", "opencl", "cuda")
PEERS = ("numpy", "numexpr", "numba", "jax")
COPY = "copy"
CONTESTANTS = (PLAIN, HUGE_PAGES, *PROVIDERS, *PEERS, COPY)

TITLES = {
    PLAIN: "Octave",
    HUGE_PAGES: "Octave, huge pages",
    **{provider: f"arrayport {provider}" for provider in PROVIDERS},
    "numpy": "NumPy",
    "numexpr": "numexpr",
    "numba": "Numba",
    "jax": "JAX",
    COPY: "Memory copy",
}

GROUPS = ("fusion", "library", "examples", "small", "sweep")
MEMORY_BOUND = ("squared_distance", "triad")
EXAMPLES = (
    "halo_stencil",
    "kmeans_clusters",
    "lattice_boltzmann",
    "mandelbrot_set",
    "neural_network",
    "parallel_training",
    "segment_image",
)


@dataclass(frozen=True)
class Workload:
    group: str
    name: str

    def __str__(self) -> str:
        return f"{self.group}/{self.name}"

    @property
    def elements(self) -> float:
        """The size of a workload of the sweep."""
        return float(self.name.removeprefix("sweep_"))

    def is_entered_by(self, contestant: str) -> bool:
        if contestant == COPY:
            return self.name in MEMORY_BOUND
        if contestant not in PEERS:
            return True
        is_portable = contestant in LIBRARIES and str(self) in PROGRAMS
        return is_portable or self.is_tuned_for(contestant)

    def is_tuned_for(self, peer: str) -> bool:
        # Importing the module to ask it would take seconds.
        source = HERE.parent / "peers/tuned" / f"{peer}_{self.group}.py"
        return source.exists() and bool(re.search(rf"(?m)^def {self.name}\(", source.read_text()))


def workloads_of(group: str) -> list[Workload]:
    if group == "examples":
        names = list(EXAMPLES)
    elif group == "sweep":
        names = [f"sweep_1e{power}" for power in range(2, 9)]
    else:
        names = sorted(file.stem for file in (WORKLOADS / group).glob("*.m"))
    return [Workload(group, name) for name in names]
