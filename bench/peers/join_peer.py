"""Times Shapely's STRtree for the benchmark program.

Usage: join_peer.py WALLS < the walls, then any queries, as float64 x0, y0, x1, y1

Prints the number of pairs that meet, then the seconds of one run after another until the reader
closes the pipe. Making the geometries is not timed.
"""

import signal
import sys
import time

import numpy as np
import shapely


def main() -> None:
    lines = shapely.linestrings(np.frombuffer(sys.stdin.buffer.read()).reshape(-1, 2, 2))
    walls, queries = np.split(lines, [int(sys.argv[1])])

    def count_pairs() -> int:
        tree = shapely.STRtree(walls)
        if len(queries) > 0:
            return len(tree.query(queries, predicate="intersects")[0])
        first, second = tree.query(walls, predicate="intersects")
        return int(np.count_nonzero(first < second))

    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    print(count_pairs(), flush=True)
    while True:
        start = time.perf_counter()
        count_pairs()
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
