import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from newground.cli import options as shared
from newground.cli.options import limits_of, open_pool, option
from newground.explore.mutate import Campaign, Outcome, Score, Status, subjects_in
from newground.report.terminal import Terminal
from newground.results import INTERRUPTED, Result, exit_code
from newground.suite.outputs import prepare_folder, save
from newground.suite.settings import project_folders

_SECONDS = 5.0


@click.command("mutate", cls=shared.Command, hint=shared.FOLDER_HINT)
@shared.folder_option
@shared.select_option
@option(
    "--min-score PERCENT",
    "Exit 1 unless this share of the mutants not proved equivalent is killed.",
    type=click.FloatRange(0, 100),
    default=0,
)
@option(
    "--max-size N",
    "How far to search for an instance that kills a survivor.",
    type=click.IntRange(0),
    default=4,
    show_default=True,
)
@option("--out DIR", "Write the offered instances under this folder.", type=shared.PATH)
@shared.comparison_options
@shared.limit_options(f"Limit for each check and for each search.  [default: {_SECONDS:g}]")
@shared.jobs_option
def command(
    folders: tuple[Path, ...],
    patterns: tuple[str, ...],
    min_score: float,
    max_size: int,
    out: Path | None,
    **options: Any,
) -> None:
    """List the faults that a suite would not notice.

    Each rule of each encoding is changed in small ways. An instance kills such a mutant if the
    answer sets or costs change. For a mutant that survives, an instance that kills it is searched.
    """
    subjects = subjects_in(folders or project_folders(), patterns, shared.given(options))
    if out:
        prepare_folder(out)
    pool = open_pool(options)
    campaign = Campaign(pool, limits_of(options, _SECONDS), max_size)
    is_complete = False
    with suppress(KeyboardInterrupt), pool:
        campaign.prepare(subjects)
        with Terminal(campaign.size, unit="mutants") as progress:
            campaign.run(progress.advance)
        is_complete = True

    terminal, outcomes = Terminal(None), campaign.outcomes
    for subject in subjects:
        if failure := campaign.failures.get(subject.name):
            terminal.show(Result(case=subject.name, verdict=failure[0], message=failure[1]))
    for status in (Status.EQUIVALENT, Status.UNDECIDED, Status.SURVIVED):
        for outcome in outcomes:
            if outcome.status is status:
                terminal.say(_describe(outcome))
    for folder in _save_offers(outcomes, out) if out else ():
        terminal.say(f"instances to add: {folder}")
    if not is_complete:
        terminal.say(f"interrupted after {len(outcomes):,} mutants", sys.stderr)
        sys.exit(INTERRUPTED)
    score = Score(outcomes)
    terminal.say(str(score))
    if code := score.exit_code(min_score):
        terminal.say(f"the score is below --min-score {min_score:g}")
    verdicts = [failure.verdict for failure in campaign.failures.values()]
    if outcomes:
        verdicts.append("different" if code == 1 else "undecided" if code else "equivalent")
    elif not verdicts:
        terminal.say("error: nothing was checked: no encoding has a rule to mutate", sys.stderr)
    sys.exit(exit_code(verdicts))


def _describe(outcome: Outcome) -> str:
    mutant = outcome.mutant
    lines = [
        f"{outcome.status.value}  {mutant.location}: {mutant.change}",
        f"- {outcome.original}",
        f"+ {mutant.text}" if mutant.text else "",
        outcome.reason,
    ]
    return "\n  ".join(filter(None, lines))


def _save_offers(outcomes: Sequence[Outcome], root: Path) -> list[Path]:
    offers: dict[str, dict[str, None]] = {}
    for outcome in outcomes:
        if outcome.offer is not None:
            offers.setdefault(outcome.case, {})[outcome.offer] = None
    return [
        save(root, case, {f"instance_kill_{n}.lp": text for n, text in enumerate(own, 1)})
        for case, own in offers.items()
    ]
