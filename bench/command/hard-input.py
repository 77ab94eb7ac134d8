#!/usr/bin/env python3
"""Times each command on hard input, as a ratio to ordinary input of the same size.

Usage: hard-input.py TRANSECT [COMMAND...]. Runs take one thread and write CSV to /dev/null. The
best processor time of three counts, less that of a one-row input, which has a column of its own.
Needs NumPy and gdal_translate.
"""

import os
import subprocess
import sys
import tempfile
from functools import cache

import numpy as np

ROWS = 500_000  # Segments, points, or vertices of polygons.
FAR = 1e9
RASTER_SHAPES = {  # The others have 2,000 rows and columns.
    "one row": (2, 2),
    "2 rows": (2, 2_000_000),
    "2 columns": (2_000_000, 2),
    "2,000 levels": (500, 500),
}
random = np.random.default_rng(1)


def placed(kind: str, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Points in a square of side 1,000, and for each a short step."""
    start, step = random.uniform(0, 1000, (count, 2)), random.uniform(-1.5, 1.5, (count, 2))
    if kind == "clustered":
        scale = np.tile(10.0 ** -np.arange(4), count)[:count, None] / 8
        return start[np.arange(count) % 32] + start * scale, step * scale
    return (start.round(), step.round()) if kind == "lattice" else (start, step)


def rings(kind: str) -> np.ndarray:
    """Wavy rings that do not meet, on a grid."""
    count, corners = {"one row": (1, 4), "huge ring": (1, ROWS), "tiny rings": (10**6, 3)}.get(
        kind, (ROWS // 100, 100)
    )
    turn = np.arange(corners + 1) % corners / corners * 2 * np.pi
    shape = np.stack([np.cos(turn), np.sin(turn)], 1)
    shape *= 1 + np.sin(turn * (corners // 10))[:, None] * 10 / max(corners, 100)
    side = int(np.ceil(count**0.5))
    centre = np.stack(np.divmod(np.arange(count), side), 1) + 0.5
    if kind == "clustered":
        centre = (centre + side) * 2.0 ** -(np.arange(count) // (side * side // 8) * 2)[:, None]
        return centre[:, None] * 500 / side + shape * centre.min(1)[:, None, None] / side
    points = (centre[:, None] + 0.4 * shape) * 1000 / side
    return (points * 2).round() / 2 if kind == "lattice" else points


def write_table(path: str, header: str, rows: np.ndarray, form: str = "") -> None:
    form = form or ",".join(["%.17g"] * rows.shape[1])
    np.savetxt(path, rows, form, header=header, comments="")


def write_rings(path: str, points: np.ndarray) -> None:
    form = '"POLYGON ((' + ",".join(["%.17g %.17g"] * points.shape[1]) + '))"'
    write_table(path, "WKT", points.reshape(len(points), -1), form)


def write_raster(path: str, samples: np.ndarray, corner: float = 0) -> None:
    rows, columns = samples.shape
    samples.astype("<f4").tofile("raster.raw")
    with open("raster.hdr", "w") as header:
        header.write(f"ENVI\nsamples = {columns}\nlines = {rows}\nbands = 1\ndata type = 4\n")
        header.write(f"map info = {{Arbitrary, 1, 1, {corner}, {corner}, 10, 10}}\n")
    pixels = ["-ot", "Byte"] if path.startswith("IMAGE") else []
    subprocess.run(["gdal_translate", "-q", *pixels, "raster.raw", path], check=True)


@cache
def file_of(name: str, kind: str) -> str:
    path = f"{name}-{kind}" + (".tif" if name in ("RASTER", "IMAGE") else ".csv")
    shift = FAR if kind == "far" else 0
    start, step = placed(kind, 1 if kind == "one row" else 1500 if name == "FEW" else ROWS)
    y, x = np.indices(RASTER_SHAPES.get(kind, (2000, 2000)))
    if name == "RASTER":
        z = 50 + 25 * np.sin(x / 31 + y / 37) + 25 * np.sin(x / 41 - y / 29)
        write_raster(path, z.round() if kind == "lattice" else z, shift)
    elif name == "IMAGE":
        z = 128 + 127 * np.sin(x / 7) * np.sin(y / 9)
        write_raster(path, z // 128 * 255 if kind == "lattice" else z)
    elif name == "RINGS":
        write_rings(path, rings(kind) + shift)
    elif name == "ROOM":
        write_rings(path, np.array([[[0, 0], [800, 0], [1000, 600], [300, 1000], [0, 0]]]) + shift)
    elif name in ("POINTS", "FEW"):
        write_table(path, "x,y", start + shift)
    else:
        write_table(path, "x0,y0,x1,y1", np.hstack([start, start + step]) + shift)
    return path


PLACES = ["lattice", "clustered", "far"]
RINGS = [*PLACES, "huge ring", "tiny rings"]
RASTERS = ["lattice", "far", "2 rows", "2 columns", "2,000 levels"]
WORKS = {
    "intersect A B": PLACES,
    "clip A ROOM": PLACES,
    "join A B": PLACES,
    "raycast A B": PLACES,
    "visibility A FEW": PLACES,
    "locate RINGS POINTS": RINGS,
    "inspect RINGS": RINGS,
    "decompose RINGS --into convex": RINGS,
    "simplify RINGS --tolerance 0.01": RINGS,
    "smooth RINGS --tolerance 0.01": RINGS,
    "inflate RINGS --by 0.0001": RINGS,
    "cut RINGS --line 0,1,1000,999": RINGS,
    "contour RASTER --interval STEP": RASTERS,
    "contour RASTER --interval STEP -p": RASTERS,
    "trace WAVES --bounds BOX --cell 1": ["lattice", "far"],
    "bake IMAGE --channel light": ["lattice"],
}


def arguments_of(work: str, kind: str) -> list[str]:
    low, side = FAR if kind == "far" else 0, 1 if kind == "one row" else 2000
    given = {
        "STEP": "0.05" if kind == "2,000 levels" else "5",
        "WAVES": ("floor" if kind == "lattice" else "") + "(4*sin(x/7)*sin(y/9) - 0.1)",
        "BOX": f"{low},{low},{low + side},{low + side}",
    }
    return [given.get(w) or file_of(w, kind) if w.isupper() else w for w in work.split()]


def seconds(command: list[str]) -> float:
    program = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(program.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime


def measure(transect: str, work: str, kind: str) -> tuple[float, float]:
    """The time, and the size that it is divided by."""
    command = [transect, *arguments_of(work, kind), "--threads", "1", "--quiet"]
    best = min(seconds(command) for _ in range(3))
    if work.startswith("contour") and kind in ("ordinary", "2,000 levels"):
        return best, subprocess.check_output(command).count(b" ")  # One in each vertex.
    return best, 3e6 / ROWS if kind == "tiny rings" else 1


def main(transect: str, chosen: list[str]) -> None:
    print("| Command | One row | Ordinary | Hard input |\n|---|---|---|---|")
    for work, kinds in WORKS.items():
        if chosen and work.split()[0] not in chosen:
            continue
        start, _ = measure(transect, work, "one row")
        ordinary, vertices = measure(transect, work, "ordinary")
        ratios = []
        for kind in kinds:
            time, size = measure(transect, work, kind)
            size /= vertices if kind == "2,000 levels" else 1
            ratios.append(f"{kind} {(time - start) / (ordinary - start) / size:.1f}")
        print(f"| `{work}` | {start:.2f} s | {ordinary:.2f} s | {', '.join(ratios)} |", flush=True)


if __name__ == "__main__":
    program = os.path.abspath(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(program, sys.argv[2:])
