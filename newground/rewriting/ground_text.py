"""Print a ground program as text that clingo can read again, which its own `--text` is not."""

from collections import Counter
from collections.abc import Iterator, Sequence

from newground.solver.externals import still_external
from newground.solver.parsing import parse
from newground.syntax import aspif
from newground.syntax.program import Opaque, Program, Statement

_EXTERNAL_VALUES = {aspif.FREE: "free", aspif.TRUE: "true", aspif.FALSE: "false"}
_MAX_LINKS = 1000
_BEYOND = 10**9
"""More than clasp has atoms."""
_MODIFIERS = ("level", "sign", "factor", "init", "true", "false")


class _Literals(dict[int, str]):
    """The text of each literal. Atoms that gringo made up get a name on first use."""

    def __init__(self, unnamed: str) -> None:
        super().__init__()
        self._unnamed = unnamed

    def __missing__(self, literal: int) -> str:
        text = f"not {self[-literal]}" if literal < 0 else f"{self._unnamed}({literal})"
        self[literal] = text
        return text

    def join(self, literals: Sequence[int], separator: str = ", ") -> str:
        return separator.join(map(self.__getitem__, literals))


def ground_program(program: bytes, unnamed: str, shown_term: str) -> Program:
    """For aspif that shows every atom. Atoms of `shown_term` stand for `#show`."""
    rules: list[str] = []
    directives: list[str] = []
    for line in _lines(program, unnamed, shown_term):
        (directives if line.startswith(("#show", "#project")) else rules).append(f"{line}\n")
    block = Statement("".join(rules), Opaque.GROUND_RULES, "<rewriting>")
    return Program(
        (block, *(parse("".join(directives)).statements if directives else ())), block.file
    )


def _lines(program: bytes, unnamed: str, shown_term: str) -> Iterator[str]:
    literals = _Literals(unnamed)
    shown = aspif.outputs(program)
    literals.update((atom, symbol.decode()) for symbol, atom in shown.atoms.items())
    named_facts = sorted(symbol.decode() for symbol in shown.facts)
    yield from (f"{name}." for name in named_facts)
    for name in [*named_facts, *literals.values()]:
        if name.startswith(f"{shown_term}("):
            yield f"#show {name[len(shown_term) + 1 : -1]} : {name}."
    assert not shown.conditions, "gringo shows an atom under that atom alone"

    facts = []
    for rule in _funnelled(program):
        if not rule.is_choice and len(rule.head) == 1 and not rule.body and rule.weights is None:
            facts.append(rule.head[0])
        else:
            yield _rule(rule, literals)
    yield from _directives(program, literals)
    # Named facts are printed above; the others matter only where something refers to them.
    yield from (f"{literals[atom]}." for atom in facts if atom in literals)


def _funnelled(program: bytes) -> Iterator[aspif.GroundRule]:
    """gringo links each rule for an atom to each rule that reads it, which can take it seconds.

    So where both are many, the former derive a new atom, and that derives the old one.
    """
    rules = list(aspif.rules(program))
    heads = Counter([rule.head[0] for rule in rules if _is_normal(rule)])
    reads = Counter([abs(literal) for rule in rules for literal in rule.body])
    crowded = {atom for atom, n in heads.items() if (n - 1) * (reads[atom] - 1) > _MAX_LINKS}
    crowded.difference_update(atom for atom, _ in aspif.statements(program, aspif.EXTERNAL))
    for rule in rules:
        is_crowded = _is_normal(rule) and rule.head[0] in crowded
        yield rule._replace(head=(rule.head[0] + _BEYOND,)) if is_crowded else rule
    yield from (aspif.GroundRule(False, (atom,), (atom + _BEYOND,)) for atom in sorted(crowded))


def _is_normal(rule: aspif.GroundRule) -> bool:
    return not rule.is_choice and len(rule.head) == 1 and bool(rule.body)


def _rule(rule: aspif.GroundRule, literals: _Literals) -> str:
    head = literals.join(rule.head, "; ")
    if rule.is_choice:
        head = f"{{ {head} }}"
    if rule.weights is None:
        body = literals.join(rule.body)
    else:
        pairs = enumerate(zip(rule.body, rule.weights, strict=True))
        elements = "; ".join(f"{weight},{i} : {literals[x]}" for i, (x, weight) in pairs)
        body = f"#sum{{ {elements} }} >= {rule.bound}"
    return f"{head} :- {body}.".lstrip() if body or not head else f"{head}."


def _directives(program: bytes, literals: _Literals) -> Iterator[str]:
    for index, (priority, _, *pairs) in enumerate(aspif.statements(program, aspif.MINIMIZE)):
        for i, (literal, weight) in enumerate(zip(pairs[::2], pairs[1::2], strict=True)):
            yield f":~ {literals[literal]}. [{weight}@{priority},{index},{i}]"
    for _, *atoms in aspif.statements(program, aspif.PROJECT):
        yield from (f"#project {literals[atom]}." for atom in atoms)
    externals = list(aspif.statements(program, aspif.EXTERNAL))
    # Reading the text again, gringo may drop the last rule of an atom that has ceased to be one.
    live = still_external(program, {atom for atom, _ in externals})
    for atom, value in externals:
        if atom in live and value in _EXTERNAL_VALUES:
            yield f"#external {literals[atom]}. [{_EXTERNAL_VALUES[value]}]"
    for kind, atom, bias, priority, _, *body in aspif.statements(program, aspif.HEURISTIC):
        condition = literals.join(body) or "#true"
        yield f"#heuristic {literals[atom]} : {condition}. [{bias}@{priority},{_MODIFIERS[kind]}]"
    for source, target, _, *body in aspif.statements(program, aspif.EDGE):
        yield f"#edge ({source},{target}) : {literals.join(body) or '#true'}."
