# mypy: disable-error-code="import-not-found"
"""The README's chart, and that of the sweep over sizes."""

from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from .catalogue import HUGE_PAGES, PLAIN, TITLES
from .results import Race, Results

Axes = Any

# Shapes differ as well as colours.
MARKS = {
    PLAIN: ("#222222", "."),
    HUGE_PAGES: ("#888888", "x"),
    "numpy": ("#0072b2", "s"),
    "numexpr": ("#56b4e9", "v"),
    "numba": ("#009e73", "^"),
    "jax": ("#cc79a7", "D"),
    "opencl": ("#e69f00", "P"),
    "cuda": ("#7a3e00", "*"),
    "cpu": ("#d52b00", "o"),
}
STYLE = {
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "arrayport",  # the same results give the same file
}
TIMES = FuncFormatter(lambda value, _: f"{value:g}x")


def plot_speedups(axes: Axes, races: list[Race]) -> None:
    for name, (colour, marker) in MARKS.items():
        points = [(x, y) for y, race in enumerate(races) if (x := race.speedup(name, over=PLAIN))]
        if points and name != PLAIN:
            size, layer = (60, 1) if name == "cpu" else (20, 2)  # a tie leaves both in sight
            axes.scatter(
                *zip(*points, strict=True),
                size,
                colour,
                marker=marker,
                label=TITLES[name],
                zorder=layer,
            )
    axes.axvline(1, color=MARKS[PLAIN][0], linewidth=0.8, zorder=0.9)
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.xaxis.set_major_formatter(TIMES)
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_yticks(range(len(races)), [race.workload.name for race in races])
    axes.set_ylim(len(races) - 0.4, -0.6)
    axes.set_ylabel(races[0].workload.group.capitalize(), fontweight="bold")
    axes.grid()


def speedup_chart(results: Results) -> Figure | None:
    groups = [
        races
        for group in ("fusion", "library", "examples")
        if (races := [race for race in results.of(group) if race.finisher(PLAIN)])
    ]
    if not any(len(race.entries) > 1 for races in groups for race in races):
        return None
    heights = [len(races) for races in groups]
    figure = Figure((8, 1.3 + 0.19 * sum(heights)), layout="constrained")
    panels = figure.subplots(len(groups), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    legend: dict[str, object] = {}
    for axes, races in zip(panels, groups, strict=True):
        plot_speedups(axes, races)
        legend |= {
            label: mark for mark, label in zip(*axes.get_legend_handles_labels(), strict=True)
        }
    panels[-1].set_xlabel(f"Speed over plain Octave's ({results.setting['Machine']})")
    labels = [TITLES[name] for name in reversed(MARKS) if TITLES[name] in legend]
    marks = [legend[label] for label in labels]
    figure.legend(
        marks, labels, loc="outside upper center", ncols=7, handletextpad=0, columnspacing=0.8
    )
    figure.align_ylabels()
    return figure


def sweep_chart(results: Results) -> Figure | None:
    races = results.of("sweep")
    if not races:
        return None
    figure = Figure((8, 2.9), layout="constrained")
    times, speedups = figure.subplots(1, 2, sharex=True)
    for name, (colour, marker) in MARKS.items():
        finished = [race for race in races if race.finisher(name)]
        if not finished:
            continue
        sizes = [race.workload.elements for race in finished]
        look = {"color": colour, "marker": marker, "markersize": 4, "linewidth": 1.2}
        seconds = [race.entries[name].median for race in finished]
        times.loglog(sizes, seconds, label=TITLES[name], **look)
        speedups.loglog(sizes, [race.speedup(name, over=PLAIN) for race in finished], **look)
    times.set_ylabel("Seconds a call")
    speedups.set_ylabel("Speed over plain Octave's")
    speedups.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
    speedups.yaxis.set_major_formatter(TIMES)
    for axes in (times, speedups):
        axes.set_xlabel("Elements")
        axes.set_xticks([race.workload.elements for race in races])
        axes.minorticks_off()
        axes.grid()
    figure.legend(loc="outside upper center", ncols=5)
    return figure


def draw_charts(results: Results, folder: Path) -> None:
    """Writes speed.svg and sizes.svg, each only if the results have something for it."""
    folder.mkdir(parents=True, exist_ok=True)
    with matplotlib.rc_context(STYLE):
        for name, chart in (("speed", speedup_chart), ("sizes", sweep_chart)):
            if figure := chart(results):
                figure.savefig(folder / f"{name}.svg", metadata={"Date": None})


def draw_jobs(jobs: dict[str, dict[str, dict[int, float]]], own: str, file: Path) -> None:
    """A panel for each job, with each contestant's milliseconds by size. `own` stands out."""
    others = sorted({name for job in jobs.values() for name in job} - {own})
    marks = [mark for name, mark in MARKS.items() if name != "cpu"]
    looks = dict(zip(others, marks, strict=False)) | {own: MARKS["cpu"]}
    columns = min(len(jobs), 5)
    rows = -(-len(jobs) // columns)
    with matplotlib.rc_context(STYLE):
        figure = Figure((10, 0.8 + 1.5 * rows), layout="constrained")
        legend: dict[str, object] = {}
        for place, (title, job) in enumerate(jobs.items(), 1):
            axes = figure.add_subplot(rows, columns, place, title=title.partition("/")[2])
            for name, times in job.items():
                (legend[name],) = axes.loglog(
                    *zip(*sorted(times.items()), strict=True),
                    color=looks[name][0],
                    marker=looks[name][1],
                    markersize=3,
                    linewidth=1.8 if name == own else 0.8,
                )
            axes.set_xscale("log", base=2)
            axes.minorticks_off()
            axes.grid()
        figure.supxlabel("Elements")
        figure.supylabel("Milliseconds")
        figure.legend(legend.values(), legend.keys(), loc="outside upper center", ncols=7)
        figure.savefig(file, metadata={"Date": None})
