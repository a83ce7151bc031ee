"""Watch the processes that a test has caused."""

import subprocess
import time


def eventually(condition, seconds=20):
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end
        time.sleep(0.02)
    return value


def is_gone(pid):
    """A zombie counts: in a container, nobody may be there to reap it."""
    run = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, check=False)
    return run.stdout.strip()[:1] in (b"", b"Z")


def pids_in(path):
    """Wait for the line of process ids that the process under test writes."""
    eventually(lambda: path.exists() and path.read_text().endswith("\n"))
    return list(map(int, path.read_text().split()))
