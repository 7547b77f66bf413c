"""What the peers' benchmarks share: the effect itself, and how a run is timed."""

import os
import time
from collections.abc import Callable

WARM_UP_STEPS = 50


def append(path: str) -> None:
    """The same system calls as Repertoire's `write` tool makes to append."""
    with open(path, "ab", buffering=0) as file:
        file.write(b"line\n")
        os.fsync(file.fileno())


def report(run: Callable[[str, int], object], folder: str, count: int) -> None:
    """Prints the milliseconds of one run. Imports, connecting and a first run are left out."""
    run(os.path.join(folder, "warm-up.txt"), WARM_UP_STEPS)
    start = time.perf_counter()
    run(os.path.join(folder, "log.txt"), count)
    print((time.perf_counter() - start) * 1000)
