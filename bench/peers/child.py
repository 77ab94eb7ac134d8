"""What a peer in Python tells the benchmark program, which reads it in python_child.hpp."""

import signal
import time
from collections.abc import Callable, Iterable
from typing import NoReturn


def seconds_of(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    result = run()
    seconds = time.perf_counter() - start
    del result  # Freeing is not timed on either side.
    return seconds


def serve(summary: Iterable[float], run: Callable[[], object], overhead: float = 0) -> NoReturn:
    """Prints a summary of the answer, then the seconds of run after run until the pipe closes."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    print(*summary, flush=True)
    while True:
        print(seconds_of(run) - overhead, flush=True)
