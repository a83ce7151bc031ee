"""The one way to start a process. It never outlives its parent, and leaves nothing behind."""

import _thread
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import pairwise
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO, TypeVar

from newground.errors import NewgroundError

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")
Target = Callable[[Connection], None]

INTERRUPTS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_MAX_GENERATIONS = 20
_OUT_OF_MEMORY = (b"bad_alloc", b"MemoryError", b"memory alloc", b"allocate memory")
_BOOT = (
    "import sys; sys.path[:] = sys.argv[4:]; from newground.processes import run_child; "
    "run_child(None, int(sys.argv[1]), int(sys.argv[2]), sys.argv[3])"
)


class Killed(NewgroundError):
    """Someone else ended the process, so its work may well succeed in another."""


def can_fork() -> bool:
    """A copy would inherit the locks of other threads. On macOS, system libraries have some."""
    return sys.platform == "linux" and threading.active_count() == 1


class Process:
    """Runs `target` with the other end of `connection`.

    A fork spares a new interpreter and its imports. Otherwise the target is pickled, and unlike
    with `multiprocessing` the caller needs no `__main__` guard.
    """

    def __init__(self, target: Target, fork: bool, shared: Sequence[int] = ()) -> None:
        """The `shared` file descriptors stay open in the process."""
        self._folder = tempfile.mkdtemp(prefix="newground-")
        self.connection, theirs = Pipe()
        lifeline, self._lifeline = os.pipe()
        self.is_alive = True
        self._spawned: subprocess.Popen[bytes] | None = None
        with ExitStack() as undo, theirs, Path(self._folder, "log").open("wb") as log:
            undo.callback(self._release)  # if it cannot be started
            undo.callback(os.close, lifeline)
            if not fork:
                ends = theirs.fileno(), lifeline
                self._spawned = subprocess.Popen(
                    [
                        sys.executable,
                        "-P",
                        "-c",
                        _BOOT,
                        *map(str, (*ends, self._folder, *sys.path)),
                    ],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    pass_fds=(*ends, *shared),
                    start_new_session=True,
                )
                self._pid = self._spawned.pid
                self.connection.send(target)
            elif pid := os.fork():
                os.setpgid(pid, pid)  # here, so that the group exists before anyone can kill it
                self._pid = pid
            else:
                _detach(log.fileno(), theirs.fileno(), lifeline, *shared)
                run_child(target, theirs.fileno(), lifeline, self._folder)
            undo.pop_all()
        os.close(lifeline)

    def kill(self) -> int:
        """The exit code, as `subprocess` has it."""
        if self.is_alive:
            self.is_alive = False
            _kill_group(self._pid)
            if self._spawned:
                self._code = self._spawned.wait()
            else:
                self._code = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
            self._release()
        return self._code

    def _release(self) -> None:
        self.connection.close()
        os.close(self._lifeline)
        _clean_up(self._folder)

    def cause_of_death(self) -> Exception:
        """Call this once the connection has closed."""
        time.sleep(0.01)  # the exit code may come a moment after
        log = b""
        with suppress(OSError), Path(self._folder, "log").open("rb") as file:
            file.seek(max(file.seek(0, 2) - 600, 0))
            log = file.read()
        code = self.kill()
        if any(sign in log for sign in _OUT_OF_MEMORY):
            return MemoryError()
        cause = f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit code {code}"
        last_words = log.decode(errors="replace").strip().rpartition("\n")[2]
        cause = f"({cause}): {last_words}" if last_words else f"({cause})"
        if -code in (signal.SIGKILL, *INTERRUPTS):
            return Killed(f"the worker was killed {cause}")
        return NewgroundError(f"clingo or its worker crashed {cause}")


def call_in_process(
    function: Callable[[], T], must_fork: bool = False, shared: Sequence[int] = ()
) -> T:
    """Whatever the function does stays there, and so does a crash. Ctrl-C ends it."""
    process = Process(partial(_answer, function), must_fork or can_fork(), shared)
    try:
        value: T
        value, error = process.connection.recv()
    except (EOFError, OSError):
        raise process.cause_of_death() from None
    finally:
        process.kill()
    if error is not None:
        raise error
    return value


def _answer(function: Callable[[], object], connection: Connection) -> None:
    try:
        connection.send((function(), None))
    except (NewgroundError, MemoryError, RecursionError, OSError) as error:
        connection.send((None, error))


def in_background(function: Callable[[], T]) -> "Future[T]":
    """For a call that may never return. An executor's thread would hold up the exit."""
    from concurrent.futures import Future

    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(function())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def discard(stream: TextIO) -> None:
    """Drop what is still to be written, or Python would exit 120 over it."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _detach(log: int, *kept: int) -> None:
    for number in INTERRUPTS:
        signal.signal(number, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(log, 1)
    os.dup2(log, 2)
    sys.stdout, sys.stderr = (open(n, "w", 1, closefd=False) for n in (1, 2))  # noqa: SIM115
    # With a copy of the lifeline's other end, the child would outlive its parent.
    for low, high in pairwise([2, *sorted(kept), os.sysconf("SC_OPEN_MAX")]):
        os.closerange(low + 1, high)


def run_child(target: Target | None, descriptor: int, lifeline: int, folder: str) -> None:
    """Never returns. Freeing a large ground program would only take time."""
    try:
        tempfile.tempdir = os.environ["TMPDIR"] = folder
        # Not through `threading`: this thread holds no lock, and must not keep us from forking.
        _thread.start_new_thread(_exit_when_parent_dies, (lifeline, folder))
        connection = Connection(descriptor)
        with suppress(EOFError, ConnectionError):
            (target or connection.recv())(connection)
        _exit_when_parent_dies(lifeline, folder)
    except BaseException:
        sys.excepthook(*sys.exc_info())
        sys.stderr.flush()
    finally:
        os._exit(1)


def _exit_when_parent_dies(lifeline: int, folder: str) -> None:
    """The pipe closes however the parent ends."""
    os.read(lifeline, 1)
    _clean_up(folder)
    _kill_group(os.getpid())


@contextmanager
def run_tool(words: list[str], **streams: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """Run someone else's program, and end all that it starts, also if this process is killed."""
    with tempfile.TemporaryDirectory(prefix="tool-") as folder:
        environment = {**os.environ, "NEWGROUND_TOOL": folder}
        with subprocess.Popen(words, process_group=0, env=environment, **streams) as process:
            try:
                Path(folder, str(process.pid)).touch()
                yield process
            finally:
                _kill_tool(Path(folder))


def _clean_up(folder: str) -> None:
    with suppress(OSError):
        for tool in Path(folder).glob("tool-*"):
            _kill_tool(tool)
    shutil.rmtree(folder, ignore_errors=True)


def _kill_tool(folder: Path) -> None:
    """The folder names the group's leader. One that left the group still has the environment."""
    for leader in folder.glob("[0-9]*"):
        _kill_group(int(leader.name))
    mark = os.fsencode(f"NEWGROUND_TOOL={folder}\0")
    for _ in range(_MAX_GENERATIONS):
        killed = 0
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if mark in (process / "environ").read_bytes():
                    os.kill(int(process.name), signal.SIGKILL)
                    killed += 1
        if not killed:
            return


def _kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
