"""An encoding with its instances and its mutants, and what a worker does with them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from newground.checking.judge import Judge
from newground.errors import NewgroundError
from newground.execute.jobs import Session
from newground.explore.mutate.operators import mutations
from newground.options import ALL_MODES, Comparison
from newground.reading import read
from newground.solver.grounding import check_safety
from newground.solver.parsing import parse, taken_apart, with_constants
from newground.suite.plans import Batch, plan_tests
from newground.suite.settings import Settings
from newground.syntax.program import Constant, Opaque, Program, header, join, printed
from newground.syntax.rules import Signature


class Instance(NamedTuple):
    name: str
    program: Program
    comparison: Comparison


class Subject(NamedTuple):
    name: str
    batches: list[Batch]

    def read(self) -> tuple[Program, list[Instance]]:
        """Raises `NewgroundError` if the case is incomplete or cannot be read."""
        instances = []
        for batch in self.batches:
            if batch.problem:
                raise batch.problem
            assert batch.left and batch.instance_file
            # The encoding comes first, so that it gets a file that both include.
            encoding = read(batch.left)
            program = read(
                *batch.settings.paths("with", batch.folder), batch.instance_file, after=encoding
            )
            instances.append(Instance(str(batch.instance), program, batch.settings.comparison()))
        return encoding, instances


def subjects_in(folders: Sequence[Path], patterns: Sequence[str], given: Settings) -> list[Subject]:
    batches = [b for b in plan_tests(folders, [ALL_MODES], patterns, given) if b.right is None]
    return [Subject(name, list(own)) for name, own in groupby(batches, lambda b: b.case)]


class Mutant(NamedTuple):
    position: int
    """Of the statement that it replaces."""
    text: str
    change: str
    location: str


class Survey(NamedTuple):
    """What parsing a case gives."""

    statements: tuple[str, ...]
    mutants: list[Mutant]
    """The safe ones, each program once."""
    predicates: tuple[Signature, ...]
    inputs: tuple[Signature, ...]
    definitions: str
    """The `#const` statements of the first instance."""

    def program(self, mutant: Mutant | None) -> Program:
        """The encoding as printed, with the change if there is one."""
        lines = list(self.statements)
        if mutant:
            lines[mutant.position] = mutant.text
        return parse("\n".join(lines), "<mutant>")


def survey(encoding: Program, instances: Sequence[Instance], _: Session) -> Survey:
    if encoding.is_aspif:
        raise NewgroundError(f"{encoding.name}: aspif has no rules to mutate")
    for statement in encoding.theory_statements:
        raise NewgroundError(f"{statement.place}: mutate takes no program with theory atoms")
    if any(each.comparison.steps or each.comparison.horizon for each in instances):
        raise NewgroundError(f"{encoding.name}: mutate takes no steps; name them with --part")
    encoding = taken_apart(encoding).without(lambda statement: statement.value is Opaque.COMMENT)
    encoding = encoding.having(
        x for s in encoding.statements for x in [*map(printed, s.rules)] or [s]
    )
    own = encoding.mentioned
    given = set().union(*(instance.program.given for instance in instances))
    definitions = instances[0].program.only(Constant)
    # With a constant left undefined, gringo drops a rule that computes with it, safe or not.
    context = join(definitions, encoding.only(Constant))
    context = with_constants(context, instances[0].comparison.constants)
    return Survey(
        tuple(map(str, encoding.statements)),
        list(_mutants(encoding, context)),
        tuple(sorted(own)),
        tuple(sorted(own & given | own - encoding.given)),
        "".join(f"{statement}\n" for statement in definitions.statements),
    )


def _mutants(encoding: Program, context: Program) -> Iterator[Mutant]:
    """Predicates are compared whatever is shown, so no instance could notice a changed `#show`."""
    for position, (part, statement) in enumerate(encoding.in_parts()):
        for rule in () if statement.is_show else statement.rules:
            seen = {str(rule)}
            for change, text in mutations(rule):
                # A part's parameters are constants too.
                if text not in seen and _is_safe(context, header(part).text + text):
                    seen.add(text)
                    yield Mutant(position, text, change, rule.place)


def _is_safe(context: Program, text: str) -> bool:
    try:
        check_safety(join(context, parse(text)))
    except NewgroundError:
        return False
    return True


def tells_apart(encoding: Program, instance: Instance, mutant: Program, session: Session) -> bool:
    """The original is grounded and solved once for all of its mutants."""
    judge = session.reuse(_judge, encoding, instance)
    return not judge.compare(join(instance.program, mutant).without_shows()).result


def _judge(encoding: Program, instance: Instance) -> Judge:
    comparison = replace(instance.comparison, explain=False)
    return Judge(join(instance.program, encoding).without_shows(), comparison)
