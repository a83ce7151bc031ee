"""Compare two programs by listing their projected answer sets.

Each answer set is read as a bit vector that clasp computes itself: 31 atoms form one level of a
minimize statement, weighted by powers of two, and the model's cost is the vector.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import count

from newground.equivalence.ground import Cost, Ground, Visible
from newground.equivalence.outcome import Outcome
from newground.equivalence.solving import (
    Oracle,
    Solver,
    Stopped,
    Task,
    ffi,
    lib,
    minimize,
    raise_unless,
)
from newground.equivalence.threads import both
from newground.syntax import aspif
from newground.syntax.aspif import GroundRule

_BITS, _WORD = 31, 8
_FIRST_BATCH, _LARGEST_BATCH = 512, 16_384
_LARGE_PROGRAM = 200_000
_OPTIONS = ("0", "--project=project", "--opt-mode=enum")


def _words(literals: Sequence[int]) -> list[list[tuple[int, int]]]:
    return [
        [(literal, 1 << bit) for bit, literal in enumerate(literals[start : start + _BITS])]
        for start in range(0, len(literals), _BITS)
    ]


class Listing:
    """The projected answer sets of one program that have been seen so far.

    The bits stand for the `reference` program's visible atoms. One more bit says that the set has
    a symbol that the reference lacks, or lacks one of its facts.
    """

    def __init__(self, ground: Ground, reference: Ground) -> None:
        self.ground = ground
        self._reference = reference
        self.best: dict[bytes, tuple[int, ...]] = {}
        """Each bit vector with its lowest cost."""
        self.is_complete = False
        self.outsider: Visible | None = None
        """An answer set that has the extra bit."""

    def list(self, task: Task) -> Iterator[None]:
        """List the answer sets, pausing after each batch."""
        ground, reference = self.ground, self._reference
        outside, never = ground.size + 1, ground.size + 2
        bits = [
            ground.atoms.get(symbol) or (-never if symbol in ground.facts else never)
            for symbol in reference.atoms
        ]
        cost_atoms = ground.cost_atoms
        key_words = [[(outside, 1)], *_words(bits)]
        words = [*key_words, *_words(cost_atoms)]
        projected = [outside, *(bit for bit in bits if abs(bit) != never), *cost_atoms]
        extra = minimize({-index: word for index, word in enumerate(words)})
        extra += aspif.line(aspif.PROJECT, len(projected), *projected)
        rules = (GroundRule(False, (outside,), body) for body in self._outside_conditions())
        solver = Solver(ground.extended(rules, never), task, extra, _OPTIONS)

        model, vector = ffi.new("clingo_model_t**"), ffi.new("int64_t[]", len(words))
        raw = ffi.buffer(vector)
        resume, fetch, cost = (
            lib.clingo_solve_handle_resume,
            lib.clingo_solve_handle_model,
            lib.clingo_model_cost,
        )
        size, key_size, best = len(words), len(key_words) * _WORD, self.best
        weigh = _Scale(ground, cost_atoms) if ground.objective else None
        with solver.control.solve(yield_=True) as handle:
            pointer = handle._rep
            for batch in (min(_FIRST_BATCH << n // 2, _LARGEST_BATCH) for n in count()):
                for _ in range(batch):
                    if not (resume(pointer) and fetch(pointer, model)):
                        raise_unless(False)
                    if not model[0]:
                        if not handle.get().exhausted:
                            raise Stopped
                        self.is_complete = True
                        return
                    if not cost(model[0], vector, size):
                        raise_unless(False)
                    if vector[0] and self.outsider is None:
                        self.outsider = self._read(model[0])
                    if weigh is None:
                        best[raw[:]] = ()
                    else:
                        key, weight = raw[:key_size], weigh(raw[key_size:])
                        best[key] = min(best.get(key, weight), weight)
                yield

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

    def _read(self, model: object) -> Visible:
        value = ffi.new("bool*")
        atoms = self.ground.atoms.values()
        return self.ground.visible(
            {a for a in atoms if lib.clingo_model_is_true(model, a, value) and value[0]}
        )

    def decode(self, key: bytes) -> Visible:
        words = array("q", key)[1:]
        symbols = enumerate(self._reference.atoms)
        return self._reference.facts.union(
            s for i, s in symbols if words[i // _BITS] >> i % _BITS & 1
        )

    def cost(self, key: bytes) -> Cost:
        return {
            p: total
            for p, total in zip(self.ground.objective, self.best[key], strict=True)
            if total
        }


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


def enumerate_both(left: Listing, right_ground: Ground, task: Task) -> Outcome:
    """List both sides in turns, until one has an answer set that the other cannot have."""
    right = Listing(right_ground, left.ground)
    oracles: dict[Listing, Oracle] = {}
    with ExitStack() as stack:
        runs = [side.list(task) for side in (left, right) if not side.is_complete]
        for run in runs:
            stack.callback(run.close)  # type: ignore[attr-defined]
        for turn in count(1):
            if turn == 1 and len(runs) == 2 and len(right_ground.statements) > _LARGE_PROGRAM:
                both(lambda: next(runs[0], None), lambda: next(runs[1], None))
            else:
                for run in runs:
                    next(run, None)
            suspect = right.outsider if right.outsider is not None else _difference(left, right)
            if suspect is None and turn >= 4 and turn.bit_count() == 1:
                suspect = _spot_check(left, right, oracles, task)
            if suspect is not None or (left.is_complete and right.is_complete):
                break
    # Answer sets with the extra bit are not told apart.
    counts = [len(s.best) if s.is_complete and s.outsider is None else None for s in (left, right)]
    return Outcome("enumerate", suspect, (counts[0], counts[1]))


def _difference(left: Listing, right: Listing) -> Visible | None:
    for one, other in ((left, right), (right, left)):
        if other.is_complete and (one.is_complete or len(one.best) > len(other.best)):
            extra = [key for key in one.best if key not in other.best]
            if extra:
                return one.decode(min(extra, key=lambda k: (int.from_bytes(k).bit_count(), k)))
    if left.is_complete and right.is_complete and (left.ground.objective or right.ground.objective):
        for key in left.best:
            if left.cost(key) != right.cost(key):
                return left.decode(key)
    return None


def _spot_check(
    left: Listing, right: Listing, oracles: dict[Listing, Oracle], task: Task
) -> Visible | None:
    """Put each side's latest answer set to the other, since neither listing may ever end."""
    for one, other in ((left, right), (right, left)):
        key = next(reversed(one.best), None)
        if key is not None and key not in other.best:
            if other not in oracles:
                oracles[other] = Oracle(other.ground, task)
            if oracles[other].ask(one.decode(key)) is None:
                return one.decode(key)
    return None
