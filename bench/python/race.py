"""One call beside its peer, on the same input."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import transect as ts

ONE_THREAD = ts.Context("cpu", threads=1)
ROUNDS = 7
SECONDS_PER_ROUND = 0.02  # A quick call is repeated for this long.
SECONDS_PER_RACE = 2  # A slow peer gets fewer rounds, but at least two.


@dataclass
class Race:
    """`measure` and `peer_measure` reduce each answer to one number, and the two must agree."""

    call: str
    input: str
    run: Callable[[], Any]
    measure: Callable[[Any], float] = len
    peer: str = ""
    peer_run: Callable[[], Any] | None = None
    peer_measure: Callable[[Any], float] = len
    tolerance: float = 1e-9

    def check(self) -> None:
        if self.peer_run is None:
            return
        ours, theirs = self.measure(self.run()), self.peer_measure(self.peer_run())
        if not math.isclose(ours, theirs, rel_tol=self.tolerance):
            raise SystemExit(f"{self.call}, {self.input}: {ours}, but {self.peer} has {theirs}")

    def seconds(self) -> list[float]:
        return best_seconds(*(run for run in (self.run, self.peer_run) if run is not None))


def best_seconds(*runs: Callable[[], Any]) -> list[float]:
    """The best time of each. They take turns, so that all see the same machine."""
    best = [_timed(run, 1) for run in runs]
    start = time.perf_counter()
    for done in range(ROUNDS):
        if done >= 2 and time.perf_counter() - start > SECONDS_PER_RACE:
            break
        for side, run in enumerate(runs):
            best[side] = min(best[side], _timed(run, math.ceil(SECONDS_PER_ROUND / best[side])))
    return best


def _timed(run: Callable[[], Any], repeats: int) -> float:
    """Processor time, which other programs disturb less. It includes freeing the result."""
    start = time.thread_time()
    for _ in range(repeats):
        run()
    return (time.thread_time() - start) / repeats
