"""A real Dask scheduler and real workers, on loopback."""

import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest

distributed = pytest.importorskip("distributed")

# The first time that it sees the word `fatal`, it names its process and hangs.
REWRITER = """
text=$(cat)
case $text in
    *fatal*) mkdir "$0.seen" && echo $$ > "$0.tmp" && mv "$0.tmp" "$0.pid" && sleep 60;;
esac
echo "$text" | grep -v dropped
"""


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


@pytest.fixture
def dask(tmp_path_factory):
    """Start a Dask process in a folder that has none of the test's files."""
    folder = tmp_path_factory.mktemp("cluster")
    processes = []

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1"]
        command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        with (folder / f"{len(processes)}.log").open("w") as log:
            environment = os.environ | {"TMPDIR": str(folder)}
            process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        processes.append(process)
        return process

    def address():
        with suppress(OSError, ValueError):
            return json.loads((folder / "scheduler.json").read_text())["address"]

    try:
        start.scheduler = start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        start.address = wait_for(address)
        yield start
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_results_of_a_local_run(dask, case, write, cli, tmp_path):
    import psutil

    for number in range(6):
        case(f"a{number}", '#include "part.lp".\n:- p(1). % dropped' if number else "a.", "b.")
        write(f"suite/a{number}/part.lp", f"{{ p(2..{number}) }}. {{ p(1) }} :- {number} > 3.")
    write("suite/a2/case.toml", "expect.answer_sets = 5")
    case("endless", "p(0). p(X+1) :- p(X).")
    write("suite/endless/case.toml", "timeout = 1")
    case("hungry", "p(1..100000000).")
    write("suite/hungry/case.toml", "memory = 60")
    case("fatal", "{ fatal }.")
    script = write("rewriter.sh", REWRITER)
    arguments = ["test", "--folder", "suite", "--rewriter", shlex.join(["sh", str(script)])]
    arguments += ["--engine", "enumerate", "--json", "-"]
    remote = [*arguments, "--scheduler", dask.address]

    run = cli(*remote, "--scheduler-wait", "0.5")
    assert (run.returncode, "no workers" in run.stderr) == (2, True)

    workers = [dask("worker", dask.address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
    with distributed.Client(dask.address) as client:
        client.wait_for_workers(2, timeout=60)

    def start_and_hang():
        shutil.rmtree(f"{script}.seen", ignore_errors=True)
        command = [sys.executable, "-m", "newground", *remote, "--scheduler-wait", "5"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(command, cwd=tmp_path, text=True, **pipes)
        path = tmp_path / "rewriter.sh.pid"
        wait_for(lambda: path.exists() or process.poll() is not None)
        assert path.exists(), process.communicate()[1]
        pid = int(path.read_text())
        path.unlink()
        return process, {parent.pid for parent in psutil.Process(pid).parents()}

    process, ancestors = start_and_hang()
    (victim,) = (worker for worker in workers if worker.pid in ancestors)
    victim.kill()
    results = json.loads(process.communicate(timeout=60)[0])["results"]
    local = cli(*arguments)
    assert [r | {"seconds": 0} for r in results] == [r | {"seconds": 0} for r in local.results]
    assert process.returncode == local.returncode == 1
    assert {r["case"]: r["verdict"] for r in results if r["verdict"] != "equivalent"} == {
        "a2": "error",
        "a4": "different",
        "a5": "different",
        "endless": "undecided",
        "hungry": "undecided",
    }

    fuzz = ("fuzz", "--mode", "aggregates-ra", "--count", "5", "--out", "found")
    assert "5 checks" in cli(*fuzz, "--scheduler", dask.address).stdout

    remote += ["--select", "fatal"]
    process, _ = start_and_hang()
    dask.scheduler.send_signal(signal.SIGKILL)
    output, log = process.communicate(timeout=60)
    assert (process.returncode, json.loads(output)["complete"]) == (2, False)
    assert "the scheduler was lost" in log and "Traceback" not in log


def test_features_combine_on_a_cluster(dask, git, write, cli):
    """The worker has neither the files nor the repository."""
    write("lamps.lp", '#include <incmode>. #show on/1. #include "step.lp".')
    write("step.lp", "#program step(t). { on(t) }.")
    write("shop.lp", "#external rush. &diff{ x - 0 } <= 5. &diff{ x - 0 } <= 2 :- rush.")
    write("pick.lp", "{ pick(X) } :- item(X).")
    git.commit()
    write("step.lp", "#program step(t). { on(t) }. :- on(t), on(t-1).")
    write("shop.lp", "#external rush. &diff{ x - 0 } <= 5. &diff{ x - 0 } <= 1 :- rush.")
    write("sum.lp", "#external rush. &sum{ x } <= 5. &sum{ x } < 3 :- rush.")
    write("pick.lp", "{ pick(X) } :- item(X). :- pick(X), X > 2.")
    write("items.lp", "item(1). item(2). item(3).")

    def run(words):
        (result,) = cli(*words.split(), "--scheduler", dask.address, "--json", "-").results
        return result

    idle = cli("prove", "pick.lp", "pick.lp", "--scheduler", dask.address, "--scheduler-wait", 0.5)
    assert (idle.returncode, "no workers" in idle.stderr) == (2, True)
    dask("worker", dask.address, "--nthreads", "1", "--no-nanny")
    with distributed.Client(dask.address) as client:
        client.wait_for_workers(1, timeout=60)

    lamps, pick = "check main:lamps.lp lamps.lp --steps 1..3", "main:pick.lp pick.lp"
    result = run(lamps)
    assert (result["horizons"][-1], result["witness"]["atoms"]) == (2, ["on(1)", "on(2)"])
    assert run(f"{lamps} --relation refinement")["verdict"] == "holds"

    witness = run("check main:shop.lp shop.lp")["witness"]
    assert (witness["externals"], witness["values"]) == (["rush"], {"x": 2})
    assert run("check main:shop.lp sum.lp")["verdict"] == "equivalent"
    assert "shrunk from 3 to 1 statement" in run(f"check {pick} items.lp --shrink")["explanation"]

    assert run(f"prove {pick} --relation subset")["verdict"] == "holds"
    assert run(f"prove {pick}")["counterexample"] == "item(3).\n"
    assert run(f"search {pick}")["counterexample"] == "item(3).\n"


@pytest.mark.parametrize(
    ("scheme", "is_listening"), [("tcp", False), ("tcp", True), ("tpc", False)]
)
def test_a_scheduler_that_does_not_answer_is_an_error(write, cli, scheme, is_listening):
    path = write("a.lp", "a.")
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if is_listening:
            silent.listen()
        address = f"{scheme}://127.0.0.1:{silent.getsockname()[1]}"
        run = cli("check", path, path, "--scheduler", address, "--scheduler-wait", "0.5")
    assert (run.returncode, "cannot reach the scheduler" in run.stderr) == (2, True)
