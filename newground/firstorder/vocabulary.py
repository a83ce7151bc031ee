"""Terms and sets of terms in SMT-LIB, with the axioms that are true of them.

The sort `T` has the integers, the function symbols that the rules mention, and numbered other
terms. Whatever is left open here, such as the order of two strings, only makes fewer things
provable.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from newground.firstorder.claims import Claim, Unsupported
from newground.syntax.rules import Signature
from newground.syntax.terms import Kind, Term, integer

Bindings = Mapping[str, str]
"""The value of each variable."""

INFIMUM, SUPREMUM, _EMPTY_TUPLE = "(other 0)", "(other 1)", "(other 2)"
_SYMBOL = re.compile(r"\|[^|]*\|")
_NAME = re.compile(r"[_']*[a-z][\w']*")
_NEGATION = "(-{})"
_LARGEST_EXPONENT = 8
_EXACT = {
    "({}+{})": "(+ {} {})",
    "({}-{})": "(- {} {})",
    "({}*{})": "(* {} {})",
    "({}/{})": "(quotient {} {})",
    "({}\\{})": "(remainder {} {})",
    "|{}|": "(abs {})",
    "(~{})": "(- (- {}) 1)",
    _NEGATION: "(- {})",
    "({}&{})": "(bits 0 {} {})",
    "({}?{})": "(bits 1 {} {})",
    "({}^{})": "(bits 2 {} {})",
}
_PRELUDE = f"""
(declare-sort Tuples 0)
(declare-fun member (T Tuples) Bool)
(declare-fun bits (Int Int Int) Int)
(declare-fun power (Int Int) Int)
(declare-fun signed (T) Bool)
(declare-fun flipped (T) T)
(define-fun quotient ((a Int) (b Int)) Int (ite (>= a 0) (div a b) (- (div (- a) b))))
(define-fun remainder ((a Int) (b Int)) Int (ite (>= a 0) (mod a b) (- (mod (- a) b))))
(define-fun layer ((a T)) Int
  (ite ((_ is int) a) 1 (ite (= a {INFIMUM}) 0
    (ite (= a {_EMPTY_TUPLE}) 2 (ite (= a {SUPREMUM}) 4 3)))))
"""
_THEORIES = {
    "|less|": """
(declare-fun rank (T) Real)
(declare-fun ranked (Real) T)
(define-fun |less| ((a T) (b T)) Bool
  (ite (and ((_ is int) a) ((_ is int) b)) (< (value a) (value b))
    (ite (= (layer a) (layer b)) (< (rank a) (rank b)) (< (layer a) (layer b)))))
(assert (forall ((a T)) (! (= (ranked (rank a)) a) :pattern ((rank a)))))""",
    # The tuples of a set are numbered from 0, which turns counting into arithmetic.
    "|count|": """
(declare-fun |count| (Tuples) Int)
(declare-fun position (T Tuples) Int)
(declare-fun tuple (Int Tuples) T)
(define-fun has ((i Int) (s Tuples)) Bool
  (=> (< i (|count| s)) (and (member (tuple i s) s) (= (position (tuple i s) s) i))))
(assert (forall ((s Tuples)) (! (>= (|count| s) 0) :pattern ((|count| s)))))
(assert (forall ((t T) (s Tuples)) (!
  (=> (member t s) (and (< -1 (position t s) (|count| s)) (= (tuple (position t s) s) t)))
  :pattern ((member t s) (|count| s)))))""",
    "|sum|": """
(declare-fun |sum| (Tuples) Int)
(declare-fun summand (Tuples) T)
(assert (forall ((s Tuples)) (! (or (= (|sum| s) 0) (member (summand s) s)) :pattern ((|sum| s)))))
""",
    "|min|": f"""
(declare-fun |min| (Tuples) T)
(assert (forall ((s Tuples)) (!
  (or (= (|min| s) {SUPREMUM}) (member (|min| s) s)) :pattern ((|min| s)))))
(assert (forall ((t T) (s Tuples)) (!
  (=> (member t s) (not (|less| t (|min| s)))) :pattern ((member t s) (|min| s)))))""",
    "|max|": f"""
(declare-fun |max| (Tuples) T)
(assert (forall ((s Tuples)) (!
  (or (= (|max| s) {INFIMUM}) (member (|max| s) s)) :pattern ((|max| s)))))
(assert (forall ((t T) (s Tuples)) (!
  (=> (member t s) (not (|less| (|max| s) t))) :pattern ((member t s) (|max| s)))))""",
    # Sets are finite, so a subset of the same size is the whole set.
    "|compared|": """
(declare-fun |compared| (Tuples) Bool)
(declare-fun excess (Tuples Tuples) T)
(assert (forall ((r Tuples) (s Tuples)) (!
  (or (= r s) (and (member (excess r s) r) (not (member (excess r s) s)))
    (and (< (|count| r) (|count| s)) (member (excess s r) s) (not (member (excess s r) r))))
  :pattern ((|compared| r) (|compared| s)))))""",
}


def apply(name: str, arguments: Iterable[str]) -> str:
    text = " ".join(arguments)
    return f"({name} {text})" if text else name


def every(formulas: Iterable[str]) -> str:
    parts = [each for each in dict.fromkeys(formulas) if each != "true"]
    return apply("and", parts) if len(parts) > 1 else parts[0] if parts else "true"


def some(formulas: Iterable[str]) -> str:
    parts = list(dict.fromkeys(formulas))
    return apply("or", parts) if len(parts) > 1 else parts[0] if parts else "false"


def for_all(
    names: Sequence[str], formula: str, triggers: Iterable[Iterable[str]] = (), weight: int = 1
) -> str:
    """z3 instantiates the formula wherever it meets all terms of one trigger.

    An instance counts as `weight` rounds.
    """
    if not names:
        return formula
    if patterns := "".join(f" :pattern ({' '.join(terms)})" for terms in triggers):
        formula = f"(! {formula} :weight {weight}{patterns})"
    return f"(forall ({' '.join(f'({name} T)' for name in names)}) {formula})"


def is_integer(value: str) -> str:
    return "true" if value.startswith("(int ") else f"((_ is int) {value})"


def number(value: str) -> str:
    return value[5:-1] if value.startswith("(int ") else f"(value {value})"


def related(left: str, relation: str, right: str) -> str:
    if relation in ("=", "!="):
        return f"(= {left} {right})" if relation == "=" else f"(not (= {left} {right}))"
    if is_integer(left) == is_integer(right) == "true":
        return f"({relation} {number(left)} {number(right)})"
    less = f"(|less| {left} {right})" if relation in ("<", ">=") else f"(|less| {right} {left})"
    return less if relation in ("<", ">") else f"(not {less})"


class Vocabulary:
    """Hands out symbols, and declares those that a query uses."""

    def __init__(self, claim: Claim) -> None:
        self.others = {"#inf": 0, "#sup": 1, "()": 2}
        self.functions: dict[str, Signature] = {}
        self.open = {name: f"|const {name}|" for name in claim.integers | claim.integers_or_names}
        self._declarations: dict[str, str] = {}
        self._axioms: dict[str, str] = {}
        for name, symbol in sorted(self.open.items()):
            itself = [] if name in claim.integers else [f"(= {symbol} {self._other(name)})"]
            self.declare(symbol, 0, "T", some([is_integer(symbol), *itself]))

    def declare(self, symbol: str, arity: int, sort: str, *axioms: str) -> str:
        self._declarations[symbol] = f"(declare-fun {symbol} ({' T' * arity}) {sort})"
        self._axioms[symbol] = "".join(f"(assert {axiom})\n" for axiom in axioms)
        return symbol

    def predicate(self, signature: Signature, here: bool = False) -> str:
        symbol = f"|{signature}{' here' if here else ''}|"
        return symbol if symbol in self._axioms else self.declare(symbol, signature.arity, "Bool")

    def constructor(self, term: Term) -> str:
        signature = Signature(term.name, len(term.arguments))
        symbol = f"|term {signature}|"
        self.functions[symbol] = signature
        return symbol

    def argument(self, term: Term, index: int, value: str) -> str:
        """Of a value that has the function symbol of `term`."""
        return f"({self.constructor(term)[:-1]} {index}| {value})"

    def value(self, term: Term, bindings: Bindings, defined: list[str]) -> str:
        """The value of a term without intervals. What it takes to have one goes to `defined`."""
        kind, name, arguments = term
        if kind is Kind.VARIABLE and name in bindings:
            return bindings[name]
        if kind is Kind.CONSTANT or (kind is Kind.FUNCTION and not arguments):
            return self._constant(term)
        if kind is Kind.FUNCTION:
            values = [self.value(each, bindings, defined) for each in arguments]
            return apply(self.constructor(term), values)
        if kind is Kind.OPERATION and arguments:
            return self._operation(term, bindings, defined)
        raise Unsupported(f"the term {term} in this place")

    def _constant(self, term: Term) -> str:
        if (value := integer(term)) is not None:
            return f"(int {value})" if value >= 0 else f"(int (- {-value}))"
        name = term.name
        if name in self.open:
            return self.open[name]
        if not name:
            return _EMPTY_TUPLE
        if name in self.others or name.startswith('"') or _NAME.fullmatch(name.lstrip("-")):
            return self._other(name)
        raise Unsupported(f"the term {term}")

    def _other(self, text: str) -> str:
        return f"(other {self.others.setdefault(text, len(self.others))})"

    def _operation(self, term: Term, bindings: Bindings, defined: list[str]) -> str:
        values = [self.value(each, bindings, defined) for each in term.arguments]
        numbers = list(map(number, values))
        if term.name == _NEGATION and (is_number := is_integer(values[0])) != "true":
            # A minus also puts a sign on a function term, or takes it off.
            flipped = f"(flipped {values[0]})"
            has_sign = f"(and (signed {values[0]}) (not {is_integer(flipped)}))"
            defined.append(f"(or {is_number} {has_sign})")
            return f"(ite {is_number} (int (- {numbers[0]})) {flipped})"
        defined += map(is_integer, values)
        if term.name in ("({}/{})", "({}\\{})"):
            defined.append(f"(not (= {numbers[1]} 0))")
        if term.name in _EXACT:
            return f"(int {_EXACT[term.name].format(*numbers)})"
        if term.name != "({}**{})":
            raise Unsupported(f"the term {term}")
        exponent = integer(term.arguments[1])
        if exponent is not None and 0 <= exponent <= _LARGEST_EXPONENT:
            return f"(int (* 1 1 {' '.join([numbers[0]] * exponent)}))"
        defined.append(f"(or (not (= {numbers[0]} 0)) (>= {numbers[1]} 0))")
        return f"(int (power {' '.join(numbers)}))"

    def script(self, formulas: Iterable[str]) -> str:
        """The formulas as assertions, after all that they need."""
        assertions = "".join(f"(assert {formula})\n" for formula in formulas)
        used: dict[str, None] = {}
        pending = [assertions]
        while pending:
            for symbol in _SYMBOL.findall(pending.pop()):
                if symbol not in used:
                    used[symbol] = None
                    pending.append(self._axioms.get(symbol) or _THEORIES.get(symbol, ""))
        return "\n".join(
            [
                self._datatype(),
                _PRELUDE,
                *(text for symbol, text in _THEORIES.items() if symbol in used),
                *(self._declarations[symbol] for symbol in used if symbol in self._declarations),
                *(self._axioms[symbol] for symbol in used if symbol in self._axioms),
                assertions,
            ]
        )

    def _datatype(self) -> str:
        constructors = " ".join(
            f"({symbol} {' '.join(f'({symbol[:-1]} {i}| T{{0}})' for i in range(arity))})"
            for symbol, (_, arity) in self.functions.items()
        )
        # z3 knows a datatype by its name, so a grown one needs a new name.
        return (
            "(declare-datatypes ((T{0} 0)) (((int (value Int)) (other (serial Int)) "
            f"{constructors})))(define-sort T () T{{0}})"
        ).format(len(self.functions))
