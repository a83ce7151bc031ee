"""The options that say where checks run and what they may use."""

from collections.abc import Callable
from typing import Any

import click

from newground.cli.options import F, together
from newground.run.limits import DEFAULT_TIMEOUT, Limits, memory_share, usable_cores
from newground.run.pool import Pool

_SCHEDULER_WAIT = 10.0


def timeout_option(text: str) -> Callable[[F], F]:
    kind = click.FloatRange(0, min_open=True)
    return click.option("--timeout", type=kind, metavar="SECONDS", help=text)


memory_option = click.option(
    "--memory",
    type=click.IntRange(1),
    metavar="MIB",
    help="Limit for each worker.  [default: a share of the machine]",
)
jobs_option = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1),
    metavar="N",
    help="Number of workers.  [default: the usable cores]",
)
scheduler_options = together(
    click.option(
        "--scheduler",
        metavar="ADDRESS",
        help="Run the checks on this Dask cluster. It can run code here, so it must be trusted.",
    ),
    click.option(
        "--scheduler-wait",
        type=click.FloatRange(0, 1e6, min_open=True),
        metavar="SECONDS",
        help="Give up on a scheduler that is silent or has no workers for so long.  [default: 10]",
    ),
)
worker_options = together(
    timeout_option("Limit for each check, rewriting included.  [default: 60]"),
    memory_option,
    jobs_option,
    scheduler_options,
)


def limits_of(options: dict[str, Any], default_timeout: float = DEFAULT_TIMEOUT) -> Limits:
    """On a cluster the memory stays open, and each machine fills in its own share."""
    is_local = options.get("scheduler") is None
    share = memory_share(options["jobs"] or usable_cores()) if is_local else None
    return Limits(options["timeout"] or default_timeout, options["memory"] or share)


def open_pool(options: dict[str, Any]) -> Pool:
    if options.get("scheduler") is None:
        return Pool(options["jobs"] or usable_cores(), may_fork=True)
    from newground.run.cluster import ClusterPool

    return ClusterPool(options["scheduler"], options.get("scheduler_wait") or _SCHEDULER_WAIT)
