"""Run the engine that was asked for. `auto` gives one a head start, then races both."""

import threading
from collections.abc import Callable
from functools import partial
from math import inf
from queue import Empty, SimpleQueue

from newground.equivalence.budget import Budget
from newground.equivalence.enumeration import Listing, enumerate_both
from newground.equivalence.ground import Ground
from newground.equivalence.verdicts import Progress, Unknown, Verdict
from newground.solver.solving import Task
from newground.syntax.aspif import split_facts

OUT_OF_TIME = Unknown("the time for the comparison ran out")


class Memory:
    """What one comparison leaves for the next ones that are given the same object."""

    def __init__(self) -> None:
        self._listing: Listing | None = None

    def listing(self, left: Ground) -> Listing:
        """What has been seen of this left side. Only the latest one is kept."""
        if self._listing is None or self._listing.ground is not left:
            self._listing = Listing(left, left)
        return self._listing


def _prove(left: Ground, right: Ground, is_subset: bool, budget: Budget, task: Task) -> Verdict:
    from newground.equivalence.proof import prove

    return prove(left, right, is_subset, budget, task)


def _is_tiny(ground: Ground, budget: Budget) -> bool:
    """Whether its answer sets are sure to fit into the first batch."""
    if len(ground.statements) > budget.tiny_bytes:
        return False
    return ground.size - len(split_facts(ground.statements)[0]) < budget.first_batch.bit_length()


def decide(
    left: Ground,
    right: Ground,
    is_subset: bool,
    budget: Budget,
    memory: Memory,
    on_progress: Callable[[Progress], None],
) -> Verdict:
    """Except on tiny programs, the engines run in threads, so that this one can hear Ctrl-C."""
    listing = memory.listing(left)
    if budget.engine != "prove" and _is_tiny(left, budget) and _is_tiny(right, budget):
        return enumerate_both(listing, right, is_subset, budget, Task())
    events: SimpleQueue[Verdict | BaseException | None] = SimpleQueue()

    def run(engine: Callable[[Task], Verdict], task: Task) -> None:
        try:
            events.put(engine(task))
        except BaseException as error:
            events.put(error)

    size = 0 if left.is_same(right) else len(left.statements) + len(right.statements)
    head_start = budget.head_start + budget.head_start_per_byte * size
    on_many = partial(events.put, None)
    enumeration = partial(enumerate_both, listing, right, is_subset, budget, on_many=on_many), inf
    proof = (
        partial(_prove, left, right, is_subset, budget),
        head_start if budget.engine == "auto" else inf,
    )
    # Enumeration goes first, unless the left side is known to have many answer sets.
    race: list[tuple[Callable[[Task], Verdict], float]]
    race = [enumeration, proof] if listing.latest is None else [proof, enumeration]
    waiting = (
        race if budget.engine == "auto" else [proof if budget.engine == "prove" else enumeration]
    )
    chances = len(waiting)
    running: dict[threading.Thread, Task] = {}
    try:
        while True:
            if waiting:
                engine, alone = waiting.pop(0)
                task = Task(alone)
                thread = threading.Thread(target=run, args=(engine, task), daemon=True)
                try:
                    thread.start()
                except RuntimeError:  # no room for a stack
                    raise MemoryError from None
                running[thread] = task
            try:
                event = events.get(timeout=head_start if waiting else budget.seconds)
            except Empty:
                if waiting:
                    continue
                return OUT_OF_TIME
            if isinstance(event, BaseException):
                raise event
            if event and not (isinstance(event, Unknown) and (chances := chances - 1)):
                return event
    finally:
        for task in running.values():
            task.stop()
        for thread in running:
            thread.join()
