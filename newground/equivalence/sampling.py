"""Try just any answer set as a witness, while the proof goes on.

One often is, and is far easier to find than one that is asked to be.
"""

from collections.abc import Generator
from contextlib import suppress

from newground.equivalence.budget import Budget
from newground.equivalence.ground import Ground
from newground.equivalence.verdicts import Progress, Proved, Refuted, difference
from newground.solver.solving import GaveUp, Overflow, Task

_Steps = Generator[None, None, Proved | Refuted | None]


class Sampler:
    def __init__(self, left: Ground, right: Ground, is_subset: bool, budget: Budget) -> None:
        self._grounds, self._is_subset, self._budget = (left, right), is_subset, budget
        self._included = (False, False)
        self._is_started = self.is_busy = False
        self.has_answer_set = False
        """Whether one was found that both sides have."""

    def follow(self, progress: Progress) -> bool:
        """Hear how far the proof is. True when it is time to `run`."""
        self._included = progress.included
        if self._is_started or not progress.is_in_doubt or not self._budget.plain_samples:
            return False
        self._is_started = self.is_busy = True
        return True

    def run(self, task: Task) -> Proved | Refuted | None:
        """The sides take turns, since an edit can make the right one far easier, or harder."""
        searches = {side: self._sample(side, task) for side in ([1] if self._is_subset else [1, 0])}
        with suppress(Overflow):
            while sides := [side for side in searches if not self._included[side]]:
                for side in sides:
                    try:
                        next(searches[side])
                    except StopIteration as end:
                        if isinstance(end.value, Proved | Refuted):
                            return end.value
                        del searches[side]
        self.is_busy = False
        return None

    def _sample(self, side: int, task: Task, is_other_empty: bool = False) -> _Steps:
        ground = self._grounds[side]
        solver, conflicts = ground.solver(task), self._budget.sample_conflicts
        for _ in range(self._budget.plain_samples):
            while True:
                with suppress(GaveUp):
                    model = solver.solve([], ground.atoms.values(), conflicts)
                    break
                conflicts += conflicts // 2 + 1
                yield
            if model is None and (is_other_empty or self._is_subset):
                return Proved("prove", (0 if is_other_empty else None, 0), False)
            if model is None:
                return (yield from self._sample(1 - side, task, is_other_empty=True))
            if found := difference("prove", ground.visible(model), *self._grounds, task, ground):
                return found
            self.has_answer_set = True
            solver.set_random_signs(True)
            yield
        return None
