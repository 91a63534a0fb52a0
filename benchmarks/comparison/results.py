"""The measurements of one run, and their JSON file."""

import json
import statistics
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .catalogue import PEERS, Workload


@dataclass
class Entry:
    """One contestant on one workload. With a problem, none of its figures count."""

    problem: str = ""
    first_seconds: float = 0
    seconds: list[float] = field(default_factory=list)
    peak_bytes: int = 0
    compiles: int = 0
    second_start_seconds: float | None = None
    second_start_compiles: int | None = None

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    @property
    def spread(self) -> float:
        """Half the range, as a share of the median."""
        return (max(self.seconds) - min(self.seconds)) / 2 / self.median


@dataclass
class Race:
    workload: Workload
    entries: dict[str, Entry] = field(default_factory=dict)
    input_bytes: int = 0
    answer_bytes: int = 0

    def finisher(self, contestant: str | None) -> Entry | None:
        entry = self.entries.get(contestant or "")
        return entry if entry and not entry.problem else None

    def fastest_peer(self) -> str | None:
        peers = filter(self.finisher, PEERS)
        return min(peers, key=lambda peer: self.entries[peer].median, default=None)

    def speedup(self, contestant: str, over: str | None) -> float | None:
        ours, theirs = self.finisher(contestant), self.finisher(over)
        return theirs.median / ours.median if ours and theirs else None


@dataclass
class Results:
    setting: dict[str, str]
    races: list[Race] = field(default_factory=list)

    def of(self, group: str) -> list[Race]:
        return [race for race in self.races if race.workload.group == group]

    def problems(self) -> list[str]:
        return [
            f"`{race.workload}` on {contestant}: {entry.problem}"
            for race in self.races
            for contestant, entry in race.entries.items()
            if entry.problem
        ]


def save(results: Results, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(asdict(results), indent=1) + "\n")


def load(path: Path) -> Results:
    saved = json.loads(path.read_text())
    for race in saved["races"]:
        race["workload"] = Workload(**race["workload"])
        race["entries"] = {name: Entry(**entry) for name, entry in race["entries"].items()}
    return Results(saved["setting"], [Race(**race) for race in saved["races"]])
