"""Compare two programs by listing their projected answer sets as bit vectors.

clasp computes the vectors itself: 31 atoms form one level of a minimize statement, weighted by
powers of two, and a model's cost is its vector.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import count

from newground.equivalence.budget import Budget
from newground.equivalence.ground import Cost, Ground, Oracle, Visible
from newground.equivalence.verdicts import Proved, Refuted, confirm
from newground.solver.solving import Task
from newground.syntax import aspif
from newground.syntax.aspif import GroundRule

_BITS, _WORD = 31, 4
_OPTIONS = ("0", "--project=project", "--opt-mode=enum")
_LEVEL = b"\n2 %d 31" + b"".join(b" %%d %d" % (1 << bit) for bit in range(_BITS))


def _words(literals: list[int], padding: int) -> list[list[int]]:
    literals = literals + [padding] * (-len(literals) % _BITS)
    return [literals[start : start + _BITS] for start in range(0, len(literals), _BITS)]


class Listing:
    """The projected answer sets of one program that have been seen so far.

    The bits stand for the `reference` program's visible atoms. The first bit says that the set has
    a symbol that the reference lacks, or lacks one of its facts.
    """

    def __init__(self, ground: Ground, reference: Ground) -> None:
        self.ground = ground
        self._reference = reference
        self.seen: set[bytes] = set()
        self.latest: bytes | None = None
        self._best: dict[bytes, tuple[int, ...]] = {}
        self.is_complete = False
        self._listed = self._varied = 0
        self.outsider: Visible | None = None
        """An answer set that has the first bit."""

    def run(self, task: Task, budget: Budget) -> Generator[None, None, None]:
        """List the answer sets, pausing after each batch."""
        ground = self.ground
        outside, never = ground.size + 1, ground.size + 2
        atoms, facts = ground.atoms, ground.facts
        bits = [atoms.get(s) or (-never if s in facts else never) for s in self._reference.atoms]
        cost_atoms = ground.cost_atoms
        key_words = _words([outside, *bits], never)
        words = [*key_words, *_words(cost_atoms, never)]
        projected = [outside, *(bit for bit in bits if abs(bit) != never), *cost_atoms]
        extra = b"".join([_LEVEL % (-index, *word) for index, word in enumerate(words)])
        extra += aspif.line(aspif.PROJECT, len(projected), *projected)
        rules = [GroundRule(False, (outside,), body) for body in self._outside_conditions()]
        solver = ground.extended(rules, never).solver(task, extra, _OPTIONS)

        weigh = _Scale(ground, cost_atoms) if ground.objective else None
        width, key_width = len(words) * _WORD, len(key_words) * _WORD
        with solver.models() as models:
            for turn in count():
                batch = min(budget.first_batch << turn // 2, budget.batch_words // len(words) + 1)
                data = models.costs(len(words), batch)
                starts = range(0, len(data), width)
                keys = [data[start : start + key_width] for start in starts]
                self.seen.update(keys)
                if not models.is_exhausted:
                    self.latest = keys[-1]
                    self._listed += len(keys)
                    first = int.from_bytes(data[:width])
                    for start in starts[:: len(keys) // 64 + 1]:
                        self._varied |= first ^ int.from_bytes(data[start : start + width])
                    if array("i", self.latest)[0] & 1:
                        self.outsider = ground.visible(models.true_among(atoms.values()))
                    yield
                if weigh:  # only now, since most listings are not resumed
                    for key, start in zip(keys, starts, strict=True):
                        task.pace()
                        cost = weigh(data[start + key_width : start + width])
                        self._best[key] = min(self._best.get(key, cost), cost)
                if models.is_exhausted:
                    self.is_complete = True
                    return

    def _outside_conditions(self) -> Iterator[tuple[int, ...]]:
        ground, reference = self.ground, self._reference
        if ground is reference:
            return
        for symbol in ground.facts ^ reference.facts:
            if symbol in ground.atoms:
                yield (-ground.atoms[symbol],)
            elif symbol not in reference.atoms:
                yield ()
        for symbol in ground.atoms.keys() - reference.atoms.keys() - reference.facts:
            yield (ground.atoms[symbol],)

    @property
    def estimated_bits(self) -> float:
        """log2 of the number of answer sets, if all atoms are like those that have varied."""
        if self.is_complete:
            return len(self.seen).bit_length()
        atoms = len(self._reference.atoms) + len(self.ground.cost_atoms)
        return self._listed.bit_length() * atoms / max(self._varied.bit_count(), 1)

    def decode(self, key: bytes) -> Visible:
        words = array("i", key)
        symbols = enumerate(self._reference.atoms, 1)
        return self._reference.facts.union(
            s for i, s in symbols if words[i // _BITS] >> i % _BITS & 1
        )

    def cost(self, key: bytes) -> Cost:
        """The lowest, once the listing is complete."""
        totals = zip(self.ground.objective, self._best.get(key, ()), strict=True)
        return {priority: total for priority, total in totals if total}


class _Scale:
    """Computes costs from bit vectors. clasp's own would wrap at 32 bits."""

    def __init__(self, ground: Ground, atoms: list[int]) -> None:
        position = {atom: i // _BITS * _WORD * 8 + i % _BITS for i, atom in enumerate(atoms)}
        self._levels = []
        for pairs in ground.objective.values():
            weights: dict[int, int] = defaultdict(int)
            for literal, weight in pairs:
                weights[abs(literal)] += weight if literal > 0 else -weight
            masks: dict[int, int] = defaultdict(int)
            for atom, weight in weights.items():
                masks[weight] |= 1 << position[atom]
            self._levels.append((sum(w for literal, w in pairs if literal < 0), masks.items()))

    def __call__(self, vector: bytes) -> tuple[int, ...]:
        bits = int.from_bytes(vector, "little")
        return tuple(
            base + sum(weight * (bits & mask).bit_count() for weight, mask in masks)
            for base, masks in self._levels
        )


def enumerate_both(
    left: Listing,
    right_ground: Ground,
    is_subset: bool,
    budget: Budget,
    task: Task,
    on_turn: Callable[[], None] = lambda: None,
) -> Proved | Refuted:
    """List both sides in turns, until one has an answer set that the other cannot have.

    With `is_subset`, the left side may have more. `on_turn` is called after each batch.
    """
    right = Listing(right_ground, left.ground)
    directions = [(right, left)] if is_subset else [(left, right), (right, left)]
    oracles: dict[Listing, Oracle] = {}
    unasked: list[bytes] | None = None

    def best_cost(side: Listing, key: bytes) -> Cost | None:
        if side not in oracles:
            oracles[side] = Oracle(side.ground, task)
        answer = oracles[side].ask(side.decode(key))
        return None if answer is None else answer[0]

    def spot_check() -> bytes | None:
        """Put each side's latest answer set to the other, since neither listing may ever end."""
        for one, other in directions:
            if one.latest and one.latest not in other.seen and best_cost(other, one.latest) is None:
                return one.latest
        return None

    with ExitStack() as stack:
        runs = {s: stack.enter_context(closing(s.run(task, budget))) for s in (left, right)}
        for turn in count(1):
            for side in (left, right):
                if not side.is_complete:
                    next(runs[side], None)
                    on_turn()
            if (suspect := right.outsider) is not None:
                break
            task.pace()
            key = _difference(directions)
            if key is None and turn >= 4 and turn.bit_count() == 1:
                key = spot_check()
            if key is None and is_subset and right.is_complete and not left.is_complete:
                # The left side's listing need not end: it can be asked for each of the right's.
                unasked = sorted(right.seen) if unasked is None else unasked
                batch, unasked = unasked[: budget.first_batch], unasked[budget.first_batch :]
                key = next((k for k in batch if best_cost(left, k) != right.cost(k)), None)
            suspect = None if key is None else left.decode(key)
            if suspect is not None or (right.is_complete and (left.is_complete or unasked == [])):
                break
    first, second = (len(side.seen) if side.is_complete else None for side in (left, right))
    if suspect is None:
        return Proved("enumerate", (first, second), bool(second))
    return replace(confirm("enumerate", suspect, left.ground, right_ground), counts=(first, second))


def _difference(directions: list[tuple[Listing, Listing]]) -> bytes | None:
    for one, other in directions:
        may_be_final = other.is_complete and (one.is_complete or len(one.seen) > len(other.seen))
        if may_be_final and (extra := one.seen - other.seen):
            return min(extra, key=lambda key: (int.from_bytes(key).bit_count(), key))
    has_costs = one.ground.objective or other.ground.objective
    compared = one.seen if has_costs and one.is_complete and other.is_complete else ()
    return min((key for key in compared if one.cost(key) != other.cost(key)), default=None)
