"""Decide what two programs are compared on."""

from typing import NamedTuple

from newground.checking.grounding import Grounding
from newground.checking.shown_terms import lend_shows, needs_shows
from newground.errors import NewgroundError
from newground.options import Comparison
from newground.syntax.directives import Signature, parse_signature, shown_signatures
from newground.syntax.program import Program

SHOWN_TERMS = "shown terms"


class Projection(NamedTuple):
    predicates: list[Signature] | None
    """None stands for whatever each side shows."""
    labels: list[str]
    warnings: list[str]


def compares_as_shown(left: Program, right: Program, comparison: Comparison) -> bool:
    return comparison.project is None and all(
        p.is_aspif or "#show" in p.code for p in (left, right)
    )


def with_left_shows(left: Program, right: Program, comparison: Comparison) -> Program:
    """A right side with no `#show` gets the left's, where they show more than predicates."""
    is_settled = comparison.project is not None or compares_as_shown(left, right, comparison)
    return right if is_settled else lend_shows(left, right)


def shown_projection(left: Grounding, right: Grounding) -> Projection:
    labels = {
        signature
        for side in (left, right)
        for shown in [shown_signatures(side.program)]
        for signature in (side.signatures if shown is None else shown)
    }
    has_terms = any(side.shown_term for side in (left, right))
    return Projection(None, [*map(str, sorted(labels)), *[SHOWN_TERMS] * has_terms], [])


def named_predicates(
    left: Program, comparison: Comparison, ignore_show: bool
) -> list[Signature] | None:
    """The predicates asked for, or else those that the left side shows; None for all."""
    if comparison.project is not None:
        return sorted(set(map(parse_signature, comparison.project)))
    return None if ignore_show else shown_signatures(left)


def predicate_projection(
    left: Grounding, right: Grounding, comparison: Comparison, ignore_show: bool
) -> Projection:
    warnings = []
    predicates = named_predicates(left.program, comparison, ignore_show)
    if predicates is None:
        predicates = sorted(left.signatures.union(filter(left.has, right.signatures)))
    for signature in predicates:
        if not left.has(signature) and not right.has(signature):
            if comparison.project is not None:
                raise NewgroundError(_unknown(signature, left.signatures | right.signatures))
            warnings.append(
                f"{left.program.name}: #show names {signature}, which neither program has"
            )

    if comparison.project is not None or ignore_show:
        return Projection(predicates, list(map(str, predicates)), warnings)
    if left.program.is_aspif and (others := sorted(right.signatures.difference(predicates))):
        warnings.append(
            f"{left.program.name}: aspif does not name the predicates that never hold, so these "
            f"of {right.program.name} are not compared: {', '.join(map(str, others))}; "
            "swap the sides, or use --project"
        )
    if left.program.has_empty_encoding:
        warnings.append(f"{left.program.name}: this has no statement, so little is compared")
    if (place := left.shown_term) and (left.program.is_aspif or not predicates):
        raise needs_shows(place, right.program)
    return Projection(predicates, list(map(str, predicates)), warnings)


def _unknown(signature: Signature, known: set[Signature]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(str(signature), sorted(map(str, known)), n=1)
    advice = f"; did you mean {close[0]}?" if close else ""
    return f"--project: neither program has the predicate {signature}{advice}"
