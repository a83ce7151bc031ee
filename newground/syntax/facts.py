"""The fast path for runs of plain facts, which can be far too many for a syntax tree each.

A run found here is only a proposal: it may lie inside a block comment or a script. The parser
accepts it if a statement ends exactly where it starts.
"""

import re
from collections.abc import Iterator
from functools import cache

from newground.syntax.rules import Signature

_SHORTEST_RUN = 200
_DEPTH = 4
_NAME = r"(?!not(?![\w']))[_']*+[a-z][A-Za-z0-9_']*+"
_STRING = r'"(?:[^\\"\r\n\ud800-\udfff]++|\\[\\"n])*+"'
_COMMENT = r"%(?!\*)[^\r\n]*+"
_BLANKS = r"[ \t\n]*+"


@cache
def _runs() -> re.Pattern[str]:
    simple = rf"-?(?:0|[1-9][0-9]*+)|{_STRING}|-?{_NAME}"
    term = simple
    for _ in range(_DEPTH):
        arguments = rf"\((?:{_BLANKS}(?:{term}){_BLANKS}(?:,(?!{_BLANKS}\))|(?=\))))++\)"
        term = rf"(?:{simple})(?!\()|(?:-?{_NAME})?{arguments}"
    fact = rf"{_BLANKS}(?:{_COMMENT}{_BLANKS})*+-?{_NAME}(?:{arguments})?{_BLANKS}\.(?!\.)"
    return re.compile(rf"%[^\n]*|(?:\A|(?<=[.\n]))(?=[ \t]*+[-_'a-z]){fact}((?:{fact})++)")


def runs(text: str) -> Iterator[tuple[int, int]]:
    """The spans of long runs, each without its first fact, which the parser has to see."""
    if len(text) > _SHORTEST_RUN:
        spans = (match.span(1) for match in _runs().finditer(text))
        yield from ((start, end) for start, end in spans if end - start > _SHORTEST_RUN)


def _code(run: str) -> str:
    return re.sub(f"{_STRING}|{_COMMENT}", "", run) if '"' in run or "%" in run else run


def names(run: str) -> set[str]:
    """Those of its predicates, functions and constants."""
    return set(re.findall(_NAME, _code(run)))


def signatures(run: str) -> set[Signature]:
    """
    >>> print(*sorted(signatures('p(1,f(2,3)). -q("a,b"). r. % s.')))
    -q/1 p/2 r/0
    >>> print(*sorted(signatures("p1(2). p(3,-4).")))
    p/2 p1/1
    """
    found, code = set(), _code(run)
    # Facts that differ only in their arguments are looked at once. Numbers are quick to delete.
    if not re.search(r"[0-9](?<=[A-Za-z_'][0-9])", code):
        code = ".".join(set(code.translate(str.maketrans("", "", "0123456789")).split(".")))
    for shape in set(re.sub(r"(?<=[(,])[^(),]++", "", code).split(".")):
        name, bracket, arguments = shape.partition("(")
        for _ in range(_DEPTH):
            arguments = re.sub(r"\([^()]*\)", "", arguments)
        if name.strip():
            found.add(Signature(name.strip(), arguments.count(",") + len(bracket)))
    return found


def symbols(run: str) -> list[bytes]:
    """Its facts without blanks and comments, which is nearly always how clingo prints them.

    >>> symbols('p(1, "a. b"). % q.\\n r .')
    [b'p(1,"a. b")', b'r']
    """
    pieces = re.split(f"({_STRING})|{_COMMENT}", run) if '"' in run or "%" in run else [run]
    code = "\0".join(pieces[::2]).translate(str.maketrans(".", "\n", " \t\n"))
    pieces[::2] = code.split("\0")
    return "".join(filter(None, pieces)).encode().split(b"\n")[:-1]
