"""List one program's projected answer sets as bit vectors.

clasp computes the vectors itself: 31 atoms form one level of a minimize statement, weighted by
powers of two, and a model's cost is its vector.
"""

from array import array
from collections import defaultdict
from collections.abc import Generator, Iterator
from itertools import count

from newground.equivalence.ground import Cost, Ground, Visible
from newground.equivalence.solving import Solver, Task
from newground.syntax import aspif
from newground.syntax.aspif import GroundRule

FIRST_BATCH = 1024
_BATCH_WORDS = 1 << 17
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
        self.outsider: Visible | None = None
        """An answer set that has the first bit."""

    def run(self, task: Task) -> Generator[None, None, None]:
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
        solver = Solver(ground.extended(rules, never), task, extra, _OPTIONS)

        weigh = _Scale(ground, cost_atoms) if ground.objective else None
        width, key_width = len(words) * _WORD, len(key_words) * _WORD
        with solver.models() as models:
            for turn in count():
                batch = min(FIRST_BATCH << turn // 2, _BATCH_WORDS // len(words) + 1)
                data = models.costs(len(words), batch)
                starts = range(0, len(data), width)
                keys = [data[start : start + key_width] for start in starts]
                self.seen.update(keys)
                if weigh:
                    for key, start in zip(keys, starts, strict=True):
                        cost = weigh(data[start + key_width : start + width])
                        self._best[key] = min(self._best.get(key, cost), cost)
                if models.is_exhausted:
                    self.is_complete = True
                    return
                self.latest = keys[-1]
                if array("i", self.latest)[0] & 1:
                    self.outsider = ground.visible(models.true_among(atoms.values()))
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

    def decode(self, key: bytes) -> Visible:
        words = array("i", key)
        symbols = enumerate(self._reference.atoms, 1)
        return self._reference.facts.union(
            s for i, s in symbols if words[i // _BITS] >> i % _BITS & 1
        )

    def cost(self, key: bytes) -> Cost:
        """The lowest that was seen."""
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
