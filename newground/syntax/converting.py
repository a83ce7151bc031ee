"""Turn clingo's syntax trees into our rules and terms."""

from clingo import SymbolType, ast
from clingo.ast import AST, ASTType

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
    Simple,
    Theory,
    compare,
)
from newground.syntax.terms import ZERO, Kind, Term, constant, variable

_SIGNS = ("", "not ", "not not ")
_RELATIONS = (">", "<", "<=", ">=", "!=", "=")
_UNARY = ("(-{})", "(~{})", "|{}|")
_BINARY = tuple(f"({{}}{op}{{}})" for op in ("^", "?", "&", "+", "-", "*", "/", "\\", "**"))


class Converter:
    """Reads each attribute of clingo's nodes once, since each read is a foreign call."""

    def __init__(self, computed_constants: set[str]) -> None:
        self._computed_constants = computed_constants

    def statement(self, node: AST) -> tuple[Head, tuple[BodyLiteral, ...]] | None:
        head: Head
        match node.ast_type:
            case ASTType.Rule:
                head = self.head(node.head)
            case ASTType.Minimize:
                terms = self._terms([node.weight, node.priority, *node.terms])
                rest = "".join(f",{{{index}}}" for index in range(2, len(terms)))
                head = Directive(f":~ {{body}}. [{{0}}@{{1}}{rest}]", terms)
            case ASTType.ShowTerm:
                head = Directive("#show {0} : {body}.", self._terms([node.term]))
            case ASTType.Edge:
                head = Directive(
                    "#edge ({0},{1}) : {body}.", self._terms([node.node_u, node.node_v])
                )
            case ASTType.External:
                head = External(
                    Literal(self._atom(node.atom.symbol)), self._term(node.external_type)
                )
            case _:
                return None
        return head, tuple(map(self._body_literal, node.body))

    def head(self, node: AST) -> Head:
        match node.ast_type:
            case ASTType.Literal:
                literal = self._simple(node)
                return None if literal == compare(ZERO, "!=", ZERO) else literal
            case ASTType.Disjunction:
                return Disjunction(tuple(map(self._conditional, node.elements)))
            case ASTType.TheoryAtom:
                return self._theory(node, node)
        return self._aggregate(node, "")

    def _body_literal(self, node: AST) -> BodyLiteral:
        if node.ast_type == ASTType.ConditionalLiteral:
            element = self._conditional(node)
            return element._replace(condition=element.condition or (compare(ZERO, "=", ZERO),))
        inner = node.atom
        match inner.ast_type:
            case ASTType.Aggregate | ASTType.BodyAggregate:
                return self._aggregate(inner, _SIGNS[node.sign])
            case ASTType.TheoryAtom:
                return self._theory(node, inner)
        return self._simple(node)

    def _theory(self, whole: AST, atom: AST) -> Theory:
        conditions = (self._simple(each) for element in atom.elements for each in element.condition)
        return Theory(str(whole), tuple(conditions))

    def _aggregate(self, node: AST, sign: str) -> Aggregate:
        guards = []
        if left := node.left_guard:
            guards.append(Guard(MIRRORED[_RELATIONS[left.comparison]], self._term(left.term)))
        if right := node.right_guard:
            guards.append(Guard(_RELATIONS[right.comparison], self._term(right.term)))
        kind = node.ast_type
        if kind == ASTType.Aggregate:
            return Aggregate("", tuple(map(self._conditional, node.elements)), tuple(guards), sign)
        elements = tuple(
            self._conditional(element.condition)._replace(terms=self._terms(element.terms))
            if kind == ASTType.HeadAggregate
            else Element(
                self._terms(element.terms), None, tuple(map(self._simple, element.condition))
            )
            for element in node.elements
        )
        return Aggregate(FUNCTIONS[node.function], elements, tuple(guards), sign)

    def _conditional(self, node: AST) -> Element:
        return Element((), self._simple(node.literal), tuple(map(self._simple, node.condition)))

    def _simple(self, node: AST) -> Simple:
        inner, sign = node.atom, _SIGNS[node.sign]
        match inner.ast_type:
            case ASTType.SymbolicAtom:
                return Literal(self._atom(inner.symbol), sign)
            case ASTType.BooleanConstant:
                return Comparison((ZERO, ZERO), ("=" if inner.value else "!=",), sign)
        guards = list(inner.guards)
        terms = self._terms([inner.term, *(guard.term for guard in guards)])
        return Comparison(terms, tuple(_RELATIONS[guard.comparison] for guard in guards), sign)

    def _atom(self, node: AST, prefix: str = "") -> Term:
        match node.ast_type:
            case ASTType.UnaryOperation:
                return self._atom(node.argument, "-")
            case ASTType.Pool:
                atoms = tuple(self._atom(inner, prefix) for inner in node.arguments)
                return Term(Kind.POOL, atoms[0].name, atoms)
        return Term(Kind.FUNCTION, prefix + node.name, self._terms(node.arguments))

    def _terms(self, nodes: list[AST]) -> tuple[Term, ...]:
        return tuple([self._term(node) for node in nodes])

    def _term(self, node: AST) -> Term:
        match node.ast_type:
            case ASTType.Variable:
                return variable(node.name)
            case ASTType.SymbolicTerm:
                symbol = node.symbol
                return self._named(
                    str(symbol.number if symbol.type == SymbolType.Number else symbol)
                )
            case ASTType.Function:
                arguments = self._terms(node.arguments)
                if node.external:
                    return Term(Kind.CALL, f"@{node.name}", arguments)
                if not arguments and node.name:
                    return self._named(node.name)
                return Term(Kind.FUNCTION, node.name, arguments)
            case ASTType.UnaryOperation:
                operator, inner = node.operator_type, self._term(node.argument)
                if operator == ast.UnaryOperator.Minus and inner.name.isdigit():
                    return constant(-int(inner.name))
                return Term(Kind.OPERATION, _UNARY[operator], (inner,))
            case ASTType.BinaryOperation:
                operands = self._terms([node.left, node.right])
                return Term(Kind.OPERATION, _BINARY[node.operator_type], operands)
            case ASTType.Interval:
                return Term(Kind.INTERVAL, "({}..{})", self._terms([node.left, node.right]))
        return Term(Kind.POOL, "", self._terms(node.arguments))

    def _named(self, text: str) -> Term:
        """A constant that `#const` computes may be undefined, like any operation."""
        return Term(Kind.OPERATION, text) if text in self._computed_constants else constant(text)
