"""Decide what two programs are compared on."""

from typing import NamedTuple

from newground.checking.sides import Predicates, Side
from newground.errors import NewgroundError
from newground.options import Comparison
from newground.phrases import closest
from newground.solver.parsing import parse_signature
from newground.syntax.program import Part, Program, Project, Statement, show_only
from newground.syntax.rules import Directive, Signature
from newground.syntax.terms import Kind, subterms

SHOWN_TERMS = "shown terms"


class Projection(NamedTuple):
    predicates: Predicates | None
    """None stands for whatever each side shows."""
    labels: list[str]
    warnings: list[str]

    def written_into(self, program: Program) -> Program:
        """So that `clingo 0 --project` shows just what is compared."""
        if program.is_aspif:
            return program
        program = program.without(lambda statement: statement.is_projection)
        if self.predicates is None:
            return program
        shows = show_only(self.predicates)
        if any(each.name.startswith("_") for each in self.predicates):  # --project skips these
            shows += (Statement(f"#project {each}.\n", Project(each)) for each in self.predicates)
        return program.without_shows().extended(shows)


def compares_as_shown(left: Program, right: Program, comparison: Comparison) -> bool:
    return comparison.project is None and all(
        side.is_aspif or any(s.is_show for s in side.statements) for side in (left, right)
    )


def named_predicates(left: Program, comparison: Comparison) -> list[Signature] | None:
    """The predicates asked for, or else those that the left side shows; None for all."""
    if comparison.project is None:
        return left.shown
    return sorted(set(map(parse_signature, comparison.project)))


def projection_of(left: Side, right: Side, comparison: Comparison) -> Projection:
    known = left.signatures | right.signatures
    as_shown = compares_as_shown(left.program, right.program, comparison)
    if as_shown:
        shown = (
            s.signatures if s.program.shown is None else s.program.shown for s in (left, right)
        )
        predicates = sorted(set[Signature]().union(*shown))
    elif (named := named_predicates(left.program, comparison)) is None:
        predicates = sorted(left.signatures)
    else:
        predicates = named
    labels, warnings = list(map(str, predicates)), []
    for signature in (each for each in predicates if each not in known):
        if comparison.project is not None:
            close = closest(str(signature), sorted(map(str, known)))
            advice = f"; did you mean {close}?" if close else ""
            raise NewgroundError(
                f"--project: neither program has the predicate {signature}{advice}"
            )
        warnings.append(f"{left.program.name}: #show names {signature}, which neither program has")
    if as_shown:
        terms = [SHOWN_TERMS] if left.shown_term or right.shown_term else []
        return Projection(None, labels + terms, warnings)
    if comparison.project is None:
        if left.program.is_aspif and (others := sorted(right.signatures.difference(predicates))):
            warnings.append(
                f"{left.program.name}: aspif does not name the predicates that never hold, so "
                f"these of {right.program.name} are not compared: {', '.join(map(str, others))}; "
                "swap the sides, or use --project"
            )
        if (place := left.shown_term) and (left.program.is_aspif or not predicates):
            raise _needs_shows(place, right.program)
    return Projection(tuple(predicates), labels, warnings)


def with_left_shows(left: Program, right: Program, comparison: Comparison) -> Program:
    """A right side with no `#show` gets the left's, where they show more than predicates.

    A name that means something else on the right could hide a difference, and is refused.
    """
    terms = [statement for statement in left.statements if statement.shows_term]
    if not terms or comparison.project is not None or compares_as_shown(left, right, comparison):
        return right
    ours, theirs = left.without_shows().names, right.names
    unlike = theirs - ours
    if left.shown is not None:
        unlike |= ours - theirs
        if left.constants != right.constants:
            unlike |= left.constants.keys() | right.constants.keys()
    unlike.difference_update(*(part.parameters for part in left.values(Part)))
    for statement in terms:
        used = [term for term in subterms(statement.rules) if term.kind is not Kind.VARIABLE]
        names = {term.name.lstrip("-") for term in used if term.name.lstrip("-_'@")[:1].islower()}
        clashes = names & unlike
        if left.shown is not None and isinstance(head := statement.rules[0].head, Directive):
            shown = {signature.name.lstrip("-") for signature in left.shown}
            (term,) = head.terms
            outer = term.arguments[0] if term.name == "(-{})" else term
            clashes |= {outer.name} & theirs & shown
            clashes |= {name for name in names - theirs if name.startswith("@")}
        if clashes:
            cause = f", and {min(clashes).lstrip('@')} may mean something else there"
            raise _needs_shows(statement.place, right, cause)
    if left.shown is None:  # then the terms follow from what is compared
        return right
    return right.extended(s for s in left.statements if s.is_show or isinstance(s.value, Part))


def _needs_shows(place: str, right: Program, cause: str = "") -> NewgroundError:
    return NewgroundError(
        f"{place}: shown terms cannot be compared, since {right.name} has no #show "
        f"statement{cause}; add its #show statements, or name predicates with --project"
    )
