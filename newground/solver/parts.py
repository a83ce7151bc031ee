"""The `#program` parts that `--part` names."""

from collections.abc import Collection, Sequence

from clingo import Symbol

from newground.errors import NewgroundError
from newground.solver.grounding import atoms_of
from newground.solver.parsing import parse, taken_apart
from newground.syntax.program import (
    BASE,
    Constant,
    Hint,
    Opaque,
    Part,
    Program,
    Statement,
    header,
    join,
    printed,
)
from newground.syntax.rules import Signature
from newground.syntax.terms import substitute, subterms


def other_parts(program: Program) -> dict[Signature, str]:
    """Those that have rules and that clingo does not ground by itself, each with its place."""
    found: dict[Signature, str] = {}
    place = ""
    for part, statement in program.in_parts():
        place = statement.place if isinstance(statement.value, Part) else place
        if not part.is_base and statement.is_grounded:
            found.setdefault(part.signature, place)
    return found


def instances_of(
    parts: Sequence[str], program: Program, stepwise: Collection[Signature] = ()
) -> list[str]:
    """Each instance of the parts, as `step(1)` of `step(1..n)`.

    None with rules may be left out, except those that are grounded `stepwise`.
    """
    for statement in program.blocks(Opaque.INCMODE):
        raise NewgroundError(
            f"{statement.place}: incremental mode runs only in `check` and `test`, and cannot be "
            "grounded in full; remove this line, and name the steps, as with --part 'step(1..3)'"
        )
    symbols = _instances(parts, program)
    if twice := set(map(_signature, symbols)).intersection(stepwise):
        raise NewgroundError(f"--part names {min(twice)}, which runs in steps; leave it out")
    named, present = set(map(_signature, symbols)), other_parts(program)
    for part, place in present.items():
        if part not in named and part not in stepwise:
            example = f"{part.name}({','.join(['1..3'] * part.arity)})" if part.arity else part.name
            strays = ", ".join(map(str, sorted(named - present.keys())))
            raise NewgroundError(
                f"{place}: the part {part} would not be grounded; "
                f"name it with --part, such as --part '{example}'"
                + (", or name the horizons with --steps" if part.name in ("step", "check") else "")
                + (f" (--part names {strays}, which has no rules here)" if strays else "")
            )
    return list(map(str, symbols))


def _signature(symbol: Symbol) -> Signature:
    return Signature(symbol.name, len(symbol.arguments))


def _instances(parts: Sequence[str], program: Program) -> list[Symbol]:
    symbols = dict.fromkeys(symbol for part in parts for symbol in _expand(part, program))
    return [symbol for symbol in symbols if not symbol.match("base", 0)]


def _expand(part: str, program: Program) -> list[Symbol]:
    """The program's constants count, as in `step(1..horizon)`."""
    facts = parse(f"{part}.", f"--part {part}")
    symbols = atoms_of(join(program.only(Constant), facts))
    # A side with no parts need not define the constants.
    is_empty = not symbols and bool(other_parts(program))
    for term in subterms(facts.written_rules) if is_empty else ():
        if term.is_name and term.name not in program.constants:
            raise NewgroundError(f"--part {part}: {term} has no value; set it with -c {term}=3")
    if is_empty or any(symbol.negative for symbol in symbols):
        raise NewgroundError(f"--part {part}: this names no part; write it like step(1..3)")
    declared = {each.signature: each.parameters for each in program.values(Part)}
    for symbol in symbols:
        if own := set(map(str, symbol.arguments)).intersection(
            declared.get(_signature(symbol), ())
        ):
            raise NewgroundError(
                f"--part {part}: {min(own)} is the part's own parameter; give its values instead, "
                "like step(1..3)"
            )
    return symbols


def inline_parts(program: Program, parts: Sequence[str]) -> Program:
    """Write the instances into the base part, which is all that plain clingo grounds.

    >>> print(inline_parts(parse("#program s(t). t :- p(t-1)."), ["s(1..2)"]).text.strip())
    #program base.
    t :- p((1-1)).
    t :- p((2-1)).
    """
    if not parts or program.is_aspif:
        return program
    symbols = _instances(parts, program)
    statements: list[Statement] = []
    for part, statement in program.in_parts():
        values = [
            dict(zip(part.parameters, map(str, symbol.arguments), strict=True))
            for symbol in symbols
            if _signature(symbol) == part.signature
        ]
        if values and statement.is_grounded:
            for each in taken_apart(Program((statement,))).statements:
                statements += (printed(substitute(r, own)) for r in each.rules for own in values)
                if isinstance(each.value, Hint):
                    hints = (substitute(each.value, own) for own in values)
                    statements += (Statement(f"{hint.rule}\n", hint) for hint in hints)
        else:
            statements.append(header(BASE) if values and statement.value is part else statement)
    return program.having(statements)
