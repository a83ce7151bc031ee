"""The `newground` command. It imports little here, where Ctrl-C would print a traceback."""

import atexit
import gc
import sys
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> None:
    # Python's collector would take a fifth of a short command, mostly at its end.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        from newground.cli.commands import run

        run(arguments)
    except KeyboardInterrupt:
        sys.exit(130)
