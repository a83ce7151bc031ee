"""Small model-written inputs with their right outcomes, each run through a shell.

A trial writes its `files` over the `common` ones, and runs `setup` and then `run`. The exit code
must be in `exit`, the output must match `says` and not `never_says`, and no file may change.
"""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest


def trials():
    for path in sorted(Path(__file__).with_name("trials").glob("*.toml")):
        tables = tomllib.loads(path.read_text())
        common = tables.pop("common", {})
        for name, trial in tables.items():
            yield pytest.param(trial, common | trial.get("files", {}), id=f"{path.stem}:{name}")


@pytest.mark.parametrize(("trial", "files"), list(trials()))
def test_trial(trial, files, write, tmp_path):
    def shell(command):
        return subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=tmp_path,
            env={**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=120,
        )

    for name, text in files.items():
        write(name, f"{text}\n")
    shell(trial.get("setup", ":")).check_returncode()
    before = {
        p: p.read_bytes() for p in tmp_path.rglob("*") if p.is_file() and ".git" not in p.parts
    }
    run = shell(trial["run"])
    assert not re.search("Traceback|No such (option|command)", run.stdout), run.stdout
    assert run.returncode in trial["exit"], run.stdout
    assert re.search(trial.get("says", ""), run.stdout, re.M), run.stdout
    assert not re.search(trial.get("never_says", "(?!)"), run.stdout, re.M), run.stdout
    assert before == {path: path.read_bytes() for path in before}
