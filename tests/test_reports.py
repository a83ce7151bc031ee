import json
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest

from newground.errors import NewgroundError
from newground.report.github import annotations, job_summary
from newground.report.json_format import read_json, to_json
from newground.report.junit import to_junit
from newground.report.merging import merge
from newground.report.text import for_terminal
from newground.results import VERDICTS, Kept, Result, Shard, Witness

ROOT = Path(__file__).parent.parent
ODD = '<b>&"]]>\x1b[0m\uffff```\n::warning::%0A'


def without_times(results):
    return [{**result, "seconds": 0} for result in results]


def test_three_shards_equal_one_run(case, write, cli):
    for number in range(4):
        case(f"case{number}", f"{{ p(1..{number}) }}.")
    case("broken", "p(")
    write("suite/case2/case.toml", "against = 'new.lp'\nexpect.answer_sets = 4")
    write("suite/case2/new.lp", "p(1..2).")
    modes = ("--mode", "aggregates-ra", "--mode", "rewriting-tight", "--engine", "enumerate")
    arguments = ("test", "--folder", "suite", "-j", "1", *modes)
    whole = cli(*arguments, "--json", "-")
    for number in (1, 2, 3):
        cli(*arguments, "--shard", f"{number}/3", "--json", f"shards/{4 - number}.json")
    merged = cli("report", "shards", "--json", "-")
    assert without_times(merged.results) == without_times(whole.results)
    assert merged.returncode == whole.returncode == 1

    write("suite/case0/instance.lp", "changed.")
    cli(*arguments, "--shard", "1/3", "--json", "shards/3.json")
    run = cli("report", "shards")
    assert (run.returncode, "not of the same run" in run.stderr) == (2, True)


def test_an_empty_shard_merges(write, cli):
    files = write("a.lp", "a."), write("b.lp", "a.")
    runs = [cli("check", *files, "--shard", f"{n}/2", "--json", f"{n}.json") for n in (1, 2)]
    assert [run.returncode for run in runs] == [0, 2]
    assert cli("report", "1.json", "2.json").returncode == 0
    assert cli("report", "1.json").returncode == 2
    assert cli("check", *files, "--shard", "0/2").returncode == 2


@pytest.fixture
def shard(write):
    def shard(number, count=2, plan="x", is_complete=True, results=1):
        part = Shard(number, count, plan, count, [number - 1]) if number else None
        found = [Result(verdict="equivalent", message="")] * results
        return read_json(write(f"{number}.json", "".join(to_json(found, is_complete, part))))

    return shard


@pytest.mark.parametrize(
    ("second", "words"),
    [
        (None, "missing shard: 2/2"),
        ({"number": 1}, "given twice"),
        ({"number": 2, "plan": "y"}, "not of the same run"),
        ({"number": 2, "count": 3}, "not of the same run"),
        ({"number": 2, "is_complete": False}, "shard 2/2 was interrupted"),
        ({"number": 2, "results": 0}, "1 checks, but 0 results"),
        ({"number": None}, "a whole run"),
    ],
)
def test_merging_refuses(shard, second, words):
    with pytest.raises(NewgroundError, match=words):
        merge([shard(1), *([shard(**second)] if second else [])])


def test_json_round_trip(write):
    result = Result(
        verdict="different",
        message=ODD,
        witness=Witness("left", ["p"], {"left": [[0, 1]], "right": []}),
        kept=[Kept("a.lp:1", "why")],
        answer_sets={"left": 1, "right": None},
    )
    assert read_json(write("r.json", "".join(to_json([result], True)))).results == [result]


def test_a_minimal_file_is_enough(write, cli):
    results = [{"verdict": "undecided", "seconds": None, "new": 1}, {"verdict": "equivalent"}]
    path = write("r.json", json.dumps({"format": 1, "results": results}))
    assert cli("report", path, "--html", "r.html", "--junit", "r.xml").returncode == 3
    assert cli("report", write("r.json", '{"format": 1, "results": []}')).returncode == 2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"format": 1,\n"results": [', r"r.json:2: not valid JSON"),
        ("[]", "not results"),
        ('{"format": 2, "results": []}', "format is 2"),
        ('{"format": 1, "results": [{}]}', r"results\[0\].verdict is missing"),
        ('{"format": 1, "results": [{"verdict": "fine"}]}', 'verdict cannot be "fine"'),
        ('{"format": 1, "results": [{"verdict": "error", "kept": [3]}]}', r"kept\[0\] cannot be"),
    ],
)
def test_bad_results_are_refused(write, text, words):
    with pytest.raises(NewgroundError, match=words):
        read_json(write("r.json", text))


def test_junit():
    results = [Result(case=ODD, instance=ODD, verdict=v, message=ODD) for v in VERDICTS]
    suite = ElementTree.fromstring("".join(to_junit(results, True)))[0]
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == list("7121")
    tags = [[child.tag for child in test] for test in suite]
    assert tags == [[], [], [], ["failure"], ["error"], ["error"], ["skipped"]]
    assert '<b>&"]]>' in suite[3][0].text
    assert ElementTree.fromstring("".join(to_junit([], False))).get("errors") == "1"


def test_text_stays_text_on_github(monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    results = [Result(case=ODD, verdict="error", message=ODD, location="a,b:c.lp:3")]
    (line,) = annotations(results)
    assert line.startswith("::error file=a%2Cb%3Ac.lp,line=3,title=") and "\n" not in line
    assert "%250A" in line
    assert job_summary(results, True).count("\n````") == 2
    assert for_terminal("a\n  ::error::x ##[error]") == "a\n  :\\:error::x ##\\[error]"


def test_completion(cli):
    assert "_NEWGROUND_COMPLETE=fish_complete" in cli("completion", "fish").stdout
    words = {"COMP_WORDS": "newground test --mode aggregates-rs-", "COMP_CWORD": "3"}
    run = cli(env=os.environ | words | {"_NEWGROUND_COMPLETE": "bash_complete"})
    assert run.stdout.split() == ["plain,aggregates-rs-plus", "plain,aggregates-rs-star"]
