"""A pytest node for each case, and an item for each of its checks."""

import os
from collections import defaultdict
from collections.abc import Generator, Iterator
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from newground.errors import NewgroundError
from newground.execute.jobs import DEFAULT_TIMEOUT, Limits, memory_share
from newground.execute.pool import Pool
from newground.options import BASE
from newground.phrases import listed
from newground.report.text import check_name, describe, for_terminal, printable, title
from newground.suite.cases import CASE_FILE
from newground.suite.plans import Batch, plan_tests
from newground.suite.runner import run_batches
from newground.suite.settings import Settings

_NOTE = "newground"
_MOST_NOTES = 20


class Suite:
    """The hooks that are active once a folder is named."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._home = config.invocation_params.dir
        self._pool = Pool(1)
        self._cases: dict[Path, list[Batch]] = defaultdict(list)
        self._selected: dict[int, list[str | None]] = defaultdict(list)
        workers = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1))
        self._limits = Limits(DEFAULT_TIMEOUT, memory_share(workers))

    def pytest_sessionstart(self) -> None:
        try:
            with chdir(self._home):
                batches = self._plan()
        except NewgroundError as error:
            raise pytest.UsageError(for_terminal(f"--newground: {error}")) from None
        for batch in batches:
            self._cases[_absolute(self._home / _path_of(batch))].append(batch)

    def _plan(self) -> list[Batch]:
        config = self._config
        base = config.inipath.parent if config.inipath else self._home
        folders = config.getoption("newground") or [
            os.path.relpath(base / name) for name in config.getini("newground")
        ]
        modes, rewriter = config.getoption("newground_mode"), config.getoption("newground_rewriter")
        if not modes and rewriter is None:
            modes = config.getini("newground_mode")
            rewriter = config.getini("newground_rewriter") or None
        given = Settings.given(
            {"base": config.getoption("newground_base") or config.getini("newground_base")}
        )
        return plan_tests(list(map(Path, folders)), modes or (), (), given, rewriter)

    def pytest_unconfigure(self) -> None:
        self._pool.close()

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> "Case | None":
        """For a case that an argument names, as when an editor runs one test again."""
        if file_path in self._cases and parent.session.isinitpath(file_path):
            return self._case(file_path, parent)
        return None

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        """The cases come from the plan, since pytest's own walk leaves out folders like `build`."""
        report = yield
        if isinstance(collector, pytest.Session):
            report.result += [self._case(path, collector) for path in self._unnamed()]
        return report

    def _unnamed(self) -> list[Path]:
        """Arguments narrow the folders of the ini file. Only a named case narrows the option's."""
        config = self._config
        if config.args_source != pytest.Config.ArgsSource.ARGS:
            return list(self._cases)
        named = {_absolute(self._home / word.partition("::")[0]) for word in config.args}
        if config.getoption("newground") and named.isdisjoint(self._cases):
            return list(self._cases)
        return [p for p in self._cases if p not in named and not named.isdisjoint(p.parents)]

    def _case(self, path: Path, parent: pytest.Collector) -> "Case":
        batches = self._cases[path]
        case = Case.from_parent(
            parent,
            path=path,
            name=printable(batches[0].case),
            nodeid=printable(os.path.relpath(path, self._config.rootpath)),
        )
        case.suite, case.batches = self, batches
        case.add_marker("newground")
        return case

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """However few checks of a case `-k` leaves, one of them reports its expectations."""
        for item in session.items:
            if isinstance(item, CheckItem):
                self._selected[id(item.batch)].append(item.mode)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        """A pass can say little. Notes travel in the reports, which xdist brings here."""
        notes = dict.fromkeys(
            str(text)
            for report in terminalreporter.getreports("passed")
            for name, text in report.user_properties
            if name == _NOTE
        )
        if notes:
            terminalreporter.section("newground")
            terminalreporter.line(for_terminal(listed(list(notes), "\n", _MOST_NOTES)))

    def run(self, batch: Batch, mode: str | None) -> list[str]:
        """What a reader should know about a check that passed."""
        alone = batch.only(mode, self._selected.get(id(batch), [mode]))
        with chdir(self._home):  # another test may have left it
            ((_, result),) = run_batches([alone], self._pool, self._limits)
            if result.missing:  # another instance of the case may have something to compare
                others = (
                    b for b in self._cases[_absolute(self._home / _path_of(batch))] if b.right
                )
                result = dict(run_batches([alone, *others], self._pool, self._limits))[0]
        if result.has_failed:
            pytest.fail(for_terminal(describe(result)), pytrace=False)
        if result.verdict == "skipped":
            raise pytest.skip.Exception(for_terminal(result.message), _use_item_location=True)
        if result.expected_difference:
            pytest.xfail(for_terminal(result.expected_difference))
        notes = [f"settings from {line}" for line in result.settings or ()]
        if result.vacuous:
            notes.append(f"{title(replace(result, mode=None))}: {result.message}")
        return [*notes, *(f"warning: {warning}" for warning in result.warnings or ())]


def _path_of(batch: Batch) -> Path:
    """The file that stands for a case: its encoding, unless that lies elsewhere or is missing."""
    if (
        file := batch.right if BASE in batch.modes else batch.left
    ) and file.path.parent == batch.folder:
        return file.path
    return batch.folder / CASE_FILE


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path))


class Case(pytest.File):
    suite: Suite
    batches: list[Batch]

    def collect(self) -> Iterator["CheckItem"]:
        for batch in self.batches:
            for mode in batch.modes:
                name = printable(check_name(mode, batch.instance))
                yield CheckItem.from_parent(
                    self, name=name, suite=self.suite, batch=batch, mode=mode
                )


class CheckItem(pytest.Item):
    def __init__(self, *, suite: Suite, batch: Batch, mode: str | None, **options: Any) -> None:
        super().__init__(**options)
        self._suite, self.batch, self.mode = suite, batch, mode

    def runtest(self) -> None:
        notes = self._suite.run(self.batch, self.mode)
        self.user_properties += ((_NOTE, printable(note)) for note in notes)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, pytest.fail.Exception):
            return excinfo.value.msg
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, printable(f"{self.batch.case} {self.name}")
