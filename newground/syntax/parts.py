"""The `#program` parts that `--part` names."""

import re
from collections.abc import Sequence

import clingo

from newground.errors import NewgroundError
from newground.syntax.directives import CONSTANT, Signature, other_parts, parameters
from newground.syntax.messages import atoms_of
from newground.syntax.program import NAME, Program, from_text


def named_parts(parts: Sequence[str], source: Program) -> list[clingo.Symbol]:
    """Each instance of a part other than `base`, once."""
    symbols = dict.fromkeys(symbol for part in parts for symbol in _expand(part, source))
    return [symbol for symbol in symbols if not symbol.match("base", 0)]


def require_all_named(symbols: Sequence[clingo.Symbol], source: Program) -> None:
    named = {Signature(symbol.name, len(symbol.arguments)) for symbol in symbols}
    present = dict(reversed(list(other_parts(source))))
    for part in sorted(present.keys() - named, key=present.__getitem__):
        example = part.name + (f"({','.join(['1..3'] * part.arity)})" * (part.arity > 0))
        strays = ", ".join(map(str, sorted(named - present.keys())))
        raise NewgroundError(
            f"{source.locate(present[part])}: the part {part} would not be grounded; "
            f"name it with --part, such as --part '{example}'"
            + f" (--part names {strays}, which has no rules here)"
            * bool(strays)
        )


def _expand(part: str, source: Program) -> list[clingo.Symbol]:
    """The source's constants count, as in `step(1..horizon)`."""
    constants = [source.text[m.start() : m.end()] for m in CONSTANT.finditer(source.code)]
    symbols = atoms_of(from_text("\n".join([*constants, f"{part}."]), f"--part {part}"))
    # A side with no parts need not define the constants.
    if not symbols and any(other_parts(source)):
        defined = re.findall(rf"#const\s+({NAME})", source.code)
        for name in re.findall(rf"(?<![\w'])({NAME})(?![\w'(])", part.partition("(")[2]):
            if name not in defined:
                raise NewgroundError(f"--part {part}: {name} has no value; set it with -c {name}=3")
    if any(symbol.negative for symbol in symbols) or (not symbols and any(other_parts(source))):
        raise NewgroundError(f"--part {part}: this names no part; write it like step(1..3)")
    declared = parameters(source)
    for symbol in symbols:
        names = declared.get(Signature(symbol.name, len(symbol.arguments)), ())
        if own := set(names).intersection(map(str, symbol.arguments)):
            raise NewgroundError(
                f"--part {part}: {min(own)} is the part's own parameter; give its values instead, "
                "like step(1..3)"
            )
    return symbols
