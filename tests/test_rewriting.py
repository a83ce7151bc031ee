"""Each mode is exact, and really is the rewriting that it is named after."""

import math
import re

import pytest
from conftest import ROOT
from plain_clingo import ground_rules, has_body_aggregate, has_variable, shown

import newground
from newground.errors import NotApplicable
from newground.explore.generator import generate
from newground.options import (
    AGGREGATE_STRATEGIES,
    CYCLIC_STRATEGIES,
    MODES,
    NO_GROUND,
    PARTLY,
    Strategy,
)
from newground.reading import read
from newground.rewriting import Rewriter

AGGREGATE_MODES = [mode for mode in MODES if mode.startswith("aggregates")]
DECOUPLING_MODES = [mode for mode in MODES if mode.startswith("rewriting")]
DIGRAPH = "v(1..{n}). edge(X,Y) :- v(X), v(Y), X != Y. {{ f(X,Y) }} :- edge(X,Y).\n"
CLIQUE = ":- f(A,B), f(A,C), f(A,D), f(B,C), f(B,D), f(C,D).\n"
CORNER = "c(A) :- f(A,B), f(A,C), f(B,C).\n"
RECURSIVE = "r(D) :- r(A), f(A,B), f(A,C), f(B,C), f(B,D), f(C,D). r(1).\n"


def marked(instance, encoding):
    return f"{instance}\n#program rules.\n{encoding}\n"


def rewrite(text, strategy):
    rewriter = Rewriter(read(text))
    rewriting = rewriter.rewrite(MODES.get(strategy, strategy))
    return rewriter.text(rewriting), rewriting


def assert_exact(text, strategies):
    expected = shown(text)
    outputs = set()
    for strategy in strategies:
        try:
            outputs.add(rewrite(text, strategy)[0])
        except NotApplicable:
            assert MODES.get(strategy, strategy).cycles == "assume-tight"
    assert outputs
    for output in outputs:
        assert shown(output, "--project") == expected, output


@pytest.mark.parametrize("index", range(120))
def test_every_mode_agrees_with_clingo_on_generated_programs(index):
    program = generate(11, index)
    assert_exact(marked(program.instance, program.encoding), [*MODES, Strategy()])


@pytest.mark.parametrize("case", ["040", "041", "043", "270", "272"])
def test_every_aggregate_strategy_combines_with_every_cyclic_strategy(case):
    folder = ROOT / "regression_tests" / "aggregate_tests" / f"{case}_test"
    text = marked(
        *((folder / f"{kind}_{case}_test.lp").read_text() for kind in ("instance", "encoding"))
    )
    cycles = [each for each in CYCLIC_STRATEGIES if "level" not in each or case != "270"]
    assert_exact(text, [Strategy(PARTLY, a, c) for a in AGGREGATE_STRATEGIES[::4] for c in cycles])


def test_a_head_aggregate_on_a_cycle_weighs_its_tuples_as_gringo_does():
    instance = "d(1..2). { t; a(1) }. p(1) :- t. q(X) :- p(X), a(X)."
    assert_exact(marked(instance, "#sum+ { -1 : p(X); 2 : r } != 2 :- q(Y), d(X)."), MODES)


def growth(rule, mode, small=10):
    """The exponent of the ground size, from doubling the number of vertices."""
    sizes = []
    for n in (small, 2 * small):
        text = marked(DIGRAPH.format(n=n), rule)
        sizes.append(ground_rules(rewrite(text, mode)[0] if mode else text))
    return round(math.log2(sizes[1] / sizes[0]))


def test_a_four_clique_grounds_to_n_squared_instead_of_n_to_the_fourth():
    assert growth(CLIQUE, None) == 4
    assert {growth(CLIQUE, mode) for mode in MODES if mode not in AGGREGATE_MODES} == {2}


@pytest.mark.parametrize(
    ("rule", "mode", "exponent"),
    [
        (CORNER, "rewriting-tight", 3),
        (CORNER, "rewriting-saturation", 2),
        (CORNER, Strategy(), 2),
        (RECURSIVE, None, 4),
        (RECURSIVE, "rewriting-witness", 3),
        (RECURSIVE, Strategy(), 3),
    ],
)
def test_growth_of_rules_with_heads(rule, mode, exponent):
    assert growth(rule, mode) == exponent


def test_the_aggregate_strategies_write_what_they_are_named_after():
    text = marked("{ a(1..3); b(1..3) }.", "ok :- #count{ X : a(X); Y : b(Y) } >= 2.")
    outputs = {mode: rewrite(text, mode)[0] for mode in AGGREGATE_MODES}

    def count(mode, pattern):
        return len(set(re.findall(pattern, outputs[f"aggregates-{mode}"], re.MULTILINE)))

    assert [has_body_aggregate(output) for output in outputs.values()] == [True] + [False] * 4
    assert count("ra", r"_ng_element\d") == 2
    assert [count(mode, r"_ng_tuple\d") for mode in ("rs", "rs-star", "rs-plus")] == [1, 2, 0]
    # One rule for RS; one for each of aa, ab and bb otherwise.
    assert [count(mode, r"^_ng_reached.*") for mode in ("rs", "rs-star", "rs-plus")] == [1, 3, 3]
    assert count("recursive", r"_ng_next\d") == 1


def test_the_cyclic_strategies_differ_on_a_cycle():
    instance = "{ e(1,2); e(2,1); s }. p(1) :- s. p(X) :- q(X)."
    text = marked(instance, "q(Y) :- p(X), e(X,Y).")
    outputs = {rewrite(text, mode)[0] for mode in DECOUPLING_MODES if "tight" not in mode}
    assert len(outputs) == len(DECOUPLING_MODES) - 1
    with pytest.raises(NotApplicable, match=r"<text>:3: .* through p/1, q/1"):
        rewrite(text, "rewriting-tight")


def test_fully_grounded_output_has_no_variable():
    text = marked(DIGRAPH.format(n=3), CORNER + ":~ c(X). [X@1] #show seen(X) : c(X). #show c/1.")
    assert has_variable(rewrite(text, "rewriting-tight")[0])
    assert not has_variable(rewrite(text, "fully-grounded-tight")[0])


@pytest.mark.parametrize(
    ("encoding", "mode", "reason"),
    [
        ("p(3) :- #count{ X : p(X) } != 1.", "aggregates-ra", "may not be convex"),
        ("ok :- #sum{ X-2 : p(X) } >= 1.", "aggregates-rs", "weight may be negative"),
        ("ok :- #count{ X : p(X) } >= 50.", "aggregates-rs-star", "bound is large"),
        ("n(N) :- N = #count{ X : p(X) }.", "aggregates-rs-plus", "assignment"),
        ("p(X+1) :- p(X), X < 4.", "rewriting-witness", "invents values"),
        ("q(X) :- p(X), X > 1. #external x(X) : q(X). [true]", "rewriting-tight", "#external"),
        (
            "d(1). #external d(3). [true] { q(2) } :- #sum{ X : d(X), not not q(X) } != 1.",
            "aggregates-ra",
            "clingo may lose it",
        ),
        ("q(1); q(2) :- p(1), s. s :- q(X), p(X). s :- p(2).", "rewriting-witness", "head cycle"),
    ],
)
def test_what_is_not_treated_as_asked_is_reported(encoding, mode, reason):
    text = marked("{ p(1..2) }.", encoding)
    kept = rewrite(text, mode)[1].kept
    assert {each.location for each in kept} == {"<text>:3"}
    assert any(reason in each.reason for each in kept)
    assert_exact(text, [mode])


def cases(first, last):
    for encoding in sorted(ROOT.glob("regression_tests/*/*/encoding*.lp")):
        if first <= int(encoding.parent.name[:3]) <= last:
            instance = encoding.with_name(encoding.name.replace("encoding", "instance"))
            yield marked(instance.read_text(), encoding.read_text())


@pytest.mark.parametrize("mode", AGGREGATE_MODES[1:])
def test_nine_in_ten_aggregate_cases_end_with_no_aggregate(mode):
    remaining = [has_body_aggregate(rewrite(text, mode)[0]) for text in cases(200, 278)]
    assert len(remaining) == 40
    assert sum(remaining) <= 4


@pytest.mark.parametrize("mode", DECOUPLING_MODES[1:])
def test_most_rule_cases_are_decoupled(mode):
    decoupled = [bool(re.search("_ng_(sat|body)", rewrite(t, mode)[0])) for t in cases(300, 378)]
    assert len(decoupled) == 40
    assert sum(decoupled) >= 34


def test_output_without_an_instance_holds_when_facts_are_added_later():
    encoding = "{ f(X,Y) } :- edge(X,Y). #show f/2. #show c/1. #show ok/0.\n#program rules.\n"
    encoding += CORNER + "ok :- #sum{ X : f(X,_) } >= 1.\n#program base.\n"
    instance = "edge(1,2). edge(-3,1). edge(2,3). f(1,3). f(7,1). f(7,2). c(9)."
    for mode in ("aggregates-rs", "rewriting-tight", "rewriting-saturation"):
        output = newground.rewrite(encoding, mode)
        assert shown(output + instance, "--project") == shown(encoding + instance)


def test_default_output_holds_when_a_later_fact_brings_a_negative_weight():
    text = marked(
        "w(p,1). t(q) :- t(p). t(p) :- t(q). #show t/1.",
        "t(p) :- #sum{ W,X : t(X), w(X,W) } >= 0.",
    )
    assert shown(text + "w(q,-1).") == [["t(p)", "t(q)"]]
    assert shown(newground.rewrite(text) + "w(q,-1).", "--project") == [["t(p)", "t(q)"]]


def has_disjunction(text):
    return bool(re.search(r"(?m)^[\w(),]+; ", text))


@pytest.mark.parametrize(
    "rule", ["p(X) :- f(X,Y), not f(Y,X).", "p(X,Y) :- v(X), not f(Y,1), v(Y)."]
)
def test_a_rule_with_no_join_gets_no_saturation(rule):
    text = marked(DIGRAPH.format(n=3), rule)
    assert not has_disjunction(rewrite(text, "rewriting-tight")[0])
    assert has_disjunction(rewrite(text + CORNER, "rewriting-tight")[0])
    assert_exact(text, DECOUPLING_MODES)


def test_a_sum_over_facts_keeps_its_one_value_when_decoupled():
    text = marked("b(1..100).", "total(S) :- S = #sum{ X : b(X) }. #show total/1.")
    output = rewrite(text, "rewriting-tight")[0]
    assert ground_rules(output) < 300
    assert shown(output, "--project") == [["total(5050)"]]


@pytest.mark.parametrize("guards", ["> 4", "= 3", "!= k", "<= z", ">= #inf"])
@pytest.mark.parametrize("weights", ["1..4", "-2..4"])
def test_a_fold_that_stops_past_its_bounds_stays_exact(guards, weights):
    encoding = f"ok :- 1 < #sum{{ X,i : a(X) ; -X,j : a(X), X < 0, b }} {guards}."
    assert_exact(marked(f"#const k=5. {{ a({weights}); b }}.", encoding), ["aggregates-recursive"])


def test_a_bounded_sum_folds_to_n_squared_instead_of_n_cubed():
    texts = (marked(f"{{ a(1..{n}) }}.", ":- #sum{ X : a(X) } > 50.") for n in (60, 120))
    small, large = (ground_rules(rewrite(text, "aggregates-recursive")[0]) for text in texts)
    assert large < 4 * small


def test_many_sums_are_each_judged_by_their_own_weights():
    rules = (f"q{i}(X-{i % 2 * 2}) :- a(X). p{i} :- #sum{{ X : q{i}(X) }} >= 2." for i in range(20))
    text = marked("{ a(1..3) }.", "\n".join(rules))
    kept = rewrite(text, "aggregates-rs")[1].kept
    assert [each.location for each in kept] == [f"<text>:{3 + i}" for i in range(1, 20, 2)]
    assert_exact(text, ["aggregates-rs"])


def test_names_that_start_with_an_underscore_survive_projection():
    text = marked(
        "{ _a(1..2); _ng_sat1 }.", "_ng_body1(X) :- _a(X), _a(Y), X < Y. #show t : _a(1)."
    )
    assert len(shown(text)) == 8
    assert_exact(text, MODES)


class TestAutomaticChoice:
    @pytest.mark.parametrize("rule", [CLIQUE, CORNER, RECURSIVE])
    def test_a_dense_rule_is_decoupled(self, rule):
        text = DIGRAPH.format(n=24 if rule != CORNER else 60) + rule
        assert ground_rules(newground.rewrite(text)) < ground_rules(text) / 3

    def test_the_body_of_a_dense_aggregate_element_is_decoupled(self):
        text = DIGRAPH.format(n=60) + ":- #count{ A : f(A,B), f(A,C), f(B,C) } > 2."
        assert ground_rules(newground.rewrite(text)) < ground_rules(text) / 3

    @pytest.mark.parametrize(
        ("text", "reason"),
        [
            (DIGRAPH.format(n=30) + CLIQUE.replace("f(", "edge("), "evaluates it to facts"),
            (DIGRAPH.format(n=30) + ":- f(A,B), f(B,A).", "no decoupled form"),
            ("{ f(X,X+1); f(X,X+2) } :- X = 1..200.\n" + CLIQUE, "ground rules as it is"),
        ],
    )
    def test_other_rules_are_left_alone(self, text, reason):
        output, rewriting = rewrite(text, Strategy())
        assert rewriting.rewritten == 0
        assert reason in rewriting.choices[-1]
        assert ground_rules(output) == ground_rules(text)

    def test_a_chosen_rule_keeps_its_answer_sets(self):
        text = DIGRAPH.format(n=30) + CORNER + ":- f(X,Y), X+Y > 5. #show c/1."
        output, rewriting = rewrite(text, Strategy())
        assert rewriting.rewritten == 1
        assert shown(output, "--project") == shown(text)

    def test_many_rules_are_each_judged_by_their_own_size(self):
        choices = ("{{ f{0}(1..30,1..30) }}.", "{{ f{0}(X,X+1) }} :- X = 1..30.")
        lines = (choices[i % 2].format(i) + CLIQUE.replace("f(", f"f{i}(") for i in range(10))
        notes = rewrite("".join(lines), Strategy())[1].choices
        estimates = [note for note in notes if "ground rules" in note]
        assert [": decoupled" in note for note in estimates] == [True, False] * 5

    def test_aggregates_are_all_rewritten_on_request(self):
        output, _ = rewrite("{ a(1..3) }. :- 2 { a(X) }.", Strategy(NO_GROUND, "RS"))
        assert not has_body_aggregate(output)


def test_weights_from_another_part_are_not_taken_to_be_positive():
    text = marked(
        "w(1..2). { a(X) } :- w(X). #program more. w(-1).", "ok :- #sum{ X : a(X) } >= 2."
    )
    assert "may be negative" in rewrite(text, "aggregates-rs")[1].kept[0].reason
