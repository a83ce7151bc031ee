"""Run the engine that was asked for. `auto` gives one a head start, then races both."""

from functools import partial
from math import inf
from queue import Empty, SimpleQueue

from newground.equivalence.enumeration import enumerate_both
from newground.equivalence.ground import Ground
from newground.equivalence.listing import FIRST_BATCH, Listing
from newground.equivalence.outcome import Outcome
from newground.equivalence.solving import Task
from newground.errors import Undecided
from newground.options import Engine
from newground.syntax.aspif import split_facts
from newground.threads import Background

_TINY_BYTES = 4096
_HEAD_START = 0.06
_HEAD_START_PER_BYTE = 2e-7
"""About half of what the proof needs only to read a program."""


def _prove(left: Ground, right: Ground, task: Task) -> Outcome:
    from newground.equivalence.proof import prove

    return prove(left, right, task)


def _is_tiny(ground: Ground) -> bool:
    """Its answer sets fit into the first batch, and a thread would cost more than listing them."""
    if len(ground.statements) > _TINY_BYTES:
        return False
    return ground.size - len(split_facts(ground.statements)[0]) < FIRST_BATCH.bit_length()


def decide(left: Listing, right: Ground, engine: Engine, patience: float | None = None) -> Outcome:
    """Except on tiny programs, the engines run in threads, so that this one stays open to Ctrl-C.

    Raises `TimeoutError` once they have all run for `patience` seconds.
    """
    if engine != "prove" and _is_tiny(left.ground) and _is_tiny(right):
        return enumerate_both(left, right, lambda: None, Task())
    events: SimpleQueue[Background[Outcome] | None] = SimpleQueue()
    running: dict[Background[Outcome], Task] = {}
    on_many = partial(events.put, None)
    size = 0 if left.ground.is_same(right) else len(left.ground.statements) + len(right.statements)
    head_start = _HEAD_START + _HEAD_START_PER_BYTE * size
    enumeration = partial(enumerate_both, left, right, on_many), Task()
    proof = partial(_prove, left.ground, right), Task(head_start if engine == "auto" else inf)
    # Enumeration goes first, unless the left side is known to have many answer sets.
    race = [enumeration, proof] if left.latest is None else [proof, enumeration]
    waiting = {"auto": race, "enumerate": [enumeration], "prove": [proof]}[engine]
    chances = len(waiting)
    try:
        while True:
            if waiting:
                function, task = waiting.pop(0)
                running[Background(partial(function, task), events)] = task
            try:
                if ended := events.get(timeout=head_start if waiting else patience):
                    return ended.result()
            except Empty:
                if not waiting:
                    raise TimeoutError from None
            except Undecided:
                if not (chances := chances - 1):
                    raise
    finally:
        for task in running.values():
            task.stop()
        for thread in running:
            thread.wait()
