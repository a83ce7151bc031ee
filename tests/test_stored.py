"""What users stored with 0.1.0 still opens. That release wrote and ran the files in `stored/`."""

import json

from conftest import ROOT

STORED = ROOT / "tests" / "stored"
RESULTS = json.loads((STORED / "results-format-1.json").read_text())["results"]


def test_results_keep_every_value(cli):
    run = cli("report", STORED / "results-format-1.json", "--json", "-", "--html", "r.html")
    assert run.returncode == 0
    assert "in 1 there was no answer set or no atom to compare" in run.stderr
    for old, new in zip(RESULTS, run.results, strict=True):
        if old["witness"]:
            assert new["witness"].pop("externals") is None
            new["witness"] = {key: new["witness"][key] for key in old["witness"]}
        assert old == {key: new[key] for key in old}


def test_a_suite_gives_the_same_verdicts(cli):
    def verdicts(results):
        keys = ("case", "instance", "mode", "verdict", "expected_difference")
        return [[result[key] for key in keys] for result in results if result["mode"] != "auto"]

    run = cli("test", "--folder", "suite", "--json", "-", cwd=STORED)
    assert (run.returncode, verdicts(run.results)) == (0, verdicts(RESULTS))
