"""Turn clingo's syntax trees into our statements, rules and terms.

The trees are read through the C interface, since the Python one costs ten times as much.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from clingo import Symbol
from clingo._internal import _ffi as ffi
from clingo._internal import _lib as lib

from newground.syntax import program
from newground.syntax.rules import (
    FUNCTIONS,
    MIRRORED,
    Aggregate,
    BodyLiteral,
    Comparison,
    Directive,
    Disjunction,
    Element,
    External,
    Guard,
    Head,
    Literal,
    Rule,
    Signature,
    Simple,
    Theory,
    compare,
)
from newground.syntax.terms import ZERO, Kind, Term, constant

Node = Any
"""A pointer that stays valid as long as its statement does."""

_MAX_TAKEN_APART = 200
"""Python's stack ends not far beyond terms of this depth."""
_SIGNS = ("", "not ", "not not ")
_RELATIONS = (">", "<", "<=", ">=", "!=", "=")
_UNARY = ("(-{})", "(~{})", "|{}|")
_BINARY = tuple(f"({{}}{op}{{}})" for op in ("^", "?", "&", "+", "-", "*", "/", "\\", "**"))
_BRACKETS = {
    lib.clingo_ast_theory_sequence_type_tuple: ("(", ")"),
    lib.clingo_ast_theory_sequence_type_list: ("[", "]"),
    lib.clingo_ast_theory_sequence_type_set: ("{{", "}}"),
}
_FALSE = compare(ZERO, "!=", ZERO)


def _constants(prefix: str) -> dict[str, int]:
    names = (name for name in dir(lib) if name.startswith(prefix))
    return {name[len(prefix) :]: v for name in names if isinstance(v := getattr(lib, name), int)}


_ATTRIBUTES = _constants("clingo_ast_attribute_")
_KINDS = {number: name for name, number in _constants("clingo_ast_type_").items()}


class TooDeep(Exception):
    pass


@lru_cache(maxsize=4096)
def _symbol(pointer: int) -> Term:
    return Term(Kind.CONSTANT, str(Symbol(pointer)))


class Tree:
    """Reads the attributes of nodes. Each thread needs its own."""

    def __init__(self) -> None:
        self._int, self._size = ffi.new("int*"), ffi.new("size_t*")
        self._node, self._text = ffi.new("clingo_ast_t**"), ffi.new("char const**")
        self._symbol, self._location = ffi.new("clingo_symbol_t*"), ffi.new("clingo_location_t*")

    def kind(self, node: Node) -> str:
        lib.clingo_ast_get_type(node, self._int)
        return _KINDS[self._int[0]]

    def location(self, node: Node) -> Any:
        """Valid until the next call."""
        lib.clingo_ast_attribute_get_location(node, _ATTRIBUTES["location"], self._location)
        return self._location

    def number(self, node: Node, key: str) -> int:
        lib.clingo_ast_attribute_get_number(node, _ATTRIBUTES[key], self._int)
        number: int = self._int[0]
        return number

    def string(self, node: Node, key: str = "name") -> str:
        lib.clingo_ast_attribute_get_string(node, _ATTRIBUTES[key], self._text)
        text: str = ffi.string(self._text[0]).decode()
        return text

    def strings(self, node: Node, key: str) -> list[str]:
        attribute, strings = _ATTRIBUTES[key], []
        lib.clingo_ast_attribute_size_string_array(node, attribute, self._size)
        for index in range(self._size[0]):
            lib.clingo_ast_attribute_get_string_at(node, attribute, index, self._text)
            strings.append(ffi.string(self._text[0]).decode())
        return strings

    def symbol(self, node: Node) -> int:
        lib.clingo_ast_attribute_get_symbol(node, _ATTRIBUTES["symbol"], self._symbol)
        pointer: int = self._symbol[0]
        return pointer

    def child(self, node: Node, key: str) -> Node:
        lib.clingo_ast_attribute_get_ast(node, _ATTRIBUTES[key], self._node)
        lib.clingo_ast_release(child := self._node[0])
        return child

    def optional(self, node: Node, key: str) -> Node:
        lib.clingo_ast_attribute_get_optional_ast(node, _ATTRIBUTES[key], self._node)
        if child := self._node[0]:
            lib.clingo_ast_release(child)
        return child

    def children(self, node: Node, key: str) -> list[Node]:
        attribute, children = _ATTRIBUTES[key], []
        lib.clingo_ast_attribute_size_ast_array(node, attribute, self._size)
        for index in range(self._size[0]):
            lib.clingo_ast_attribute_get_ast_at(node, attribute, index, self._node)
            lib.clingo_ast_release(child := self._node[0])
            children.append(child)
        return children


class Converter(Tree):
    def statement(self, node: Node, place: str) -> program.Value:
        head: Head
        match self.kind(node):
            case "rule":
                head = self._head(self.child(node, "head"))
            case "minimize":
                terms = self._terms_at(node, "weight", "priority")
                terms += self._terms(self.children(node, "terms"))
                rest = "".join(f",{{{index}}}" for index in range(2, len(terms)))
                head = Directive(f":~ {{body}}. [{{0}}@{{1}}{rest}]", terms)
            case "show_term":
                head = Directive("#show {0} : {body}.", self._terms_at(node, "term"))
            case "edge":
                terms = self._terms_at(node, "node_u", "node_v")
                head = Directive("#edge ({0},{1}) : {body}.", terms)
            case "external":
                atom = self._atom_in(self.child(node, "atom"))
                head = External(Literal(atom), *self._terms_at(node, "external_type"))
            case "heuristic":
                terms = self._terms_at(node, "bias", "priority", "modifier")
                return self._hint(node, "#heuristic {0} : {body}. [{1}@{2},{3}]", terms)
            case "project_atom":
                return self._hint(node, "#project {0} : {body}.", ())
            case kind:
                return self._declaration(node, kind)
        return program.Rules((Rule(head, self._body(node), -1, place),))

    def _hint(self, node: Node, template: str, terms: tuple[Term, ...]) -> program.Hint:
        head = Directive(template, (self._atom_in(self.child(node, "atom")), *terms))
        return program.Hint(Rule(head, self._body(node)))

    def _declaration(self, node: Node, kind: str) -> program.Value:
        match kind:
            case "theory_definition":
                return program.Opaque.THEORY_DEFINITION
            case "script":
                return program.Script(self.string(node), self.string(node, "code"))
            case "program":
                parameters = map(self.string, self.children(node, "parameters"))
                return program.Part(self.string(node), tuple(parameters))
            case "definition":
                (value,) = self._terms_at(node, "value")
                is_override = not self.number(node, "is_default")
                return program.Constant(self.string(node), value, is_override)
        name = self.string(node) if self.number(node, "positive") else f"-{self.string(node)}"
        signature = Signature(name, self.number(node, "arity"))
        if kind == "show_signature":
            return program.Show(signature if name else None)
        return program.Defined(signature) if kind == "defined" else program.Project(signature)

    def _head(self, node: Node) -> Head:
        match self.kind(node):
            case "literal":
                literal = self._simple(node)
                return None if literal == _FALSE else literal
            case "disjunction":
                return Disjunction(tuple(map(self._conditional, self.children(node, "elements"))))
            case "theory_atom":
                return self._theory(node, "")
        return self._aggregate(node, "")

    def _body(self, node: Node) -> tuple[BodyLiteral, ...]:
        return tuple(map(self._body_literal, self.children(node, "body")))

    def _body_literal(self, node: Node) -> BodyLiteral:
        if self.kind(node) == "conditional_literal":
            element = self._conditional(node)
            return element._replace(condition=element.condition or (compare(ZERO, "=", ZERO),))
        inner = self.child(node, "atom")
        match self.kind(inner):
            case "symbolic_atom":
                return Literal(self._atom_in(inner), _SIGNS[self.number(node, "sign")])
            case "aggregate" | "body_aggregate":
                return self._aggregate(inner, _SIGNS[self.number(node, "sign")])
            case "theory_atom":
                return self._theory(inner, _SIGNS[self.number(node, "sign")])
        return self._simple(node)

    def _theory(self, atom: Node, sign: str) -> Theory:
        (name,) = self._terms_at(atom, "term")
        leaves = [name] if name.arguments else []  # no constant replaces a bare name
        elements = self.children(atom, "elements")
        tuples = [self._theory_terms(self.children(each, "terms"), leaves) for each in elements]
        relation = ""
        if guard := self.optional(atom, "guard"):
            right = self._theory_terms([self.child(guard, "term")], leaves)
            relation = f" {self.string(guard, 'operator_name')} {right}"
        conditions: list[Simple] = []
        for index, element in enumerate(elements):
            first = len(leaves) + len(conditions)
            conditions += self._condition(element)
            places = ", ".join(f"{{{i}}}" for i in range(first, len(leaves) + len(conditions)))
            tuples[index] += f" : {places}" if places or not tuples[index] else ""
        opening = "{0}" if name.arguments else name.name
        template = f"{sign}&{opening}{{{{ {'; '.join(tuples)} }}}}{relation}"
        return Theory(name.name, template, tuple(leaves), tuple(conditions))

    def _theory_terms(self, nodes: Sequence[Node], leaves: list[Term], depth: int = 0) -> str:
        """Their template. What the operators mean is up to the theory."""
        if depth > _MAX_TAKEN_APART:
            raise TooDeep
        return ",".join([self._theory_term(node, leaves, depth + 1) for node in nodes])

    def _theory_term(self, node: Node, leaves: list[Term], depth: int) -> str:
        match self.kind(node):
            case "theory_unparsed_term":
                words: list[str] = []
                for each in self.children(node, "elements"):
                    operand = self.child(each, "term")
                    text = self._theory_terms([operand], leaves, depth)
                    is_nested = self.kind(operand) == "theory_unparsed_term"
                    words += (*self.strings(each, "operators"), f"({text})" if is_nested else text)
                return " ".join(words)
            case "theory_function":
                arguments = self._theory_terms(self.children(node, "arguments"), leaves, depth)
                return f"{self.string(node)}({arguments})"
            case "theory_sequence":
                terms = self.children(node, "terms")
                opening, closing = _BRACKETS[self.number(node, "sequence_type")]
                comma = "," if opening == "(" and len(terms) == 1 else ""
                return f"{opening}{self._theory_terms(terms, leaves, depth)}{comma}{closing}"
        leaves.append(self._term(node, depth))
        return f"{{{len(leaves) - 1}}}"

    def _aggregate(self, node: Node, sign: str) -> Aggregate:
        guards = []
        if left := self.optional(node, "left_guard"):
            relation, term = self._guard(left)
            guards.append(Guard(MIRRORED[relation], term))
        if right := self.optional(node, "right_guard"):
            guards.append(self._guard(right))
        kind, children = self.kind(node), self.children(node, "elements")
        if kind == "aggregate":
            return Aggregate("", tuple(map(self._conditional, children)), tuple(guards), sign)
        elements = []
        for each in children:
            terms = self._terms(self.children(each, "terms"))
            if kind == "head_aggregate":
                elements.append(
                    Element(terms, *self._conditional(self.child(each, "condition"))[1:])
                )
            else:
                elements.append(Element(terms, None, self._condition(each)))
        function = FUNCTIONS[self.number(node, "function")]
        return Aggregate(function, tuple(elements), tuple(guards), sign)

    def _guard(self, node: Node) -> Guard:
        relation = _RELATIONS[self.number(node, "comparison")]
        return Guard(relation, self._term(self.child(node, "term"), 0))

    def _conditional(self, node: Node) -> Element:
        return Element((), self._simple(self.child(node, "literal")), self._condition(node))

    def _condition(self, node: Node) -> tuple[Simple, ...]:
        return tuple(map(self._simple, self.children(node, "condition")))

    def _simple(self, node: Node) -> Simple:
        inner, sign = self.child(node, "atom"), _SIGNS[self.number(node, "sign")]
        match self.kind(inner):
            case "symbolic_atom":
                return Literal(self._atom_in(inner), sign)
            case "boolean_constant":
                return Comparison(
                    (ZERO, ZERO), ("=" if self.number(inner, "value") else "!=",), sign
                )
        relations, terms = zip(*map(self._guard, self.children(inner, "guards")), strict=True)
        return Comparison((*self._terms_at(inner, "term"), *terms), relations, sign)

    def _atom_in(self, node: Node) -> Term:
        return self._atom(self.child(node, "symbol"), "")

    def _atom(self, node: Node, prefix: str) -> Term:
        match self.kind(node):
            case "unary_operation":
                return self._atom(self.child(node, "argument"), "-")
            case "pool":
                atoms = tuple(self._atom(each, prefix) for each in self.children(node, "arguments"))
                return Term(Kind.POOL, atoms[0].name, atoms)
        arguments = self._terms(self.children(node, "arguments"))
        return Term(Kind.FUNCTION, prefix + self.string(node), arguments)

    def _terms_at(self, node: Node, *keys: str, depth: int = 0) -> tuple[Term, ...]:
        return self._terms([self.child(node, key) for key in keys], depth)

    def _terms(self, nodes: Sequence[Node], depth: int = 0) -> tuple[Term, ...]:
        if depth > _MAX_TAKEN_APART:
            raise TooDeep
        return tuple([self._term(node, depth + 1) for node in nodes])

    def _term(self, node: Node, depth: int) -> Term:
        match self.kind(node):
            case "variable":
                return Term(Kind.VARIABLE, self.string(node))
            case "symbolic_term":
                return _symbol(self.symbol(node))
            case "function":
                name = self.string(node)
                arguments = self._terms(self.children(node, "arguments"), depth)
                if self.number(node, "external"):
                    return Term(Kind.CALL, f"@{name}", arguments)
                return (
                    Term(Kind.FUNCTION, name, arguments)
                    if arguments or not name
                    else constant(name)
                )
            case "unary_operation":
                operator = self.number(node, "operator_type")
                (inner,) = self._terms_at(node, "argument", depth=depth)
                if operator == lib.clingo_ast_unary_operator_minus and inner.name.isdigit():
                    return constant(-int(inner.name))
                return Term(Kind.OPERATION, _UNARY[operator], (inner,))
            case "binary_operation":
                operands = self._terms_at(node, "left", "right", depth=depth)
                return Term(Kind.OPERATION, _BINARY[self.number(node, "operator_type")], operands)
            case "interval":
                bounds = self._terms_at(node, "left", "right", depth=depth)
                return Term(Kind.INTERVAL, "({}..{})", bounds)
        return Term(Kind.POOL, "", self._terms(self.children(node, "arguments"), depth))
