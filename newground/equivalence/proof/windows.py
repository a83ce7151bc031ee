"""Refute goals in windows: parts of the source whose other atoms are left free.

Each answer set of the source is one of each window, so what no window admits never holds.
"""

import time
from collections import defaultdict
from collections.abc import Generator, Iterable, Sequence, Set
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import pairwise
from math import inf

from newground.equivalence.budget import Budget, Steps
from newground.equivalence.proof.circuit import Circuit, Form
from newground.equivalence.proof.namesakes import Side
from newground.equivalence.proof.rules import Body, Disjunct, Index, Rule, Sum
from newground.solver.solving import GaveUp, Overflow, Solver, Task
from newground.syntax import aspif


@dataclass
class Premises:
    """What is known of the source's answer sets."""

    side: Side
    circuit: Circuit
    boundary: Set[int]
    """The named atoms that both sides have. A window ends at them."""
    budget: Budget
    task: Task
    templates: set[bytes]
    """Digests of the windows that were refuted, with their atoms numbered as they occur."""
    lemmas: dict[int, list[Body]] = field(default_factory=dict)
    """Proved constraints, under the gate that they tell something about."""
    units: Set[int] = frozenset()
    """Literals of the boundary that always hold."""


class _Numbers(dict[int, bytes]):
    """Numbers the atoms of a window from 1, as text."""

    def __init__(self) -> None:
        super().__init__()
        self.size = 0

    def fresh(self) -> bytes:
        self.size += 1
        return b"%d" % self.size

    def __missing__(self, literal: int) -> bytes:
        number = self[abs(literal)] = self.fresh()
        self[-abs(literal)] = b"-" + number
        return self[literal]


class Window:
    def __init__(self, premises: Premises, literals: Iterable[int], steps: Steps | None) -> None:
        """All that defines the literals down to the boundary, widened by the steps.

        With None, it is the whole program.
        """
        self._premises = premises
        self._boundary = () if steps is None else premises.boundary
        self._numbers = _Numbers()
        self._lines: list[bytes] = []
        self._seen: dict[int, None] = {}
        self._free: list[int] = []
        self._written: set[Rule] = set()
        self._thresholds: dict[Form, list[tuple[int, int]]] = defaultdict(list)
        self._unordered: dict[Form, None] = {}
        self._solver: Solver | None = None
        if steps is None:
            self._include(premises.side.defining.keys() - {0})
            self._constrain(body for _, body in premises.side.defining.get(0, ()))
        self._include(literals)
        searched: set[int] = set()
        for step in steps or ():
            if step == "definitions":
                free, self._free = self._free, []
                self._include([x for atom in free for x in self._define(atom)])
            elif step == "consequences":
                self._add_consequences()
            else:
                self._constrain(self._constraints_above(searched, step == "far constraints"))
        self.size = len(self._lines)

    def _include(self, literals: Iterable[int]) -> None:
        seen, boundary, stack = self._seen, self._boundary, list(literals)[::-1]
        defining, units = self._premises.circuit.defining, self._premises.units
        while stack:
            if (atom := abs(stack.pop())) not in seen:
                seen[atom] = None
                if atom not in boundary or atom not in defining:
                    stack += self._define(atom)
                elif atom in units:
                    self._lines.append(b"1 0 1 %b 0 0" % self._numbers[atom])
                elif -atom not in units:
                    self._free.append(atom)
        self._premises.task.pace()

    def _define(self, atom: int) -> list[int]:
        """Write the atom's rules, and return the literals that they read."""
        premises, number, write = self._premises, self._numbers.__getitem__, self._lines.append
        read: list[int] = []
        for head, body in premises.circuit.defining.get(atom, ()):
            read += body
            if type(body) is tuple:
                literals = b" ".join(map(number, body))
                write(b"1 %d 1 %b 0 %d %b" % (head < 0, number(atom), len(body), literals))
            elif isinstance(body, Sum):
                self._write_sum(atom, body)
            elif isinstance(body, Disjunct):
                heads = tuple(sorted([atom, *body.others]))
                if (0, (*heads, 0, *body.own)) not in self._written:
                    self._written.add((0, (*heads, 0, *body.own)))
                    write(b"1 0 %b 0 %b" % (self._counted(heads), self._counted(body.own)))
        for body in premises.lemmas.get(atom, ()):
            write(b"1 0 0 0 " + self._counted(body))
            read += body
        return read

    def _write_sum(self, atom: int, body: Sum) -> None:
        if sum(body.weights) > aspif.MAX_SUM:
            raise Overflow
        number = self._numbers.__getitem__
        pairs = b"".join([b" %b %d" % (number(x), weight) for x, weight in body.pairs()])
        self._lines.append(b"1 0 1 %b 1 %d %d%b" % (number(atom), body.bound, len(body), pairs))
        is_wide = len(body) >= self._premises.budget.wide_sum
        if is_wide and (threshold := self._premises.circuit.threshold_of(atom)):
            self._thresholds[threshold.form].append((threshold.bound, threshold.sign * atom))
            self._unordered[threshold.form] = None

    def _counted(self, literals: Sequence[int]) -> bytes:
        return b" ".join([b"%d" % len(literals), *map(self._numbers.__getitem__, literals)])

    def _constrain(self, bodies: Iterable[Body]) -> None:
        new = [body for body in dict.fromkeys(bodies) if (0, body) not in self._written]
        self._written.update([(0, body) for body in new])
        self._lines += [b"1 0 0 0 " + self._counted(body) for body in new]
        self._include([literal for body in new for literal in body])

    def _add_consequences(self) -> None:
        """Follow the rules that read nothing but the window's atoms, up to constraints.

        A helper that has other rules too stays free, and obeys these rules as clauses.
        """
        readers, boundary, seen = self._premises.side.readers, self._boundary, self._seen
        defining = self._premises.circuit.defining
        known = {*seen, *(-atom for atom in seen)}
        inside: Index = defaultdict(list)
        queue, met = list(seen), set[int]()
        for atom in queue:
            for rule in readers.get(atom, ()):
                head, body = rule
                if (
                    head < 0
                    or id(rule) in met
                    or not (isinstance(body, Sum) or known.issuperset(body))
                ):
                    continue
                met.add(id(rule))
                if head and head not in known and head not in boundary:
                    known.update((head, -head))
                    queue.append(head)
                inside[head].append(rule)
        # Only what leads to a constraint, or back into the window, can tell anything.
        bodies = [body for _, body in inside.pop(0, ())]
        bodies += [(*b, -h) for h in self._free for _, b in inside.pop(h, ()) if type(b) is tuple]
        stack = [abs(literal) for body in bodies for literal in body]
        while stack:
            if (atom := stack.pop()) not in seen and (rules := inside.pop(atom, None)):
                stack += [abs(x) for _, body in rules for x in body]
                if len(rules) < len(defining[atom]):
                    seen[atom] = None
                    self._free.append(atom)
                    bodies += [(*body, -atom) for _, body in rules]
        self._constrain(bodies)

    def _constraints_above(self, searched: set[int], passes_boundary: bool) -> list[Body]:
        """Those that read the window's atoms, through helpers and maybe one boundary atom."""
        readers, boundary = self._premises.side.readers, self._boundary
        found: list[Body] = []
        stack, passed = list(self._seen), dict[int, None]()
        if passes_boundary:
            heads = dict.fromkeys(
                [abs(head) for atom in stack for head, _ in readers.get(atom, ())]
            )
            passed = {
                atom: None
                for atom in heads
                if atom in boundary and any(not head for head, _ in readers.get(atom, ()))
            }
        stack += passed
        while stack:
            if (atom := stack.pop()) not in searched:
                searched.add(atom)
                for head, body in readers.get(atom, ()):
                    if not head:
                        found.append(body)
                    elif abs(head) not in boundary:
                        stack.append(abs(head))
        return found

    def _order_thresholds(self) -> None:
        """A solver cannot see by itself that a wide sum that reaches 9 also reaches 8."""
        for form in self._unordered:
            steps = sorted(self._thresholds[form])
            for (low, reaches_low), (high, reaches_high) in pairwise(steps):
                self._constrain([(reaches_high, -reaches_low)])
                if low == high:
                    self._constrain([(-reaches_high, reaches_low)])
        self._unordered.clear()

    def _flush(self) -> bytes:
        self._order_thresholds()
        if self._free:
            self._lines.append(b"1 1 %b 0 0" % self._counted(self._free))
        text = b"\n".join([b"", *map(bytes.rstrip, self._lines)])
        self._lines, self._free = [], []
        return text

    def optimiser(self, objective: dict[int, list[tuple[int, int]]]) -> None:
        """Have each later search end at a cheapest answer set."""
        self._include([x for pairs in objective.values() for x, _ in pairs])
        numbered = {p: [(self._number(x), w) for x, w in own] for p, own in objective.items()}
        text = self._flush() + aspif.minimize(numbered)
        self._solver = Solver(text, self._numbers.size, self._premises.task)

    def _number(self, literal: int) -> int:
        return int(self._numbers[literal])

    def solve(
        self,
        assumed: Sequence[int],
        read: Iterable[int],
        conflicts: int | None,
        is_random: bool = False,
    ) -> set[int] | None:
        """Which literals to `read` hold in an answer set in which the `assumed` ones do."""
        literals = list(read)
        self._include([*assumed, *literals])
        numbers = [self._number(literal) for literal in assumed]
        return self._solve(numbers, literals, conflicts, is_random)

    def find(
        self, goals: Sequence[Body], read: Iterable[int], conflicts: int, is_inductive: bool = False
    ) -> set[int] | None:
        """Like `solve`, for an answer set in which one of the goals holds.

        If it `is_inductive`, a goal is tried as the first that holds.
        """
        literals = [*dict.fromkeys(literal for goal in goals for literal in goal), *read]
        self._include(literals)
        is_asked, *tries = (self._numbers.fresh() for _ in range(len(goals) + 1))
        write = self._lines.append
        write(b"1 1 1 %b 0 0" % is_asked)
        write(b"1 0 0 0 %d %b -%b" % (len(tries) + 1, is_asked, b" -".join(tries)))
        earlier = b""
        for atom, goal in zip(tries, goals, strict=True):
            body = [is_asked, *map(self._numbers.__getitem__, goal)]
            if is_inductive:
                so_far = self._numbers.fresh()
                write(b"1 0 1 %b 0 %d %b" % (so_far, len(body), b" ".join(body)))
                if earlier:
                    write(b"1 0 1 %b 0 1 %b" % (so_far, earlier))
                    body.append(b"-" + earlier)
                earlier = so_far
            # The solver is told to try the goals one by one. Left alone, it would wander.
            write(b"1 1 1 %b 0 %d %b\n7 4 %b 1 0 0" % (atom, len(body), b" ".join(body), atom))
        self._order_thresholds()
        template = blake2b(b"\n".join([*self._lines, self._counted(self._free)])).digest()
        is_whole_text = self._solver is None
        if is_whole_text and template in self._premises.templates:
            return None
        try:
            model = self._solve([int(is_asked)], literals, conflicts, False)
        finally:
            self._lines.append(b"1 0 0 0 1 " + is_asked)
        if model is None and is_whole_text:
            self._premises.templates.add(template)
        return model

    def exclude(self, goals: Iterable[Body]) -> None:
        """What never holds helps with later goals."""
        self._constrain(goals)

    def _solve(
        self, assumed: list[int], literals: list[int], conflicts: int | None, is_random: bool
    ) -> set[int] | None:
        numbers = {self._number(literal): literal for literal in literals}
        text = self._flush()
        if self._solver is None:
            task = self._premises.task
            self._solver = Solver(text, self._numbers.size, task, ["--heuristic=Domain"])
        else:
            self._solver.add(text, self._numbers.size)
        self._solver.set_random_signs(is_random)
        model = self._solver.solve(assumed, numbers, conflicts)
        return None if model is None else set(map(numbers.__getitem__, model))


def refute(
    premises: Premises, goals: Sequence[Body], patience: int
) -> Generator[int, None, list[Body]]:
    """Return the goals that are left. Yields how many were refuted in each step.

    A few of them find the window that is needed, and the others are then asked together. After
    `patience` failures in the widest window, the rest is left unasked.
    """
    budget = premises.budget
    # Goals whose latest atoms are close tend to be about the same things.
    pending, left = sorted(goals, key=lambda goal: max(map(abs, goal), default=0)), list[Body]()
    size, width, misses = budget.first_goals, 0, 0
    most, fastest, conflicts = budget.most_goals, inf, budget.window_conflicts
    while pending and misses < patience:
        batch = pending[-size:]
        literals = [literal for goal in batch for literal in goal]
        refuted, start = 0, time.thread_time()
        window = Window(premises, literals, budget.windows[width])
        is_most = len(batch) <= budget.first_goals and window.size > max(
            premises.side.size / 2, budget.small_program
        )
        try:
            model = window.find(batch, (), conflicts + budget.conflicts_per_goal * len(batch))
        except GaveUp:
            misses += patience if len(batch) <= budget.first_goals else 1
            most = size = min(len(batch), budget.weeded_goals)
            conflicts *= budget.growth
            if len(batch) <= budget.weeded_goals:  # what makes it easy may lie further off
                width = len(budget.windows) - 1
        else:
            if model is None:
                refuted = len(batch)
                del pending[-refuted:]
                # Neighbours share most of their windows, but distract the solver from each other.
                if (each := (time.thread_time() - start) / refuted) > 0.8 * fastest and size > 64:
                    most = min(most, size)
                size, fastest = min(budget.growth * size, most), min(each, fastest)
            else:
                failing = list(filter(model.issuperset, batch))
                pending[-len(batch) :] = [goal for goal in batch if not model.issuperset(goal)]
                if width + 1 < len(budget.windows) and not is_most:
                    size, width, fastest = budget.first_goals, width + 1, inf
                    pending += failing
                else:
                    size = min(budget.growth * size, budget.weeded_goals)
                    misses += 1
                    left += failing
        yield refuted
    return left + pending
