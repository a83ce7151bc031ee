"""The README and the docs, run as they are written. docs/contributing.md has the conventions."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT
from markdown_it import MarkdownIt

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]
NOT_RUN = ("python3 -m venv", "python benchmarks/")  # .ci/run has the first; the others take long
SHOWN_ONLY = ("text", "prolog", "toml", "yaml")
TIMING = re.compile(r"\d+\.\d+ s\b")
PROGRESS = re.compile(r"(?m)^[\d,]+( of [\d,]+)? \w+ done\n")

each_page = pytest.mark.parametrize("page", PAGES)


def tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text(encoding="utf-8"))


def blocks(page, *kinds):
    return [each for each in tokens(page) if each.type == "fence" and each.info in kinds]


def commands(page):
    """Each with its output, or None if that is not shown."""
    for block in blocks(page, "sh", "console"):
        text = block.content.replace("\\\n", "")
        if block.info == "sh":
            found = [(line, None) for line in text.splitlines() if line]
        else:
            before, *sessions = re.split(r"(?m)^\$ ", text)
            assert not before
            found = [session.split("\n", 1) for session in sessions]
        yield from (each for each in found if not each[0].startswith(NOT_RUN))


def is_shown_by(output, shown):
    lines = TIMING.sub("TIME", shown).splitlines(keepends=True)
    pattern = "".join(r"(?:.*\n)*" if line == "...\n" else re.escape(line) for line in lines)
    return re.fullmatch(pattern, TIMING.sub("TIME", PROGRESS.sub("", output)))


@pytest.fixture
def run(tmp_path):
    """Run a command in a repository whose branch `main` has what the pages use."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.org"]
    for words in ("init -b main", "add .", "commit --no-gpg-sign -m examples"):
        subprocess.run([*git, *words.split()], cwd=tmp_path, check=True, capture_output=True)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "GITHUB_ACTIONS": ""}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    return lambda *words: subprocess.run(
        words, cwd=tmp_path, env=environment, timeout=120, **options
    )


@pytest.mark.parametrize("page", [page for page in PAGES if any(commands(page))])
def test_commands_do_what_is_shown(page, run):
    for command, shown in commands(page):
        done = run("bash", "-o", "pipefail", "-c", command)
        code = re.search(r"# exits (\d+)$", command)
        transcript = f"$ {command}\n{done.stdout}"
        assert done.returncode == (int(code[1]) if code else 0), transcript
        assert "Traceback" not in done.stdout, transcript
        assert shown is None or is_shown_by(done.stdout, shown), transcript


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python_gives_the_values_shown(page, run):
    code = "".join(block.content for block in blocks(page, "python"))
    code = re.sub(r"(?m)^([\w.]+)  # (.*)", lambda m: f"assert repr({m[1]}) == {m[2]!r}", code)
    done = run(sys.executable, "-c", code)
    assert done.returncode == 0, done.stdout


@each_page
def test_each_block_is_of_a_known_kind(page):
    """Or a command could escape these tests."""
    for each in tokens(page):
        if each.type in ("fence", "code_block") and not each.content.startswith(NOT_RUN):
            assert each.info in ("sh", "console", "python", *SHOWN_ONLY), each.content


@each_page
def test_listings_are_the_files_they_name(page):
    for block in blocks(page, *SHOWN_ONLY):
        if named := re.match(r"[#%] (examples/\S+)\n", block.content):
            assert block.content[named.end() :] == (ROOT / named[1]).read_text(encoding="utf-8")


def anchors(path):
    found = tokens(path)
    titles = (found[at + 1].content for at, each in enumerate(found) if each.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@each_page
def test_relative_links_resolve(page):
    inline = (child for each in tokens(page) for child in each.children or ())
    for link in (each.attrs["href"] for each in inline if each.type == "link_open"):
        if "://" not in link:
            name, _, anchor = link.partition("#")
            target = (ROOT / page).parent / name if name else ROOT / page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link
