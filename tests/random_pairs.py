"""Pairs of tiny propositional programs, of which about half are equivalent."""

import re
from random import Random
from typing import NamedTuple

from newground.checking.sides import Side, projected
from newground.options import Comparison
from newground.solver.parsing import parse

HIDDEN = ("x", "y", "z")
RENAMED = {"x": "u", "y": "v", "z": "w"}
RELATIONS = (">=", ">=", "<=", ">", "<", "=", "!=", "!=")


class Sum(NamedTuple):
    elements: tuple  # of (weight, literal)
    relation: str
    bound: int

    def __str__(self):
        elements = (f"{w},{i} : {literal}" for i, (w, literal) in enumerate(self.elements))
        return f"#sum {{ {'; '.join(elements)} }} {self.relation} {self.bound}"


class Rule(NamedTuple):
    head: tuple
    body: tuple
    choice: bool = False
    cost: tuple = ()  # weight, priority and tag of a weak constraint
    edge: tuple = ()

    def __str__(self):
        body = ", ".join(map(str, self.body)) or "#true"
        if self.edge:
            return "#edge ({},{}) : {}.".format(*self.edge, body)
        if self.cost:
            return ":~ {}. [{}@{},{}]".format(body, *self.cost)
        head = "; ".join(self.head)
        head = f"{{ {head} }}" if self.choice else head
        return f"{head}." if head and not self.body else f"{head} :- {body}.".lstrip()


class Program:
    def __init__(self, rng):
        self.rng = rng
        self.visible = tuple("abcd"[: rng.randint(2, 4)])
        self.hidden = list(HIDDEN[: rng.randint(0, 3)])
        self.externals = {}
        if rng.random() < 0.25:
            self.externals[rng.choice(self.atoms())] = rng.choice(("true", "false", "free", "free"))
        self.rules = []
        if rng.random() < 0.85:
            self.rules.append(Rule(self.head(rng.randint(1, 3)), (), choice=True))
        self.rules += [self.rule() for _ in range(rng.randint(2, 4))]
        if rng.random() < 0.35:
            self.add_loop()
        if rng.random() < 0.3:
            self.rules += [self.weak_constraint() for _ in range(rng.randint(1, 3))]
        if rng.random() < 0.15:
            self.rules += [self.edge() for _ in range(rng.randint(2, 4))]

    def __str__(self):
        lines = [f"#external {atom}. [{value}]" for atom, value in self.externals.items()]
        return "".join(f"{line}\n" for line in [*lines, *self.rules])

    def atoms(self):
        return [*self.visible, *self.hidden]

    def head(self, size):
        atoms = [atom for atom in self.atoms() if atom not in self.externals]
        return tuple(self.rng.sample(atoms, min(size, len(atoms))))

    def literal(self):
        sign = self.rng.choices(("", "not ", "not not "), (12, 6, 1))[0]
        return sign + self.rng.choice(self.atoms())

    def body(self, least):
        body = [self.literal() for _ in range(self.rng.choice((least, 1, 1, 2)))]
        if self.rng.random() < 0.25:
            weights = self.rng.choices((-2, -1, 1, 1, 2), k=self.rng.randint(2, 3))
            elements = tuple((weight, self.literal()) for weight in weights)
            body[:1] = [Sum(elements, self.rng.choice(RELATIONS), self.rng.randint(-1, 2))]
        return tuple(body)

    def rule(self):
        kind = self.rng.choices(("normal", "choice", "disjunction", "constraint"), (9, 4, 5, 2))[0]
        if kind == "constraint":
            return Rule((), (self.literal(), *self.body(1)))
        if kind == "normal":
            return Rule(self.head(1), self.body(1))
        size = self.rng.randint(1, 2) + (kind == "disjunction")
        return Rule(self.head(size), self.body(0), choice=kind == "choice")

    def weak_constraint(self):
        cost = (self.rng.choice((-1, 1, 1, 2)), self.rng.randint(0, 2), self.rng.randint(0, 2))
        return Rule((), self.body(1), cost=cost)

    def edge(self):
        return Rule((), self.body(0), edge=tuple(self.rng.choices((1, 1, 2, 2, 3), k=2)))

    def add_loop(self):
        """Close a positive loop, which under a disjunction is a head cycle."""
        atoms = self.head(2)
        self.rules.append(Rule(atoms[:1], atoms[-1:]))
        self.rules.append(Rule(atoms[-1:], (atoms[0], *self.body(0)[:1])))
        if self.rng.random() < 0.5:
            self.rules.append(Rule(atoms, self.body(0)))

    def fresh(self):
        """Return a new hidden atom, or None if there are enough."""
        if len(self.hidden) == len(HIDDEN):
            return None
        self.hidden.append(HIDDEN[len(self.hidden)])
        return self.hidden[-1]


class Recursion(Program):
    """Loops over inputs that are chosen freely, so that few differences stay hidden."""

    def __init__(self, rng):
        self.rng, self.externals = rng, {}
        self.visible, self.hidden = tuple("abcde"), list(HIDDEN[:2])
        self.looping = rng.choice((["x", "y"], ["d", "e"], ["d", "x", "y"], ["d", "e", "x"]))
        self.rules = [Rule(("a", "b", "c"), (), choice=True)]
        for head, other in zip(self.looping, self.looping[1:] + self.looping[:1], strict=True):
            self.rules.append(Rule((head,), (other, rng.choice("abc"))))
            self.rules.append(self.rule() if rng.random() < 0.5 else Rule((head,), ("a", "b")))
        self.rules += [Rule(("d",), ("x",)), Rule(("e",), ("y",))][rng.randint(0, 1) :]
        self.rules += [self.weak_constraint() for _ in range(rng.choice((0, 0, 2, 3)))]

    def head(self, size):
        return tuple(self.rng.sample(self.looping, min(size, 2)))

    def literal(self):
        return self.rng.choice([*self.looping, *"abc", *(f"not {atom}" for atom in "abc")])


def random_pair(seed):
    """Return two programs and the names of their visible atoms."""
    rng = Random(f"pair {seed}")
    program = Recursion(rng) if seed % 3 == 0 else Program(rng)
    left = str(program)
    if rng.random() < 0.85:
        for _ in range(rng.choice((1, 2, 3, 3))):
            _change(program, MUTATIONS)
    for _ in range(rng.randint(str(program) == left, 2)):
        _change(program, TRANSFORMATIONS)
    rng.shuffle(program.rules)
    right = str(program)
    if rng.random() < 0.5:
        # Swapped names make an atom of one name mean different things on the two sides.
        names = RENAMED if rng.random() < 0.7 else {"x": "y", "y": "z", "z": "x"}
        right = re.sub(r"\b[xyz]\b", lambda match: names[match[0]], right)
    return left, right, program.visible


def _change(program, changes):
    """Replace one rule. A change returns None for a rule that it does not apply to."""
    for _ in range(20):
        index = program.rng.randrange(len(program.rules))
        rules = program.rng.choice(changes)(program, program.rules[index])
        if rules is not None:
            program.rules[index : index + 1] = rules
            return


def name_body(program, rule):
    # Naming a recursive non-convex sum would change its meaning, so sums stay where they are.
    plain = tuple(literal for literal in rule.body if not isinstance(literal, Sum))
    if not plain or not (name := program.fresh()):
        return None
    sums = tuple(literal for literal in rule.body if isinstance(literal, Sum))
    return [Rule((name,), plain), rule._replace(body=(name, *sums))]


def choice_to_negation(program, rule):
    if not rule.choice:
        return None
    first, *others = rule.head
    rest = [rule._replace(head=tuple(others))] if others else []
    if name := program.fresh():
        return [
            Rule((first,), (*rule.body, f"not {name}")),
            Rule((name,), (f"not {first}",)),
            *rest,
        ]
    return [Rule((first,), (*rule.body, f"not not {first}")), *rest]


def split_cases(program, rule):
    atom = program.rng.choice(program.atoms())
    return [rule._replace(body=(*rule.body, f"{sign} {atom}")) for sign in ("not", "not not")]


def add_subsumed(program, rule):
    return [rule, rule._replace(body=(*rule.body, program.literal()))]


def scale_sum(program, rule):
    return _with_sum(
        rule, lambda s: Sum(tuple((2 * w, x) for w, x in s.elements), s.relation, 2 * s.bound)
    )


def name_longer_body(program, rule):
    if (rules := name_body(program, rule)) is None:
        return None
    return [*add_literal(program, rules[0]), rules[1]]


def odd_loop(program, rule):
    """A constraint, as it was written before there were any."""
    name = program.fresh()
    return name and [rule, Rule((name,), (f"not {name}", *program.body(1)))]


def support_itself(program, rule):
    name = program.fresh() if rule.head else None
    return name and [rule._replace(body=(name, *rule.body)), Rule((name,), rule.head[:1])]


def drop_rule(program, rule):
    return [] if len(program.rules) > 1 else None


def add_rule(program, rule):
    return [rule, program.rule()]


def drop_literal(program, rule):
    return [rule._replace(body=rule.body[1:])] if rule.body else None


def add_literal(program, rule):
    return [rule._replace(body=(*rule.body, program.literal()))]


def flip_sign(program, rule):
    if not rule.body or isinstance(rule.body[-1], Sum):
        return None
    *signs, atom = rule.body[-1].split()
    count = (len(signs) + program.rng.randint(1, 2)) % 3
    return [rule._replace(body=(*rule.body[:-1], "not " * count + atom))]


def toggle_choice(program, rule):
    return [rule._replace(choice=not rule.choice)] if rule.head else None


def shift_disjunction(program, rule):
    """Wrong only on a head cycle."""
    if rule.choice or len(rule.head) < 2:
        return None
    return [
        Rule((atom,), (*rule.body, *(f"not {other}" for other in rule.head if other != atom)))
        for atom in rule.head
    ]


def shift_bound(program, rule):
    return _with_sum(rule, lambda s: s._replace(bound=s.bound + program.rng.choice((-1, 1))))


def change_cost(program, rule):
    return [rule._replace(cost=program.weak_constraint().cost)] if rule.cost else None


def change_tag(program, rule):
    """Equal tuples count once, so this matters only if their bodies can hold together."""
    return [rule._replace(cost=(*rule.cost[:2], program.rng.randint(0, 2)))] if rule.cost else None


def split_cost(program, rule):
    """Under different tags. It is wrong if another rule has the tuple, or the cases overlap."""
    if not rule.cost:
        return None
    atom = program.rng.choice(program.visible)
    cases = atom, f"not {program.rng.choice((atom, atom, *program.visible))}"
    tags = program.rng.choice(((8, 9), (9, 9), (rule.cost[2], 9)))
    pairs = zip(cases, tags, strict=True)
    return [Rule((), (*rule.body, x), cost=(*rule.cost[:2], tag)) for x, tag in pairs]


def change_external(program, rule):
    if not program.externals:
        return None
    ((atom, value),) = program.externals.items()
    program.externals[atom] = program.rng.choice(sorted({"true", "false", "free"} - {value}))
    return [rule]


def _with_sum(rule, change):
    body = tuple(change(literal) if isinstance(literal, Sum) else literal for literal in rule.body)
    return [rule._replace(body=body)] if body != rule.body else None


TRANSFORMATIONS = (name_body, name_body, choice_to_negation, split_cases, add_subsumed, scale_sum)
MUTATIONS = (
    *(drop_rule, add_rule, drop_literal, add_literal, flip_sign, toggle_choice),
    *(shift_disjunction, shift_bound, change_cost, change_tag, split_cost, change_external),
    *(name_longer_body, odd_loop, support_itself),
)


def ground_pair(left, right, visible, externals="declared"):
    """The two ground programs that a check of these texts would compare."""
    shows = "".join(f"#show {name}/0. #show {name}/1." for name in visible)
    comparison = Comparison(externals=externals)
    first, second = (Side(parse(text + shows), comparison, as_shown=True) for text in (left, right))
    return projected((first, second), None)


class Block(Program):
    """One step of a larger program. Its rules read its own atoms and those of the step before."""

    def __init__(self, rng, step):
        self.rng, self.externals, self.step = rng, {}, step
        self.visible = (f"a({step})", f"b({step})")
        self.hidden = [f"{name}({step})" for name in "xyz"]
        self.spare = [f"{name}({step})" for name in "uvw"]
        a, b, x, y, z = self.atoms()
        self.rules = [Rule(rng.choice(((a,), (a,), (a, b), (a, x))), (), choice=True)]
        self.rules += [Rule((head,), self.body(1)) for head in (b, x, y, z)]
        self.rules += [self.rule() for _ in range(rng.randint(0, 1))]
        if rng.random() < 0.5:
            self.add_loop()
        if rng.random() < 0.25:
            self.rules += [self.weak_constraint() for _ in range(2)]

    def literal(self):
        step = max(self.step - self.rng.choice((0, 1, 1)), 1)
        # Negation within a step would make most programs unsatisfiable.
        names = "aabxyz" if (sign := self.rng.choice(("", "", "not "))) == "" else "a"
        return f"{sign}{self.rng.choice(names if step == self.step else 'abxyz')}({step})"

    def fresh(self):
        return self.spare.pop() if self.spare else None


def local_edit(seed):
    """Like `random_pair`, for some steps of which one or two are edited."""
    rng = Random(f"edit {seed}")
    blocks = [Block(rng, step) for step in range(1, rng.randint(3, 5))]
    left = "".join(map(str, blocks))
    for changes in (
        MUTATIONS,
        MUTATIONS,
        TRANSFORMATIONS,
        TRANSFORMATIONS,
        (saturate, witness, witness, assign),
    ):
        if rng.random() < 0.6:
            _change(rng.choice(blocks), changes)
    if rng.random() < 0.3:
        _change(rng.choice(blocks), MUTATIONS)
    right = "".join(map(str, blocks))
    match rng.randrange(6):
        case 0:
            right = re.sub(r"\b[xy]\(", lambda match: {"x(": "y(", "y(": "x("}[match[0]], right)
        case 1:
            right = re.sub(r"\b([xyz])\(", r"new_\1(", right)
        case 2:
            right = re.sub(r"\b([xyz])\(", r"\1(0,", right)
    return left, right, ("a", "b")


def _opposite(literal):
    return literal[4:] if literal.count("not ") == 1 else "not " + literal.removeprefix("not not ")


def saturate(block, rule):
    """Add that one instance or another fails, as a saturation, whose form is sometimes spoilt."""
    rng, step = block.rng, block.step
    sat, ok, p, q, r, s = (f"{name}({step})" for name in ("sat", "ok", "p", "q", "r", "s"))
    domain = rng.choice(((), (block.visible[0],)))
    rules = [rule, Rule((p, q), ()), Rule((r, s), domain), Rule((), (f"not {sat}",))]
    for atom, condition in ((p, ()), (q, ()), (r, domain), (s, domain)):
        rules += [Rule((atom,), (sat, *condition))] if rng.random() < 0.97 else []
    skipped = f"{s} : {rng.choice([*domain * 6, '#true', block.visible[1]])}"
    ends = ((q, skipped),), ((q,), (skipped,)), ((p, s), (q, r)), ((ok, s), (q, r))
    for body in rng.choice(ends):
        rules.append(Rule((sat,), body))
    rules.append(Rule((ok,), (p, block.literal())))
    for atom in rng.choices((p, q, r, s, ok), k=rng.randint(2, 3)):
        literal = block.literal()
        cases = [literal, _opposite(literal)][: rng.choice((1, 2, 2))]
        rules += [Rule((sat,), (atom, case)) for case in cases]
    if rng.random() < 0.15:
        reader = rng.choice(((), block.head(1), (sat,)))
        rules.append(Rule(reader, (rng.choice((ok, p, sat, f"not {ok}")), block.literal())))
    return rules


def assign(block, rule):
    """Add a cost in terms of a sum's values, and take it away again term by term, or nearly."""
    rng, step = block.rng, block.step
    elements = tuple((rng.choice((-1, 1, 2)), block.literal()) for _ in range(3))
    rules = [Rule((), (Sum(elements, "=", n),), cost=(n, 0, 100 * step)) for n in range(-3, 7)]
    rules += (Rule((), (x,), cost=(-w, 0, 100 * step + i)) for i, (w, x) in enumerate(elements, 1))
    if rng.random() < 0.3:
        del rules[rng.randrange(len(rules))]
    return [rule, *rules]


def witness(block, rule):
    """Guess the body, and a witness for it. That is exact off a positive loop."""
    if rule.choice or len(rule.head) != 1 or any(isinstance(x, Sum) for x in rule.body):
        return None
    guess, first, second = (f"{name}({block.step})" for name in ("guess", "w1", "w2"))
    case = block.rng.choice(block.visible)
    if block.rng.random() < 0.3:  # the head itself is guessed
        guess = rule.head[0]
    return [
        Rule((guess,), (), choice=True),
        Rule((first,), (guess, case), choice=True),
        Rule((second,), (guess, f"not {case}"), choice=True),
        Rule((), (guess, Sum(((1, first), (1, second)), "!=", 1))),
        *(Rule((), (guess, _opposite(literal))) for literal in rule.body),
        *[Rule((), (first, block.literal()))][: block.rng.randint(0, 1)],
        Rule(rule.head, (guess,)),
        Rule((), (*rule.body, f"not {rule.head[0]}")),
    ]
