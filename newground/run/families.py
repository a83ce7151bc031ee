"""End a process together with all that it has started."""

import os
import signal
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_MAX_GENERATIONS = 20


def kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


def new_mark() -> str:
    return f"NEWGROUND_TOOL_{os.urandom(12).hex()}"


class Family(NamedTuple):
    mark: str
    """A variable in the environment, which stays when one leaves the group, as `timeout` does."""
    leader: int | None = None
    """Of its process group."""

    def kill(self) -> None:
        if self.leader is not None:
            kill_group(self.leader)
        for _ in range(_MAX_GENERATIONS):
            if not sum(map(self._kill_if_marked, _processes())):
                return

    def _kill_if_marked(self, pid: str) -> bool:
        with suppress(OSError):
            if self.mark.encode() in Path("/proc", pid, "environ").read_bytes():
                os.kill(int(pid), signal.SIGKILL)
                return True
        return False


def _processes() -> list[str]:
    try:
        return [entry.name for entry in os.scandir("/proc") if entry.name.isdigit()]
    except OSError:  # not Linux
        return []
