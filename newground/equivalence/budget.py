"""How a comparison spends its effort. No number here can change a verdict, only the time."""

from dataclasses import dataclass

from newground.options import Engine


@dataclass(frozen=True, slots=True, kw_only=True)
class Budget:
    engine: Engine = "auto"
    seconds: float | None = None
    """After this long, the engines give up. None leaves the limit to the caller."""

    tiny_bytes: int = 4096
    """Programs up to this size with few atoms are listed at once: a thread would cost more."""
    head_start: float = 0.06
    """Seconds that one engine runs alone. Most small checks end within them."""
    head_start_per_byte: float = 2e-7
    """About half of what the proof needs only to read a program."""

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
