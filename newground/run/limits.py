"""What one check may use, and what this machine has."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

DEFAULT_TIMEOUT = 60.0


class Limits(NamedTuple):
    seconds: float | None = DEFAULT_TIMEOUT
    mebibytes: int | None = None

    @property
    def out_of_time(self) -> str:
        return f"the time limit of {self.seconds:g} s was reached; raise it with --timeout"

    @property
    def out_of_memory(self) -> str:
        limit = (
            f"the memory limit of {self.mebibytes} MiB" if self.mebibytes else "the end of memory"
        )
        return f"{limit} was reached; raise it with --memory"


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def memory_share(workers: int, ceiling: int | None = None) -> int:
    """Three quarters of the memory of the machine or container, or of `ceiling` bytes, in MiB
    for each worker."""
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):
        total = min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return max((min(total, ceiling or total) >> 20) * 3 // 4 // workers, 256)
