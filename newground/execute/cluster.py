"""A pool whose workers are on a Dask cluster.

Dask cannot stop a running task. So a task only hands its jobs to a local pool, whose workers can
be killed, and the limits hold as they do on one machine.
"""

import logging
import pickle
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any
from uuid import uuid4

from newground import __version__
from newground.errors import NewgroundError
from newground.execute.jobs import Failure, Job, K, Reply, memory_share
from newground.execute.pool import Pool, borrowed_pool
from newground.processes import in_background
from newground.solver.grounding import CLINGO_VERSION

try:
    import distributed
except ImportError:
    raise NewgroundError(
        "--scheduler needs Dask; in a clone of newground, run: pip install '.[cluster]'"
    ) from None

_VERSIONS = f"newground {__version__} with clingo {CLINGO_VERSION}"
_TASKS_PER_THREAD = 3
_POLL_SECONDS = 0.5
_dask: Any = distributed  # most of it has no type hints


class _Client(_dask.Client):  # type: ignore[misc]
    def __del__(self) -> None:
        """Dask's own would hang the interpreter's exit on a client that never connected."""


class ClusterPool(Pool):
    """Waits `patience` seconds for a scheduler that does not answer or has no workers."""

    def __init__(self, address: str, patience: float) -> None:
        super().__init__(0)
        self._address, self._patience = address, patience
        if not address.strip():  # Dask would start a cluster of its own
            raise NewgroundError("--scheduler: the address is empty")
        logging.disable()  # Dask logs a traceback for each error that is raised here anyway
        # Dask's own timeout does not cover a port that accepts and then stays silent.
        client = in_background(lambda: _Client(address, timeout=patience, set_as_default=False))
        try:
            self._client = client.result(patience + _POLL_SECONDS)
        except Exception as error:
            cause = str(error) or f"no answer in {patience:g} s"
            raise self._error(f"cannot reach the scheduler: {cause}") from None

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may be gone
            self._client.close(timeout=2)

    def run(self, batches: Iterable[Iterable[Job[K]]]) -> Iterator[Reply[K]]:
        """A batch is one task. Dask repeats the tasks of a worker that dies."""
        source = filter(None, map(list, batches))
        pending: dict[Any, list[Job[K]]] = {}
        threads, counted = 0, float("-inf")
        while True:
            if time.monotonic() - counted > _POLL_SECONDS:
                threads, counted = self._await_threads(), time.monotonic()
            while len(pending) < threads * _TASKS_PER_THREAD and (jobs := next(source, None)):
                pending[self._submit(jobs)] = jobs
            if not pending:
                return
            with suppress(TimeoutError, _dask.CancelledError), self._client.as_current():
                _dask.wait(list(pending), _POLL_SECONDS, return_when="FIRST_COMPLETED")
            for future in [future for future in pending if future.done()]:
                if (replies := self._fetch(future, pending[future])) is not None:
                    del pending[future]
                    yield from replies

    def _submit(self, jobs: list[Job[K]]) -> Any:
        # As bytes, since Dask takes tuples apart. The keys stay here.
        payload = pickle.dumps([job._replace(key=None) for job in jobs])  # type: ignore[arg-type]
        try:
            return self._client.submit(run_task, payload, _VERSIONS, key=f"newground-{uuid4()}")
        except Exception as error:
            raise self._error(f"the scheduler was lost: {error}") from None

    def _fetch(self, future: Any, jobs: list[Job[K]]) -> list[Reply[K]] | None:
        """None if the replies went down with their worker, and are being made again."""
        try:
            replies = pickle.loads(future.result(timeout=self._patience))
        except TimeoutError:
            if future.status != "error":
                return None
            raise self._error("a task timed out inside Dask") from None
        except _dask.KilledWorker:
            failure = Failure("error", "each Dask worker that took this check died")
            return [Reply(job.key, failure, {}, 0.0) for job in jobs]
        except _dask.CancelledError:
            raise self._error("the scheduler was lost, or it cancelled the run") from None
        except Exception as error:
            raise self._error(
                f"a task failed: {error!r}; the scheduler and each worker need {_VERSIONS}"
            ) from None
        return [reply._replace(key=job.key) for job, reply in zip(jobs, replies, strict=True)]

    def _await_threads(self) -> int:
        deadline = time.monotonic() + self._patience
        while True:
            try:
                threads: dict[str, int] = self._client.nthreads(callback_timeout=self._patience)
            except Exception:
                raise self._error("the scheduler was lost") from None
            if threads:
                return sum(threads.values())
            if time.monotonic() > deadline:
                raise self._error(
                    f"the scheduler has had no workers for {self._patience:g} s; start some with "
                    "`dask worker`, or wait longer with --scheduler-wait"
                )
            time.sleep(0.1)

    def _error(self, problem: str) -> NewgroundError:
        return NewgroundError(f"--scheduler {self._address}: {problem}")


def run_task(payload: bytes, version: str) -> bytes:
    """Runs in a thread of a Dask worker."""
    if version != _VERSIONS:
        raise NewgroundError(f"a worker has {_VERSIONS}")
    host = _dask.get_worker()
    task = host.state.tasks.get(host.get_current_task())
    share = memory_share(host.state.nthreads, host.memory_manager.memory_limit)
    replies: list[Reply[None]] = []
    with borrowed_pool() as pool:
        for job in pickle.loads(payload):
            if task is not None and task.state == "cancelled":  # the client has left
                raise _dask.Reschedule
            limits = job.limits._replace(mebibytes=job.limits.mebibytes or share)
            replies += pool.run([[job._replace(limits=limits)]])
    return pickle.dumps(replies)
