"""Whatever happens to a run, there is no wrong verdict, lost result, traceback or stray process."""

import json
import os
import random
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from processes import eventually, pids_in

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and /dev/full")

HANGS = (
    "#script (python)\nimport os, pathlib, time\n"
    "pathlib.Path('pids').write_text(f'{os.getpid()}\\n')\ntime.sleep(60)\n#end.\n"
)
FAULTY = ("--rewriter", "sed s/>=/>/")


def processes_in(folder):
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with suppress(OSError):
            found += [link.parent.name] * (link.readlink() == folder)
    return found


@pytest.fixture
def start(tmp_path):
    """Start the command with buffered output. At the end, nothing of it may be left."""
    (tmp_path / "tmp").mkdir()
    environment = {**os.environ, "TMPDIR": str(tmp_path / "tmp"), "PYTHONUNBUFFERED": ""}
    started = []

    def start(*arguments, before=lambda: None, **streams):
        def prepare():
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            before()

        process = subprocess.Popen(
            [sys.executable, "-m", "newground", *map(str, arguments)],
            cwd=tmp_path,
            env=environment,
            encoding="utf-8",
            preexec_fn=prepare,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams},
        )
        started.append(process)
        return process

    yield start
    for process in started:
        process.kill()
        process.wait()
    eventually(lambda: not processes_in(tmp_path) and not any((tmp_path / "tmp").iterdir()))


def finish(process):
    output, errors = process.communicate(timeout=60)
    assert "Traceback" not in (errors or "")
    return process.returncode, output, errors


@pytest.fixture
def suite(case):
    """The verdicts under `FAULTY`."""
    for number in range(20):
        case(f"{number:02}", f"{{ p(1..3) }}. q :- p(X), X {'>=' if number % 2 else '<'} 2.")
    return ["equivalent", "different"] * 10


def verdicts(text):
    return [result["verdict"] for result in json.loads(text)["results"]]


def test_killed_workers_change_no_verdict(start, suite):
    process = start("test", "--folder", "suite", *FAULTY, "-j2", "--json", "-")
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    eventually(lambda: children.read_text() or process.poll() is not None)
    chance = random.Random(0)
    for _ in range(8):
        with suppress(OSError, IndexError):
            os.kill(int(chance.choice(children.read_text().split())), signal.SIGKILL)
        time.sleep(chance.uniform(0, 0.1))
    code, output, _ = finish(process)
    for result, right in zip(json.loads(output)["results"], suite, strict=True):
        assert result["verdict"] == right or "the worker was killed" in result["message"]
    assert code == (1 if "different" in verdicts(output) else 2)


def test_two_suites_at_once_write_one_whole_report(start, suite, tmp_path):
    words = ("test", "--folder", "suite", *FAULTY, "-j1", "--json", "r.json", "--keep", "kept")
    assert [finish(process)[0] for process in [start(*words), start(*words)]] == [1, 1]
    assert verdicts((tmp_path / "r.json").read_text()) == suite


def test_a_report_on_a_full_disk_fails_the_run_and_spares_the_others(start, write, tmp_path):
    path = write("a.lp", "a.")
    code, _, errors = finish(start("check", path, path, "--json", "/dev/full", "--html", "r.html"))
    assert (code, "No space left" in errors) == (2, True)
    assert (tmp_path / "r.html").exists()


def test_results_outlive_a_full_temporary_disk_and_so_does_the_old_report(start, suite, write):
    old = write("r.xml", "old")
    words = ("test", "--folder", "suite", *FAULTY, "-j1", "--json", "-", "--junit", old)
    process = start(*words, before=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000)))
    code, output, errors = finish(process)
    assert (code, verdicts(output), old.read_text()) == (2, suite, "old")
    assert "r.xml: cannot write the report" in errors
    assert not list(old.parent.glob(".newground*"))


@pytest.mark.parametrize(
    ("command", "codes"),
    [
        ("check a.lp b.lp --json r.json", {"pipe": 1, "full": 1, "closed": 1}),
        ("check a.lp a.lp --json -", {"pipe": 0, "full": 2, "closed": 0}),
        ("rewrite a.lp", {"pipe": 0, "full": 2, "closed": 0}),
        ("rewrite missing.lp", {"pipe": 2, "full": 2}),
        ("no-such-command", {"pipe": 2, "full": 2}),
        ("--help", {"pipe": 141, "full": 2}),
    ],
)
def test_output_that_cannot_be_written_never_passes_for_a_difference(
    start, write, tmp_path, command, codes
):
    write("a.lp", "a.")
    write("b.lp", "{ a }.")
    reader, pipe = os.pipe()
    os.close(reader)
    full = os.open("/dev/full", os.O_WRONLY)
    ways = {
        "pipe": {"stdout": pipe, "stderr": pipe},
        "full": {"stdout": full, "stderr": full},
        "closed": {"before": lambda: os.closerange(0, 3)},
    }
    for way, code in codes.items():
        assert finish(start(*command.split(), **ways[way]))[0] == code, way
        if "r.json" in command:
            assert verdicts((tmp_path / "r.json").read_text()) == ["different"]
            (tmp_path / "r.json").unlink()
    os.close(pipe)
    os.close(full)


def test_notes_that_nobody_reads_do_not_cost_the_rewriting(start, write):
    reader, pipe = os.pipe()
    os.close(reader)
    path = write("a.lp", "{ p(1..2) }. q(X) :- p(X).")
    code, output, _ = finish(start("rewrite", path, "--explain", stderr=pipe))
    os.close(pipe)
    assert (code, "q(X)" in output) == (0, True)


@pytest.mark.parametrize(
    "command",
    [
        "search suite/c/encoding.lp suite/c/encoding.lp --input b/0",
        "shrink suite --out out -j1",
        "mutate --folder suite -j1",
        "profile --folder suite",
    ],
)
def test_each_command_can_be_interrupted_at_work(start, case, tmp_path, command):
    case("c", f"{HANGS} a :- b.", "b.")
    process = start(*command.split(), "--allow-scripts")
    pids_in(tmp_path / "pids")
    process.send_signal(signal.SIGINT)
    assert finish(process)[0] == 130


def test_an_interrupt_while_the_command_loads(cli, write):
    write("click.py", "raise KeyboardInterrupt")
    assert cli("--help").returncode == 130


def test_an_interrupt_while_reports_are_written_costs_none(start, write, tmp_path):
    path = write("a.lp", "a.")
    os.mkfifo(tmp_path / "r.json")
    process = start("check", path, path, path, path, "-j1", "--json", "r.json")
    assert any(line.startswith("2 checks") for line in process.stdout)
    process.send_signal(signal.SIGINT)
    assert verdicts((tmp_path / "r.json").read_text()) == ["equivalent"] * 2
    assert finish(process)[0] == 0
