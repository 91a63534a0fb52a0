"""Measures arrayport beside plain Octave and its peers, and prints Markdown tables.

Every contestant gets the cores that this command may use; taskset narrows them. The exit status is
1 if a contestant fails or gives a wrong answer. A missed target does not change it.
"""

import argparse
import json
import re
import signal
import subprocess
import sys
import time
from fnmatch import fnmatch
from importlib.metadata import version
from pathlib import Path

from peers import THREADS

from .catalogue import CONTESTANTS, GROUPS, PROVIDERS, ROOT, Workload, workloads_of
from .charts import draw_charts
from .racing import Rules, run_race
from .results import Results, load, save
from .tables import markdown
from .worker import environment_for

OUTPUT = ROOT / "build" / "compare"


def argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("benchmarks/compare", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add(
        "patterns",
        nargs="*",
        metavar="PATTERN",
        help=f"a workload or one of {', '.join(GROUPS)}, with wildcards (default: all)",
    )
    add("--contestants", metavar="A,B", help=f"some of {', '.join(CONTESTANTS)} (default: all)")
    add("--rounds", type=int, default=7, metavar="N", help="timed rounds, at most (default: 7)")
    add(
        "--seconds",
        type=float,
        default=1,
        metavar="S",
        help="after two rounds, stop a contestant that has run this long (default: 1)",
    )
    add(
        "--binding",
        type=Path,
        default=ROOT / "build" / "octave",
        metavar="FOLDER",
        help="use this built Octave binding, and build nothing",
    )
    add(
        "--json",
        type=Path,
        default=OUTPUT / "results.json",
        metavar="FILE",
        help="where the results go (default: build/compare/results.json)",
    )
    add(
        "--charts",
        type=Path,
        default=OUTPUT,
        metavar="FOLDER",
        help="where the charts go, such as docs (default: build/compare)",
    )
    add("--render", type=Path, metavar="FILE", help="measure nothing, and report these results")
    return parser


def workloads_matching(patterns: list[str]) -> list[Workload]:
    def matches(w: Workload, pattern: str) -> bool:
        return any(fnmatch(name, pattern) for name in (w.group, w.name, str(w)))

    known = [workload for group in GROUPS for workload in workloads_of(group)]
    for pattern in patterns:
        if not any(matches(w, pattern) for w in known):
            raise ValueError(f'no workload matches "{pattern}"')
    return [w for w in known if any(matches(w, pattern) for pattern in patterns or ["*"])]


def devices_of(binding: Path) -> dict[str, str]:
    """The name of the device of each provider that has one."""
    if not (binding / "gpuDevice.m").exists():
        raise ValueError(f"there is no Octave binding in {binding}")
    command = ["octave-cli", "-qfH", "--path", str(binding), "--eval", "disp(gpuDevice().Name)"]
    devices = {}
    for provider in PROVIDERS:
        variables = environment_for(provider, OUTPUT)
        said = subprocess.run(command, env=variables, capture_output=True, text=True)
        if said.returncode == 0:
            devices[provider] = said.stdout.strip()
    return devices


def contestants_named(names: str | None, devices: dict[str, str]) -> list[str]:
    able = [name for name in CONTESTANTS if name in devices or name not in PROVIDERS]
    chosen = names.split(",") if names else able
    for name in chosen:
        if name not in able:
            raise ValueError(f'"{name}" is not among those that run here: {", ".join(able)}')
    return [name for name in able if name in chosen]


def setting_of(devices: dict[str, str]) -> dict[str, str]:
    processors = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    octave = subprocess.check_output(["octave-cli", "--version"], text=True).splitlines()[0]
    packages = (f"{name} {version(name)}" for name in ("NumPy", "SciPy", "numexpr", "Numba", "JAX"))
    return {
        "Machine": f"{processors[0] if processors else 'unknown processor'}, {THREADS} threads",
        "Devices": "; ".join(f"`{provider}` {name}" for provider, name in devices.items()),
        "Versions": ", ".join([f"Octave {octave.split()[-1]}", *packages]),
    }


def measure(workloads: list[Workload], rules: Rules, results: Results, path: Path) -> None:
    for workload in workloads:
        start = time.monotonic()
        results.races.append(run_race(workload, rules))
        save(results, path)  # so that an interrupted run can still be rendered
        print(f"{workload}: {time.monotonic() - start:.0f} s", file=sys.stderr)


def main() -> int:
    parser = argument_parser()
    options = parser.parse_intermixed_args()
    if options.render:
        try:
            results = load(options.render)
        except (OSError, json.JSONDecodeError, KeyError, TypeError) as error:
            parser.error(f"{options.render} holds no results: {error}")
    else:
        try:
            if options.rounds < 1:
                raise ValueError("--rounds must be at least 1")
            workloads = workloads_matching(options.patterns)
            devices = devices_of(options.binding)
            contestants = contestants_named(options.contestants, devices)
        except ValueError as error:
            parser.error(str(error))
        results = Results(setting_of(devices))
        rules = Rules(contestants, options.binding.resolve(), options.rounds, options.seconds)
        measure(workloads, rules, results, options.json)
    print(markdown(results))
    draw_charts(results, options.charts)
    return 1 if results.problems() else 0


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
