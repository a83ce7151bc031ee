"""Race the engines with a proof about the rules, whose cost does not grow with the instance.

It runs in a process of its own: z3 can neither be stopped at once nor survive a lack of memory.
"""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from multiprocessing.connection import Connection
from typing import NamedTuple

from newground.checking.projection import Projection
from newground.checking.sides import Side
from newground.equivalence import Ground, Proved, Rival
from newground.errors import NewgroundError
from newground.options import Comparison
from newground.processes import Process, can_fork
from newground.solver.solving import Task
from newground.syntax.program import Constant, Opaque, Part, Program, Script, Statement, join
from newground.syntax.rules import Directive, Literal, Signature
from newground.syntax.terms import Kind, contains

SMALL_BYTES, LARGE_BYTES = 20_000, 1_000_000
"""A smaller ground program needs no help, and a larger one gets it at once."""
DELAY = 0.3
"""Seconds, for those in between."""
_SECONDS, _EFFORTS = 10.0, 4
"""What a greater effort proves, the engines mostly prove sooner."""
_LONGEST_INSTANCE = 1_000_000


class Question(NamedTuple):
    """Whether the sides agree on the compared predicates, given the facts."""

    sides: tuple[Program, Program]
    facts: Program
    compared: Sequence[Signature]
    shows_terms: bool
    has_costs: bool
    symbols: bytes
    """All atoms of the ground programs."""


def question_of(
    sides: tuple[Side, Side],
    instance: Program,
    grounds: tuple[Ground, Ground],
    projection: Projection,
    has_costs: bool,
) -> Question | None:
    """None for all that takes more than rules and facts."""
    left, right = programs = sides[0].program, sides[1].program
    compared: Sequence[Signature] | None = projection.predicates
    if compared is None and left.shown == right.shown:
        compared = left.shown
    if compared is None or left.constants != right.constants or not all(map(_is_plain, programs)):
        return None
    facts = instance.without(lambda statement: not _states_facts(statement))
    if sum(len(statement.text) for statement in facts.statements) > _LONGEST_INSTANCE:
        return None
    given = set(map(id, facts.statements))
    first, second = (each.without(lambda statement: id(statement) in given) for each in programs)
    facts = join(left.only(Constant), facts)
    symbols = b"\n".join(chain(*(each for g in grounds for each in (g.named, g.named_facts))))
    shows_terms = projection.predicates is None
    return Question((first, second), facts, compared, shows_terms, has_costs, symbols)


def _is_plain(program: Program) -> bool:
    is_special = program.is_aspif or program.theory_statements or program.has_externals
    has_parts = not all(part.is_base for part in program.values(Part))
    has_scripts = bool(program.values(Script))
    return not (is_special or has_parts or has_scripts)


def _states_facts(statement: Statement) -> bool:
    rules = statement.rules
    is_fact = (isinstance(r.head, Literal) and not r.head.sign and not r.body for r in rules)
    # A function of the caller's context cannot be evaluated here.
    is_closed = bool(rules) and not contains(rules, Kind.CALL)
    return statement.value is Opaque.FACTS or (is_closed and all(is_fact))


@contextmanager
def lifted(
    sides: tuple[Side, Side],
    instance: Program | None,
    grounds: tuple[Ground, Ground],
    projection: Projection,
    comparison: Comparison,
) -> Iterator[Rival | None]:
    size, question = max(len(ground.statements) for ground in grounds), None
    is_plain = comparison.relation == "equal" and comparison.costs != "optimal"
    is_worthwhile = size >= SMALL_BYTES and not grounds[0].is_same(grounds[1])
    if instance is not None and comparison.engine == "auto" and is_plain and is_worthwhile:
        question = question_of(sides, instance, grounds, projection, comparison.costs != "ignore")
    if question is None:
        yield None
        return
    processes: list[Process] = []

    def start() -> None:
        with suppress(OSError):
            processes.append(Process(partial(_answer, question), can_fork()))

    def rival(task: Task) -> Proved | None:
        if size < LARGE_BYTES:
            task.rest(DELAY)
            start()
        for process in processes:
            while not process.connection.poll(0.005):
                task.pace()
            with suppress(EOFError, OSError):  # the engines go on without it
                return Proved("prove") if process.connection.recv() else None
        return None

    try:
        if size >= LARGE_BYTES:
            start()
        yield rival
    finally:
        for process in processes:
            process.kill()


def _answer(question: Question, connection: Connection) -> None:
    try:
        connection.send(is_proved(question))
    except (NewgroundError, MemoryError, RecursionError):
        connection.send(False)


def is_proved(question: Question) -> bool:
    """It may assume whatever holds in the facts."""
    from newground.firstorder.claims import Claim
    from newground.firstorder.flow import Flow
    from newground.firstorder.mining import common_properties
    from newground.firstorder.overflow import may_overflow
    from newground.firstorder.programs import facts_of, term_of, written_out
    from newground.firstorder.proof import EFFORTS, Proof
    from newground.solver.grounding import answer_sets, atoms_of
    from newground.solver.parsing import taken_apart

    ends = time.monotonic() + _SECONDS
    left, right = (
        tuple(
            rule
            for rule in written_out(taken_apart(side))
            if question.shows_terms or not (isinstance(rule.head, Directive) and rule.head.is_show)
        )
        for side in question.sides
    )
    mentioned = set[Signature]().union(*(side.given | side.mentioned for side in question.sides))
    # No rule needs to mention `-p` for its facts to rule out those atoms of `p`.
    unsigned = {(name.lstrip("-"), arity) for name, arity in mentioned}
    stated = facts_of(question.facts).items()
    facts = {p: atoms for p, atoms in stated if (p.name.lstrip("-"), p.arity) in unsigned}
    texts = [str(atom) for atoms in facts.values() for atom in atoms]
    # The ground programs do not name the atoms of an encoding's own hidden tables.
    tables = (side.only(Constant).extended(side.blocks(Opaque.FACTS)) for side in question.sides)
    symbols = "\n".join(["", *texts, *map(str, chain(*map(atoms_of, tables))), ""]).encode()
    if may_overflow([*left, *right], symbols + question.symbols):
        return False
    rows = {p: [tuple(map(term_of, a.arguments)) for a in atoms] for p, atoms in facts.items()}
    proof = Proof(
        Claim(
            (left, right),
            frozenset(facts),
            frozenset(mentioned.intersection(question.compared)),
            optional=tuple(common_properties([rows], facts, Flow([*left, *right]))),
            costs=question.has_costs,
        )
    )
    attempt = proof.attempt(EFFORTS[:1], ends - time.monotonic())
    if not attempt.is_proof:
        os.nice(5)  # from here on, the engines are the better bet
        attempt = proof.attempt(EFFORTS[1:_EFFORTS], ends - time.monotonic())
    # gringo has the last word on whether the instance meets what was assumed.
    assumed = [*(f"{text}." for text in texts), *(str(each.constraint) for each in attempt.needed)]
    return attempt.is_proof and next(answer_sets("\n".join([*assumed, "#show."])), None) is not None
