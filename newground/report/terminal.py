"""Show a run as it goes: a progress bar on a terminal, and plain lines anywhere else."""

import os
import sys
import time
from typing import TYPE_CHECKING, Self, TextIO

from newground.phrases import counted
from newground.processes import discard
from newground.report.text import describe, for_terminal, title
from newground.results import PASSES, Result, Stage

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BETWEEN_LINES = 5.0
_SECONDS_BEFORE_BAR = 0.5
_MAX_WARNINGS = 12
_COLOURS = {**dict.fromkeys(PASSES, 32), "different": 31, "error": 31, "undecided": 33}


class Terminal:
    """Text goes to `stream`; progress and warnings go to standard error."""

    def __init__(
        self,
        total: int | None,
        stream: TextIO | None = None,
        unit: str = "checks",
        show_warnings: bool = True,
    ) -> None:
        self._stream = stream or sys.stdout
        self._total, self._unit = total, unit
        self._show_warnings = show_warnings
        self._done = 0
        self._is_live = False
        self._last_line = time.monotonic()
        self._bar: Progress | None = None
        self._warnings: set[str] = set()
        self._settings: set[str] = set()
        self._last_error: tuple[str | None, str | None, str] | None = None

    def __enter__(self) -> Self:
        self._is_live = sys.stderr.isatty() and not os.environ.get("CI")
        if self._total != 1:
            self._start_bar()
        return self

    def _start_bar(self) -> None:
        if self._is_live and self._bar is None:
            from rich import console, progress

            self._bar = progress.Progress(
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
                self._unit,
                progress.TimeElapsedColumn(),
                progress.TextColumn("{task.description}", markup=False),
                console=console.Console(stderr=True),
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._bar.add_task("", total=self._total)
            self._bar.start()

    def show_stage(self, event: object) -> None:
        """A single check gets a bar only once it turns out to be long."""
        if self._is_live and isinstance(event, Stage):
            if self._bar is None and time.monotonic() - self._last_line < _SECONDS_BEFORE_BAR:
                return
            self._start_bar()
            assert self._bar is not None
            share = f" {event.done:,}/{event.total:,}" if event.total else ""
            self._bar.update(self._bar.task_ids[0], description=event.name + share)

    def __exit__(self, *_: object) -> None:
        self._is_live = False
        if self._bar is not None:
            self._bar.stop()
            self._bar = None
        if (hidden := len(self._warnings) - _MAX_WARNINGS) > 0:
            self.say(f"and {counted(hidden, 'more warning')}", sys.stderr)

    def say(self, text: str, stream: TextIO | None = None) -> None:
        """Print text that may be a user's."""
        stream = stream or self._stream
        text = for_terminal(text)
        word = text.partition("  ")[0]
        if word in _COLOURS and stream.isatty() and not os.environ.get("NO_COLOR"):
            text = f"\x1b[1;{_COLOURS[word]}m{word}\x1b[0m{text[len(word) :]}"
        self.write(text, stream)

    def write(self, text: str, stream: TextIO | None = None) -> None:
        """Print as is. A reader that has gone away does not end the run or change its exit code."""
        stream = stream or self._stream
        if self._bar is not None:
            self._bar.stop()
        try:
            print(text, file=stream, flush=True)
        except OSError as error:
            discard(stream)
            if not isinstance(error, BrokenPipeError):
                self.say(f"warning: cannot write the output: {error.strerror}", sys.stderr)
        if self._bar is not None:
            self._bar.start()

    def advance(self, steps: int = 1) -> None:
        self._done += steps
        if self._bar is not None:
            self._bar.advance(self._bar.task_ids[0], steps)
        elif (
            self._done not in (0, self._total)
            and time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES
        ):
            self._last_line = time.monotonic()
            total = f" of {self._total:,}" if self._total else ""
            self.say(f"{self._done:,}{total} {self._unit} done", sys.stderr)

    def show(self, result: Result, even_if_passed: bool = False) -> None:
        """Print a failure in full, and each warning and setting once."""
        is_wanted = self._show_warnings or result.has_failed
        for line in (result.settings or ()) if is_wanted else ():
            if line not in self._settings:
                self._settings.add(line)
                self.say(f"settings from {line}")
        for warning in (result.warnings or ()) if is_wanted else ():
            if warning not in self._warnings:
                self._warnings.add(warning)
                if len(self._warnings) <= _MAX_WARNINGS:
                    self.say(f"warning: {warning}", sys.stderr)
        error = (
            (result.case, result.instance, result.message) if result.verdict == "error" else None
        )
        if error is not None and error == self._last_error:
            self.say(f"error  {title(result)}: the same")
        elif even_if_passed or result.has_failed:
            self.say(describe(result))
        self._last_error = error
