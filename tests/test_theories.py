"""Programs for clingo-dl and clingcon."""

import json
import random
import re
import subprocess
import sys

import clingo
import pytest
from theory_pairs import GUESS, Generator, holds, models, solutions

from newground import check, rewrite
from newground.options import RELATIONS


def agrees_with_brute_force(theory, seed):
    """Whether the relation holds, which both newground and brute force must say."""
    dice = random.Random(f"{theory} {seed}")
    left, right = Generator(dice, theory).pair()
    options = {
        "relation": dice.choice(["equal"] * 3 + list(RELATIONS)),
        "costs": dice.choice(["best", "best", "optimal"]),
        "engine": dice.choice(["auto", "auto", "prove", "enumerate"]),
    }
    variables = ["x", "y"]
    if dice.random() < 0.25:
        variables, options["project"] = [], ["a/0", "c/0", *["b/0"] * ("#show b/0." in left.rules)]
        left.rules.append("c :- c."), right.rules.append("c :- c.")
    elif theory == "clingcon" and dice.random() < 0.25:
        variables = ["x"]
        left.rules.append("&show{ x }.")
    found = [solutions(theory, side, variables) for side in (left, right)]
    texts, cases = [left.text, right.text], [found]
    if "#show b/0." in left.rules and dice.random() < 0.4:
        texts = [text.replace(GUESS, "#external b.") for text in texts]
        cases = [
            [{k: cost for k, cost in side.items() if ("b" in k[0]) == value} for side in found]
            for value in (False, True)
        ]
    if theory == "dl" and dice.random() < 0.2:  # ported to the other solver
        texts[1] = texts[1].replace("&diff", "&sum")
    expected = all(holds(options["relation"], *c, options["costs"] == "optimal") for c in cases)
    result = check(*texts, **options)
    story = "\n---\n".join([f"seed {seed} {options}", *texts, result.message])
    assert result.verdict in (("equivalent", "holds") if expected else ("different",)), story
    if expected and result.satisfiable is not None:
        assert result.satisfiable == bool(found[options["relation"] == "subset"]), story
    if witness := result.witness:
        key = frozenset(witness.atoms), tuple(witness.values[name] for name in variables)
        owner, other = found if witness.only_in == "left" else found[::-1]
        assert key in owner, story
        assert key not in other or owner[key] < other[key] or options["costs"] == "optimal", story
    return expected


@pytest.mark.parametrize("theory", ["dl", "clingcon"])
def test_verdicts_are_those_of_brute_force(theory):
    outcomes = [agrees_with_brute_force(theory, seed) for seed in range(80)]
    assert 10 < sum(outcomes) < 70


ORDER = "{ first }. &diff{ a-b } <= -2 :- first. &diff{ b-a } <= -3 :- not first. #show first/0."
SMALL = "&dom{ 1..5 } = x. { big }. "
CYCLE = "&diff{ a-b } <= -1. &diff{ b-a } <= -1. "
DEFINITION = "#theory dl { t { - : 1, binary, left; - : 2, unary }; &diff/0 : t, {<=}, t, any }. "


@pytest.mark.parametrize(
    ("left", "right", "options", "verdict"),
    [
        # A false atom in a head says nothing; one in a body is the negation.
        (ORDER, ORDER + "&diff{ a-b } <= 7 :- first.", {}, "equivalent"),
        ("{ p }. &diff{ x } <= 1 :- p.", "p :- &diff{ x } <= 1.", {}, "different"),
        (":- &diff{ x } <= 1.", "&diff{ x } >= 2.", {}, "equivalent"),
        (SMALL + ":- big, &sum{ x } <= 3.", SMALL + "&dom{ 4; 5 } = x :- big.", {}, "equivalent"),
        (SMALL + "&sum{ x; x } = 4.", SMALL + "&sum{ x } = 2.", {}, "equivalent"),
        (
            SMALL + "&sum{ x } = -7/2 + 2**2 + -7\\2 + 1.",
            SMALL + "&sum{ x } = 1.",
            {},
            "equivalent",
        ),
        ("&diff{ f(1+1,-a) - (b,) } < 0.", "&diff{ f(2,-a) - (b,) } <= -1.", {}, "equivalent"),
        ('&diff{ "a b" - "ä" } < 0.', '&diff{ "a b" - "ä" } <= 0.', {}, "different"),
        # Only the theory knows that these answer sets do not exist.
        (
            ORDER + "{ p }. #show p/0. :- p.",
            ORDER + "{ p }. #show p/0. &diff{ a-b } = 0 :- p.",
            {},
            "equivalent",
        ),
        # The left side's variables are compared, as far as it shows them.
        ("&diff{ x-z } <= -2.", "&diff{ x-y } < 0. &diff{ y-z } < 0.", {}, "equivalent"),
        ("&diff{ x-y } < 0. &diff{ y-z } < 0.", "&diff{ x-z } <= -2.", {}, "different"),
        ("&diff{ x-z } <= -1.", "&diff{ x-y } < 0. &diff{ y-z } < 0.", {}, "different"),
        ("&dom{ 0; 2; 4 } = x.", "&dom{ 0..2 } = h. &sum{ 2*h } = x.", {}, "equivalent"),
        (SMALL + "&dom{ 1..2 } = y(1). &show{ x }.", SMALL, {}, "equivalent"),
        (SMALL + "&dom{ 1..2 } = y(1). &show{ x; y/1 }.", SMALL, {}, "different"),
        ("&sum{ 2*x; 3*y } <= 7.", "&sum{ 2*x; 3*y } < 7.", {}, "different"),
        ("&diff{ x } > 2.", "&diff{ s } > 1. &diff{ x-s } = 1.", {}, "equivalent"),
        (ORDER, ORDER.replace("-2", "-1"), {"project": "first/0"}, "equivalent"),
        (ORDER, ORDER + "&diff{ b-a } <= 0.", {"project": "first/0"}, "different"),
        # One side has no theory.
        ("{ first }.", ORDER, {}, "equivalent"),
        ("{ first }.", ORDER + "&diff{ b-a } <= 0.", {}, "different"),
        (ORDER, "{ first }.", {}, "different"),
        (ORDER, "{ first }.", {"project": "first/0"}, "equivalent"),
        (DEFINITION + ORDER, ORDER, {}, "equivalent"),
        (DEFINITION + ORDER, DEFINITION + ORDER.replace("-2", "-1"), {}, "different"),
        # clingcon's variables have a range.
        (
            "&diff{ 0-x } <= 0.",
            "&diff{ 0-x } <= 0. &diff{ x-0 } <= 1073741823.",
            {"theory": "clingcon"},
            "equivalent",
        ),
        ("&diff{ 0-x } <= 0.", "&diff{ 0-x } <= 0. &diff{ x-0 } <= 1000000000.", {}, "different"),
        (SMALL + "&minimize{ x }.", SMALL + "&maximize{ -x }.", {}, "equivalent"),
        (SMALL + "&minimize{ x }.", SMALL + "&minimize{ 2*x }.", {}, "different"),
        (
            SMALL + "&minimize{ x }.",
            SMALL + "&minimize{ 2*x }.",
            {"costs": "optimal"},
            "equivalent",
        ),
        (SMALL + "&minimize{ x }.", SMALL + "&maximize{ x }.", {"costs": "ignore"}, "equivalent"),
        (SMALL + "&minimize{ x }.", SMALL + ":~ &sum{ x } >= N, N = 1..5. [1,N]", {}, "equivalent"),
        (SMALL + "&minimize{ x }.", SMALL + ":~ &sum{ x } >= N, N = 1..4. [1,N]", {}, "different"),
        ("&diff{ x } <= n.", "&diff{ x } < 4.", {"constants": {"n": 3}}, "equivalent"),
        ("#external e. &diff{ x } < 1 :- e.", "#external e. &diff{ x } < 2 :- e.", {}, "different"),
        (
            "#external e. &diff{ x } < 1 :- e.",
            "#external e. &diff{ x } < 2 :- e.",
            {"externals": "declared"},
            "equivalent",
        ),
    ],
)
@pytest.mark.parametrize("engine", ["auto", "enumerate"])
def test_verdict(left, right, options, verdict, engine):
    result = check(left, right, engine=engine, **options)
    assert result.verdict == verdict, result.message


@pytest.mark.parametrize(("instant", "verdict"), [(2, "equivalent"), (3, "different")])
def test_many_constraints_that_only_the_theory_makes_redundant(instant, verdict):
    """Tasks can precede each other in a circle only if all three take no time."""
    shop = f"""task(1..{instant},0). task({instant + 1}..12,2).
        {{ first(T,U) }} :- task(T,_), task(U,_), T < U.
        before(T,U) :- first(T,U).
        before(U,T) :- task(T,_), task(U,_), T < U, not first(T,U).
        &diff{{ s(T) - s(U) }} <= -D :- before(T,U), task(T,D).
        #show first/2."""
    assert check(shop, f"{shop} :- before(T,U), before(U,V), before(V,T).").verdict == verdict


def test_witness_has_the_values_and_the_constraint_that_they_break(cli, write, tmp_path):
    write("l.lp", ORDER.replace(". ", ".\n"))
    write("r.lp", ORDER.replace("-3", "-2"))
    run = cli("check", "l.lp", "r.lp", "--json", "r.json")
    (result,) = json.loads((tmp_path / "r.json").read_text())["results"]
    values = result["witness"]["values"]
    assert (result["witness"]["atoms"], values["a"] - values["b"]) == ([], 2)
    assert "rejects it at l.lp:3   b - a <= -3" in run.stdout
    line = f"with the values: a={values['a']} b={values['b']}"
    assert line in run.stdout
    assert line in cli("report", "r.json").stdout


@pytest.mark.parametrize(("theory", "atom"), [("dl", "diff"), ("clingcon", "sum")])
def test_kept_files_replay_in_the_solver(theory, atom, cli, write, tmp_path):
    rules = f"#program step(t). {{ p(t) }}. &{atom}{{ s(t) - s(t-1) }} = t*k :- p(t)."
    start = "".join(f"&{atom}{{ s({t}) - 0 }} = {value}. " for t, value in enumerate([0, 2, 6]))
    write("l.lp", DEFINITION + start + rules)
    write("r.lp", start + rules.replace("t*k", "k"))
    arguments = ["--part", "step(1..2)", "-c", "k=2", "--keep", "kept", "--json", "-"]
    (result,) = cli("check", "l.lp", "r.lp", *arguments).results
    assert result["verdict"] == "different"
    kept = [(tmp_path / result["files"][side]).read_text() for side in ("left", "right")]
    assert [len(list(models(theory, text))) for text in kept] == [4, 2]


def test_a_pass_says_if_the_theory_accepts_no_answer_set():
    result = check("{ p }. " + CYCLE, "p. " + CYCLE)
    assert (result.verdict, result.satisfiable, result.vacuous) == ("equivalent", False, True)
    assert "unsatisfiable" in result.message
    result = check("&diff{ x } < 1.", "&diff{ x } <= 0.")
    assert (result.satisfiable, result.vacuous) == (True, False)


def test_a_pass_says_if_no_solution_was_seen():
    pigeons = """&diff{ p(P) } >= 1 :- P = 1..12. &diff{ p(P) } <= 11 :- P = 1..12.
        &diff{ p(P) - p(Q) } != 0 :- P = 1..12, Q = 1..P-1."""
    result = check(pigeons, pigeons.replace("<= 11", "< 12"))
    assert (result.verdict, result.satisfiable) == ("equivalent", None)
    assert "satisfiability is unknown" in result.message


@pytest.mark.parametrize(
    ("rule", "options", "says"),
    [
        ("&nsum{ x*y } = 2.", {}, "not linear"),
        ("&sum{ x*y } = 2.", {}, "not linear"),
        ("&sum{ x : p } = 2.", {}, "conditions that are facts"),
        ("&dom{ 2..1 } = y.", {}, "clingcon would ignore it"),
        ("&dom{ 1..n } = y.", {}, "-c n=3"),
        ("&diff{ x-y } <= n.", {}, "-c n=3"),
        ("&diff{ x+y } <= 1.", {}, "one difference"),
        ("&diff{ x-y : p } <= 1.", {}, "no condition"),
        ("&diff{ x-y } <= 7/2.", {}, "quotient"),
        ('&diff{ x-y } <= "1.5".', {}, "as a number"),
        ('&diff{ f(-"a") } <= 1.', {}, "a minus before"),
        ("&sum{ f(-#inf) } <= 1.", {}, "a minus before"),
        ("&diff{ x-y }.", {}, "needs a relation"),
        ("&diff{ x-y } <= -2000000000. &diff{ y-z } <= -2000000000.", {}, "32 bits"),
        ("&sum{ 2000000000*x } > 0.", {}, "too large"),
        ("&sum{ x } = 1/0.", {}, "no value"),
        ("&diff{ x+y } <= 1.", {"theory": "clingcon"}, "u-v"),
        ("&diff{ x-y } >= 1.", {"theory": "clingcon"}, "unexpected operator"),
        ("&sum{ x } = 1.", {"theory": "dl"}, "--theory clingcon"),
        ("&minimize{ x }. :~ p. [1]", {}, "--ignore-costs"),
        ("&diff{ X-y } <= 1.", {}, "unsafe"),
        ("&tel{ p }.", {}, "plain rules"),
    ],
)
def test_refusal_names_the_line(rule, options, says):
    program = f"{{ p }}. &diff{{ u-v }} <= 1.\n{rule}\n&diff{{ v-u }} <= 1."
    result = check(program, program, **options)
    assert (result.verdict, result.location) == ("error", "left:2"), result.message
    assert says in result.message


@pytest.mark.parametrize(
    ("left", "right", "says"),
    [
        ("&diff{ x } <= n.", "&diff{ x } <= n.", "-c n=3"),
        (DEFINITION + ORDER, ORDER, "definition is not used"),
        (ORDER, ORDER + "&diff{ c-a } = 1.", "not compared, since left does not show them: c"),
        (SMALL, SMALL + "&show{ }.", "its &show hides these"),
    ],
)
def test_warning(left, right, says):
    result = check(left, right)
    assert result
    assert says in "\n".join(result.warnings)


def test_incremental_sides_need_their_horizons():
    left = "#include <incmode>. #program step(t). "
    left += "&diff{ s(t-1)-s(t) } <= -t. p(t) :- &diff{ s(0) } > 1."
    single = "&diff{ s(T-1)-s(T) } <= -T :- T = 1..h. p(1..h) :- &diff{ s(0) } >= 2. query(h)."
    assert check(left, single, steps="1..3", horizon="h")
    result = check(left, left.replace("<= -t", "<= -1"), steps="0..3")
    assert result.message.startswith("at horizon 2: right has")
    assert "--steps" in check(left, left).message


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)


def test_a_missing_extra_names_the_command_and_rewrite_needs_none():
    run = run_python(
        "import sys, newground; sys.modules['clingodl'] = None\n"
        f"print(newground.check({ORDER!r}, 'a.').message, newground.rewrite({ORDER!r}))"
    )
    assert run.stdout.startswith("left:1: these theory atoms need clingo-dl")
    assert "pip install '.[theories]'" in run.stdout
    assert "&diff" in run.stdout


def test_plain_programs_import_nothing_for_theories():
    run = run_python("import sys, newground; newground.check('a.', '{ a }.'); print(*sys.modules)")
    assert not re.findall(r"clingodl|clingcon|newground\S*(?:theor|linear)", run.stdout)


GRAPH = """{ e(X,Y) } :- n(X), n(Y), X < Y.
:- e(X,Y), e(Y,Z), e(X,Z).
&dom{ 0..1 } = v(X) :- n(X).
&distinct{ v(X); v(Y) } :- e(X,Y).
high(X) :- &sum{ v(X) } > 0, n(X).
two(X,Y) :- high(X), high(Y), n(Z), X < Y, Y < Z.
many :- #count{ X : high(X) } >= 2.
:- many, not two(1,2).
&minimize{ -v(X) : n(X) }.
"""


def test_the_built_in_modes_keep_the_solutions(cli, case):
    results = cli("test", "--folder", case("c", GRAPH, "n(1..3)."), "--json", "-").results
    assert any(result["rewritten"] for result in results)
    for result in results:
        is_ground = result["mode"].startswith("fully")
        assert result["verdict"] == ("skipped" if is_ground else "equivalent"), result["message"]


def test_rewrite_keeps_the_atoms_of_any_theory():
    grammar = """#theory t { t { - : 3, unary; * : 2, binary, left; + : 1, binary, left };
        &a/0 : t, {>>}, t, any; &b/1 : t, any }."""
    program = """{ p(1..2) }. #const k=3.
        &a{ X,"{" : p(X), X > 0; [1,k],{ c },f(-1*(2+3)),(1,),(); : p(1) } >> -k :- not &b(k){ }."""

    def ground_atoms(text):
        control = clingo.Control()
        control.add(grammar + text)
        control.ground()
        return sorted(map(str, control.theory_atoms))

    assert ground_atoms(rewrite(program)) == ground_atoms(program) != []


def test_expectations_count_only_what_the_theory_accepts(cli, case, write):
    folder = case("c", SMALL + "{ p }. &sum{ x } > 5 :- p. &sum{ x } > 2 :- big. &maximize{ x }.")
    write("suite/c/never.lp", ":- big, &sum{ x } < 3.")
    expected = "answer_sets = 2\nin_none = ['p']\noptimum = [-5]\nproperties = 'never.lp'"
    write("suite/c/case.toml", f"modes = []\ntheory = 'clingcon'\n[expect]\n{expected}")
    assert cli("test", "--folder", folder).returncode == 0
    write("suite/c/never.lp", ":- big, &sum{ x } < 4.")
    assert "violates" in cli("test", "--folder", folder).stdout


def test_shrinking_keeps_the_facts_that_the_theory_needs(cli, write):
    write("l.lp", "&diff{ s(T) } >= D :- task(T,D).")
    write("r.lp", "&diff{ s(T) } >= D :- task(T,D), D < 3.")
    write("i.lp", "task(a,1). task(b,3). task(c,2).")
    shrunk = cli("check", "l.lp", "r.lp", "i.lp", "--shrink").stdout.partition("i.lp, shrunk:")[2]
    assert shrunk.count("task(") == 1
    assert ",3)" in shrunk


@pytest.mark.parametrize("command", ["search", "prove"])
def test_commands_on_all_instances_refuse_theories(command, cli, write):
    run = cli(command, write("l.lp", ORDER + ":- p(1)."), "l.lp", "--input", "p/1")
    assert run.returncode == 2
    assert re.search(r"l\.lp:1: theory atoms", run.stdout + run.stderr)


@pytest.mark.parametrize("command", ["profile", "mutate"])
def test_commands_that_refuse_theories(command, cli, case):
    run = cli(command, "--folder", case("c", ORDER))
    assert run.returncode == 2
    assert re.search(r"encoding\.lp:1: .*theory atoms", run.stdout + run.stderr)
