"""One contestant's process for one workload.

A worker makes its inputs and says that it is ready. It then reads commands of one character, and
answers each with a line of JSON:

    f  time the first call
    r  time a round
    a  write the latest result to answer-PID.npy

It is kept stopped between commands, so that none of its threads spin while another is timed.
"""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from peers import THREADS

from .catalogue import HERE, HUGE_PAGES, PEERS, PLAIN, PROVIDERS, ROOT, WORKLOADS, Workload

THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "NUMEXPR_MAX_THREADS",
    "NUMBA_NUM_THREADS",
    "POCL_MAX_PTHREAD_COUNT",
)


class WorkerError(Exception):
    """The process ended. The message is the last that it said."""


def command_for(contestant: str, workload: Workload, folder: Path, binding: Path) -> list[str]:
    arguments = [workload.group, workload.name, str(folder)]
    if contestant not in (PLAIN, HUGE_PAGES, *PROVIDERS):
        return [sys.executable, "-m", "comparison.serve_peer", contestant, *arguments]

    path = [HERE / "octave", HERE.parent, ROOT / "examples", *WORKLOADS.iterdir()]
    role = "plain"
    if contestant in PROVIDERS:
        path.append(binding)
        role = "device"
    elif contestant == PLAIN and any(map(workload.is_entered_by, PEERS)):
        role = "source"
    call = f"serve_workload({', '.join(map(json.dumps, [*arguments, role]))})"
    options = ["--quiet", "--no-history", "--no-init-file", "--path", ":".join(map(str, path))]
    return ["octave-cli", *options, "--eval", call]


def environment_for(contestant: str, folder: Path) -> dict[str, str]:
    """Every cache is in the workload's own folder, so that a first call finds it empty."""
    unwanted = ("ARRAYPORT_", "GLIBC_TUNABLES", "OCTAVE_PATH")
    variables = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
    variables |= dict.fromkeys(THREAD_VARIABLES, str(THREADS))
    if contestant == HUGE_PAGES:
        variables["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1"
    elif contestant == "jax":
        variables |= {"JAX_ENABLE_X64": "1", "JAX_PLATFORMS": "cpu"}
    elif contestant in PROVIDERS:
        variables |= {
            "ARRAYPORT_PROVIDER": contestant,
            "ARRAYPORT_FALLBACK": "error",
            "ARRAYPORT_CONFIG": str(HERE / "defaults.json"),
            "ARRAYPORT_CACHE_DIR": str(folder / "kernels"),
            "POCL_CACHE_DIR": str(folder / "pocl"),
            "CUDA_CACHE_PATH": str(folder / "cuda"),
        }
    return variables


class Worker:
    def __init__(self, contestant: str, workload: Workload, folder: Path, binding: Path) -> None:
        self.folder = folder
        self.greeting: dict[str, float] = {}
        self.log = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 (close() does)
        # In a group of its own, a stopped worker is hung up on if the harness dies.
        self.process = subprocess.Popen(
            command_for(contestant, workload, folder, binding),
            env=environment_for(contestant, folder),
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            process_group=0,
        )
        self.proc = Path("/proc", str(self.process.pid))

    def wait_until_ready(self) -> None:
        self.greeting = self.reply()
        (self.proc / "clear_refs").write_text("5")  # forgets the peak of making the inputs

    def ask(self, command: str) -> dict[str, float]:
        assert self.process.stdin
        self.process.send_signal(signal.SIGCONT)
        with suppress(BrokenPipeError):  # reply() says why
            os.write(self.process.stdin.fileno(), command.encode())
        return self.reply()

    def reply(self) -> dict[str, float]:
        assert self.process.stdout
        for line in self.process.stdout:
            if line.startswith(b"{"):
                self.process.send_signal(signal.SIGSTOP)
                return dict(json.loads(line))
        status = self.process.wait()
        self.log.seek(0)
        said = self.log.read().decode(errors="replace")
        errors = re.findall(r"(?m)^(?:error|[\w.]*Error): (?!called from|ignoring const).*", said)
        raise WorkerError(errors[-1] if errors else f"exit status {status}: {said[-200:].strip()}")

    def peak_bytes(self) -> int:
        """The most that was resident since it was ready, beyond its bare interpreter."""
        (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", (self.proc / "status").read_text())
        return 1024 * int(kibibytes) - int(self.greeting["bare_bytes"])

    def answer(self) -> Path:
        self.ask("a")
        return self.folder / f"answer-{self.process.pid}.npy"

    def close(self) -> None:
        """Lets it exit by itself, as a program that fills a cache would."""
        if self.log.closed:
            return
        self.process.send_signal(signal.SIGCONT)
        try:
            self.process.communicate(timeout=5)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        self.log.close()
