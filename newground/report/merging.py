"""Put the results of several runs, or of the shards of one, together."""

from collections.abc import Sequence
from itertools import islice

from newground.errors import NewgroundError
from newground.report.json_format import Run
from newground.results import Result, Shard

_MAX_NAMED = 10


def merge(runs: Sequence[Run]) -> list[Result]:
    """Shards go back into the order of their run. Anything short of a whole run is refused."""
    for run in runs:
        if not run.is_complete:
            what = f"shard {run.shard.number}/{run.shard.count}" if run.shard else "the run"
            raise NewgroundError(f"{run.path}: {what} was interrupted; run it again")
    shards = [(run, run.shard) for run in runs if run.shard]
    if not shards:
        for index, run in enumerate(runs):
            if run.results and any(run.results == other.results for other in runs[:index]):
                raise NewgroundError(f"{run.path}: these results are given twice")
        return [result for run in runs for result in run.results]
    for run in runs:
        if not run.shard:
            raise NewgroundError(
                f"{run.path}: this is a whole run, and {shards[0][0].path} a shard"
            )
    _require_one_of_each(shards)
    placed: dict[int, Result] = {}
    for run, shard in shards:
        if len(run.results) != len(shard.positions):
            raise NewgroundError(
                f"{run.path}: the shard has {len(shard.positions)} checks, "
                f"but {len(run.results)} results"
            )
        placed.update(zip(shard.positions, run.results, strict=True))
    total = shards[0][1].checks
    if sum(len(run.results) for run in runs) != total or not all(i in placed for i in range(total)):
        raise NewgroundError(f"the shards do not add up to the {total} checks of their run")
    return [placed[position] for position in range(total)]


def _require_one_of_each(shards: Sequence[tuple[Run, Shard]]) -> None:
    first_run, first = shards[0]
    seen: dict[int, Run] = {}
    for run, shard in shards:
        name = f"{run.path}: shard {shard.number}/{shard.count}"
        if (shard.count, shard.plan, shard.checks) != (first.count, first.plan, first.checks):
            raise NewgroundError(
                f"{name} is not of the same run as {first_run.path}; all shards need the same "
                "files, options, number of shards and version of newground"
            )
        if shard.number in seen:
            raise NewgroundError(f"{name} is given twice, also as {seen[shard.number].path}")
        seen[shard.number] = run
    absent = (f"{n}/{first.count}" for n in range(1, first.count + 1) if n not in seen)
    if missing := list(islice(absent, _MAX_NAMED + 1)):
        missing[_MAX_NAMED:] = ["..."] * (len(missing) > _MAX_NAMED)
        raise NewgroundError(f"missing shard{'s' * (len(missing) > 1)}: {', '.join(missing)}")
