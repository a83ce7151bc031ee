"""Carry the left side's `#show t : body.` over to a right side that has no `#show`."""

import re

from newground.errors import NewgroundError
from newground.syntax.directives import (
    CONSTANT,
    PART,
    SHOW_SIGNATURE,
    SHOW_TERM,
    extend,
    parameters,
    shown_signatures,
)
from newground.syntax.program import Program, names_in

_SHOW_OR_PART = "|".join(each.pattern for each in (SHOW_SIGNATURE, SHOW_TERM, PART))


def lend_shows(left: Program, right: Program) -> Program:
    """A name that means something else on the right could hide a difference, and is refused."""
    if not (terms := list(SHOW_TERM.finditer(left.code))):
        return right
    shown = shown_signatures(left)
    ours, theirs = (
        names_in(re.sub(_SHOW_OR_PART, "", left.code)),
        names_in(PART.sub("", right.code)),
    )
    unlike = theirs - ours
    if shown is not None:
        unlike |= ours - theirs
        first, second = _definitions(left), _definitions(right)
        if first != second:
            unlike.update(*map(names_in, first | second))
    unlike.difference_update(*parameters(left).values())
    for term in terms:
        names = names_in(term[0])
        clashes = unlike & names
        if shown is not None:
            outer = names_in(re.split(r"[(:]", term[0])[0])
            clashes |= outer & theirs & {each.name.lstrip("-") for each in shown}
            clashes |= {name for name in names - theirs if f"@{name}" in term[0]}
        if clashes:
            cause = f", and {min(clashes)} may mean something else there"
            raise needs_shows(left.locate(term.start()), right, cause)
    if shown is None:  # then the terms follow from what is compared
        return right
    statements = (
        left.text[slice(*match.span())] for match in re.finditer(_SHOW_OR_PART, left.code)
    )
    return extend(right, "\n".join(statements))


def _definitions(program: Program) -> set[str]:
    matches = CONSTANT.finditer(program.code)
    return {" ".join(program.text[slice(*m.span())].replace("=", " = ").split()) for m in matches}


def needs_shows(place: str, right: Program, cause: str = "") -> NewgroundError:
    return NewgroundError(
        f"{place}: shown terms cannot be compared, since {right.name} has no #show "
        f"statement{cause}; add its #show statements, or name predicates with --project"
    )
