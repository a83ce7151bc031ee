"""Start a worker as a copy of this process, which spares it a new interpreter and its imports."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from itertools import pairwise

from newground.run import worker


def can_fork() -> bool:
    """A copy would inherit the locks of other threads. On macOS, system libraries have some."""
    return sys.platform == "linux" and threading.active_count() == 1


class Fork:
    """As much of `Popen` as a pool needs."""

    def __init__(self, descriptor: int, lifeline: int, folder: str, log: int) -> None:
        self.returncode = 0
        self._has_ended = False
        if (pid := os.fork()) == 0:
            try:
                _detach(descriptor, lifeline, folder, log)
                worker.serve(descriptor, lifeline, folder)
                os._exit(0)
            except BaseException:
                sys.excepthook(*sys.exc_info())
                sys.stderr.flush()
            finally:
                os._exit(1)
        os.setpgid(pid, pid)  # here, so that the group exists before anyone can kill it
        self.pid = pid

    def wait(self, timeout: float | None = None) -> None:
        start = time.monotonic()
        while not self._has_ended:
            pid, status = os.waitpid(self.pid, 0 if timeout is None else os.WNOHANG)
            if pid:
                self._has_ended, self.returncode = True, os.waitstatus_to_exitcode(status)
            elif timeout is not None and time.monotonic() - start > timeout:
                raise subprocess.TimeoutExpired("worker", timeout)
            else:
                time.sleep(0.005)


def _detach(descriptor: int, lifeline: int, folder: str, log: int) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(log, 1)
    os.dup2(log, 2)
    # With a copy of the lifeline's other end, the worker would outlive its parent.
    for low, high in pairwise([2, *sorted((descriptor, lifeline)), os.sysconf("SC_OPEN_MAX")]):
        os.closerange(low + 1, high)
    tempfile.tempdir = os.environ["TMPDIR"] = folder
