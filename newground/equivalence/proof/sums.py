"""Compare objectives and wide sums term by term, which a solver cannot do in reasonable time.

The difference of two sums is split into groups of related terms, and each group is proved to be
constant in a window.
"""

from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import accumulate, product

from newground.equivalence.proof.circuit import Circuit, Form, Terms, linear
from newground.equivalence.proof.rules import FALSE, Body, Sum, atoms_read
from newground.equivalence.proof.windows import Premises, Window, refute
from newground.solver.solving import GaveUp
from newground.syntax.graphs import components

_LINKINGS = ("definition", "same leaves", "common atom", "first count", "last count")
"""What puts two terms into one group, from the closest relation on."""

Difference = tuple[Terms, int]
"""Terms and a constant."""


def exceeds(circuit: Circuit, differences: Iterable[Difference]) -> int:
    """A node that says that the last of them that is not zero is positive."""
    node = FALSE
    for terms, constant in differences:
        more, as_much = (circuit.at_least(terms, terms.values(), k - constant) for k in (1, 0))
        node = circuit.any([more, circuit.all([as_much, node])])
    return node


def reduce(
    premises: Premises, sums: list[Difference], all_or_nothing: bool = False
) -> Generator[int, None, list[Difference]]:
    """Sums with fewer terms that have the same values in each answer set of the source.

    With `all_or_nothing`, a sum that does not look constant as a whole is left alone.
    """
    sums = [_without_assignments(premises, each) for each in sums]
    atoms = list(dict.fromkeys(atom for terms, _ in sums for atom in terms))
    samples = _samples(premises, atoms) if atoms else []

    def sampled(atoms: Iterable[int], weights: Terms) -> set[int]:
        return {sum(weights[atom] for atom in atoms if atom in sample) for sample in samples}

    is_promising = [len(sampled(terms, terms)) == 1 for terms, _ in sums]
    patience = premises.budget.wrong_groups if any(is_promising) else 1
    constants = [constant for _, constant in sums]
    tried: set[Body] = set()
    for linking in _LINKINGS if samples else ():
        claims = []
        for index, (terms, _) in enumerate(sums):
            if not is_promising[index] and (all_or_nothing or linking != _LINKINGS[0]):
                continue
            for group in _groups(premises, terms, linking):
                if len(values := sampled(group, terms)) == 1:
                    value, weights = values.pop(), [terms[atom] for atom in group]
                    above = premises.circuit.at_least(group, weights, value + 1)
                    below = -premises.circuit.at_least(group, weights, value)
                    claims.append((index, group, value, {(above,), (below,)} - {(FALSE,)}))
        goals = [goal for *_, own in claims for goal in sorted(own) if goal not in tried]
        tried.update((yield from refute(premises, goals, patience)))
        for index, group, value, own in claims:
            if tried.isdisjoint(own):
                constants[index] += value
                for atom in group:
                    del sums[index][0][atom]
    return [(terms, constant) for (terms, _), constant in zip(sums, constants, strict=True)]


def _samples(premises: Premises, atoms: list[int]) -> list[set[int]]:
    """Answer sets of the widest window in which some are easy to find."""
    budget = premises.budget
    for steps in (budget.sample_window, ()):
        window = Window(premises, atoms, steps)
        with suppress(GaveUp):
            found = (
                window.solve((), atoms, budget.window_conflicts, True)
                for _ in range(budget.samples)
            )
            return [sample or set() for sample in found]
    return []


def _groups(premises: Premises, terms: Terms, linking: str) -> list[list[int]]:
    links: dict[int, list[int]] = defaultdict(list)
    first_with: dict[frozenset[int], int] = {}
    for atom in terms:
        near = _cone(premises, atom, terms)
        if linking == "definition":
            near = [other for other in near if other in terms]
        elif linking == "same leaves":
            leaves = frozenset(x for x in (atom, *near) if x in premises.boundary)
            near = [first_with.setdefault(leaves, atom)]
        elif linking != "common atom":
            rules = (rule for x in (atom, *near) for rule in premises.side.readers.get(x, ()))
            counts = [head for head, body in rules if isinstance(body, Sum)]
            near += counts[:1] if linking == "first count" else counts[-1:]
        links[atom] += near
        for other in near:
            links[other].append(atom)
    return [sorted(atom for atom in group if atom in terms) for group in components(links)]


def _cone(premises: Premises, start: int, ends: Iterable[int] = ()) -> list[int]:
    """The atoms nearby that settle the value of this one."""
    found, queue = {start}, [start]
    for atom in queue:
        if len(queue) > premises.budget.cone_atoms:
            break
        if atom != start and (atom in premises.boundary or atom in ends):
            continue
        rules = premises.circuit.defining.get(atom, [])
        if any(head < 0 for head, _ in rules):
            readers = () if atom in premises.boundary else premises.side.readers.get(atom, ())
            rules = [rule for rule in readers if not rule[0]]
        new = set(atoms_read(rules)) - found
        found |= new
        queue += sorted(new)
    return queue[1:]


def _without_assignments(premises: Premises, difference: Difference) -> Difference:
    """Where atoms stand for the values of `S = #sum{...}` and weigh S, put that sum itself."""
    circuit, (terms, constant) = premises.circuit, difference
    by_form: dict[Form, dict[int, tuple[int, int]]] = defaultdict(dict)
    for atom in terms:
        if found := _interval(circuit, atom):
            by_form[found[0]][atom] = found[1:]
    pairs = dict(terms)
    added: list[tuple[int, int]] = []
    for form, intervals in by_form.items():
        if len(intervals) < 2 or not form.terms or (bits := form.values) is None:
            continue
        steps = [0] * (form.high - form.low + 2)
        for atom, (low, end) in intervals.items():
            if low < end:
                steps[low - form.low] += terms[atom]
                steps[end - form.low] -= terms[atom]
        totals = list(accumulate(steps))
        possible = [i for i, bit in enumerate(reversed(f"{bits:b}")) if bit == "1"]
        first, last = possible[(len(possible) - 1) // 3], possible[-1 - (len(possible) - 1) // 3]
        slope = (totals[last] - totals[first]) // (last - first)
        base = totals[first] - slope * first
        odd = {form.low + i: excess for i in possible if (excess := totals[i] - base - slope * i)}
        if len(odd) <= premises.budget.odd_terms:
            for atom in intervals:
                del pairs[atom]
            added += ((atom, slope * weight) for atom, weight in form.terms.items())
            constant += base - slope * form.low
            for value, excess in odd.items():
                at_least = partial(circuit.at_least, form.terms, form.terms.values())
                added.append((circuit.all([at_least(value), -at_least(value + 1)]), excess))
    terms, rest = linear([*pairs.items(), *added])
    return terms, constant + rest


def _interval(circuit: Circuit, literal: int, depth: int = 4) -> tuple[Form, int, int] | None:
    """If the literal says that a form is at least one number and less than another, these."""
    if threshold := circuit.threshold_of(abs(literal)):
        form, bound, sign = threshold
        bound = min(max(bound, form.low), form.high + 1)
        return (form, bound, form.high + 1) if sign * literal > 0 else (form, form.low, bound)
    body = circuit.only_body(abs(literal))
    if not body or not depth or len(body) > (2 if literal > 0 else 1):
        return None
    first, last = (
        _interval(circuit, x if literal > 0 else -x, depth - 1) for x in (body[0], body[-1])
    )
    if first and last and first[0] is last[0]:
        return first[0], max(first[1], last[1]), min(first[2], last[2])
    return None


def match(
    premises: Premises, goals: Iterable[Body], is_thorough: bool
) -> Generator[int, None, bool]:
    """Tie the wide sums below the goals to sums of the source. Returns whether any was.

    Unless it `is_thorough`, it takes only sums that share nearly all of their terms.
    """
    circuit, few = premises.circuit, premises.budget.odd_terms
    if not (theirs := _wide_forms(premises, _gates_below(premises, goals))):
        return False
    readers = (r for form in theirs for r in premises.side.readers.get(min(form.terms), ()))
    ours = _wide_forms(premises, {head for head, _ in (*premises.side.own, *readers) if head > 0})
    by_atom = defaultdict(list)
    for form in ours:
        for atom in _surroundings(premises, form) if is_thorough else form.terms:
            by_atom[atom].append(form)
    pairs, differences = [], []
    for form in theirs:
        atoms = _surroundings(premises, form) if is_thorough else form.terms
        votes = Counter(each for atom in atoms for each in by_atom[atom])
        if votes and form not in ours and premises.lemmas.keys().isdisjoint(form.gates.values()):
            other = max(votes, key=lambda each: (votes[each], -len(each.terms)))
            for sign in (1, -1):
                pairs.append((form, other, sign))
                negated = ((atom, -sign * weight) for atom, weight in other.terms.items())
                differences.append(linear([*form.terms.items(), *negated]))
    if is_thorough:
        differences = yield from reduce(premises, differences, all_or_nothing=True)
    is_tied = False
    for (form, other, sign), (rest, constant) in zip(pairs, differences, strict=True):
        weights = [sign * weight for weight in other.terms.values()]
        for bound, gate in list(form.gates.items()) if len(rest) <= few else ():
            is_tied = True
            for case in product(*((atom, -atom) for atom in rest)):
                least = bound - constant - sum(rest.get(literal, 0) for literal in case)
                equal = circuit.at_least(other.terms, weights, least)
                lemmas = premises.lemmas.setdefault(gate, [])
                lemmas += [(*case, gate, -equal), (*case, -gate, equal)]
    return is_tied


def _wide_forms(premises: Premises, atoms: Iterable[int]) -> dict[Form, None]:
    forms = (each.form for each in map(premises.circuit.threshold_of, atoms) if each)
    return {form: None for form in forms if len(form.terms) >= premises.budget.wide_sum}


def _gates_below(premises: Premises, goals: Iterable[Body]) -> Iterator[int]:
    seen, stack = set(), [abs(literal) for goal in goals for literal in goal]
    while stack:
        if (atom := stack.pop()) not in seen and atom not in premises.side.defining:
            seen.add(atom)
            stack += atoms_read(premises.circuit.defining.get(atom, ()))
            yield atom


def _surroundings(premises: Premises, form: Form) -> set[int]:
    inner = (atom for atom in form.terms if atom not in premises.boundary)
    return set(form.terms).union(*(_cone(premises, atom) for atom in inner))
