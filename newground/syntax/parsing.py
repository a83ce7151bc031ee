"""Turn a program into rules, through clingo's parser. Facts stay text: they can be very many."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from clingo import ast
from clingo.ast import AST, ASTType

from newground.syntax.converting import Converter
from newground.syntax.directives import PART, SCRIPT, Signature, part_of
from newground.syntax.lexing import refusing_deep_terms
from newground.syntax.messages import Messages
from newground.syntax.program import NAME, Program, from_text
from newground.syntax.rules import (
    Rule,
    predicates_in,
)

# Arguments without variables, nested up to four deep. Other facts take the slow path.
_FLAT = r"""[a-z0-9\s,;."+*/-]++|(?<=[\w"'])[\w']++"""
_ARGUMENTS = rf"\((?:{_FLAT})*+\)"
for _ in range(3):
    _ARGUMENTS = rf"\((?:{_FLAT}|{_ARGUMENTS})*+\)"
_FACTS = rf"(?:\s*+-?{NAME}(?:{_ARGUMENTS})?\s*+\.(?!\.))++"
_CUT = re.compile(rf"{PART.pattern}|{SCRIPT.pattern}|(?:\A|(?<=\.)(?<!\.\.))(?P<facts>{_FACTS})")
_ARGUMENT = re.compile(r"(?<=[(,;])\s*+[^(),;]++")
_COMPUTED_CONSTANT = re.compile(rf"#const\s+({NAME})\s*=(?!\s*(?:-?\d+|\"_*\")\s*\.)")


class Verbatim(NamedTuple):
    """Statements that are passed on as they are."""

    text: str
    facts: str = ""
    """Their code, if they are facts."""
    in_base: bool = True

    def __str__(self) -> str:
        return self.text


Statement = Rule | Verbatim


def parse(program: Program, facts_as_rules: bool = False) -> list[Statement]:
    """The statements in order. Markers are gone; the rules under them are `marked`."""
    converter = Converter(set(_COMPUTED_CONSTANT.findall(program.code)))
    statements: list[Statement] = []
    marked, in_base = False, True
    position, line = 0, 1
    # Inside a theory atom, a period need not end a statement.
    skip_facts = not facts_as_rules and "#theory" not in program.code
    for cut in [*(m for m in _CUT.finditer(program.code) if skip_facts or not m["facts"]), None]:
        start, end = cut.span() if cut else (len(program.text),) * 2
        if program.code[position:start].strip():
            for node in _nodes(program, program.text[position:start], line):
                where = line + node.location.begin.line - 1
                with refusing_deep_terms(program.locate_line(where)):
                    parts = converter.statement(node)
                statements.append(
                    Rule(*parts, len(statements), where, marked, in_base)
                    if parts
                    else Verbatim(str(node))
                )
        line += program.text.count("\n", position, end)
        position = end
        if cut is None:
            break
        if cut[1] is None:
            statements.append(
                Verbatim(program.text[start:end].strip(), cut["facts"] or "", in_base)
            )
            continue
        was_in_base, in_base = in_base, part_of(cut) == ("base", 0)
        marked = in_base and cut[1] == "rules"
        if not (in_base and was_in_base):
            statements.append(Verbatim("#program base." if in_base else cut[0]))
    return statements


def rules_of(statements: list[Statement]) -> list[Rule]:
    return [statement for statement in statements if isinstance(statement, Rule)]


def constant_definitions(statements: list[Statement]) -> str:
    texts = (statement.text for statement in statements if isinstance(statement, Verbatim))
    return "".join(f"{text}\n" for text in texts if text.startswith("#const"))


def predicates(statements: list[Statement]) -> set[Signature]:
    """Every predicate that occurs, in facts too."""
    found: set[Signature] = set()
    shapes: set[str] = set()
    for statement in statements:
        if isinstance(statement, Rule):
            found |= predicates_in([statement.head, *statement.body])
        elif statement.facts:
            # Facts that differ only in their constants need parsing once.
            shapes.update(_ARGUMENT.sub("x", statement.facts.replace("..", "+")).split("."))
    text = "".join(f"{shape}.\n" for shape in {shape.strip() for shape in shapes} if shape)
    converter = Converter(set())
    return found | predicates_in(converter.head(n.head) for n in _nodes(from_text(""), text, 1))


def _nodes(program: Program, text: str, first_line: int) -> Iterator[AST]:
    nodes: list[AST] = []
    messages = Messages(program, first_line)
    with messages.translated():
        ast.parse_string(text, nodes.append, logger=messages)
    return (node for node in nodes if node.ast_type not in (ASTType.Program, ASTType.Comment))
