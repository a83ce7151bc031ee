"""What a worker does with a case."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from newground.checking.judge import Judge
from newground.errors import NewgroundError
from newground.explore.mutate.operators import mutations
from newground.explore.mutate.subjects import Instance, Mutant, Survey
from newground.syntax.directives import Signature, with_constants
from newground.syntax.gringo import Grounder
from newground.syntax.parsing import (
    Statement,
    Verbatim,
    constant_definitions,
    parse,
    predicates,
    rules_of,
)
from newground.syntax.program import Program, from_text, join
from newground.syntax.rules import Directive, Rule, defined_predicates


def survey(encoding: Program, instances: Sequence[Instance]) -> Survey:
    if encoding.is_aspif:
        raise NewgroundError(f"{encoding.name}: aspif has no rules to mutate")
    statements = parse(encoding, facts_as_rules=True)
    parsed = [parse(instance.program) for instance in instances]
    own = predicates(statements)
    given = set().union(*map(_defined, parsed))
    definitions = constant_definitions(parsed[0])
    # With a constant left undefined, gringo drops a rule that computes with it, safe or not.
    context = from_text(definitions + constant_definitions(statements))
    context = with_constants(context, instances[0].comparison.constants)
    return Survey(
        tuple(map(str, statements)),
        list(_mutants(encoding, statements, context.text)),
        tuple(sorted(own)),
        tuple(sorted(own & given | own - _defined(statements))),
        definitions,
    )


def _defined(statements: list[Statement]) -> set[Signature]:
    facts = predicates([each for each in statements if isinstance(each, Verbatim)])
    return facts | defined_predicates(rules_of(statements))


def _mutants(encoding: Program, statements: Sequence[Statement], context: str) -> Iterator[Mutant]:
    part = ""
    for position, rule in enumerate(statements):
        if isinstance(rule, Verbatim) and rule.text.startswith("#program"):
            part = rule.text  # its parameters are constants too
        if not isinstance(rule, Rule) or _is_show(rule):
            continue
        seen = {str(rule)}
        for change, text in mutations(rule):
            if text not in seen and _is_safe(context + part + text):
                seen.add(text)
                yield Mutant(position, text, change, encoding.locate_line(rule.line))


def _is_show(rule: Rule) -> bool:
    """Predicates are compared whatever is shown, so no instance could notice a change here."""
    return isinstance(rule.head, Directive) and rule.head.is_show


def _is_safe(text: str) -> bool:
    try:
        Grounder(from_text(text), os.devnull).check_safety()
    except NewgroundError:
        return False
    return True


def tells_apart(encoding: Program, instance: Instance, mutant: Program) -> bool:
    judge = _judge(encoding, instance)
    return not judge.compare(join(instance.program, mutant), ("the original", "the mutant"))


@lru_cache(maxsize=1)
def _judge(encoding: Program, instance: Instance) -> Judge:
    """The original is grounded and solved once for all of its mutants."""
    comparison = replace(instance.comparison, explain=False)
    return Judge(join(instance.program, encoding), comparison, ignore_show=True)
