"""Times Shapely's STRtree for the benchmark program.

Usage: join_peer.py WALLS < the walls, then any queries, as float64 x0, y0, x1, y1

The summary is the number of pairs that meet. Making the geometries is not timed.
"""

import sys

import numpy as np
import shapely
from child import serve


def main() -> None:
    lines = shapely.linestrings(np.frombuffer(sys.stdin.buffer.read()).reshape(-1, 2, 2))
    walls, queries = np.split(lines, [int(sys.argv[1])])

    def count_pairs() -> int:
        tree = shapely.STRtree(walls)
        if len(queries) > 0:
            return len(tree.query(queries, predicate="intersects")[0])
        first, second = tree.query(walls, predicate="intersects")
        return int(np.count_nonzero(first < second))

    serve([count_pairs()], count_pairs)


if __name__ == "__main__":
    main()
