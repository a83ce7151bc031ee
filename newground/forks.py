"""Run a function in a copy of this process. Only a command, which owns its process, may do so."""

import os
import pickle
import signal
import threading
from collections.abc import Callable
from typing import BinaryIO, Generic, TypeVar

from newground.errors import NewgroundError

T = TypeVar("T")


class Copy(Generic[T]):
    """Whatever the function does to clingo stays in the copy, and so does a crash.

    Grounding ignores Ctrl-C, but this process stays open to it, and the copy ends when it does.
    """

    def __init__(self, function: Callable[[], T]) -> None:
        lifeline, self._held = os.pipe()
        source, sink = os.pipe()
        self._child = os.fork()
        if self._child == 0:
            try:
                os.close(self._held)
                _serve(function, lifeline, os.fdopen(sink, "wb"))
            finally:
                os._exit(0)  # freeing a large ground program takes a while
        os.close(lifeline)
        os.close(sink)
        self._source = os.fdopen(source, "rb")

    def result(self) -> T:
        reply = self._source.read()
        if (number := -self._end()) or not reply:
            cause = f" (signal {number}, {signal.strsignal(number)})" if number > 0 else ""
            raise NewgroundError(f"clingo crashed or was killed{cause}")
        value: T
        value, error = pickle.loads(reply)
        if error is not None:
            raise error
        return value

    def cancel(self) -> None:
        os.kill(self._child, signal.SIGKILL)
        self._end()

    def _end(self) -> int:
        status = os.waitpid(self._child, 0)[1]
        self._source.close()
        os.close(self._held)
        return os.waitstatus_to_exitcode(status)


def _serve(function: Callable[[], object], lifeline: int, sink: BinaryIO) -> None:
    threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    try:
        pickle.dump((function(), None), sink)
    except Exception as error:
        import traceback

        error.add_note(traceback.format_exc())
        pickle.dump((None, error), sink)
    sink.flush()


def _end_with_parent(lifeline: int) -> None:
    """The pipe closes when the parent ends, however it ends."""
    os.read(lifeline, 1)
    os._exit(2)
