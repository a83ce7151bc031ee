"""Ground terms, with clingo's values and order."""

from clingo import Function, Number, Symbol, SymbolType, parse_term

from newground.errors import NewgroundError
from newground.solver.grounding import atoms_of
from newground.solver.parsing import parse
from newground.syntax.program import Opaque, Program
from newground.syntax.rules import Signature
from newground.syntax.terms import subterms

__all__ = ["Function", "Number", "Symbol", "SymbolType", "evaluate", "parse_term", "signature_of"]

_DIGITS = str.maketrans("123456789", "0" * 9)
_DIVISIONS = ("({}/{})", "({}\\{})")


def evaluate(term: str) -> Symbol | None:
    """The value of a ground term; None if it has none, as 1/0, or is no such term."""
    try:
        if "\\" not in term and term.isascii():
            return parse_term(term, lambda *_: None)
        # parse_term crashes on a remainder by zero, and on a stray character.
        (fact,) = atoms_of(parse(f"v({term})."))
        (value,) = fact.arguments
    except (RuntimeError, NewgroundError, ValueError):
        return None
    return value


def signature_of(symbol: bytes) -> Signature | None:
    """For a symbol as clingo prints it; None if it is no atom."""
    name, bracket, arguments = symbol.partition(b"(")
    if not name.lstrip(b"-_'")[:1].islower():
        return None
    if b"(" in arguments or b'"' in arguments:
        return Signature(name.decode(), len(parse_term(symbol.decode()).arguments))
    return Signature(name.decode(), arguments.count(b",") + len(bracket))


def may_trap(program: Program) -> bool:
    """Whether grounding it might kill the process.

    The processor traps when the lowest integer is divided by -1, and clingo also divides in order
    to match a term such as 1-X. So: any divisor but a plain number, and the ways to a huge one.
    """
    text = program.text
    if "0" * 10 in text.translate(_DIGITS) or any(map(text.__contains__, ("**", "0x", "0o", "0b"))):
        return True
    values = (s.value for s in program.statements if "/" in s.text or "\\" in s.text)
    return any(
        value is Opaque.DEEP_RULE
        or any(
            term.name in _DIVISIONS and not term.arguments[1].name.isdigit()
            for term in subterms([value])
        )
        for value in values
    )
