"""Check generated programs in turn, and stop to shrink each new failure."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from typing import NamedTuple

from newground.execute.checks import perform, result_of
from newground.execute.jobs import Job, Limits
from newground.execute.pool import Pool
from newground.explore.fuzz.groups import Finding, Group, suspects_in, swaps
from newground.explore.generator import generate, pair_coverage
from newground.explore.shrink import DEFAULT_SECONDS, Clock, Sample, Shrinker, Subject
from newground.options import Comparison
from newground.results import Result
from newground.suite.plans import right_side

_CHECKS_TO_SHRINK = 100
"""Enough for most generated programs."""


class Plan(NamedTuple):
    modes: Sequence[str]
    rewriter: str | None
    comparison: Comparison
    features: tuple[str, ...]
    seed: int
    programs: float = inf
    marker: bool = False


class _Key(NamedTuple):
    number: int
    mode: str
    sample: Sample
    features: tuple[str, ...]


class Campaign:
    """Findings are treated in the order of their programs, whatever the number of workers."""

    def __init__(
        self,
        plan: Plan,
        limits: Limits,
        clock: Clock,
        progress: Callable[[int], None],
        on_group: Callable[[Group], None],
    ) -> None:
        self._plan, self._limits, self._clock = plan, limits, clock
        self._progress, self._on_group = progress, on_group
        self.results: list[Result] = []
        """For counting. Results that count alike are one object, since a run can take days."""
        self.groups: list[Group] = []
        self.programs = 0
        self.is_hopeless = False
        """Whether even the empty program fails."""
        self._shared: dict[tuple[object, ...], Result] = {}
        self._features: dict[int, tuple[str, ...]] = {}
        self._findings: deque[Finding] = deque()
        self._shrinker: Shrinker | None = None
        self._shrinking = 0.0

    @property
    def coverage(self) -> tuple[int, int]:
        """The pairs of features that met in a program with a verdict, and all pairs."""
        return pair_coverage(self._features.values(), self._plan.features)

    def run(self, pool: Pool) -> None:
        """An interrupt passes through, once what was found has been handed on."""
        try:
            while self._goes_on():
                self._search(pool)
                self._settle(pool)
        finally:
            self._settle(None)

    def _goes_on(self) -> bool:
        """The last of the time is kept for shrinking a late finding."""
        clock = self._clock
        per_check = (clock.used - self._shrinking) / max(len(self.results), 1)
        reserve = min(max(_CHECKS_TO_SHRINK * per_check, 1), clock.seconds / 3)
        is_over = self.is_hopeless or self.programs >= self._plan.programs
        return not is_over and clock.left > reserve

    def _jobs(self) -> Iterator[list[Job[_Key]]]:
        plan = self._plan
        while not self._findings and self._goes_on():
            index, self.programs = self.programs, self.programs + 1
            program = generate(plan.seed, index, plan.features)
            marker = "#program rules.\n" if plan.marker else ""
            sample = Sample.of(program.instance, marker + program.encoding)
            check = self._subject(plan.modes[0]).check(sample, explain=False)
            limits = self._clock.clip(self._limits)
            yield [
                Job(
                    _Key(index, mode, sample, tuple(program.features)),
                    partial(perform, replace(check, right=right_side(mode, plan.rewriter))),
                    limits,
                )
                for mode in plan.modes
            ]

    def _search(self, pool: Pool) -> None:
        for reply in pool.run(self._jobs()):
            key = reply.key
            result = Clock.blame(result_of(reply), self._limits)
            likeness = (key.mode, result.verdict, result.rewritten == 0, bool(result.kept))
            self.results.append(self._shared.setdefault(likeness, replace(result, mode=key.mode)))
            if result.verdict in ("equivalent", "holds", "different"):
                self._features[key.number] = key.features
            if result.has_failed:
                finding = Finding(key.number, key.mode, key.sample, result)
                if not self._joins(finding):
                    self._findings.append(finding)
            self._progress(1)
            if result.verdict == "undecided" and self._clock.left <= 0:
                break  # each of the program's other modes could hang as long

    def _joins(self, finding: Finding) -> bool:
        group = next((each for each in self.groups if each.explains(finding)), None)
        if group is not None:
            group.programs.add(finding.index)
        return group is not None

    def _settle(self, pool: Pool | None) -> None:
        """Give each finding a group. Without a pool, they stay as small as they are by now."""
        modes = self._plan.modes
        self._findings = deque(sorted(self._findings, key=lambda f: (f.index, modes.index(f.mode))))
        while self._findings:
            finding = self._findings[0]
            if not self._joins(finding):
                shrinker = self._shrinker = self._shrinker or Shrinker(
                    self._subject(finding.mode), finding.sample, finding.result, self._limits
                )
                group = Group(finding, shrinker, [finding.mode], {finding.index})
                # Each candidate of a hang would take the whole time limit.
                if (
                    pool is not None
                    and finding.result.verdict != "undecided"
                    and self._clock.left > 0
                ):
                    self._shrink(pool, group)
                self._file(group)
            self._shrinker = None
            self._findings.popleft()

    def _subject(self, mode: str) -> Subject:
        return Subject(self._plan.comparison, mode, self._plan.rewriter)

    def _shrink(self, pool: Pool, group: Group) -> None:
        clock = Clock(min(self._clock.left, DEFAULT_SECONDS))
        group.shrinker.run(pool, clock, lambda: self._progress(0))
        first, sample, modes = group.first, group.shrinker.sample, self._plan.modes
        others = [(mode, mode, sample) for mode in modes if mode != first.mode]
        alike = {first.mode, *self._failing(pool, first, others)}
        group.modes = [mode for mode in modes if mode in alike]
        if first.result.verdict == "different":
            probes = [(old, first.mode, swapped) for old, swapped in swaps(sample)]
            group.suspects = suspects_in(sample).difference(self._failing(pool, first, probes))
        self._shrinking += clock.used
        self.is_hopeless |= not sample.size and len(alike) == len(modes)

    def _failing(
        self, pool: Pool, finding: Finding, probes: list[tuple[str, str, Sample]]
    ) -> Iterator[str]:
        """Of each label, mode and sample, the label if that check fails like the finding."""
        limits = self._clock.clip(self._limits)
        jobs = (
            [Job(label, partial(perform, self._subject(mode).check(sample, False)), limits)]
            for label, mode, sample in probes
            if self._clock.left > 0
        )
        for reply in pool.run(jobs):
            if replace(finding, result=result_of(reply)).kind == finding.kind:
                yield reply.key

    def _file(self, group: Group) -> None:
        # A case that is not minimal tells nothing new beside one that fails in the same way.
        alike = [each for each in self.groups if each.is_like(group.first)]
        if alike and not group.shrinker.is_minimal:
            alike[0].programs |= group.programs
        elif not any(each.absorb(group) for each in alike):
            self.groups.append(group)
            self._on_group(group)
