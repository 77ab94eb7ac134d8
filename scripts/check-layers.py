"""Checks that includes point down the layers of docs/architecture.md.

Usage: check-layers.py FILE...
"""

import re
import sys
from pathlib import Path

# From the top down. Folders on one line do not include one another.
LAYERS = """
    host/cli host/python
    host/bench
    host/api
    host/bake host/stream
    host/polygon host/expression
    host/cpu
    kernels/cuda
    kernels/gpu
    kernels/trace kernels/queries
    kernels/contours kernels/index
    kernels/primitives
    kernels
    host/backend
    host/runtime
    include
"""
DEPTHS = {
    folder: depth for depth, line in enumerate(LAYERS.splitlines()) for folder in line.split()
}
# The command has only the public API below it.
COMMAND_MAY_INCLUDE = {"host/bench", "include"}


def layer_of(file: Path) -> str | None:
    return next((str(folder) for folder in file.parents if str(folder) in DEPTHS), None)


def faults(file: Path) -> list[str]:
    own = layer_of(file)
    if own is None:
        return []
    allowed = {folder for folder, depth in DEPTHS.items() if depth > DEPTHS[own]}
    allowed = (COMMAND_MAY_INCLUDE if own == "host/cli" else allowed) | {own}
    roots = file.parent, Path("host"), Path("include"), Path()
    return [
        f"{file}: {own} may not include {name}"
        for name in re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE)
        if not any((root / name).exists() and layer_of(root / name) in allowed for root in roots)
    ]


def main() -> int:
    found = [fault for name in sys.argv[1:] for fault in faults(Path(name))]
    print("\n".join(found) or "Every include points down the layers.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
