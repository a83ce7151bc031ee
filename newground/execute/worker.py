"""The process at the other end of a pool. It runs one job at a time."""

import gc
import os
import resource
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import newground.execute.checks  # noqa: F401  (start-up is no part of a job's time)
from newground.errors import NewgroundError, refusing_deep_terms
from newground.execute.jobs import Failure, Session

_RETIRE_AFTER_MIB = 300
"""clingo never frees symbols, so a worker that has grown this much is replaced."""


class Ready:
    """The first message."""


class Done(NamedTuple):
    value: Any
    is_spent: bool


def serve(context: object, connection: Connection) -> None:
    session = Session(connection.send, context)
    gc.freeze()
    gc.set_threshold(200_000)  # ground programs are millions of tuples with no cycles
    sys.setswitchinterval(0.001)  # an engine waits so long for its rival after each call of clasp
    baseline = _data_size()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    connection.send(Ready())
    while True:
        function, limits, folder = connection.recv()
        os.chdir(folder)
        session.begin(limits)
        allowance = (limits.mebibytes or 0) << 20
        _limit(baseline + allowance if allowance else None)
        try:
            with refusing_deep_terms("the program"):
                value = function(session)
        except NewgroundError as error:
            value = Failure.of(error)
        except MemoryError:
            _limit(None)
            connection.send(Done(limits.out_of_memory, is_spent=True))
            return
        _limit(None)
        room = min(_RETIRE_AFTER_MIB << 20, allowance // 2 or _RETIRE_AFTER_MIB << 20)
        connection.send(Done(value, _data_size() - baseline > room))


def _limit(size: int | None) -> None:
    """The ground program goes to a file, so endless grounding can fill the disk too."""
    for kind in (resource.RLIMIT_DATA, resource.RLIMIT_FSIZE):
        _, hard = resource.getrlimit(kind)
        is_lower = size is not None and (hard == resource.RLIM_INFINITY or size < hard)
        with suppress(ValueError, OverflowError):  # macOS refuses some limits
            resource.setrlimit(kind, (size if size is not None and is_lower else hard, hard))


def _data_size() -> int:
    try:
        return int(Path("/proc/self/statm").read_bytes().split()[5]) * resource.getpagesize()
    except OSError:  # macOS, which counts in bytes
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
