"""Options that several commands share, and the settings that they make."""

from collections.abc import Callable
from math import isfinite
from pathlib import Path
from typing import Any, TypeVar

import click

from newground.options import ALL_MODES, ENGINES, EXTERNALS, MODES, Comparison

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path, readable=False)
"""Checked when it is read, so that one missing file costs only its own checks."""

FOLDER_HINT = "name a folder of cases with --folder, and single cases with --select"


class Hinting(click.Command):
    """A command that answers arguments it does not take with what was probably meant."""

    allow_extra_args = True

    def __init__(self, *arguments: Any, hint: str = FOLDER_HINT, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._hint = hint

    def invoke(self, ctx: click.Context) -> Any:
        if ctx.args:
            ctx.fail(f"unexpected argument {ctx.args[0]}; {self._hint}")
        return super().invoke(ctx)


def together(*options: Callable[[F], F]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return apply


grounding_options = together(
    click.option(
        "-c",
        "--const",
        "constants",
        multiple=True,
        metavar="NAME=VALUE",
        help="Set a constant, as in clingo.",
    ),
    click.option(
        "--part",
        "parts",
        multiple=True,
        metavar="PART",
        help="Also ground this #program part, such as 'step(1..3)'.",
    ),
    click.option(
        "--allow-scripts",
        is_flag=True,
        help="Run #script (python) blocks. They can do anything that you can.",
    ),
)

comparison_options = together(
    grounding_options,
    click.option(
        "--project",
        multiple=True,
        metavar="p/2,-q/1",
        help="Compare these predicates and no others.",
    ),
    click.option(
        "--optimal", is_flag=True, help="Compare only the optimal answer sets, without their costs."
    ),
    click.option("--ignore-costs", is_flag=True, help="Drop #minimize and weak constraints."),
    click.option(
        "--externals",
        type=click.Choice(EXTERNALS, case_sensitive=False),
        help="Compare under all assignments of #external atoms, or under the declared one.  "
        "[default: all]",
    ),
    click.option(
        "--engine",
        type=click.Choice(ENGINES, case_sensitive=False),
        help="List the answer sets, prove without listing them, or race both.  [default: auto]",
    ),
)

mode_option = click.option(
    "--mode",
    "modes",
    multiple=True,
    type=click.Choice([ALL_MODES, *MODES], case_sensitive=False),
    metavar="MODE",
    help=f"A built-in rewriting: {', '.join(MODES)}, or {ALL_MODES} (the default) for all of them.",
)
rewriter_option = click.option(
    "--rewriter",
    metavar="CMD",
    help="Check this tool in place of the modes. It reads instance and encoding on standard input, "
    "or from {program}, or the encoding alone from {encoding}, and prints text or aspif.",
)
folder_option = click.option(
    "--folder",
    "folders",
    multiple=True,
    type=PATH,
    metavar="DIR",
    help="Take the cases from here: folders with an encoding*.lp and instance*.lp files.  "
    "[default: `folders` in pyproject.toml, or else the bundled suite]",
)
select_option = click.option(
    "--select",
    "patterns",
    multiple=True,
    metavar="PATTERN",
    help="Only these cases: a name, a glob, an id or a range such as 114-120.",
)


def time_option(text: str) -> Callable[[F], F]:
    def finite(_context: click.Context, _option: click.Parameter, value: float | None) -> Any:
        if value is not None and not isfinite(value):
            raise click.BadParameter("give a number of seconds")
        return value

    kind = click.FloatRange(0, min_open=True)
    return click.option(
        "--time", "seconds", type=kind, callback=finite, metavar="SECONDS", help=text
    )


def comparison_of(options: dict[str, Any]) -> Comparison:
    """The settings from `comparison_options`."""
    if options["optimal"] and options["ignore_costs"]:
        raise click.UsageError("--optimal and --ignore-costs exclude each other")
    project = tuple(each for value in options["project"] for each in value.split(","))
    return Comparison(
        project=project or None,
        constants=options["constants"],
        parts=options["parts"],
        engine=options["engine"] or "auto",
        externals=options["externals"] or "all",
        costs="optimal" if options["optimal"] else "ignore" if options["ignore_costs"] else "best",
        allow_scripts=options["allow_scripts"],
    )


def repeated(options: dict[str, Any]) -> list[str]:
    """The words of those options that a command needs in order to repeat a check."""
    words: list[str] = []
    for name, flag in (("constants", "-c"), ("parts", "--part")):
        words += (word for value in options[name] for word in (flag, value))
    words += (f"--project={value}" for value in options["project"])
    words += (
        f"--{name.replace('_', '-')}"
        for name in ("allow_scripts", "optimal", "ignore_costs")
        if options[name]
    )
    for name in ("engine", "externals"):
        words += [f"--{name}", options[name]] if options[name] else []
    for name in ("timeout", "memory"):
        words += [f"--{name}", f"{options[name]:.10g}"] if options[name] else []
    return words
