"""The steps of action.yml, run by bash as GitHub runs them."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ACTION = yaml.safe_load((Path(__file__).parent.parent / "action.yml").read_text())
SCRIPTS = {step.get("name"): step.get("run") for step in ACTION["runs"]["steps"]}


@pytest.fixture
def step(write, tmp_path):
    python = write("newground/bin/python", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"')
    python.chmod(0o755)
    runner = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_WORKSPACE": str(tmp_path),
        "GITHUB_STEP_SUMMARY": str(write("summary.md", "before\n")),
        "RUNNER_TEMP": str(tmp_path),
    }

    def run(name, folder, **environment):
        return subprocess.run(
            ["bash", "-ec", SCRIPTS[name]],
            cwd=tmp_path / folder,
            env=os.environ | runner | environment,
            capture_output=True,
            text=True,
        )

    return run


def test_the_failing_line_is_annotated(step, write, tmp_path):
    write("in here/old.lp", "{ a; b }.")
    write("in here/$(new).lp", "{ a; b }.\n:- a, b.")
    arguments = "'old.lp'\n$(new).lp"
    run = step("Run newground", "in here", COMMAND="check", ARGUMENTS=arguments, SHARD="1/1")
    assert run.returncode == 1, run.stderr
    assert "\n::error file=in here/$(new).lp,line=2,title=different" in run.stdout
    summary = (tmp_path / "summary.md").read_text()
    assert summary.startswith("before\n\n### newground: 1 check: 1 different")


@pytest.fixture
def pull_request(write, tmp_path):
    """A shallow clone in `clone`, whose last commit adds a constraint. Gives the base commit."""

    def git(*words):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *words]
        return subprocess.check_output(command, cwd=tmp_path / "origin", text=True).strip()

    write("origin/cases/pick/encoding.lp", "{ a(X) } :- d(X).\n")
    write("origin/cases/pick/instance.lp", "d(1..2).\n")
    git("init", "-q", "-b", "main")
    git("add", ".")
    git("commit", "-qm", "base")
    git("checkout", "-qb", "change")
    write("origin/cases/pick/encoding.lp", "{ a(X) } :- d(X).\n:- a(X), a(Y), X < Y.\n")
    git("commit", "-qam", "change")
    git("clone", "-q", "--depth=1", (tmp_path / "origin").as_uri(), "../clone")
    return git("rev-parse", "main")


@pytest.mark.parametrize("base", ["auto", "main"])
@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        ("test", "--folder cases"),
        ("check", "base:cases/pick/encoding.lp cases/pick/encoding.lp cases/pick/instance.lp"),
        ("prove", "base:cases/pick/encoding.lp cases/pick/encoding.lp"),
    ],
)
def test_a_pull_request_is_checked_against_its_base(step, pull_request, base, command, arguments):
    fetch = step("Fetch the base", "clone", BASE=base, EVENT_BASE=pull_request)
    assert fetch.returncode == 0, fetch.stderr
    with_base = "yes" if command == "test" else ""
    run = step("Run newground", "clone", COMMAND=command, ARGUMENTS=arguments, WITH_BASE=with_base)
    assert run.returncode == 1, run.stderr
    assert "\n::error file=clone/cases/pick/encoding.lp,line=2,title=different" in run.stdout


@pytest.mark.parametrize("before", ["", "0" * 40])
def test_an_event_with_no_base_is_an_error(step, pull_request, before):
    fetch = step("Fetch the base", "clone", BASE="auto", EVENT_BASE=before)
    assert fetch.returncode == 2 and "this event has no base" in fetch.stderr
