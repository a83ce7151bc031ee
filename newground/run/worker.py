"""The process at the other end of a pool. It runs one job at a time."""

import gc
import os
import resource
import shutil
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from newground.errors import NewgroundError
from newground.run.families import Family, kill_group, new_mark
from newground.run.jobs import Failure
from newground.run.limits import Limits
from newground.syntax.lexing import refusing_deep_terms

READY, NOTE, CHILD, DONE, OUT_OF_MEMORY = range(5)
_RETIRE_AFTER_MIB = 300
"""clingo never frees symbols, so a worker that has grown this much is replaced."""


class _State:
    connection: Connection | None = None
    limits = Limits(None, None)
    started = 0.0
    child: Family | None = None


def note(value: Any, seconds_left: float | None = None) -> None:
    """Tell the pool something that outlives this process. `seconds_left` moves the deadline."""
    if _State.connection is not None:
        _State.connection.send((NOTE, (value, seconds_left)))


def limits() -> Limits:
    return _State.limits


def is_out_of_time() -> bool:
    seconds = _State.limits.seconds
    return seconds is not None and time.monotonic() - _State.started > seconds


@contextmanager
def spawned(words: list[str], **streams: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """Run a program, and end its family afterwards, also if this process is killed meanwhile."""

    def announce(child: Family | None) -> None:
        _State.child = child
        if _State.connection is not None:
            _State.connection.send((CHILD, child))

    family = Family(new_mark())
    announce(family)  # the kill can come before the leader is known
    try:
        process = subprocess.Popen(
            words, process_group=0, env={**os.environ, family.mark: "1"}, **streams
        )
    except OSError as error:
        raise NewgroundError(f"cannot run the rewriter {words[0]}: {error.strerror}") from None
    family = family._replace(leader=process.pid)
    announce(family)
    with process:
        try:
            yield process
        finally:
            family.kill()
            announce(None)


def serve(descriptor: int, lifeline: int, folder: str) -> None:
    watcher = threading.Thread(target=_outlive_nobody, args=(lifeline, folder), daemon=True)
    watcher.start()
    try:
        _work(descriptor)
    except (EOFError, ConnectionError):
        watcher.join()  # the parent is gone, and leaving now would cut the cleaning short


def _work(descriptor: int) -> None:
    import newground.run.perform  # noqa: F401  (start-up is no part of a job's time)

    connection = _State.connection = Connection(descriptor)
    gc.freeze()
    gc.set_threshold(200_000)  # ground programs are millions of tuples with no cycles
    baseline = _data_size()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    connection.send((READY, None))
    while True:
        function, argument, _State.limits = connection.recv()
        _State.started = time.monotonic()
        allowance = (_State.limits.mebibytes or 0) << 20
        # The ground program goes to a file, so endless grounding can fill the disk too.
        for kind in (resource.RLIMIT_DATA, resource.RLIMIT_FSIZE):
            _limit(kind, baseline + allowance if allowance else None)
        try:
            with refusing_deep_terms("the program"):
                value = function(argument)
        except NewgroundError as error:
            value = Failure.of(error)
        except MemoryError:
            _limit(resource.RLIMIT_DATA, None)
            connection.send((OUT_OF_MEMORY, None))
            return
        _limit(resource.RLIMIT_DATA, None)
        room = min(_RETIRE_AFTER_MIB << 20, allowance // 2 or _RETIRE_AFTER_MIB << 20)
        connection.send((DONE, (value, _data_size() - baseline > room)))


def _limit(kind: int, size: int | None) -> None:
    _, hard = resource.getrlimit(kind)
    is_lower = size is not None and (hard == resource.RLIM_INFINITY or size < hard)
    with suppress(ValueError, OverflowError):  # macOS refuses some limits
        resource.setrlimit(kind, (size if size is not None and is_lower else hard, hard))


def _data_size() -> int:
    try:
        return int(Path("/proc/self/statm").read_bytes().split()[5]) * resource.getpagesize()
    except OSError:  # macOS, which counts in bytes
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _outlive_nobody(lifeline: int, folder: str) -> None:
    """The pipe closes when the parent dies, however it dies."""
    os.read(lifeline, 1)
    if _State.child is not None:
        _State.child.kill()
    shutil.rmtree(folder, ignore_errors=True)
    kill_group(os.getpid())
