"""The parent's side of one worker process: start it, hear from it, and end it."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from multiprocessing.connection import Pipe
from pathlib import Path
from typing import Any

from newground.run import worker
from newground.run.families import Family, kill_group
from newground.run.forking import Fork, can_fork
from newground.run.jobs import Failure, Job, Reply

_GRACE = 0.25
"""Lets a worker report an overrun itself, with more detail."""
_START_UP = 60.0
_BOOT = (
    "import sys; sys.path[:] = sys.argv[4:]; from newground.run.worker import serve; "
    "serve(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3])"
)


class Supervised:
    _process: "Fork | subprocess.Popen[bytes]"

    def __init__(self, may_fork: bool) -> None:
        self._folder = tempfile.mkdtemp(prefix="newground-")
        self.connection, theirs = Pipe()
        lifeline, self._lifeline = os.pipe()
        arguments = [str(theirs.fileno()), str(lifeline), self._folder, *map(str, sys.path)]
        with theirs, Path(self._folder, "log").open("wb") as log:
            if may_fork and can_fork():
                self._process = Fork(theirs.fileno(), lifeline, self._folder, log.fileno())
            else:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _BOOT, *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env={**os.environ, "TMPDIR": self._folder},
                    pass_fds=(theirs.fileno(), lifeline),
                    start_new_session=True,
                )
        os.close(lifeline)
        self.is_ready = False
        self.is_alive = True
        self._child: Family | None = None
        self.job: Job[Any] | None = None
        self.is_retry = False
        self.deadline = float("inf")

    def assign(self, job: Job[Any], is_retry: bool = False) -> None:
        self.job, self.is_retry = job, is_retry
        self._notes: list[Any] = []
        self._started = time.monotonic()
        self.deadline = self._started + _START_UP
        if self.is_ready:
            self.deadline = self._started + (job.limits.seconds or float("inf")) + _GRACE
            with suppress(OSError):  # a dead worker shows when it is read
                self.connection.send(job[1:])

    def receive(self) -> Reply[Any] | None:
        """Take one message. Raises EOFError or OSError if the process is gone."""
        assert self.job is not None
        kind, content = self.connection.recv()
        if kind == worker.READY:
            self.is_ready = True
            self.assign(self.job, self.is_retry)
        elif kind == worker.CHILD:
            self._child = content
        elif kind == worker.NOTE:
            self._notes.append(content[0])
            if content[1] is not None:
                self.deadline = min(self.deadline + _GRACE, time.monotonic() + content[1])
        elif kind == worker.OUT_OF_MEMORY:
            self.kill()
            return self.reply(Failure("undecided", self.job.limits.out_of_memory))
        else:
            if content[1]:
                self.kill()
            return self.reply(content[0])
        return None

    def reply(self, value: Any) -> Reply[Any]:
        assert self.job is not None
        job, self.job = self.job, None
        return Reply(job.key, value, self._notes, time.monotonic() - self._started)

    def post_mortem(self) -> tuple[Failure, bool]:
        """Why the process died, and whether someone else killed it."""
        assert self.job is not None
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        log = b""
        with suppress(OSError), Path(self._folder, "log").open("rb") as file:
            file.seek(max(file.seek(0, 2) - 600, 0))
            log = file.read()
        self.kill()
        if any(
            sign in log
            for sign in (b"bad_alloc", b"MemoryError", b"memory alloc", b"allocate memory")
        ):
            return Failure("undecided", self.job.limits.out_of_memory), False
        code = self._process.returncode
        cause = f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit code {code}"
        last_words = "".join(
            f": {line}" for line in log.decode(errors="replace").strip().split("\n")[-1:] if line
        )
        was_killed = -code in (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
        event = "the worker was killed" if was_killed else "clingo or its worker crashed"
        return Failure("error", f"{event} ({cause}){last_words}"), was_killed

    def kill(self) -> None:
        if self.is_alive:
            self.is_alive = False
            kill_group(self._process.pid)
            self._process.wait()
            with suppress(EOFError, OSError):  # a child may have been announced just now
                while self.connection.poll():
                    kind, content = self.connection.recv()
                    self._child = content if kind == worker.CHILD else self._child
            if self._child is not None:
                self._child.kill()
            self.connection.close()
            os.close(self._lifeline)
            shutil.rmtree(self._folder, ignore_errors=True)
