"""`--part` through every feature."""

from pathlib import Path

import pytest
from plain_clingo import shown

import newground

STEPS = """#const h=2. p(0).
#program step(t).
{ p(t) } :- p(t-1). t :- p(t), t > 1. q(-t,"t"). #heuristic p(t). [t,true]
#program check(t). :- not p(t-1).
"""
BY_HAND = 'p(0). p(1). { p(2) }. t :- p(2). q(-1,"t"). q(-2,"t").'
PARTS = ["step(1..h)", "check(h)"]
OPTIONS = [word for part in PARTS for word in ("--part", part)]


def test_rewritten_text_needs_only_plain_clingo(cli, write):
    assert shown(newground.rewrite(STEPS, parts=PARTS), "--project") == shown(BY_HAND)
    run = cli("rewrite", write("steps.lp", STEPS), *OPTIONS)
    assert shown(run.stdout, "--project") == shown(BY_HAND)
    assert "#heuristic p(2)" in run.stdout


def test_kept_files_need_only_plain_clingo(cli, write, tmp_path):
    path = write("steps.lp", STEPS.replace("h=2", "h=5"))
    run = cli("check", path, path, *OPTIONS, "-c", "h=2", "--keep", "kept", "--json", "-")
    (result,) = run.results
    assert not result["warnings"]
    for file in result["files"].values():
        assert shown((tmp_path / file).read_text(), "--project") == shown(BY_HAND)


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ("step(t)", "t is the part's own parameter"),
        ("step(1..n)", "n has no value"),
        ("stp(1..h)", "--part names stp/1"),
    ],
)
def test_a_slip_in_a_part_is_named(part, cause):
    result = newground.check(STEPS, STEPS, parts=[part, "check(h)"])
    assert result.verdict == "error"
    assert cause in result.message


def test_a_shrunk_case_carries_its_settings(cli, case, write, tmp_path):
    case("steps", STEPS)
    write("suite/steps/wrong.lp", STEPS + ":- p(t).")
    settings = f"against = 'wrong.lp'\nparts = {PARTS}\nconstants.h = 3\ncosts = 'ignore'"
    write("suite/steps/case.toml", settings)
    assert cli("shrink", "suite", "--out", "out").returncode == 1
    (folder,) = Path(tmp_path, "out").iterdir()
    assert 'constants.h = "3"' in (folder / "case.toml").read_text()
    assert cli("test", "--folder", folder).returncode == 1
