"""How a comparison spends its effort. No number here can change a verdict, only the time."""

from dataclasses import dataclass
from typing import Literal

from newground.options import Engine

Steps = tuple[Literal["definitions", "consequences", "constraints", "far constraints"], ...]
"""The ways to widen a window."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Budget:
    engine: Engine = "auto"
    seconds: float | None = None
    """After this long, the engines give up. None leaves the limit to the caller."""

    tiny_bytes: int = 4096
    """Programs up to this size with few atoms are listed at once: a thread would cost more."""
    head_start: float = 0.03
    """Seconds that enumeration runs alone. Most small checks end within them."""
    head_start_per_byte: float = 3e-8
    head_start_per_atom: float = 4e-6
    """About what clasp needs to load the left side and to find that it has few answer sets."""
    rewriting_start_per_byte: float = 2e-7
    rewriting_start: float = 0.4
    """More by the left side's size, up to this, where the right is no edit and a proof is dear."""
    few_bits: int = 18
    few_turns: int = 4
    """If the left side seems to have under 2**18 answer sets, so many more head starts follow."""
    edit_bytes: int = 20_000
    edit_ratio: float = 4
    """A large pair whose right side has not grown more is an edit, and its proof starts at once."""
    saturated_ratio: float = 1.5
    """The same, both ways, where only the right side has disjunctions, as after decoupling."""
    solo: float = 0.3
    solo_per_byte: float = 2e-6
    """Seconds for which the local stages of the proof run alone. They rarely need as long."""
    listable_bits: int = 26
    """Beyond an estimate of 2**26 answer sets, a listing is unlikely to end."""
    lag: float = 3
    """The engine that is unlikely to win rests so many times as long as it runs."""

    first_batch: int = 1024
    """Answer sets in the first turn of a listing. A program with more is likely to have many."""
    batch_words: int = 1 << 17
    """Bounds a turn's memory and time, however wide the answer sets are."""

    optimum_conflicts: int = 10_000
    optimum_seconds: float = 1.0
    """The first turns of the search for an optimum, and of a proof that would spare it."""
    listed_inputs: int = 6
    """Up to so many inputs, optimising under each assignment beats reasoning about all."""

    vacuity_conflicts: int = 2000
    """For the look at whether a proved pair has any answer set, which only adds a warning."""
    large_bytes: int = 500_000
    """From this size on, loading a program into clasp is a large part of a check."""

    probe_conflicts: int = 1000
    """The first round of probing the guesses that one side lacks. More follow while they gain."""
    unfoldings: int = 256
    """The rules that one rule may be unfolded into. Real helpers have few bodies."""
    colour_rounds: int = 16
    """Of colour refinement. Atoms that are still alike then are paired in their order."""
    saturation_instances: int = 200_000
    """A larger saturation is left to clasp: it is likely a search problem in its own right."""

    slots: int = 12
    witnesses: int = 20_000
    """A guess with more witness variables, or more ways to fill them, is no decoupled rule."""
    helpers: int = 4
    """How many helpers may lie between a guess and its constraints; gringo puts up to three."""

    small_program: int = 150
    """With fewer rules, one solver for the whole is quicker than a solver for each window."""
    windows: tuple[Steps, ...] = (
        (),
        ("consequences",),
        ("definitions",),
        ("definitions", "consequences"),
        ("constraints", "definitions"),
        ("definitions", "definitions", "constraints"),
        ("definitions", "constraints", "definitions", "far constraints", "definitions"),
    )
    """From cheap to dear. Beyond the last, a window is most of the program anyway."""
    window_misses: int = 2
    """After so many failures, the other obligations of the same rule are not tried in windows."""
    spare_predicates: int = 1
    """If so many have atoms that only the source has, failed windows get its propagated units."""
    window_conflicts: int = 1000
    conflicts_per_goal: int = 30
    """A local argument needs a few conflicts. One that needs more is put off."""
    first_goals: int = 4
    """The first batch is small, since it finds the width by failing."""
    growth: int = 8
    most_goals: int = 8192
    """Batches grow while that makes each goal cheaper."""
    weeded_goals: int = 128
    """The batch once goals turn out hard, or fail in the widest window."""

    wide_sum: int = 8
    """From so many terms on, a solver is slow to see that two sums agree."""
    odd_terms: int = 3
    """Two sums that differ in so few terms are compared case by case."""
    samples: int = 8
    sample_window: Steps = ("definitions", "constraints")
    """Answer sets of this window suggest which groups of terms are constant."""
    wrong_groups: int = 24
    """Counterexamples to groups that only looked constant. Each rules out many."""
    families: int = 6
    """Kinds of counted sets that are tried in pairs as rows and columns."""
    cone_atoms: int = 200
    """How far below an atom its relatives are looked for."""

    patience: float = 0.2
    patience_passes: int = 3
    """Seconds and passes over all rules. A proof that refutes nothing for so long is in doubt."""
    plain_samples: int = 3
    sample_conflicts: int = 1000
    """Answer sets of any kind that are tried as witnesses, and the first turn of their search."""
    inductive_goals: int = 256
    """In a larger batch, assuming that the earlier goals fail costs more than it helps."""
    postponed: int = 8
    """Hard obligations in one round. Then the limit of conflicts doubles."""
    doubts: int = 3
    """How often in a row cut points or strategies are changed without a counterexample."""
    stuck_penalty: int = 3
    """A search may never end, so its time counts so many times that of a local stage."""
    whole_program_passes: int = 9
    """What the last stage pays in advance, in passes over all rules: setting it up takes three."""

    report_seconds: float = 0.2
    reported_rules: int = 20
    """Progress is for people to read."""
