"""Runs the contestants on one workload, in turn."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from .answers import bytes_in, fault_in
from .catalogue import COPY, PEERS, PLAIN, Workload
from .results import Entry, Race
from .worker import Worker, WorkerError


@dataclass(frozen=True)
class Rules:
    contestants: list[str]
    binding: Path
    rounds: int
    seconds: float  # after two rounds, a contestant that has run for this long takes no more


def run_race(workload: Workload, rules: Rules) -> Race:
    others = [name for name in rules.contestants if name != PLAIN and workload.is_entered_by(name)]
    race = Race(workload, {name: Entry() for name in (PLAIN, *others)})
    workers: dict[str, Worker] = {}

    def for_each(names: list[str], step: Callable[[Worker, Entry], None]) -> None:
        for name in filter(race.finisher, names):
            try:
                step(workers[name], race.entries[name])
            except WorkerError as error:
                race.entries[name].problem = str(error)

    def time_round(worker: Worker, entry: Entry) -> None:
        if len(entry.seconds) < 2 or sum(entry.seconds) < rules.seconds:
            entry.seconds.append(worker.ask("r")["seconds"])
            entry.peak_bytes = worker.peak_bytes()

    # The last answer is the one checked, so a contestant that changes its inputs is caught too.
    def check(worker: Worker, entry: Entry) -> None:
        answer = worker.answer()
        entry.problem = fault_in(answer, reference, workers[PLAIN].greeting["tolerance"])
        answer.unlink()

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="arrayport-compare-")))

        def start(names: list[str]) -> None:
            for name in names:
                workers[name] = Worker(name, workload, folder, rules.binding)
                stack.callback(workers[name].close)
            for_each(names, lambda worker, _: worker.wait_until_ready())

        # Plain Octave writes the inputs and the reference, even when it is not a contestant.
        readers = [name for name in others if name in (*PEERS, COPY)]
        start([name for name in race.entries if name not in readers])
        if race.finisher(PLAIN):
            start(readers)
            for_each([PLAIN, *others], time_first_call)
        if not race.finisher(PLAIN):
            return Race(workload, {PLAIN: race.entries[PLAIN]})
        reference = workers[PLAIN].answer()
        race.answer_bytes = bytes_in(reference)
        race.input_bytes = sum(map(bytes_in, folder.glob("input-*")))
        if PLAIN not in rules.contestants:
            del race.entries[PLAIN]

        order = list(race.entries)
        for _ in range(rules.rounds):
            for_each(order, time_round)
            order = order[1:] + order[:1]
        for_each([name for name in others if name != COPY], check)

        compilers = [name for name in filter(race.finisher, others) if race.entries[name].compiles]
        if workload.group in ("fusion", "examples"):
            for name in compilers:
                workers[name].close()
            start(compilers)
            for_each(compilers, time_second_start)
    return race


def time_first_call(worker: Worker, entry: Entry) -> None:
    reply = worker.ask("f")
    entry.first_seconds, entry.compiles = reply["seconds"], int(reply.get("compiles", 0))


def time_second_start(worker: Worker, entry: Entry) -> None:
    reply = worker.ask("f")
    entry.second_start_seconds = reply["seconds"]
    entry.second_start_compiles = int(reply["compiles"])
