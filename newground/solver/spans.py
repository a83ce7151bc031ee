"""Where clingo's parser finds the statements of a text, and the parts of a statement."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from clingo import ast

_ROLES = {"Pool": "alternatives", "Comparison": "operands", "Interval": "bounds"}
_MAX_DEPTH = 100
"""A deeper term is one leaf, since Python's stack ends before clingo's."""


class Node(NamedTuple):
    """Kinds and roles are those of `clingo.ast`, apart from `Atom`, `Parentheses` and `_ROLES`.

    A node that adds no text to its only child, such as a positive literal, is left out.
    """

    kind: str
    role: str
    start: int
    end: int
    children: tuple["Node", ...] = ()

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Source:
    """A text that clingo accepts. `code` is as long, with blanks in place of the comments."""

    def __init__(self, text: str) -> None:
        # clingo counts bytes, and with one for each character its columns are offsets.
        text = text.encode("ascii", "replace").decode()
        self._lines = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        nodes: list[ast.AST] = []
        ast.parse_string(text, nodes.append, logger=lambda *_: None)
        code = bytearray(text, "ascii")
        self._statements = []
        for node in nodes[1:]:  # the first is an implicit `#program base.`
            start, end = self._span(node)
            if text.startswith(("%", "#!"), start):
                code[start:end] = b" " * (end - start)
            else:
                self._statements.append((node, start, end))
        self.code = code.decode()

    def statement_spans(self) -> Iterator[tuple[int, int]]:
        """Without a look into any statement, which would be slow for many facts."""
        ends = {0}
        spans = [(start, end) for _, start, end in self._statements]
        for (_, end), (start, _) in pairwise([(0, 0), *spans, (len(self.code), 0)]):
            # `#include` has no node, and `#minimize` only one for each element.
            ends.update(at + 1 for at in range(max(end - 1, 0), start) if self.code[at] in ".]")
        for previous, end in pairwise(sorted(ends)):
            yield self._skip_blanks(previous, 1), end

    def tree(self) -> Node:
        """That of a text with one statement."""
        end = len(self.code.rstrip())
        nodes = (
            each for node, _, _ in self._statements for each in self._convert(node, "elements")
        )
        return _node("Statement", "", 0, end, nodes)

    def _span(self, node: ast.AST) -> tuple[int, int]:
        start, end = (self._lines[at.line - 1] + at.column - 1 for at in node.location)
        return start, end

    def _skip_blanks(self, at: int, step: int) -> int:
        while 0 <= at < len(self.code) and self.code[at].isspace():
            at += step
        return at

    def _convert(self, node: ast.AST, role: str, floor: int = 0, depth: int = 0) -> list[Node]:
        """Parentheses before `floor` are those of a function, and not of its argument."""
        kind, code = node.ast_type.name, self.code
        if kind == "Guard":
            return self._convert(node.term, role, floor, depth)
        if kind == "SymbolicAtom":
            return [atom._replace(kind="Atom") for atom in self._convert(node.symbol, role)]
        start, end = self._span(node) if "location" in node.keys() else (0, 0)  # noqa: SIM118
        inside = code.find("(", start, end) + 1 if kind == "Function" and node.name else 0
        children: list[Node] = []
        for key in node.child_keys if depth < _MAX_DEPTH else ():
            value = getattr(node, key)
            own = _ROLES.get(kind, key)
            for child in [value] if isinstance(value, ast.AST) else value or ():
                children += self._convert(child, own, inside, depth + 1)
        if role == "alternatives" and inside:  # `f(1;2)` is read as two functions of one span
            kind, start, end = "Arguments", 0, 0
        elif kind == "Minimize" and code[start] != ":":
            start = end = 0
        elif end < start and kind == "Literal":  # a negated aggregate ends at its first `not`
            start, end = end - len("not"), children[0].end
        elif end < start:
            elements = (child.end for child in children if child.role == "elements")
            end = code.index("}", max(elements, default=start)) + 1
        if start == end and not children:
            return []
        if code.endswith((".", "]"), 0, end):  # what is implicit, as a missing head, spans it all
            children = [child for child in children if child.end < end]
        spans = [(child.start, child.end) for child in children]
        borders = [at for span in [(start, end), *spans] if span[0] < span[1] for at in span]
        return [self._enclose(_node(kind, role, min(borders), max(borders), children), floor)]

    def _enclose(self, node: Node, floor: int) -> Node:
        """clingo keeps no node for the parentheses around a term."""
        left, right = self._skip_blanks(node.start - 1, -1), self._skip_blanks(node.end, 1)
        if left < floor or self.code[left] + self.code[right : right + 1] != "()":
            return node
        inner = node._replace(role="argument")
        return self._enclose(Node("Parentheses", node.role, left, right + 1, (inner,)), floor)


def _node(kind: str, role: str, start: int, end: int, children: Iterable[Node]) -> Node:
    # An implicit priority has the span of the weight.
    by_span = {(child.start, child.end): child for child in reversed(list(children))}
    if (start, end) in by_span:
        return by_span[start, end]._replace(role=role)
    return Node(kind, role, start, end, tuple(by_span[span] for span in sorted(by_span)))
