"""Times each Python call beside its peer on tiny and large input, and prints a Markdown table.

Usage: main.py [PATTERN]   A regular expression that picks calls by name.

Both sides use one thread. A peer gets its input in its own form, such as Shapely geometries, and
making that is not timed.
"""

import re
import sys

import polygon_races
import raster_races
import segment_races


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.3g} µs"
    return f"{seconds * 1e3:,.0f} ms" if seconds >= 0.1 else f"{seconds * 1e3:.3g} ms"


def factor(ratio: float) -> str:
    return f"{ratio:,.1f}×" if ratio >= 1 else f"{ratio:.2g}×"


def main(pattern: str = "") -> None:
    print("| Call | Input | Transect | Peer | Its time | Times as fast |")
    print("|---|---|--:|---|--:|--:|")
    for family in (segment_races, raster_races, polygon_races):
        for sizes in zip(family.races(large=False), family.races(large=True), strict=True):
            for race in sizes:
                if not re.search(pattern, race.call):
                    continue
                race.check()
                ours, *theirs = race.seconds()
                peer = [duration(theirs[0]), factor(theirs[0] / ours)] if theirs else ["", ""]
                cells = [f"`{race.call}`", race.input, duration(ours), race.peer, *peer]
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
