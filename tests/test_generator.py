"""Generated programs are valid, varied, true to their features, and expose rewriter faults."""

import os
import re
import subprocess
import sys
from random import Random

import clingo
import pytest
from planted import FAULTS

import newground
from newground.explore.generator import FEATURES, generate, pair_coverage, usable_features

# The features that can be read off the text.
PATTERNS = {
    "negation": r"\bnot ",
    "double-negation": r"not not ",
    "classical-negation": r"-[abp-w]\d*\b",
    "boolean-constant": r"#true|#false",
    "anonymous-variable": r"\b_\b",
    "dense": r"\bm\(",
    "interval": r"\.\.",
    "pool": r";\S",
    "string": r'"',
    "function-term": r"\b(f|g|out)\(",
    "constraint": r"(?m)^:-",
    "choice": r"(?m)^(\w+ )?\{.*:-",
    "head-aggregate": r"(?m)^#(count|sum\+?|min|max) ",
    "count": r":[-~ ].*#count ",
    "sum": r":[-~ ].*#sum ",
    "sum-plus": r":[-~ ].*#sum\+ ",
    "min": r":[-~ ].*#min ",
    "max": r":[-~ ].*#max ",
    "const": r"#const",
    "external": r"#external",
    "minimize": r"#minimize|#maximize",
    "weak-constraint": r":~",
    "priority": r"@",
    "show-signature": r"#show \S+/\d\.",
    "show-term": r"#show .* : ",
}


def answer_sets(text):
    control = clingo.Control(["2000", "--eq=0", "--opt-mode=ignore", "--warn=none"])
    control.add(text)
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        return {frozenset(model.symbols(shown=True)) for model in models}


@pytest.fixture(scope="module")
def programs():
    return [generate(0, index) for index in range(len(FEATURES) * (len(FEATURES) - 1) // 2)]


@pytest.fixture(scope="module")
def solved(programs):
    return [(p, answer_sets(p.instance + p.encoding)) for p in programs[:500]]


def test_most_programs_have_several_answer_sets_and_few_have_many(solved):
    counts = [len(models) for _, models in solved]
    assert sum(count >= 2 for count in counts) >= 0.85 * len(counts)
    assert sum(count > 256 for count in counts) <= 0.01 * len(counts)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_changes_one_program_in_25(solved, fault):
    exposed = 0
    for program, models in solved:
        faulty = re.sub(*FAULTS[fault], program.encoding)
        exposed += faulty != program.encoding and answer_sets(program.instance + faulty) != models
        if 25 * exposed >= len(solved):
            return
    pytest.fail(f"only {exposed} of {len(solved)} programs expose it")


def test_the_automatic_choice_decouples_one_program_in_five_and_of_every_kind(programs):
    decoupled = [
        program
        for program in programs[:500]
        if "dense" in program.features
        and "_ng_sat" in newground.rewrite(program.instance + program.encoding)
    ]
    assert len(decoupled) >= 100
    joins = [line for p in decoupled for line in p.encoding.splitlines() if " m(" in line]
    heads = (":-", "not ", r"\{", "#(count|sum|min|max) ", r"p\S*; ", r"p\S* :-")
    for pattern in (*heads, ":~", "#minimize", "#show", r".*:-.*\{[^}]* m\("):
        assert any(re.match(pattern, line) for line in joins), pattern
    for feature in ("external", "positive-recursion", "recursive-aggregate", "head-cycle"):
        assert any(feature in program.features for program in decoupled), feature


def test_encodings_have_one_to_five_statements(programs):
    assert {len(program.encoding.splitlines()) for program in programs} == {1, 2, 3, 4, 5}


def test_one_round_covers_every_pair_and_most_come_early(programs):
    assert pair_coverage(p.features for p in programs) == (len(programs), len(programs))
    assert pair_coverage(p.features for p in programs[:300])[0] >= 0.85 * len(programs)


@pytest.mark.parametrize("feature", PATTERNS)
def test_reported_features_are_those_in_the_text(programs, feature):
    for program in programs:
        written = re.search(PATTERNS[feature], program.encoding) is not None
        assert written == (feature in program.features), program.encoding


def test_only_allowed_features_are_used():
    rng = Random(0)
    for index in range(300):
        allowed = rng.sample(FEATURES, rng.randint(0, len(FEATURES)))
        program = generate(1, index, allowed)
        text = program.instance + program.encoding
        assert program.features <= set(allowed)
        assert not [f for f in PATTERNS if f not in allowed and re.search(PATTERNS[f], text)], text
        answer_sets(text)


@pytest.mark.parametrize("means", ["choice", "disjunction", "negative-cycle", "external"])
def test_the_instance_guesses_by_any_allowed_means(means):
    programs = [generate(2, index, [means, "negation", "sum"]) for index in range(20)]
    assert sum(len(answer_sets(p.instance + p.encoding)) >= 2 for p in programs) >= 17
    assert all(("{" in p.instance) == (means == "choice") for p in programs)


def test_features_that_cannot_be_written_do_not_count():
    assert usable_features(["two-guards", "double-negation", "pool"]) == ("pool",)
    assert pair_coverage([{"pool", "tuple"}], ["two-guards", "pool", "tuple"]) == (1, 1)


def test_an_unknown_feature_is_refused():
    with pytest.raises(ValueError, match="unknown features: summ"):
        generate(0, 0, ["summ"])


def test_programs_depend_on_neither_process_nor_hash_seed():
    script = (
        "from newground.explore.generator import FEATURES, generate\n"
        "for index in range(100): print(generate(3, index, set(FEATURES)).instance, end='')\n"
        "for index in range(100): print(generate(3, index, set(FEATURES)).encoding, end='')"
    )
    programs = [generate(3, index) for index in range(100)]
    expected = "".join([p.instance for p in programs] + [p.encoding for p in programs])
    for hash_seed in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
        assert output == expected
