import csv
import io

import pytest

from newground.execute.jobs import Failure
from newground.explore.profile.measuring import Measures, Row
from newground.explore.profile.tables import as_csv


def rows_in(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_sweep_of_a_bundled_case(cli):
    run = cli("profile", "--select", "triangle", "--sweep", "n=3,20", "--csv", "-")
    assert run.returncode == 0
    rows = {(row["value"], row["mode"]): row for row in rows_in(run.stdout)}
    assert list(rows) == [("3", "clingo"), ("3", "auto"), ("20", "clingo"), ("20", "auto")]
    assert {row["status"] for row in rows.values()} == {"satisfiable"}
    sizes = {key: int(row["ground_bytes"]) for key, row in rows.items()}
    assert sizes["3", "clingo"] < sizes["20", "auto"] < sizes["20", "clingo"]
    assert rows["3", "clingo"]["rewrite_seconds"] == ""
    for column in ("rewrite_seconds", "ground_seconds", "solve_seconds", "peak_mib"):
        assert float(rows["3", "auto"][column]) > 0
    assert "peak MiB" in run.stderr


def test_failures_mark_their_rows(cli, case):
    case("cycle", "a :- b. b :- a.", ":- not a.")
    case("endless", "n(X+1) :- n(X).", "n(0).")
    run = cli("profile", "--folder=suite", "--mode=rewriting-tight", "--memory=30", "--csv=-")
    assert run.returncode == 3
    rows = rows_in(run.stdout)
    assert [row["status"] for row in rows[:3]] == ["unsatisfiable", "skipped", "limit in ground"]
    assert "--memory" in rows[2]["message"]


def test_text_stays_text():
    row = Row("=cmd()", 'a,"b".lp', "-3", "clingo", failure=Failure("error", "@x\ny"))
    (cells,) = rows_in(as_csv([row], "n"))
    assert (cells["case"], cells["instance"], cells["value"]) == ("'=cmd()", 'a,"b".lp', "-3")
    assert cells["message"] == "'@x\ny"


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("value", ["10", None])
def test_plot(value):
    pytest.importorskip("matplotlib")
    from newground.explore.profile.plot import draw

    rows = [
        Row("$x_{$", "i.lp", value, "clingo", failure=Failure("undecided", "limit")),
        Row("$x_{$", "i.lp", value, "auto", Measures(0.1, 0.2, 0.3, 4000, 30.0, True)),
    ]
    assert draw(rows, value and "n", "png").startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--sweep", "n"], "NAME=VALUE"),
        (["--sweep", "m=1"], "has no constant m"),
        (["--plot", "p.txt"], ".png"),
    ],
)
def test_bad_usage(cli, options, cause):
    run = cli("profile", "--select", "triangle", *options)
    assert run.returncode == 2
    assert cause in run.stdout + run.stderr
