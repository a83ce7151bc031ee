"""Everyday edits of programs that have too many answer sets to list, and what a check then says."""

from dataclasses import replace
from random import Random

import pytest
from plain_clingo import shown
from random_pairs import ground_pair
from test_proof_steps import outcome_of, plant

import newground
from newground.equivalence import Budget, Memory, Proved, compare
from newground.equivalence.proof import counting, windows
from newground.equivalence.proof.circuit import Circuit
from newground.equivalence.proof.counting import pigeonhole
from newground.equivalence.proof.miter import Miter
from newground.equivalence.proof.namesakes import Namesakes, Side
from newground.equivalence.verdicts import SEARCHING
from newground.solver.solving import Task

# No plan is easy to find, so a proof must do without an answer set.
PLAN = r"""
time(1..12). spot(0..11). hop(X,(X*5+D)\12) :- spot(X), D = 1..3.
{ act(T) } :- time(T).
1 { jump(X,Y,T) : hop(X,Y); rest(T) } 1 :- act(T).
on(0,0).
on(Y,T) :- jump(X,Y,T).
gone(X,T) :- jump(X,Y,T).
on(X,T) :- on(X,T-1), time(T), not gone(X,T).
:- jump(X,Y,T), not on(X,T-1).
lit(X,T) :- on(X,T).
lit(Y,T) :- lit(X,T), hop(X,Y), wire(X,Y).
{ wire(X,Y) } :- hop(X,Y).
:- spot(X), not lit(X,12).
:~ jump(X,Y,T). [Y,T]
{ hole(1..11,1..10) }. :- B = 1..11, not hole(B,_). :- hole(A,H), hole(B,H), A < B.
#show jump/3. #show wire/2.
"""
EDITS = {
    "a helper": ("gone(X,T) :- jump(X,Y,T).", "by(X,Y,T) :- jump(X,Y,T). gone(X,T) :- by(X,_,T)."),
    "a namesake": ("gone(X,T) :- jump(X,Y,T).", "gone(X,T) :- spot(X), jump(_,_,T), on(X,T-1)."),
    "a renamed loop": ("lit(", "glows(0,"),
    "a renamed guess": ("act(", "busy("),
    "a lost guess": ("; rest(T)", ""),
    "inside a loop": ("lit(X,T), hop", "lit(X,T), X != Y, hop"),
    "an invariant": ("on(0,0).", "on(0,0). :- on(X,T), on(Y,T), X < Y."),
    "other tuples": ("[Y,T]", "[Y,X,Y,T]"),
    "a cost of a sum": (":~ jump(X,Y,T). [Y,T]", ":~ time(T), S = #sum{ Y : jump(_,Y,T) }. [S,T]"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_is_proved_without_an_answer_set(edit):
    edited = PLAN.replace(*EDITS[edit])
    assert edited != PLAN
    result = newground.check(PLAN, edited, engine="prove", timeout=60)
    assert result.verdict == "equivalent"


def test_a_cost_of_an_assignment_is_its_sum():
    items = "item(I,5+I*37\\83) :- I = 1..40. { in(I) : item(I,_) } 30. #show in/1."
    total = "total(S) :- S = #sum{ W,I : in(I), item(I,W) }. :~ total(S), S != %d. [S]"
    direct = items + ":~ in(I), item(I,W). [W,I]"
    assert newground.check(items + total % 0, direct, engine="prove", timeout=60)
    assert newground.check(items + total % 42, direct, timeout=60).verdict == "different"


@pytest.mark.parametrize("mode", ["shared-cycle", "saturation", "witness"])
def test_decoupled_rules_are_proved_locally(mode):
    program = r"""v(1..14). e(X,Y) :- v(X), v(Y), X != Y, (X*3+Y)\4 < 3.
        1 { next(X,Y) : e(X,Y) } 1 :- v(X). :- next(X,Z), next(Y,Z), X < Y.
        r(1). r(Y) :- r(X), next(X,Y). :- v(X), not r(X).
        far(X) :- next(X,Y), next(Y,Z), Z > X+4. :~ far(X). [1,X]"""
    rewritten = newground.rewrite(f"#program rules. {program}", f"rewriting-{mode}")
    stages = []
    pair = ground_pair(program, rewritten, ())
    verdict = compare(*pair, budget=Budget(engine="prove", seconds=60), on_progress=stages.append)
    assert isinstance(verdict, Proved)
    assert stages
    assert SEARCHING not in [progress.stage for progress in stages]


def test_refuted_windows_are_remembered(monkeypatch):
    pair = ground_pair(
        PLAN, PLAN.replace(*EDITS["a cost of a sum"]).replace("; rest(T)", "; rest(T); nap(T)"), ()
    )
    memory, budget = Memory(), replace(Budget(engine="prove"), most_goals=4)
    solved, solve = [], windows.Window._solve
    monkeypatch.setattr(windows.Window, "_solve", lambda *a: solved.append(1) or solve(*a))
    counts = []
    for _ in range(2):
        assert isinstance(compare(*pair, budget=budget, memory=memory), Proved)
        counts.append(len(solved))
        solved.clear()
    assert counts[1] < counts[0]


def test_undecided_names_the_direction_and_the_rule(tmp_path):
    # With no count in sight, the pigeonhole argument is left to the solver.
    hard = "{ in(1..14,1..14) }.\n:- P = 1..14, not in(P,_).\nfull(H) :- in(_,H).\n"
    hard += ":- in(P,H), in(Q,H), P < Q.\n"
    left, right = tmp_path / "left.lp", tmp_path / "right.lp"
    left.write_text(hard)
    right.write_text(hard + ":- H = 1..14, not full(H).\n")
    result = newground.check(left, right, timeout=3)
    assert (result.verdict, result.location) == ("undecided", f"{right}:5")
    assert result.explanation[1:] == [
        f"proved: each answer set of {right} is one of {left}",
        f"unproved in {right}: {right}:5   :- H = 1..14, not full(H).   (14 ground rules)",
    ]


def test_the_edited_rule_is_blamed_for_a_shared_constraint(tmp_path):
    text = "{ door(1..60) }.\nr(0).\nr(X) :- r(X-1), door(X).\n:- not r(60).\n#show door/1.\n"
    left, right = tmp_path / "left.lp", tmp_path / "right.lp"
    left.write_text(text)
    right.write_text(text.replace("r(0).", "r(0). r(7) :- r(6)."))
    result = newground.check(left, right)
    assert result.location == f"{right}:2"
    assert f"rejects it at {left}:4" in result.explanation[-2]
    assert result.explanation[-1].endswith(f"than {left} at {right}:2   r(7) :- r(6).")


def test_a_permutation_is_proved_by_counting():
    rows = "n(1..25). { at(X,Y) : n(Y), X != Y } = 1 :- n(X)."
    at_most, exactly = ":- n(Y), 2 { at(X,Y) }.", ":- n(Y), not 1 { at(X,Y) } 1."
    assert newground.check(at_most, exactly, rows, timeout=60).verdict == "equivalent"


def test_what_counting_concludes_holds_in_each_answer_set():
    concluded = 0
    for seed in range(150):
        rng = Random(seed)
        height, width = rng.choice(((3, 3), (3, 3), (3, 4), (4, 3)))
        cells = [(x, y) for x in range(height) for y in range(width) if rng.random() < 0.8]
        text = "".join(f"{{ at{cell} }}." for cell in cells)
        text += f":- X = 0..{height - 1}, not {rng.choice('0111')} {{ at(X,Y) }} 2."
        text += f":- Y = 0..{width - 1}, {rng.choice('2223')} {{ at(X,Y) }}."
        budget = Budget()
        miter = Miter(Namesakes(*ground_pair(text, text, ()), budget, Task()), (), budget, Task())
        source = miter.sides[0]
        circuit = Circuit(miter.fresh, source.defining)
        premises = windows.Premises(source, circuit, miter.visible, budget, Task(), set())
        if lemmas := outcome_of(pigeonhole(premises)):
            concluded += 1
            for atoms in shown(text):
                places = [atom[3:-1].split(",") for atom in atoms]
                assert all(len({place[i] for place in places}) == len(places) for i in (0, 1)), seed
            assert windows.Window(premises, (), None).find(lemmas, (), 10**6) is None, seed
    assert concluded > 10


@pytest.mark.parametrize(
    "fault",
    [("len(rows) != len(columns) or ", ""), ("(has(columns, 2, 1), ", "(has(columns, 3, 1), ")],
)
def test_a_planted_fault_in_counting_is_caught(fault, monkeypatch):
    plant(counting, *fault, monkeypatch)
    with pytest.raises(AssertionError):
        test_what_counting_concludes_holds_in_each_answer_set()


def stages_of(left, right):
    stages, budget = [], Budget(engine="prove", report_seconds=0)
    verdict = compare(*ground_pair(left, right, ()), budget=budget, on_progress=stages.append)
    assert isinstance(verdict, Proved)
    return {progress.stage: progress.total or 0 for progress in stages}


def test_a_guess_with_a_pruned_domain_cancels(monkeypatch):
    walk = """spot(0..20). at(0,0). 1 { at(X,T) : spot(X) %s } 1 :- T = 1..12. #show at/2.
        moved(T) :- at(X,T-1), at(Y,T), |X-Y| = 1. :- T = 1..12, not moved(T)."""
    pair = walk % "", walk % ", X <= T, (X+T)\\2 = 0"
    obligations = max(stages_of(*pair).values())
    assert newground.check(pair[0], walk % ", X < 12", engine="prove").verdict == "different"
    monkeypatch.setattr(Side, "pruned_guesses", lambda *_: [])
    assert max(stages_of(*pair).values()) > 20 * obligations


def test_propagation_fixes_what_no_walk_can_reach():
    walk = """spot(0..4). on(0,0). on(Y,T) :- jump(X,Y,T).
        { jump(X,Y,T) : spot(X), spot(Y), |X-Y| = 1 } 1 :- T = 1..2.
        :- jump(X,Y,T), not on(X,T-1). #show jump/3."""
    ground, _ = ground_pair(walk, walk, ())
    false = {-literal for literal in ground.solver().propagated(list(ground.atoms.values()))}
    possible = {symbol for symbol, atom in ground.atoms.items() if atom not in false}
    assert possible == {b"jump(0,1,1)", b"jump(1,0,2)", b"jump(1,2,2)"}
