"""Run the engine that was asked for.

`auto` gives enumeration a short turn and the proof's local stages a longer one. Only then do both
run side by side, since on a busy machine each halves the other's speed.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from newground.equivalence.budget import Budget
from newground.equivalence.enumeration import Listing, enumerate_both
from newground.equivalence.ground import Ground
from newground.equivalence.race import OUT_OF_TIME, Engine, Race
from newground.equivalence.sampling import Sampler
from newground.equivalence.verdicts import SEARCHING, Progress, Proved, Unknown, Verdict
from newground.solver.solving import GaveUp, Task
from newground.syntax.aspif import RULE, split_facts

Rival = Callable[[Task], Proved | None]
"""Another way to prove the pair equal, which runs in a thread beside the engines."""
_DISJUNCTION = b"\n%d 0 2 " % RULE


class Memory:
    """What one comparison leaves for the next ones that are given the same object."""

    def __init__(self) -> None:
        self._listing: Listing | None = None
        self.templates: set[bytes] = set()
        """The windows that the proof has refuted. They hold for any programs."""

    def listing(self, left: Ground) -> Listing:
        """What has been seen of this left side. Only the latest one is kept."""
        if self._listing is None or self._listing.ground is not left:
            self._listing = Listing(left, left)
        return self._listing


def decide(
    left: Ground,
    right: Ground,
    is_subset: bool,
    budget: Budget,
    memory: Memory,
    on_progress: Callable[[Progress], None],
    rival: Rival | None = None,
) -> Verdict:
    """Except on tiny programs, the engines run in threads, so that this one can hear Ctrl-C."""
    listing = memory.listing(left)
    if budget.engine != "prove" and _is_tiny(left, budget) and _is_tiny(right, budget):
        return enumerate_both(listing, right, is_subset, budget, Task())
    sampler = Sampler(left, right, is_subset, budget)

    def follow(progress: Progress) -> None:
        if sampler.follow(progress):
            race.start(sampler.run)
        on_progress(progress)

    race = Race(budget.seconds, follow)
    enumeration = partial(enumerate_both, listing, right, is_subset, budget)

    def cascade(task: Task) -> Verdict:
        from newground.equivalence.proof import prove

        return prove(left, right, is_subset, budget, memory.templates, race.report, task)

    def with_satisfiability(engine: Engine, task: Task) -> Verdict | None:
        verdict = engine(task)
        if not isinstance(verdict, Proved) or verdict.is_satisfiable:
            return verdict
        if sampler.has_answer_set or (listing.seen and not is_subset):
            return replace(verdict, is_satisfiable=True)
        # Under `auto`, enumeration has had a look already.
        if budget.engine == "prove" or len(right.statements) < budget.large_bytes:
            # Users should hear of a pass that holds only because there is nothing to compare.
            with suppress(GaveUp):
                smaller = right if is_subset else min(left, right, key=lambda g: len(g.statements))
                if smaller.solver(task).solve([], [], budget.vacuity_conflicts) is None:
                    return Proved("prove", (None if is_subset else 0, 0), False)
                return replace(verdict, is_satisfiable=True)
        return verdict

    proof = partial(with_satisfiability, cascade)
    try:
        if rival:
            race.start(partial(with_satisfiability, rival))
        if budget.engine == "auto":
            return _auto(race, enumeration, proof, sampler, listing, right, budget)
        race.start(proof if budget.engine == "prove" else enumeration)
        return race.result()
    finally:
        race.end()


def _is_tiny(ground: Ground, budget: Budget) -> bool:
    """Whether its answer sets are sure to fit into the first batch."""
    if len(ground.statements) > budget.tiny_bytes:
        return False
    return ground.size - len(split_facts(ground.statements)[0]) < budget.first_batch.bit_length()


def _auto(
    race: Race,
    enumeration: Callable[..., Verdict],
    proof: Engine,
    sampler: Sampler,
    left: Listing,
    right: Ground,
    budget: Budget,
) -> Verdict:
    smaller, larger = sorted(len(side.statements) for side in (left.ground, right))
    head_start = budget.head_start + budget.head_start_per_byte * (smaller + larger)
    head_start += budget.head_start_per_atom * len(right.atoms)
    is_saturated = _DISJUNCTION in right.statements and _DISJUNCTION not in left.ground.statements
    if is_saturated:
        is_edit = budget.edit_bytes < larger < budget.saturated_ratio * smaller
    else:
        is_edit = budget.edit_bytes < larger < budget.edit_ratio * len(left.ground.statements)
    if is_edit and len(right.atoms) > budget.first_batch:
        # Many atoms that follow from a few choices are quickly listed.
        is_edit = not 0 < right.statements.count(b"\n%d 1 " % RULE) <= budget.few_bits
    if not is_edit:
        more = budget.rewriting_start_per_byte * len(left.ground.statements)
        head_start += min(more, budget.rewriting_start)

    def has_few() -> bool:
        return bool(left.seen or left.is_complete) and left.estimated_bits <= budget.few_bits

    def end_head_start() -> None:
        if left.seen and not left.is_complete and not has_few():
            race.wake()

    is_listable = left.is_complete or not left.seen or has_few()
    first = race.start(partial(enumeration, on_turn=end_head_start)) if is_listable else None
    proving = race.start(proof) if is_edit and not has_few() else None
    if first and (verdict := race.wait(head_start)):
        return race.last(verdict)
    if has_few() and not proving and (verdict := race.wait(budget.few_turns * head_start)):
        return verdict
    proving = proving or race.start(proof)
    if first is None or not left.is_complete:
        if first:
            first.stop()
        verdict = race.wait(budget.solo + budget.solo_per_byte * (smaller + larger), SEARCHING)
        if verdict is OUT_OF_TIME or (verdict and not isinstance(verdict, Unknown)):
            return verdict
        race.join(first)
        race.start(partial(_weighed, enumeration, sampler, left, proving, budget))
    else:
        proving.share()
    return race.last(race.result())


def _weighed(
    enumeration: Callable[..., Verdict],
    sampler: Sampler,
    left: Listing,
    proving: Task,
    budget: Budget,
    task: Task,
) -> Verdict:
    """Enumerate beside the proof. Whichever is less likely to end first steps back."""

    def weigh() -> None:
        is_hopeful = left.estimated_bits <= budget.listable_bits
        proving.share(budget.lag if is_hopeful and not left.is_complete else 0)
        task.share(None if is_hopeful else budget.lag)

    while sampler.is_busy:  # a listing would need the same first answer sets
        task.rest()
    proving.share()
    return enumeration(task, on_turn=weigh)
