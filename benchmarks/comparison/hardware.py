"""hardware.py REPORT FOLDER: turns a hardware check's report into a page and its chart."""

import json
import math
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from .tables import number, table

Row = dict[str, Any]
Series = dict[int, Row]  # by the number of elements, which is 0 for a job that has one size

OWN = "arrayport"
OWN_STAGES = ("workloads", "idioms", "kernels")
OUT_OF_TIME = 124


class Report:
    """A later line replaces an earlier one about the same thing, so a stage may be run again."""

    def __init__(self, path: Path) -> None:
        self.rows: list[Row] = []
        for count, line in enumerate(path.read_text().splitlines(), 1):
            try:
                row = json.loads(line)
            except ValueError:
                row = None
            if not isinstance(row, dict) or not {"stage", "step"} <= row.keys():
                raise ValueError(f"{path}:{count}: not a line of the hardware check's report")
            self.rows.append(row)
        devices = {
            f"`{device['id']}`, {device['name']}": device
            for row in self.having("providers")
            for provider in row["providers"]
            for device in provider["devices"]
            if device["selected"]
        }
        if len(devices) != 1:
            raise ValueError(f"{path}: a report must be of one device, not of {list(devices)}")
        self.device = next(iter(devices))
        self.times: dict[str, dict[str, Series]] = defaultdict(lambda: defaultdict(dict))
        for row in self.having("first_milliseconds"):
            contestant = OWN if row["stage"] in OWN_STAGES else row["stage"]
            self.times[row["step"]][contestant][int(row.get("elements", 0))] = row

    def having(self, key: str, stage: str | None = None) -> list[Row]:
        return [row for row in self.rows if key in row and stage in (None, row["stage"])]

    def copy_times(self) -> dict[int, float]:
        copies = [row for row in self.having("cost") if row["cost"] == "copy"]
        return {int(row["elements"]): row["milliseconds"] for row in copies}


def power_of_two(elements: int) -> str:
    return f"2^{round(math.log2(elements))}"


def outcome(status: int) -> str:
    return {0: "passed", OUT_OF_TIME: "out of time"}.get(status, f"failed ({status})")


def checks_table(report: Report) -> str:
    ends = {(row["stage"], row["step"]): row for row in report.having("status")}
    rows = [
        [f"`{step}`", stage, outcome(row["status"])]
        for (stage, step), row in sorted(ends.items())
        if (stage == "correctness" and step not in ("devices", "not run"))
        or row["status"] not in (0, OUT_OF_TIME)
    ]
    skipped = {row["stage"]: row for row in report.having("problem") if row["step"] == "not run"}
    rows += [["", stage, f"not run: {row['problem']}"] for stage, row in skipped.items()]
    return table("Checks", ["Step", "Stage", "Outcome"], rows, text_columns=3)


def times_table(report: Report) -> str:
    """The sizes are the least, the greatest, and the one at which peers are compared."""
    sizes = sorted({n for job in report.times.values() for n in job.get(OWN, {}) if n})
    compared = max((n for n in sizes if n <= 2**24), default=0)
    shown = sorted({*sizes[:1], compared, *sizes[-1:]} - {0})
    peers = sorted({name for job in report.times.values() for name in job} - {OWN})

    def cell(series: Series, n: int) -> str:
        if n not in series:
            return ""
        return number(series[n]["milliseconds"]) + ("*" if series[n].get("fallbacks") else "")

    rows = [
        [
            f"`{name}`",
            number(next(iter(job[OWN].values()))["first_milliseconds"]),
            *(cell(job[OWN], n) for n in shown),
            *(cell(job.get(peer, {}), compared) for peer in peers),
        ]
        for name, job in report.times.items()
        if OWN in job and 0 not in job[OWN]
    ]
    header = ["Job", "First call", *map(power_of_two, shown)]
    header += [f"{peer}, {power_of_two(compared or 1)}" for peer in peers]
    return table("Milliseconds by elements", header, rows)


def loops_table(report: Report) -> str:
    keys = ("first_milliseconds", "milliseconds", "plain_milliseconds")
    rows = [
        [f"`{name}`", *(number(job[OWN][0][key]) for key in keys)]
        for name, job in report.times.items()
        if 0 in job.get(OWN, {})
    ]
    return table(
        "Milliseconds for small steps", ["Job", "First call", "Later", "Plain Octave"], rows
    )


def costs_table(report: Report) -> str:
    """Of a transfer, only the largest."""
    costs = sorted(report.having("cost"), key=lambda row: row.get("elements", 0))
    rows = [
        [
            cost + (f" of {power_of_two(row['elements'])} doubles" if "elements" in row else ""),
            step,
            f"{number(row['microseconds'])} µs"
            if "microseconds" in row
            else f"{number(row['gigabytes_per_second'])} GB/s",
        ]
        for (cost, step), row in {(row["cost"], row["step"]): row for row in costs}.items()
    ]
    return table("Costs", ["Of", "Through", "Figure"], rows, text_columns=2)


def counters_table(report: Report) -> str:
    launches: dict[str, list[Row]] = defaultdict(list)
    for row in report.having("launch", "counters"):
        if row["launch"] == 1:
            launches[row["step"]].clear()
        launches[row["step"]].append(row)

    def total(job: str, scale: float, *names: str) -> str:
        return number(scale * sum(row.get(name, 0) for row in launches[job] for name in names))

    sectors = [f"l1tex__t_sectors_pipe_lsu_mem_global_op_{op}.sum" for op in ("ld", "st")]
    rows = [
        [
            f"`{job}`",
            str(len(launches[job])),
            total(job, 1e-6, "gpu__time_duration.sum"),
            total(job, 1e-6, "dram__bytes_read.sum", "dram__bytes_write.sum"),
            total(job, 32e-6, *sectors),
        ]
        for job in launches
    ]
    return table("Counters", ["Job", "Kernels", "ms", "Memory, MB", "Sectors, MB"], rows)


def page(report: Report) -> str:
    opening = (
        "# Measured on a device\n\n<!-- Made by scripts/hardware-check publish. -->\n\n"
        f"These are the results of the [hardware check](checking.md) on {report.device}.\n"
        "An empty cell ran out of time or memory, or has no program. A star marks a fallback."
    )
    chart = "![Each job's time by size](hardware.svg)" if charted_jobs(report) else ""
    tables = (checks_table, times_table, loops_table, costs_table, counters_table)
    return "\n\n".join(filter(None, [opening, chart, *(make(report) for make in tables)])) + "\n"


def charted_jobs(report: Report) -> dict[str, dict[str, dict[int, float]]]:
    """Milliseconds by job, contestant and size. The idioms, which have no peers, are left out."""
    copy = {"device copy": times} if (times := report.copy_times()) else {}
    return {
        name: {
            contestant: {n: row["milliseconds"] for n, row in series.items()}
            for contestant, series in job.items()
        }
        | copy
        for name, job in report.times.items()
        if OWN in job and name.startswith(("fusion/", "library/", "kernels/"))
    }


def main() -> None:
    from .charts import draw_jobs  # only here, so that the tables need no Matplotlib

    try:
        report = Report(Path(sys.argv[1]))
    except (OSError, ValueError) as error:
        sys.exit(f"hardware-check: {error}")
    folder = Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "hardware.md").write_text(page(report))
    if jobs := charted_jobs(report):
        draw_jobs(jobs, OWN, folder / "hardware.svg")
    print(folder / "hardware.md")


if __name__ == "__main__":
    main()
