"""Seeded pairs of small programs with variables: edits that are mostly right, and near misses.

Nothing here knows which pairs are equivalent. Many of the edits are right only on integers, or
only off a positive cycle. Computed values reach only heads that cannot feed them back, so
grounding ends.
"""

import random
import re
from typing import NamedTuple

INPUTS = ("d/1", "e/2")
SHOWN = ("p/1", "q/1", "-q/1", "r/2", "a/0", "b/0", "out/1")

# In templates, U and V stand for bound variables, P and Q for unary predicates, R for a binary
# one, A for an atom, K for a small number and T for a term. Each row lists ways to say one thing.
LITERALS = [
    ("U < V", "V > U", "not U >= V", "U+1 <= V", "U <= V, U != V", "U-V < 0"),
    ("U != V", "not U = V", "U-V != 0", "(U,1) != (V,1)", "f(U) != f(V)", "not U <= V <= U"),
    ("U = T", "T = U", "not U != T", "T <= U <= T", "Z = T, Z = U"),
    ("U > K", "U >= K+1", "not U <= K", "U-K > 0", "-U < -K", "2*U > 2*K"),
    ("U = 0..K", "0 <= U <= K", "U >= 0, U <= K", "U+1 = 1..K+1", "not U < 0, not U > K"),
    ("U = 1..n", "1 <= U, U <= n", "0 < U < n+1", "U = 1..n, n > 0"),
    ("U\\2 = 0", "U/2*2 = U", "|U|\\2 != 1", "U\\2 != 1", "U&1 = 0", "(U+2)\\2 = 0"),
    ("U/2 = V", "U-U\\2 = 2*V", "2*V <= U, U <= 2*V+1", "-U/2 = -V", "U/(-2) = 0-V"),
    ("|U| = V", "V >= 0, U = (V;0-V)", "U*U = V*V, V >= 0", "U**2 = V**2, V+0 >= 0"),
    ("U = -V", "-U = V", "U+V = 0", "U = ~V+1", "-(-U) = -V"),
    ("U/V = 1", "U\\V = U-V", "U/V = 1, V != 0"),
    ("(U,V) < (V,K)", "(V,K) > (U,V)", "U < V", "not (U,V) >= (V,K)"),
    ("U < c", "c > U", "U <= c, U != c", 'U < c, U < "s"', "U < c, U != #sup", "U < c, U < f(1)"),
    ("U = f(_)", "U = f(Z)", "f(Z) = U, Z = Z", "U = f(Z), Z+0 = Z"),
    ("P(T)", "P(Z), Z = T", "not not P(T)", "#count{ 1 : P(T) } > 0", "1 { P(T) }", "P(T) : 1=1"),
    ("not P(T)", "Z = T, not P(Z)", "{ P(T) } 0", "#false : P(T)", "1 { not P(T) }"),
    ("not P(U;V)", "not P((U;V))", "not P(U), not P(V)", "{ P(U;V) } 1", "1 { not P(U;V) }"),
    ("P(1..2)", "P(1;2)", "1 { P(1..2) }", "P(Z), 0 < Z < 3", "P(1..2) : A"),
    ("R(U,_)", "R(U,Z)", "#count{ L : R(U,L) } >= 1", "1 { R(U,_) }", "not not R(U,_)"),
    ("not R(T,_)", "#count{ L : R(T,L) } = 0", "not 1 { R(T,L) }", "#false : R(T,L)"),
    (
        "P(L) : Q(L)",
        "#count{ L : Q(L), not P(L) } = 0",
        "#count{ L : Q(L), P(L) } = Z, Z = #count{ L : Q(L) }",
        "#sum{ 1,L : Q(L), P(L); -1,L : Q(L) } >= 0",
        "not Q(L) : d(L), not P(L)",
        "#false : Q(L), not P(L)",
    ),
    ("P(L+1) : R(U,L)", "P(M) : R(U,L), M = L+1", "P(1+L) : R(U,L)", "P(L+1) : R(U,L), L = L"),
    ("U <= L : P(L)", "U <= #min{ L : P(L) }", "not U > #min{ L : P(L) }", "{ P(L) : L < U } 0"),
    (
        "U = #max{ L : P(L) }",
        "P(U), L <= U : P(L)",
        "#max{ L,1 : P(L) } = U",
        "U = #max{ L : P(L); #inf }",
    ),
    (
        "2 { P(L) }",
        "P(Z), P(W), Z < W",
        "P(Z), P(W), Z != W",
        "#count{ L : P(L) } > 1",
        "#sum{ 1,L : P(L) } >= 2",
        "not #count{ f(L) : P(L) } < 2",
        "Z = { P(L) }, Z > 1",
        "#count{ L+0 : P(L) } > 1",
    ),
    (
        "#count{ L : R(U,L) } = K",
        "K { R(U,L) } K",
        "#count{ U,L : R(U,L) } = K",
        "not #count{ L : R(U,L) } != K",
        "K <= #count{ L : R(U,L) }, #count{ L : R(U,L) } <= K",
    ),
    ("#count{ L : P(L) } != 1", "not 1 { P(L) } 1", "#count{ L : P(L) } = (0;2..9)"),
    (
        "#count{ L,M : R(L,M) } > T",
        "#count{ M,L : R(L,M) } > T",
        "T < { R(L,M) }",
        "#count{ L : R(L,M) } > T",
    ),
    (
        "#count{ L : P(L); L : Q(L) } >= U",
        "#count{ L : Q(L); M : P(M) } >= U",
        "#count{ L : P(L); L : Q(L), not P(L) } >= U",
        "U { P(L); Q(L) }",
        "#count{ L,1 : P(L); L,2 : Q(L) } >= U",
    ),
    (
        "#sum{ L,M : R(L,M), P(M) } > K",
        "#sum{ L,f(M) : P(M), R(L,M) } >= K+1",
        "#sum{ L,M : R(L,M), P(M), L != 0 } > K",
        "#sum+{ L,M : R(L,M), P(M) } > K",
        "#sum{ L,M : R(L,M), P(M), L > 0 } > K",
        "#sum{ L : R(L,M), P(M) } > K",
        "not #sum{ L+0,M : R(L,M), P(M) } <= K",
    ),
    ("A", "not not A", "A, A", "1 { A }", "A : 1=1", "#sum{ 2 : A } > 1", "#min{ 1 : A } < 2"),
    ("not A", "{ A } 0", "#false : A", "#sum{ -1 : A } = 0", "#count{ 1 : not A } = 1"),
    ("A : P(U)", "#sum{ 1 : A; -1 : P(U) } >= 0", "not P(U) : not A"),
]
RULES = [
    ("H :- B.", "H :- B, A. H :- B, not A.", "H :- B. H :- B, A.", "{ H } :- B. :- B, not H."),
    ("H :- B.", "1 { H } :- B.", "H :- B, U < V. H :- B, U >= V.", "H :- B. H :- H, B."),
    ("H :- B.", "k(U,V) :- B. H :- k(U,V).", "k(U,V) :- B. H :- B, not not k(U,V)."),
    ("H :- B, not P(U).", "k(U) :- P(U). H :- B, not k(U).", "k(U) :- B, not P(U). H :- B, k(U)."),
    (
        "{ H } :- B.",
        "H :- B, not not H.",
        "H :- B, not k(U,V). k(U,V) :- B, not H.",
        "H; k(U,V) :- B.",
        "H; not H :- B.",
        "{ H : C }.",
        "{ k(U,V) } :- B. H :- k(U,V).",
    ),
    ("H; G :- B.", "H :- B, not G. G :- B, not H.", "G; H :- B.", "1 { H; G } 1 :- B."),
    ("P(L) : e(U,L) :- B.", "P(M) : e(U,M), M = M :- B.", "1 { P(L) : e(U,L) } :- B."),
    (
        "{ P(L) : e(U,L) } = 1 :- B.",
        "{ P(L) } :- B, e(U,L). :- B, #count{ L : P(L), e(U,L) } != 1.",
        "#count{ L : P(L) : e(U,L) } = 1 :- B.",
        "{ P(L) : e(U,L) } 1 :- B. :- B, not P(L) : e(U,L).",
        "{ P(L) } :- B, e(U,L). :- B, #count{ L : P(L) } != 1.",
    ),
    ("{ P(L) : d(L) } T :- B.", "{ P(L) : d(L) } :- B. :- B, { P(L) : d(L) } > T."),
    (
        "#sum{ L : P(L) : d(L) } <= K :- B.",
        "{ P(L) : d(L) } :- B. :- B, #sum{ L : P(L), d(L) } > K.",
    ),
    ("P(1..2) :- B.", "P(1;2) :- B.", "P(1) :- B. P(2) :- B.", "2 { P(1..2) } :- B."),
    (":- B.", "k :- B. :- k.", "k :- B, not k.", "not A :- B. A :- B.", "#false :- B."),
    (":- B, U < V.", "U >= V :- B.", "k(U) :- B, U < V. :- k(_)."),
    (":- B, not H.", "not not H :- B.", "k(U,V) :- H, B. :- B, not k(U,V)."),
    ("out(T) :- B.", "out(Z0) :- B, Z0 = T.", "k(T) :- B. out(Z0) :- k(Z0)."),
    ("{ out(T) } = 1 :- B.", "out(T) :- B.", "{ out(T) } :- B. :- B, not out(T)."),
    (
        "out(U..V) :- B, U > -3, V < 4.",
        "out(Z0) :- B, U > -3, V < 4, U+0 <= Z0, Z0 <= V+0, Z0 = -2..3.",
    ),
    (
        "out(N) :- B, N = #sum{ L : P(L) }.",
        "k(L) :- P(L). out(N) :- B, N = #sum{ L : k(L) }.",
        "out(N) :- B, N = #sum{ L,L : P(L), L != 0 }.",
    ),
    ("-q(U) :- B.", "-q(U) :- B. :- B, q(U).", "-q(U) :- B, not q(U)."),
    (
        "d(L) :- e(L,_).",
        "k(L) :- e(L,M). d(L) :- k(L).",
        "d(L) :- e(L,M), not e(M,M). d(L) :- e(L,M), e(M,M).",
    ),
    (
        "P(M) :- P(L), e(L,M).",
        "k(L,M) :- P(L), e(L,M). P(M) :- k(_,M).",
        "P(M) :- P(L), e(L,M), L != M.",
    ),
    (
        "H :- B, h(U). h(L) :- d(L). h(M) :- h(L), R(L,M).",
        "H :- B, k(U). k(L) :- d(L). k(M) :- k(L), R(L,M).",
        "H :- B, h(U). h(L) :- d(L). h(M) :- h(L), R(L,M), not d(M).",
    ),
    (
        "h(L,L) :- d(L). h(L,M) :- h(L,N), R(N,M). H :- B, h(U,V), d(U).",
        "h(L,L) :- d(L). h(L,M) :- h(L,N), R(N,M). H :- B, h(U,V).",
        "h(L,L) :- d(L). h(L,M) :- h(L,N), R(N,M), d(L). H :- B, h(U,V).",
        "h(L,L) :- d(L). h(L,M) :- h(L,N), R(N,M), d(N). H :- B, h(U,V).",
        "h(L,L) :- d(L). h(L,M) :- h(L,N), R(N,M). H :- B, h(U,V), d(V).",
    ),
    (
        "{ h(U) } :- B. H :- B, h(U).",
        "{ k(U) } :- B. H :- B, k(U).",
        "{ h(U) } :- B. H :- B, not h(U).",
    ),
    ("h(U) :- B. H :- B, h(U).", "h(f(U)) :- d(U). H :- B.", "h(U) :- B, d(U). H :- B."),
    (
        ":~ B. [U,V]",
        ":~ B. [U@0,V,U]",
        "k(U,V) :- B. :~ k(U,V). [U,V]",
        ":~ B, U != 0. [U,V]",
        ":~ B. [U]",
        ":~ B. [U,V,t]",
    ),
    (
        ":~ B. [1@K,U,V]",
        ":~ B. [1@K,V,U]",
        ":~ B. [1@K,U]",
        ":~ B, A. [1@K,U,V] :~ B, not A. [1@K,U,V]",
    ),
    ("#show s(U) : B.", "k(U) :- B. #show s(U) : k(U).", "#show s(Z0) : B, Z0 = U."),
    ("#edge (U,V) : B.", "k(U,V) :- B. #edge (U,V) : k(U,V).", "#edge (V,U) : B."),
    (
        "#external x(L) : d(L). H :- B, x(U).",
        "#external x(L) : d(L). H :- B, x(U), d(U).",
        "#external x(L) : e(L,_). H :- B, x(U).",
    ),
]
MISSES = [
    ("<=", "<"), (" < ", " <= "), (" > ", " >= "), (">=", ">"), ("!=", "<"), ("!=", "="),
    (" = ", " >= "), ("not not ", ""), ("not ", ""), ("not ", "not not "), (r"\b1\b", "2"),
    (r"\b0\b", "1"), (r"\b2\b", "1"), (r"\+", "-"), (r"\bX\b", "Y"), (r"\bY\b", "X"),
    (r"\bp\(", "q("), (r"\bq\(", "p("), (r"\bd\(", "p("), (r"\be\(", "r("), ("X,Y", "Y,X"),
    ("#sum{", "#sum+{"), ("#min", "#max"), ("#count", "#sum"), (r", (?=[pqab]\b)", ", not not "),
    (r", (not )?[pqd]\([XY]\)(?=[,.])", ""), (r", (not )?[ab]\b", ""), (r"\ba\b", "b"),
    (r"(?<=[<>=] )X\b", "X+0"), (r"(?<=[,;] )d\(X\)", "d(X), e(X,X)"), (r"(?<=\.) [^.]*\.$", ""),
]  # fmt: skip
_BINDERS = ["e(X,Y)"] * 3 + ["d(X), d(Y)", "p(X), e(X,Y)", "r(X,Y)", "q(X), d(Y)", "d(X), Y = X"]
_HEADS = ["p(X)", "p(Y)", "q(X)", "q(Y)", "r(X,Y)", "a", "b"]
_TERMS = ["U"] * 4 + ["U+1", "U-V", "2*U", "-U", "f(U)", "(U,V)", "K", "U/V", "n", "c", "U+n"]
_GUESSES = {
    "p": "{ p(X) } :- d(X).",
    "q": "{ q(X) : e(X,_) }.",
    "r": "{ r(X,Y) } :- e(X,Y).",
    "a": "{ a }.",
    "b": "{ b }.",
}
_VALUES = [
    *["0", "1", "2", "-1"] * 4,
    "3",
    "-2",
    "-3",
    "c",
    "c",
    "z",
    "-c",
    '"s"',
    "f(1)",
    "f(f(c))",
]
_VALUES += ["f(c)", "(1,2)", "#inf", "#sup", "()"]


class Pair(NamedTuple):
    left: str
    right: str
    is_near_miss: bool


def pair(seed, strong=False):
    rng = random.Random(seed)
    common = [_edit(rng, strong)[0] for _ in range(rng.random() < 0.3)]
    old, new = _edit(rng, strong)
    if is_near_miss := seed % 2 == 1:
        spots = [(m, text) for regex, text in MISSES for m in re.finditer(regex, new)]
        kind = rng.choice(sorted({match.re.pattern for match, _ in spots}))
        match, text = rng.choice([s for s in spots if s[0].re.pattern == kind])
        new = new[: match.start()] + text + new[match.end() :]
    # A predicate that is read but never true would make any edit right.
    read = " ".join(re.findall(r"(?::-|:~| : )(?:[^.]|\.\.)*", f"{old} {new}"))
    for name, guess in () if strong else _GUESSES.items():
        common += [guess] if re.search(rf"\b{name}\b", read) and rng.random() < 0.9 else []
    sides = ["\n".join([*common, changed]) for changed in (old, new)]
    rng.shuffle(sides)
    return Pair(*sides, is_near_miss)


def _edit(rng, strong):
    rows = [row for row in RULES if not (strong and re.search(r"\b[khx]\(", row[1]))]
    row, body = rng.choice(rows), [rng.choice(_BINDERS)] * 2
    changes_rule = rng.random() < 0.5
    rules = _two(rng, row) if changes_rule else [rng.choice([row[0], "H :- B."])] * 2
    if "B" not in rules[0] + rules[1] and not changes_rule:
        rules = ["H :- B."] * 2
    if not changes_rule or rng.random() < 0.4:
        literals = rng.choice(LITERALS)
        ways = [rng.choice(literals)] * 2 if changes_rule else _two(rng, literals)
        ways = _filled(rng, ways)
        body = [f"{body[0]}, {way}" for way in ways]
    # After a conditional literal, only a semicolon ends the condition.
    return [
        re.sub(r"\bB\b(,?)", lambda m, b=b: b + (";" if m[1] else ""), rule).replace("C", b)
        for rule, b in zip(_filled(rng, rules), body, strict=True)
    ]


def _two(rng, row):
    """Half of the time the first way is one of them, since the others are modelled on it."""
    return [row[0], rng.choice(row[1:])] if rng.random() < 0.5 else rng.sample(row, 2)


def _filled(rng, templates):
    first, second = rng.choice([("X", "Y"), ("Y", "X")])
    meanings = {
        "T": rng.choice(_TERMS),
        "H": rng.choice(_HEADS),
        "G": rng.choice(_HEADS),
        "A": rng.choice(["a", "b", "p(X)", "q(Y)"]),
        "P": rng.choice("ppq"),
        "Q": rng.choice("pqqd"),
        "R": rng.choice("eer"),
        "K": rng.choice("0112"),
        "U": first,
        "V": second,
    }
    for name, meaning in meanings.items():
        templates = [re.sub(rf"\b{name}\b", meaning, each) for each in templates]
    return templates


def instance(rng):
    values = rng.sample(_VALUES, rng.randint(1, 3))
    facts = {f"d({value})." for value in values if rng.random() < 0.75}
    facts |= {f"e({rng.choice(values)},{rng.choice(values)})." for _ in range(rng.randint(0, 4))}
    return " ".join(sorted(facts)), values


def context(rng, values):
    """Rules to add to both sides: facts, guesses and loops over all predicates."""

    def atom():
        x, y = rng.choice(values), rng.choice(values)
        return rng.choice(["a", "b", f"p({x})", f"p({x})", f"q({x})", f"r({x},{y})", f"d({x})"])

    forms = ["{0}.", "{0}.", "{{ {0} }}.", "{0} :- {1}. {1} :- {0}.", "{0} :- {1}.", "{0}; {1}."]
    forms += ["p(X) :- q(X). q(X) :- p(X).", "{0} :- not {1}.", "a :- p(X). p(X) :- a, d(X)."]
    return " ".join(rng.choice(forms).format(atom(), atom()) for _ in range(rng.randint(1, 5)))
