"""An incremental side as one ground program, at one horizon or at several."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from newground.errors import NewgroundError
from newground.options import Comparison
from newground.solver.grounding import Grounded
from newground.solver.parsing import parse
from newground.solver.steps import Step
from newground.syntax import aspif
from newground.syntax.aspif import GroundRule
from newground.syntax.graphs import components
from newground.syntax.program import Opaque, Part, Program
from newground.syntax.rules import External, Signature

STEP_PARTS = (Signature("step", 1), Signature("check", 1))
HORIZON = b"#step"
"""Opens the name of an input that says whether a step is taken."""
_DECLARATION = re.compile(rb"\n5 (\d+) [^\n]*")


def is_incremental(program: Program, comparison: Comparison) -> bool:
    has_steps = comparison.steps is not None and any(
        part.signature in STEP_PARTS for part in program.values(Part)
    )
    return has_steps or bool(program.blocks(Opaque.INCMODE))


def with_query(program: Program) -> Program:
    """As `#include <incmode>.` would have it."""
    # What a later step gives is no reason for a warning in an earlier one.
    defined = "".join(f"#defined {signature}." for signature in sorted(program.given))
    query = parse(f"{defined} #program check(__t). #external query(__t).")
    return program.without(lambda s: s.value is Opaque.INCMODE).extended(query.statements)


def can_join_horizons(program: Program) -> bool:
    """Other externals and integer variables come with the steps, which would need modelling."""
    heads = (rule.head for rule in program.written_rules if isinstance(rule.head, External))
    has_only_queries = all(head.literal.signatures == [("query", 1)] for head in heads)
    return has_only_queries and not program.theory_statements


def at_horizons(steps: Sequence[Step], first: int, name: str) -> tuple[Grounded, list[int]]:
    """The program at any one horizon from `first` to the last step, and the inputs that choose.

    A step after `first` is active if its input and the step before are. Only then do its
    statements apply. So one comparison covers all the horizons, and each rule once.
    """
    bodies = [_statements(step.added.aspif) for step in steps]
    last = steps[-1].added
    fresh = count(last.size + 1)
    active = {horizon: next(fresh) for horizon in range(first + 1, len(steps))}
    queries = {step.query for step in steps}
    if not queries.issuperset(int(x) for body in bodies for x in _DECLARATION.findall(body)):
        _refuse_loops_through_steps(bodies, name)
    pieces, inputs = [b"asp 1 0 0"], []
    for horizon, (step, body) in enumerate(zip(steps, bodies, strict=True)):
        body = _DECLARATION.sub(lambda match: b"" if int(match[1]) in queries else match[0], body)
        own = [active[horizon]] if horizon in active else []
        if own:
            inputs.append(next(fresh))
            before = [active[horizon - 1]] if horizon - 1 in active else []
            pieces.append(_rule(own[0], inputs[-1], *before))
            pieces += (_output(b"%s(%d)" % (HORIZON, horizon), inputs[-1]),)
            pieces += (_output(b"#active(%d)" % horizon, own[0]), *_guarded(body, own[0], fresh))
        else:
            pieces.append(body)
        if step.query is not None and horizon >= first:
            after = [-active[horizon + 1]] if horizon + 1 in active else []
            pieces.append(_rule(step.query, *own, *after))
    return last._replace(aspif=b"".join([*pieces, b"\n0\n"]), size=next(fresh)), inputs


def _statements(step: bytes) -> bytes:
    step = step.partition(b"\n")[2] if step.startswith(b"asp") else step
    return (b"\n" + step)[: -len(b"\n0\n")]


def _rule(head: int, *body: int) -> bytes:
    return aspif.write(GroundRule(False, (head,), body))


def _output(symbol: bytes, atom: int) -> bytes:
    return b"\n4 %d %s 1 %d" % (len(symbol), symbol, atom)


def _guarded(statements: bytes, active: int, fresh: Iterator[int]) -> Iterator[bytes]:
    """The statements of a step, with no effect unless it is active."""
    guard = b" %d" % active
    for line in statements.split(b"\n")[1:]:
        words = line.split(b" ")
        kind = int(words[0])
        if kind == aspif.RULE and words[(end := int(words[2]) + 3)] == b"0":
            words[end + 1] = b"%d" % (len(words) - end - 1)
            yield b"\n" + b" ".join(words) + guard
        elif kind == aspif.RULE:
            yield b"\n1 0 1 %d %s" % (reached := next(fresh), b" ".join(words[end:]))
            yield b"\n%s 0 2 %d%s" % (b" ".join(words[:end]), reached, guard)
        elif kind == aspif.EDGE:
            yield aspif.line(*map(int, words[:3]), int(words[3]) + 1, *map(int, words[4:]), active)
        elif kind == aspif.MINIMIZE:
            for literal, weight in zip(words[3::2], words[4::2], strict=True):
                yield _rule(atom := next(fresh), int(literal), active)
                yield aspif.line(kind, int(words[1]), 1, atom, int(weight))
        elif kind == aspif.OUTPUT:
            rest, length = line.split(b" ", 2)[2], int(words[1])
            symbol, condition = rest[:length], list(map(int, rest[length:].split()[1:]))
            if condition and not symbol.startswith(b"("):  # an atom, which needs the step's rules
                yield b"\n" + line
            else:
                yield _rule(atom := next(fresh), *condition, active) + _output(symbol, atom)
        elif kind not in (aspif.HEURISTIC, aspif.PROJECT):
            yield b"\n" + line


def _refuse_loops_through_steps(bodies: Sequence[bytes], name: str) -> None:
    """An external that a later step defines can close a loop that clingo never checks."""
    edges: dict[int, list[int]] = {}
    step_of = {}
    for horizon, body in enumerate(bodies):
        for rule in aspif.rules(body):
            for atom in rule.head:
                edges.setdefault(atom, []).extend(rule.body)
                step_of[atom] = horizon
    for loop in components(edges):
        if len({step_of[atom] for atom in loop}) > 1:
            atoms = aspif.outputs(b"".join(bodies)).atoms
            symbols = (symbol.decode() for symbol, atom in atoms.items() if atom in loop)
            raise NewgroundError(
                f"{name}: {next(symbols, 'an atom')} is on a positive loop through several "
                "steps, which clingo does not check"
            )
