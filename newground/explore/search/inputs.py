"""What the programs make of the input predicates."""

from collections.abc import Sequence

from newground.errors import NewgroundError
from newground.syntax.rules import External, Rule, Signature, defined_predicates, predicates_in


def check_inputs(inputs: Sequence[Signature], rules: Sequence[list[Rule]]) -> tuple[str, ...]:
    """A mistyped or forgotten input would make the programs look alike."""
    known: set[Signature] = set()
    warnings: dict[Signature, str] = {}
    for own in rules:
        defined = defined_predicates(own).union(inputs)
        for rule in own:
            known |= (used := predicates_in([rule.head, *rule.body]))
            for signature in sorted(used - defined - warnings.keys()):
                warnings[signature] = (
                    f"{rule.place}: {signature} is neither an input nor "
                    "derived, so it is false in every instance searched"
                )
    for signature in inputs:
        if signature not in known:
            advice = f"; no input or rule gives {', '.join(map(str, warnings))}" if warnings else ""
            raise NewgroundError(f"neither program has the input {signature}{advice}")
    return tuple(warnings.values())


def externals_depend_on(inputs: Sequence[Signature], rules: Sequence[Rule]) -> bool:
    """Grounding decides which atoms are external, so a chosen input is not like a fact there."""
    heads = [r.head for r in rules if isinstance(r.head, External)]
    if not heads:
        return False
    from newground.syntax.dependencies import Dependencies

    return not predicates_in(heads).isdisjoint(Dependencies(rules).above(inputs))
