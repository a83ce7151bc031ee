import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture
def write(tmp_path):
    """Write a file under the test's folder, and return its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def case(write):
    """Write a case under `suite/`, and return the suite's folder."""

    def case(name, encoding, instance=""):
        write(f"suite/{name}/instance.lp", instance)
        return write(f"suite/{name}/encoding.lp", encoding).parent.parent

    return case


@pytest.fixture
def git(tmp_path):
    """Make the test's folder a repository. `git.commit()` commits all that is in it."""

    def git(*words):
        identity = ["-c", "user.name=t", "-c", "user.email=t@example.org"]
        subprocess.run(["git", *identity, *words], cwd=tmp_path, check=True, capture_output=True)

    git("init", "-b", "main")
    git.commit = lambda: (git("add", "."), git("commit", "-m", "step"))
    return git


@pytest.fixture
def cli(tmp_path):
    """Run the command in the test's folder. With `--json -`, the run has `results` too."""

    def cli(*arguments, **options):
        command = [sys.executable, "-m", "newground", *map(str, arguments)]
        options = {"cwd": tmp_path, "timeout": 120, **options}
        run = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in run.stderr, run.stderr
        if run.stdout.startswith('{"format"'):
            run.results = json.loads(run.stdout)["results"]
        return run

    return cli
