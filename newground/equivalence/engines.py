"""Run the engine that was asked for. `auto` enumerates briefly, then races both."""

from collections.abc import Callable
from functools import partial
from queue import Empty, SimpleQueue

from newground.equivalence.enumeration import Listing, enumerate_both
from newground.equivalence.ground import Ground
from newground.equivalence.outcome import Outcome
from newground.equivalence.solving import Task
from newground.equivalence.threads import Background
from newground.errors import Undecided
from newground.options import Engine

_HEAD_START = 0.015
_HEAD_START_PER_BYTE = 1e-7
"""About a third of what the proof needs only to read a program."""


def _prove(left: Ground, right: Ground, task: Task) -> Outcome:
    from newground.equivalence.proof import prove

    return prove(left, right, task)


def decide(left: Listing, right: Ground, engine: Engine) -> Outcome:
    """The engines run in threads, so that this one stays open to Ctrl-C."""
    ended: SimpleQueue[Background[Outcome]] = SimpleQueue()
    running: dict[Background[Outcome], Task] = {}

    def start(function: Callable[[Task], Outcome]) -> None:
        task = Task()
        task.has_rival = bool(running)
        running[Background(partial(function, task), ended)] = task

    try:
        if engine != "prove":
            start(partial(enumerate_both, left, right))
        if engine == "auto":
            size = len(left.ground.statements) + len(right.statements)
            try:
                return ended.get(timeout=_HEAD_START + _HEAD_START_PER_BYTE * size).result()
            except Empty:
                pass
        if engine != "enumerate":
            start(partial(_prove, left.ground, right))
        try:
            return ended.get().result()
        except Undecided:
            if engine != "auto":
                raise
            return ended.get().result()
    finally:
        for task in running.values():
            task.stop()
        for thread in running:
            thread.wait()
