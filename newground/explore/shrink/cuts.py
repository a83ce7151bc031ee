"""The pieces that can be cut from one statement. clingo decides later which cuts are valid."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

TOKEN = re.compile(r"""#sum\+|#?[\w']+|"_*"|:[-~]|\.\.|\*\*|[<>!=]=|<>|\S""")
RELATIONS = ("<", "<=", ">", ">=", "=", "==", "!=", "<>")
OPERATORS = ("..", "+", "-", "*", "/", "\\", "**", "&", "?", "^", "~", "@")

_LEVELS = ((";",), (":",), (",",), RELATIONS, OPERATORS)
_MAX_DEPTH = 20


class Part(Enum):
    LITERAL = 1
    """Also a head, a body, a condition, a guard, or an element of an aggregate or a pool."""
    TERM = 2


class Cut(NamedTuple):
    part: Part
    spans: tuple[tuple[int, int], ...]

    def apply(self, text: str) -> str:
        for start, end in reversed(self.spans):
            text = text[:start] + text[end:]
        return text


class _Node(NamedTuple):
    """A token, or a pair of brackets with what is between them."""

    token: str
    start: int
    end: int
    inner: Sequence["_Node"] = ()


def cuts(code: str) -> list[Cut]:
    """The largest come first.

    >>> rule = "p(X+1) :- q(X), not r."
    >>> [cut.apply(rule) for cut in cuts(rule) if cut.part is Part.LITERAL]
    ['p(X+1).', ':- q(X), not r.', 'p(X+1) :- q(X).', 'p(X+1) :- not r.', 'p(X+1) :- q(X), r.']
    """
    found = dict.fromkeys(_in_statement(_nest(code)))
    return sorted(found, key=lambda cut: sum(start - end for start, end in cut.spans))


def _nest(code: str) -> list[_Node]:
    stack: list[list[_Node]] = [[]]
    for match in TOKEN.finditer(code):
        node = _Node(match[0], *match.span())
        if node.token in "([{":
            stack.append([node])
        elif node.token in ")]}" and len(stack) > 1:
            opening, *inner = stack.pop()
            stack[-1].append(opening._replace(end=node.end, inner=inner))
        else:
            stack[-1].append(node)
    return stack[0]


def _in_statement(nodes: list[_Node]) -> Iterator[Cut]:
    sentence, *tail = _split(nodes, (".",))
    if tail and tail[0]:
        yield from _in_list(tail[0][0].inner, Part.TERM, 0, 0)
    if sentence and sentence[0].token in ("#show", "#external", "#heuristic", "#project", "#edge"):
        sentence = sentence[1:]
    sides = _split(sentence, (":-", ":~"))
    if len(sides) == 2 and all(sides):
        head, body = sides
        yield Cut(Part.LITERAL, ((head[-1].end, body[-1].end),))
        yield Cut(Part.LITERAL, ((head[0].start, sentence[len(head)].start),))
    for side in sides:
        yield from _in_list(side, Part.LITERAL, 0, 0)


def _split(nodes: Sequence[_Node], separators: Sequence[str]) -> list[list[_Node]]:
    items: list[list[_Node]] = [[]]
    for node in nodes:
        if node.token in separators:
            items.append([])
        else:
            items[-1].append(node)
    return items


def _in_list(nodes: Sequence[_Node], part: Part, level: int, depth: int) -> Iterator[Cut]:
    """Drop each item with one separator, then look into it with the separators that bind closer."""
    if not nodes or depth > _MAX_DEPTH:
        return
    if level == len(_LEVELS):
        yield from _in_operand(nodes, part, depth)
        return
    separators = _LEVELS[level]
    if separators is RELATIONS and nodes[0].token == "not" and len(nodes) > 1:
        yield Cut(part, ((nodes[0].start, nodes[1].start),))
    items = [item for item in _split(nodes, separators) if item]
    own = Part.LITERAL if ";" in separators else Part.TERM if separators is OPERATORS else part
    if items and items[0][0] is not nodes[0]:  # a sign
        yield Cut(own, ((nodes[0].start, items[0][0].start),))
    yield from (Cut(own, (span,)) for span in _runs(items))
    for item in items:
        yield from _in_list(item, part, level + 1, depth)
    if ":" in separators and len(items) == 2:
        # In `a, b : c, d` the conditional literal starts at `b`.
        commas = [node for node in items[0] if node.token == ","]
        if commas:
            yield Cut(own, ((commas[-1].start, nodes[-1].end),))


def _runs(items: list[list[_Node]]) -> Iterator[tuple[int, int]]:
    """Each item, and in a long list also each half, each quarter and so on."""
    sizes = [len(items) >> shift for shift in range(1, len(items).bit_length())]
    for size in sizes:
        for first in range(0, len(items), size):
            if first + size < len(items):
                yield items[first][0].start, items[first + size][0].start
            else:
                yield items[first - 1][-1].end, items[-1][-1].end


def _in_operand(nodes: Sequence[_Node], part: Part, depth: int) -> Iterator[Cut]:
    if len(nodes) > 2 and nodes[0].token == nodes[-1].token == "|":
        yield Cut(Part.TERM, tuple((bar.start, bar.end) for bar in (nodes[0], nodes[-1])))
    for position, node in enumerate(nodes):
        if not node.inner:
            continue
        own = Part.LITERAL if node.token == "{" else Part.TERM
        first, last = node.inner[0], node.inner[-1]
        if own is Part.LITERAL:
            yield from _guards(nodes, position)
            yield Cut(own, ((first.start, last.end),))
        elif position and nodes[position - 1].token != "not":
            yield Cut(own, ((node.start, node.end),))
        if len(nodes) == 1 or own is part is Part.TERM:  # `{ a }` to `a`, and `f(1)` to `1`
            yield Cut(own, ((nodes[0].start, first.start), (last.end, nodes[-1].end)))
        yield from _in_list(node.inner, own, 0, depth + 1)


def _guards(nodes: Sequence[_Node], braces: int) -> Iterator[Cut]:
    """Those that are written without a relation, as in `1 { a; b } 2`."""
    start = braces - (braces > 0 and nodes[braces - 1].token.startswith("#"))
    if start:
        yield Cut(Part.LITERAL, ((nodes[0].start, nodes[start].start),))
    if braces + 1 < len(nodes):
        yield Cut(Part.LITERAL, ((nodes[braces].end, nodes[-1].end),))
