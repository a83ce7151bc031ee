"""The options that say where checks run and what they may use."""

from typing import Any

import click

from newground.cli.options import together
from newground.run.limits import DEFAULT_TIMEOUT, Limits, memory_share, usable_cores
from newground.run.pool import Pool

worker_options = together(
    click.option(
        "--timeout",
        type=click.FloatRange(0, min_open=True),
        metavar="SECONDS",
        help="Limit for each check, rewriting included.  [default: 60]",
    ),
    click.option(
        "--memory",
        type=click.IntRange(1),
        metavar="MIB",
        help="Limit for each check.  [default: a share of the machine]",
    ),
    click.option(
        "-j",
        "--jobs",
        type=click.IntRange(1),
        metavar="N",
        help="Number of workers.  [default: the usable cores]",
    ),
)


def limits_of(options: dict[str, Any], default_timeout: float = DEFAULT_TIMEOUT) -> Limits:
    share = memory_share(options["jobs"] or usable_cores())
    return Limits(options["timeout"] or default_timeout, options["memory"] or share)


def open_pool(options: dict[str, Any]) -> Pool:
    return Pool(options["jobs"] or usable_cores())
