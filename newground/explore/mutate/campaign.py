"""Try every mutant on the instances of its case, and prove or search for those that survive."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from newground.errors import NewgroundError
from newground.execute.jobs import Failure, Job, Limits
from newground.execute.pool import Pool
from newground.explore.mutate.outcomes import Outcome, Status
from newground.explore.mutate.subjects import Instance, Mutant, Subject, Survey
from newground.explore.mutate.tasks import survey, tells_apart
from newground.explore.search.problem import Finding, Problem
from newground.explore.search.stages import finding_of, prove_or_search
from newground.solver.parsing import parse
from newground.syntax.program import Program, join


class _Case(NamedTuple):
    name: str
    encoding: Program
    instances: list[Instance]
    survey: Survey


class Campaign:
    """Its results grow while it runs, so that an interrupted run keeps them."""

    def __init__(self, pool: Pool, limits: Limits, max_size: int) -> None:
        self._pool, self._limits, self._max_size = pool, limits, max_size
        self._cases: dict[str, _Case] = {}
        self._settled: dict[tuple[str, Mutant], Outcome] = {}
        self.failures: dict[str, Failure] = {}
        """The cases whose original could not be checked."""

    @property
    def size(self) -> int:
        return sum(len(case.survey.mutants) for case in self._cases.values())

    @property
    def outcomes(self) -> list[Outcome]:
        """In the order of the cases and their rules."""
        keys = ((name, m) for name, case in self._cases.items() for m in case.survey.mutants)
        return [self._settled[key] for key in keys if key in self._settled]

    def prepare(self, subjects: Sequence[Subject]) -> None:
        """Make the mutants, and make sure that an encoding with no change survives."""
        surveyed = {}
        for reply in self._pool.run(self._surveys(subjects)):
            if isinstance(reply.value, Failure):
                self.failures[reply.key[0]] = reply.value
            else:
                surveyed[reply.key[0]] = _Case(*reply.key, reply.value)
        trials = (
            [self._trial(case, instance, None) for instance in case.instances]
            for case in surveyed.values()
        )
        for trial in self._pool.run(trials):
            case, instance, _ = trial.key
            if trial.value is not False:
                verdict, cause, _ = trial.value if trial.value is not True else _UNSTABLE
                self.failures.setdefault(
                    case.name, Failure(verdict, f"on {instance.name}: {cause}")
                )
        self._cases = {s.name: surveyed[s.name] for s in subjects if s.name not in self.failures}

    def _surveys(
        self, subjects: Sequence[Subject]
    ) -> Iterator[list[Job[tuple[str, Program, list[Instance]]]]]:
        for subject in subjects:
            try:
                encoding, instances = subject.read()
            except NewgroundError as error:
                self.failures[subject.name] = Failure.of(error)
                continue
            case = encoding, instances
            yield [Job((subject.name, *case), partial(survey, *case), self._limits)]

    def _trial(
        self, case: _Case, instance: Instance, mutant: Mutant | None
    ) -> Job[tuple[_Case, Instance, Any]]:
        arguments = case.encoding, instance, case.survey.program(mutant)
        return Job((case, instance, mutant), partial(tells_apart, *arguments), self._limits)

    def run(self, advance: Callable[[], None]) -> None:
        """`advance` is called once for each mutant."""

        def settle(case: _Case, mutant: Mutant, *verdict: Any) -> None:
            original = case.survey.statements[mutant.position]
            self._settled[case.name, mutant] = Outcome(case.name, mutant, original, *verdict)
            advance()

        unsure = {}
        for turn in count():
            if not (cases := [c for c in self._cases.values() if turn < len(c.instances)]):
                break
            trials = ([self._trial(c, c.instances[turn], m) for m in self._alive(c)] for c in cases)
            for trial in self._pool.run(trials):
                case, instance, mutant = trial.key
                if trial.value is True:
                    settle(case, mutant, Status.KILLED)
                elif trial.value is not False:
                    unsure[case.name, mutant] = f"on {instance.name}: {trial.value.message}"
        for (name, mutant), reason in unsure.items():
            if (name, mutant) not in self._settled:
                settle(self._cases[name], mutant, Status.UNDECIDED, reason)
        searches = (
            [
                Job(
                    (case, mutant),
                    partial(prove_or_search, self._problem(case, mutant)),
                    self._limits,
                )
            ]
            for case in self._cases.values()
            for mutant in self._alive(case)
        )
        for reply in self._pool.run(searches):
            settle(*reply.key, *_verdict(finding_of(reply), reply.key[0].survey))

    def _alive(self, case: _Case) -> list[Mutant]:
        return [each for each in case.survey.mutants if (case.name, each) not in self._settled]

    def _problem(self, case: _Case, mutant: Mutant) -> Problem:
        survey, comparison = case.survey, case.instances[0].comparison
        definitions = parse(survey.definitions)
        project = comparison.project or tuple(map(str, survey.predicates))
        return Problem(
            join(definitions, case.encoding),
            join(definitions, survey.program(mutant)),
            replace(comparison, project=project),
            survey.inputs,
            max_size=self._max_size,
        )


_UNSTABLE = Failure("error", "the encoding differs from an unchanged copy of itself")


def _verdict(finding: Finding, survey: Survey) -> tuple[Status, str, str | None]:
    if finding.instance is not None:
        offer = survey.definitions + finding.text
        reason = f"this instance kills it: {' '.join(offer.splitlines()) or 'an empty file'}"
        return Status.SURVIVED, reason, offer
    if finding.holds_for_all:
        return Status.EQUIVALENT, "proved: no set of facts kills it", None
    reason = "the search completed no size"
    if finding.covered:
        reason = f"no set of facts kills it up to size {finding.covered.size} ({finding.covered})"
    return (
        Status.SURVIVED,
        f"{reason}; then {finding.failure.message}" if finding.failure else reason,
        None,
    )
