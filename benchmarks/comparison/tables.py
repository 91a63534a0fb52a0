"""The results as Markdown."""

from collections.abc import Callable, Iterator
from statistics import geometric_mean

from .catalogue import CONTESTANTS, COPY, GROUPS, PROVIDERS, TITLES
from .results import Entry, Race, Results
from .targets import all_targets, judge, over_fastest_peer, over_octave, share_of_copy


def number(value: float) -> str:
    return f"{value:.3g}" if value < 100 else f"{value:,.0f}"


def table(title: str, header: list[str], rows: list[list[str]], text_columns: int = 1) -> str:
    if not rows:
        return ""
    rule = "|" + "---|" * text_columns + "--:|" * (len(header) - text_columns)
    head, *body = (f"| {' | '.join(row)} |" for row in (header, *rows))
    return "\n".join([f"## {title}", "", head, rule, *body])


def by_contestant(title: str, races: list[Race], cell: Callable[[Race, str, Entry], str]) -> str:
    """A row for each workload and a column for each contestant, less those that are empty."""
    cells = [
        {
            name: "failed" if entry.problem else cell(race, name, entry)
            for name, entry in race.entries.items()
        }
        for race in races
    ]
    names = [name for name in CONTESTANTS if any(row.get(name) for row in cells)]
    rows = [
        [f"`{race.workload.name}`", *(row.get(name, "") for name in names)]
        for race, row in zip(races, cells, strict=True)
        if any(row.values())
    ]
    return table(title, ["Workload", *(TITLES[name] for name in names)], rows)


def steady_time(race: Race, name: str, entry: Entry) -> str:
    if name == COPY:
        return ""
    rivals = [race.entries[n].median for n in race.entries if n != COPY and race.finisher(n)]
    median = number(1e3 * entry.median)
    text = f"**{median}**" if entry.median == min(rivals) else median
    return f"{text} ±{entry.spread:.0%}" if len(entry.seconds) > 1 else text


def first_time(_: Race, name: str, entry: Entry) -> str:
    again = entry.second_start_seconds
    text = "" if name == COPY else number(1e3 * entry.first_seconds)
    return text if again is None else f"{text} ({number(1e3 * again)})"


def peak_memory(_: Race, name: str, entry: Entry) -> str:
    return "" if name == COPY else f"{entry.peak_bytes / 2**20:,.0f}"


def bandwidth(race: Race, name: str, entry: Entry) -> str:
    if name == COPY:
        return f"{2 * race.input_bytes / entry.median / 2**30:.1f} GiB/s"
    share = share_of_copy(race, name)
    return "" if share is None else f"{share:.0%}"


def ratios(title: str, races: list[Race], with_mean: bool) -> str:
    columns = {
        f"`{provider}` over {rival}": [figure(race, provider) for race in races]
        for provider in PROVIDERS
        for rival, figure in (("Octave", over_octave), ("fastest peer", over_fastest_peer))
    }
    columns = {head: figures for head, figures in columns.items() if any(figures)}
    if not columns:
        return ""
    rows = [
        [
            f"`{race.workload.name}`",
            TITLES.get(race.fastest_peer() or "", ""),
            *(f"{number(figure)}x" if figure else "" for figure in figures),
        ]
        for race, *figures in zip(races, *columns.values(), strict=True)
    ]
    if with_mean:
        means = (geometric_mean(filter(None, figures)) for figures in columns.values())
        rows.append(["**Geometric mean**", "", *(f"**{number(mean)}x**" for mean in means)])
    if any(race.fastest_peer() for race in races):
        return table(title, ["Workload", "Fastest peer", *columns], rows, text_columns=2)
    return table(title, ["Workload", *columns], [[row[0], *row[2:]] for row in rows])


def target_rows(results: Results) -> Iterator[list[str]]:
    for target in all_targets():
        verdict = judge(target, results)
        scope = "geometric mean" if target.mean else "each"
        bound = f"{scope} {'≤' if target.at_most else '≥'} {target.spell(target.bound)}"
        yield [target.measure, f"`{target.provider}`", bound, verdict.measured, verdict.outcome]


def sections(results: Results) -> Iterator[str]:
    yield "\n".join(f"- {key}: {value}" for key, value in results.setting.items())
    for group in GROUPS:
        races, title = results.of(group), group.capitalize()
        yield by_contestant(f"{title}: median ms, ± half the range", races, steady_time)
        yield ratios(f"{title}: ratios of speed", races, with_mean=group != "sweep")
    large = [race for race in results.races if race.workload.group not in ("small", "sweep")]
    yield by_contestant("First call, ms (and in a second start)", large, first_time)
    yield by_contestant("Peak memory, MiB", large, peak_memory)
    copied = [race for race in results.races if COPY in race.entries]
    yield by_contestant("Bytes a second, as a share of a copy's", copied, bandwidth)
    header = ["Measure", "Provider", "Target", "Measured", "Outcome"]
    yield table("Targets", header, list(target_rows(results)), text_columns=len(header))
    if problems := results.problems():
        yield "## Failures\n\n" + "\n".join(f"- {problem}" for problem in problems)


def markdown(results: Results) -> str:
    return "\n\n".join(filter(None, sections(results)))
