"""Inputs that grow with n. Each is an instance, an encoding, and another that is equivalent."""


def many_facts(n):
    facts = "".join(f'item({i},"name {i}").\n' for i in range(n * 10))
    return facts + "{ on(1..3) }.", "hit(X) :- on(X), item(X,_).", "hit(X) :- item(X,N), on(X)."


def many_rules(n):
    def rules(body):
        return "".join(f"p{i}(X) :- {body.format(i % 3 + 1)}.\n" for i in range(n))

    return "{ a(1..3) }.", rules("a(X), not a({})"), rules("not a({}), a(X)")


def many_joins(n):
    def rules(body):
        return "".join(f"q{i}(X,Y) :- a(X,Y).\n{body.format(i=i)}\n" for i in range(n // 5))

    return (
        "{ a(1..2,1..2) }.",
        rules("p{i}(X) :- q{i}(X,Y), q{i}(Y,Z), q{i}(Z,X)."),
        rules("p{i}(X) :- q{i}(Z,X), a(X,Y), a(Y,Z)."),
    )


def many_sums(n):
    def rules(test):
        return "".join(
            f"q{i}(X) :- a(X). p{i} :- #sum{{ X : q{i}(X) }} {test}.\n" for i in range(n // 5)
        )

    return "{ a(1..3) }.", rules(">= 3"), rules("> 2")


def wide_aggregate(n):
    instance = f"{{ a(1..3) }}. b(X) :- X = 1..{n * 2}, a(X\\3+1)."
    return instance, ":- #sum{ X : b(X) } > 500.", "c(X) :- b(X). :- not #sum{ X : c(X) } <= 500."


def long_cycle(n):
    instance = f"e(X,X\\{n * 2}+1) :- X = 1..{n * 2}. {{ on; r(1) }}."
    return instance, "r(Y) :- r(X), e(X,Y), on.", "s(X) :- r(X). r(Y) :- e(X,Y), s(X), on."


def cycle_of_predicates(n):
    rules = [f"p{i} :- p{(i + 1) % n}, on.\n" for i in range(n)]
    return "{ on; start }. p0 :- start.", "".join(rules), "".join(reversed(rules))


SHAPES = (
    many_facts,
    many_rules,
    many_joins,
    many_sums,
    wide_aggregate,
    long_cycle,
    cycle_of_predicates,
)
