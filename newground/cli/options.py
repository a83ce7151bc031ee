"""Options that several commands share, and the settings that they make."""

from collections.abc import Callable, Sequence
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from newground.execute.jobs import DEFAULT_TIMEOUT, Limits, memory_share, usable_cores
from newground.options import ALL_MODES, ENGINES, EXTERNALS, MODES, RELATIONS, THEORIES

if TYPE_CHECKING:  # `rewrite` starts a quarter faster without them
    from newground.execute.pool import Pool
    from newground.suite.settings import Settings

F = TypeVar("F", bound=Callable[..., Any])
Options = dict[str, Any]

PATH = click.Path(path_type=Path, readable=False)
"""Checked when it is read, so that one missing file costs only its own checks."""
FOLDER_HINT = "name a folder of cases with --folder, and single cases with --select"

_SCHEDULER_WAIT = 10.0
_SETTINGS = (
    *(
        "with",
        "left_with",
        "right_with",
        "base",
        "constants",
        "parts",
        "steps",
        "horizon",
        "theory",
    ),
    *("project", "relation", "costs", "externals", "allow_scripts", "engine", "timeout", "memory"),
    "no_expectations",
)


class Option(click.Option):
    """One that `--help` lists under the heading of its `group`."""

    def __init__(self, *arguments: Any, group: str, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.group = group


class Command(click.Command):
    """Its own options come first in `--help`. A stray argument gets a `hint` at what was meant."""

    def __init__(self, *arguments: Any, hint: str | None = None, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._hint, self.allow_extra_args = hint, hint is not None

    def invoke(self, ctx: click.Context) -> Any:
        if ctx.args:
            ctx.fail(f"unexpected argument {ctx.args[0]}; {self._hint}")
        return super().invoke(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups: dict[str, list[tuple[str, str]]] = {"Options": []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                groups.setdefault(getattr(parameter, "group", "Options"), []).append(record)
        for heading, records in groups.items():
            with formatter.section(heading):
                formatter.write_dl(records)


class Seconds(click.FloatRange):
    def __init__(self) -> None:
        super().__init__(0, min_open=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not isfinite(seconds := super().convert(value, param, ctx)):
            self.fail("give a number of seconds", param, ctx)
        return seconds


def option(names: str, text: str, group: str = "Options", **details: Any) -> Callable[[F], F]:
    """`names` has the flags, perhaps a Python name, and last the value's name in capitals."""
    *flags, last = names.split()
    if last.startswith("-"):
        return click.option(*flags, last, is_flag=True, help=text, cls=Option, group=group)
    return click.option(*flags, metavar=last, help=text, cls=Option, group=group, **details)


def one_of(choices: Sequence[str]) -> "click.Choice[str]":
    return click.Choice(choices, case_sensitive=False)


def together(*options: Callable[[F], F]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for each in reversed(options):
            function = each(function)
        return function

    return apply


COMPARED, GROUNDING, LIMITS, MACHINES = "What is compared", "Grounding", "Limits", "More machines"

side_options = together(
    option("--with FILE", "Add this file to both sides.", multiple=True, type=PATH),
    option("--left-with FILE", "Add this file to LEFT.", multiple=True, type=PATH),
    option("--right-with FILE", "Add this file to RIGHT.", multiple=True, type=PATH),
)
grounding_options = together(
    option(
        "-c --const constants NAME=VALUE", "Set a constant, as in clingo.", GROUNDING, multiple=True
    ),
    option(
        "--part parts PART",
        "Also ground this #program part, such as 'step(1..3)'.",
        GROUNDING,
        multiple=True,
    ),
    option(
        "--allow-scripts",
        "Run #script (python) blocks. They can do anything that you can.",
        GROUNDING,
    ),
)
comparison_options = together(
    option(
        "--project p/2,-q/1", "Compare these predicates and no others.", COMPARED, multiple=True
    ),
    option(
        "--relation RELATION",
        "equal (the default); subset or superset, of RIGHT to LEFT; optimum; or refinement, which "
        "is subset and optimum.",
        COMPARED,
        type=one_of(RELATIONS),
    ),
    option("--optimal", "Compare only the optimal answer sets, without their costs.", COMPARED),
    option("--ignore-costs", "Drop #minimize and weak constraints.", COMPARED),
    option(
        "--externals all|declared",
        "Compare under all assignments of #external atoms (the default), or the declared one.",
        COMPARED,
        type=one_of(EXTERNALS),
    ),
    option(
        "--theory dl|clingcon",
        "Read theory atoms as this solver does. By default, &diff alone is clingo-dl's.",
        COMPARED,
        type=one_of(THEORIES),
    ),
    grounding_options,
    option(
        "--steps N|A..B|p/1",
        "The horizons at which to compare an incremental side; p/1 takes the instance's greatest.",
        GROUNDING,
    ),
    option("--horizon NAME", "Set this constant of a single-shot side to the horizon.", GROUNDING),
    option(
        "--engine auto|enumerate|prove",
        "Race both engines (the default), list the answer sets, or prove without listing them.",
        LIMITS,
        type=one_of(ENGINES),
    ),
)
mode_option = option(
    "--mode modes MODE",
    f"A built-in rewriting: {', '.join(MODES)}, or {ALL_MODES} (the default) for all of them.",
    multiple=True,
    type=one_of([ALL_MODES, *MODES]),
)
rewriter_option = option(
    "--rewriter CMD",
    "Check this tool in place of the modes. It reads instance and encoding on standard input, "
    "or from {program}, or the encoding alone from {encoding}, and prints text or aspif.",
)
folder_option = option(
    "--folder folders DIR",
    "Take the cases from here: folders with an encoding*.lp and instance*.lp files.  "
    "[default: `folders` in pyproject.toml, or else the bundled suite]",
    multiple=True,
    type=PATH,
)
base_option = option(
    "--base REV", "Compare each case's encoding with its own text in this git revision."
)
select_option = option(
    "--select patterns PATTERN",
    "Only these cases: a name, a glob, an id or a range such as 114-120.",
    multiple=True,
)


def time_option(text: str, group: str = "Options") -> Callable[[F], F]:
    return option("--time seconds SECONDS", text, group, type=Seconds())


def limit_options(timeout: str) -> Callable[[F], F]:
    memory = "Limit for each worker.  [default: a share of the machine]"
    return together(
        option("--timeout SECONDS", timeout, LIMITS, type=Seconds()),
        option("--memory MIB", memory, LIMITS, type=click.IntRange(1)),
    )


jobs_option = option(
    "-j --jobs N", "Number of workers.  [default: the usable cores]", LIMITS, type=click.IntRange(1)
)
cluster_options = together(
    option(
        "--scheduler ADDRESS",
        "Run the checks on this Dask cluster. It can run code here, so it must be trusted.",
        MACHINES,
    ),
    option(
        "--scheduler-wait SECONDS",
        "Give up on a scheduler that is silent or has no workers for so long.  [default: 10]",
        MACHINES,
        type=Seconds(),
    ),
)
worker_options = together(
    limit_options("Limit for each check, rewriting included.  [default: 60]"),
    jobs_option,
    cluster_options,
)


def given(options: Options) -> "Settings":
    """What the command line says. It overrules all files."""
    from newground.suite.settings import Settings

    if options.get("optimal") and options.get("ignore_costs"):
        raise click.UsageError("--optimal and --ignore-costs exclude each other")
    costs = (
        "optimal" if options.get("optimal") else "ignore" if options.get("ignore_costs") else None
    )
    project = tuple(each for value in options.get("project", ()) for each in value.split(","))
    values = {**options, "costs": costs, "project": project}
    return Settings.given({key: values.get(key) for key in _SETTINGS})


def _workers(options: Options) -> int:
    """A command without `-j` runs one job at a time."""
    from newground.suite.settings import project_settings

    return int(options.get("jobs", 1) or project_settings().get("jobs") or usable_cores())


def limits_of(options: Options, timeout: float = DEFAULT_TIMEOUT) -> Limits:
    """On a cluster the memory stays open, and each machine fills in its own share."""
    share = memory_share(_workers(options)) if options.get("scheduler") is None else None
    return Limits(options["timeout"] or timeout, options["memory"] or share)


def open_pool(options: Options) -> "Pool":
    if options.get("scheduler") is None:
        from newground.execute.pool import Pool

        return Pool(_workers(options), may_fork=True)
    from newground.execute.cluster import ClusterPool

    return ClusterPool(options["scheduler"], min(options["scheduler_wait"] or _SCHEDULER_WAIT, 1e6))
