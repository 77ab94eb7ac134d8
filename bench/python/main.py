"""Times each Python call beside its peer on tiny and large input, and on hard input.

Usage: main.py [PATTERN]   A regular expression that picks calls by name.

Both sides use one thread. A peer gets its input in its own form, such as Shapely geometries, and
making that is not timed. The output is Markdown.
"""

import re
import sys
from itertools import chain
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "peers"))

import boolean_races
import clearance_races
import grid_races
import hard_input
import polygon_races
import raster_races
import segment_races
from race import best_seconds


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.3g} µs"
    return f"{seconds * 1e3:,.0f} ms" if seconds >= 0.1 else f"{seconds * 1e3:.3g} ms"


def factor(ratio: float) -> str:
    return f"{ratio:,.1f}×" if ratio >= 1 else f"{ratio:.2g}×"


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_races(pattern: str) -> None:
    print("| Call | Input | Transect | Peer | Its time | Times as fast |")
    print("|---|---|--:|---|--:|--:|")
    flatten = chain.from_iterable
    families = [segment_races, clearance_races, raster_races, grid_races]
    families += [polygon_races, boolean_races]
    sizes = (zip(each.races(large=False), each.races(large=True), strict=True) for each in families)
    for race in chain(flatten(flatten(sizes)), boolean_races.map_races()):
        if not re.search(pattern, race.call):
            continue
        race.check()
        ours, *theirs = race.seconds()
        peer = [duration(theirs[0]), factor(theirs[0] / ours)] if theirs else ["", ""]
        print_row(f"`{race.call}`", race.input, duration(ours), race.peer, *peer)


def print_hard_input(cases: hard_input.Cases, pattern: str) -> None:
    """The time for each item, over that of ordinary input."""
    for row, (case, hard, ordinary) in enumerate(cases):
        names = [name for name in hard if re.search(pattern, name)]
        if not names:
            return
        if row == 0:
            print()
            print_row("Against ordinary input", *(f"`{name}`" for name in names))
            print("|---|" + "--:|" * len(names))
        ratios = []
        for name in names:
            (run, items), (usual_run, usual_items) = hard[name], ordinary[name]
            seconds, usual_seconds = best_seconds(run, usual_run)
            ratios.append(f"{seconds / items / (usual_seconds / usual_items):.1f}")
        print_row(case, *ratios)


def main(pattern: str = "") -> None:
    print_races(pattern)
    for cases in hard_input.FAMILIES:
        print_hard_input(cases(), pattern)


if __name__ == "__main__":
    main(*sys.argv[1:])
