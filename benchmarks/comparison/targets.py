"""The project's targets for speed, and whether a run meets them."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import geometric_mean

from .catalogue import COPY, MEMORY_BOUND, PLAIN, PROVIDERS, Workload, workloads_of
from .results import Race, Results

Figure = Callable[[Race, str], float | None]


def over_octave(race: Race, provider: str) -> float | None:
    return race.speedup(provider, over=PLAIN)


def over_fastest_peer(race: Race, provider: str) -> float | None:
    return race.speedup(provider, over=race.fastest_peer())


def time_over_octaves(race: Race, provider: str) -> float | None:
    return race.speedup(PLAIN, over=provider)


def share_of_copy(race: Race, contestant: str) -> float | None:
    """The copy reads and writes the inputs. The workload reads them, and writes its answer."""
    speedup = race.speedup(contestant, over=COPY)
    return speedup and speedup * (race.input_bytes + race.answer_bytes) / (2 * race.input_bytes)


def memory_over_octaves(race: Race, provider: str) -> float | None:
    ours, theirs = race.finisher(provider), race.finisher(PLAIN)
    return ours.peak_bytes / theirs.peak_bytes if ours and theirs else None


def second_start_compiles(race: Race, provider: str) -> float | None:
    entry = race.finisher(provider)
    return entry.second_start_compiles if entry else None


@dataclass(frozen=True)
class Target:
    """A bound on the geometric mean of a figure, or else on the figure of every workload."""

    measure: str
    workloads: list[Workload]
    figure: Figure
    bound: float
    mean: bool = False
    at_most: bool = False
    provider: str = "cpu"
    unit: str = "x"

    def spell(self, value: float) -> str:
        if self.unit == "%":
            return f"{value:.0%}"
        return f"{value:.3g}{self.unit}" if value < 100 else f"{value:.0f}{self.unit}"

    def admits(self, value: float) -> bool:
        return value <= self.bound if self.at_most else value >= self.bound


@dataclass(frozen=True)
class Verdict:
    measured: str
    outcome: str


def all_targets() -> list[Target]:
    fusion, library, examples = map(workloads_of, ("fusion", "library", "examples"))
    streams = [w for w in fusion if w.name in MEMORY_BOUND]
    chain = [w for w in workloads_of("small") if w.name == "operation_chain"]
    toolboxes = [w for w in workloads_of("small") if w.name.startswith("toolbox_")]
    large = [w for w in workloads_of("sweep") if w.elements >= 1e4]
    return [
        Target("Fusion, speed over Octave's", fusion, over_octave, 15, mean=True),
        Target("Fusion, speed over Octave's", fusion, over_octave, 6),
        Target("Fusion, speed over the fastest peer's", fusion, over_fastest_peer, 2, mean=True),
        Target("Fusion, speed over the fastest peer's", fusion, over_fastest_peer, 0.8),
        Target("Library, speed over the fastest peer's", library, over_fastest_peer, 0.8),
        Target("Bytes a second, as a share of a copy's", streams, share_of_copy, 0.8, unit="%"),
        Target("Fusion, speed over Octave's", fusion, over_octave, 6, mean=True, provider="opencl"),
        Target("Examples, speed over Octave's", examples, over_octave, 5, mean=True),
        Target("Examples, speed over Octave's", examples, over_octave, 1),
        Target(
            "1,000 small operations, time over Octave's", chain, time_over_octaves, 2, at_most=True
        ),
        Target("Toolbox code, time over Octave's", toolboxes, time_over_octaves, 2, at_most=True),
        Target("10^4 to 10^8 elements, speed over Octave's", large, over_octave, 1),
        Target("Fusion, peak memory over Octave's", fusion, memory_over_octaves, 1, at_most=True),
        *(
            Target(
                "Kernels compiled by a second start",
                fusion + examples,
                second_start_compiles,
                0,
                at_most=True,
                provider=provider,
                unit="",
            )
            for provider in PROVIDERS
            if provider != "cpu"  # which never compiles
        ),
    ]


def judge(target: Target, results: Results) -> Verdict:
    races = [race for race in results.races if race.workload in target.workloads]
    entered = [race for race in races if target.provider in race.entries]
    if failed := [race.workload.name for race in entered if not race.finisher(target.provider)]:
        return Verdict(f"`{failed[0]}` failed", "**missed**")
    figures = {
        race.workload.name: figure
        for race in races
        if (figure := target.figure(race, target.provider)) is not None
    }
    if not figures:
        return Verdict("", "not measured")

    if target.mean:
        value = geometric_mean(figures.values())
        measured = target.spell(value)
    else:
        ranked = sorted(figures, key=figures.__getitem__, reverse=target.at_most)
        value = figures[ranked[0]]
        shown = [name for name in ranked if not target.admits(figures[name])] or ranked[:1]
        measured = ", ".join(f"{target.spell(figures[name])} `{name}`" for name in shown)
        if len(set(figures.values())) == 1:
            measured = target.spell(value)
    outcome = "met" if target.admits(value) else "**missed**"
    if len(figures) < len(target.workloads):
        outcome += f" (only {len(figures)} of {len(target.workloads)} measured)"
    return Verdict(measured, outcome)
