"""Make `clingo 0 --project` show for the rewritten program what clingo shows for the original."""

from collections.abc import Iterable, Sequence

from newground.syntax.directives import Signature, show_only
from newground.syntax.parsing import Statement, Verbatim
from newground.syntax.rules import Directive, Rule, atom


def shows_term(statement: Statement) -> bool:
    head = statement.head if isinstance(statement, Rule) else None
    return isinstance(head, Directive) and head.is_show


def shows_signature(statement: Statement) -> bool:
    return isinstance(statement, Verbatim) and statement.text.startswith("#show")


def shown_terms_as_atoms(statements: Iterable[Statement], name: str) -> list[Statement]:
    """Derive `name(T)` wherever the program shows a term T."""
    return [
        s._replace(head=atom(name, *s.head.terms))
        if isinstance(s, Rule) and isinstance(s.head, Directive) and shows_term(s)
        else s
        for s in statements
    ]


def hide_helpers(signatures: Iterable[Signature]) -> Verbatim:
    """`#defined` keeps clingo quiet about predicates that have no atoms left."""
    signatures = sorted(signatures)
    defined = "".join(f"#defined {signature}.\n" for signature in signatures)
    return Verbatim((show_only(signatures) + defined).rstrip())


def project_underscores(
    statements: list[Statement], shown: Sequence[Signature], name: str
) -> list[Statement]:
    """Plain `--project` skips names that start with `_`, so these need `#project`."""
    terms = [s for s in statements if isinstance(s, Rule) and shows_term(s)]
    if not any(signature.name.startswith("_") for signature in shown) and not any(
        str(rule).startswith("#show _") for rule in terms
    ):
        return statements
    if any(isinstance(s, Verbatim) and s.text.startswith("#project") for s in statements):
        return statements
    projected = [*shown, Signature(name, 1)] if terms else shown
    result: list[Statement] = [Verbatim(f"#project {signature}.") for signature in projected]
    for statement in statements:
        result.append(statement)
        if shows_term(statement):
            result += shown_terms_as_atoms([statement], name)
    return result
