"""The bundled cases without a marker are dense enough for the automatic choice."""

import pytest
from conftest import ROOT
from plain_clingo import ground_rules, shown

import newground


@pytest.mark.parametrize("number", range(700, 711))
def test_the_default_rewriting_decouples_the_case_and_is_exact(number):
    folder = ROOT / "regression_tests" / "newground_tests" / f"{number}_test"
    text = "".join(path.read_text() for path in sorted(folder.glob("*.lp")))
    rewritten = newground.rewrite(text)
    assert "#program" not in text
    assert "_ng_sat" in rewritten
    assert ground_rules(rewritten) < ground_rules(text)
    assert shown(rewritten, "--project") == shown(text)
