"""The options that say where checks run and what they may use."""

from collections.abc import Callable
from typing import Any

import click

from newground.cli.options import F, together
from newground.run.limits import DEFAULT_TIMEOUT, Limits, memory_share, usable_cores
from newground.run.pool import Pool


def timeout_option(text: str) -> Callable[[F], F]:
    kind = click.FloatRange(0, min_open=True)
    return click.option("--timeout", type=kind, metavar="SECONDS", help=text)


memory_option = click.option(
    "--memory",
    type=click.IntRange(1),
    metavar="MIB",
    help="Limit for each check.  [default: a share of the machine]",
)
jobs_option = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1),
    metavar="N",
    help="Number of workers.  [default: the usable cores]",
)
worker_options = together(
    timeout_option("Limit for each check, rewriting included.  [default: 60]"),
    memory_option,
    jobs_option,
)


def limits_of(options: dict[str, Any], default_timeout: float = DEFAULT_TIMEOUT) -> Limits:
    share = memory_share(options["jobs"] or usable_cores())
    return Limits(options["timeout"] or default_timeout, options["memory"] or share)


def open_pool(options: dict[str, Any]) -> Pool:
    return Pool(options["jobs"] or usable_cores())
