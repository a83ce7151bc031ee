"""The pieces that can be cut from one statement. clingo decides later which cuts are valid."""

from collections.abc import Iterator
from itertools import groupby

from newground.explore.shrink.samples import Statement
from newground.solver.spans import Node

_Cut = tuple[int, int, str]
"""A span, and the text that takes its place."""

_TERM_ROLES = ("arguments", "argument", "left", "right", "bounds", "terms", "priority")
_WRAPPERS = ("Function", "UnaryOperation", "BinaryOperation", "Interval", "Parentheses")


def cuts(statement: Statement, terms: bool) -> Iterator[str]:
    """The statement without a term, or else without a literal or the like. The shortest first.

    >>> list(cuts(Statement("p(X+1) :- q(X), not r.", True), terms=False))
    ['p(X+1).', ':- q(X), not r.', 'p(X+1) :- q(X).', 'p(X+1) :- not r.', 'p(X+1) :- q(X), r.']
    """
    found: list[_Cut] = []
    for node in statement.nodes:
        for role, group in groupby(node.children, lambda child: child.role):
            if (role in _TERM_ROLES) == terms:
                items = list(group)
                found += (*_whole(statement, node, items), *_runs(items))
        if not terms and node.kind == "Literal" and statement.code.startswith("not", node.start):
            found.append((node.start, node.end, statement.text[node.start + 3 : node.end].lstrip()))
        if terms and node.kind == "Atom" and statement.code[node.start] == "-":
            found.append((node.start, node.start + 1, ""))
    found.sort(key=lambda cut: len(cut[2]) + cut[0] - cut[1])
    return (statement.text[:start] + new + statement.text[end:] for start, end, new in found)


def _whole(statement: Statement, node: Node, items: list[Node]) -> Iterator[_Cut]:
    """Drop all children of one role with their punctuation, or put one in the node's place."""
    code, role, start, end = statement.code, items[0].role, items[0].start, items[-1].end
    before = [child.end for child in node.children if child.end <= start]
    if node.kind in _WRAPPERS or (node.kind, role) == ("Aggregate", "elements"):
        yield from ((node.start, node.end, statement.text[i.start : i.end]) for i in items)
    if role in ("body", "condition", "terms", "priority") and before:
        yield before[-1], end, ""
    elif role == "head" and len(node.children) > 1:
        yield start, code.index(":-", end), ""
    elif role == "elements" and node.kind.endswith("Aggregate"):
        yield start, end, ""
    elif role == "arguments" and "(" in code[node.start : start]:
        yield code.index("(", node.start), node.end, ""
    elif role.endswith("_guard") and "}" in code[node.start : start]:
        yield code.rindex("}", 0, start) + 1, node.end, ""
    elif role.endswith("_guard"):
        yield start, next(at for at in range(end, node.end) if code[at] in "#{"), ""


def _runs(items: list[Node]) -> Iterator[_Cut]:
    """Each item with one separator, and in a long list also each half, each quarter and so on."""
    for size in (len(items) >> shift for shift in range(1, len(items).bit_length())):
        for first in range(0, len(items), size):
            if first + size < len(items):
                yield items[first].start, items[first + size].start, ""
            else:
                yield items[first - 1].end, items[-1].end, ""
