"""Engines side by side in threads, of which the first with a verdict wins."""

import threading
import time
from collections.abc import Callable
from functools import partial
from math import inf
from queue import Empty, SimpleQueue

from newground.equivalence.verdicts import Progress, Unknown, Verdict
from newground.solver.solving import Stopped, Task

OUT_OF_TIME = Unknown("the time for the comparison ran out")
Engine = Callable[[Task], Verdict | None]
"""With None, it leaves the verdict to the others."""


class Race:
    """A fault in an engine is raised in the thread that waits."""

    def __init__(self, seconds: float | None, on_progress: Callable[[Progress], None]) -> None:
        self._deadline = inf if seconds is None else time.perf_counter() + seconds
        self._on_progress = on_progress
        self._events: SimpleQueue[Verdict | Progress | BaseException | None] = SimpleQueue()
        self._threads: dict[Task, threading.Thread] = {}
        self._stage = ""
        self.report = self._events.put
        self.wake = partial(self._events.put, None)

    def start(self, engine: Engine) -> Task:
        task = Task()

        def run() -> None:
            try:
                if (verdict := engine(task)) is not None:
                    self._events.put(verdict)
            except Stopped:
                pass
            except BaseException as error:
                self._events.put(error)

        thread = threading.Thread(target=run, daemon=True)
        try:
            thread.start()
        except RuntimeError:  # no room for a stack
            raise MemoryError from None
        self._threads[task] = thread
        return task

    def wait(self, seconds: float, until_stage: str | None = None) -> Verdict | None:
        """None after so long; at that stage; or with no stage, when an engine asks for it.

        The seconds are CPU time, so that a busy machine does not cut a turn short.
        """
        end = time.process_time() + seconds
        while (rest := min(end - time.process_time(), self._deadline - time.perf_counter())) > 0:
            if until_stage and until_stage == self._stage:
                return None
            try:
                event = self._events.get(timeout=None if rest == inf else rest + 0.001)
            except Empty:
                continue
            if isinstance(event, BaseException):
                raise event
            if isinstance(event, Progress):
                self._on_progress(event)
                self._stage = event.stage
            elif event is not None or until_stage is None:
                return event
        return OUT_OF_TIME if time.perf_counter() >= self._deadline else None

    def result(self) -> Verdict:
        while (verdict := self.wait(inf)) is None:
            pass
        return verdict

    def last(self, verdict: Verdict) -> Verdict:
        """Where the proof has given up, wait for enumeration, which never does."""
        return (
            self.result()
            if isinstance(verdict, Unknown) and verdict is not OUT_OF_TIME
            else verdict
        )

    def join(self, task: Task | None) -> None:
        if task:
            self._threads[task].join()

    def end(self) -> None:
        for task in self._threads:
            task.stop()
        for thread in self._threads.values():
            thread.join()
