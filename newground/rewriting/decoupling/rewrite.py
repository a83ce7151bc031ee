"""Decouple the marked rules of a program, treating positive cycles as the strategy says."""

from collections.abc import Callable, Mapping, Sequence

from newground.errors import NotApplicable
from newground.options import LEVELS_1, LEVELS_2, SHARED_CYCLE, TIGHT, Strategy
from newground.rewriting.decoupling.checks import decouple
from newground.rewriting.decoupling.forms import Form, forms
from newground.rewriting.decoupling.levels import add_order_tests, guess_order, is_ordered
from newground.rewriting.decoupling.saturations import Saturations
from newground.rewriting.frozen import invents_values
from newground.rewriting.workspace import Workspace
from newground.syntax.dependencies import Cycle, merge
from newground.syntax.rules import Rule


def decouple_rules(
    rules: Sequence[Rule],
    strategy: Strategy,
    why_irregular: Callable[[Cycle], str | None],
    space: Workspace,
) -> None:
    """Emit every rule, the marked ones decoupled."""
    orders: dict[Cycle, str] = {}
    for rule in rules:
        for cycle in _in_order(space.dependencies.cycles(rule)) if rule.marked else ():
            if strategy.cycles == TIGHT:
                names = ", ".join(str(s) for s in sorted(cycle) if not space.names.is_fresh(s.name))
                raise NotApplicable(
                    f"{rule.place}: the rule is on a positive cycle through {names}, "
                    f"which {TIGHT} cannot treat; use another --cyclic-strategy"
                )
            uses_levels = strategy.cycles in (LEVELS_1, LEVELS_2)
            if uses_levels and cycle not in orders and not why_irregular(cycle):
                orders[cycle] = guess_order(cycle, rule, space)

    saturations = Saturations(space)
    for rule in rules:
        has_order = bool(orders) and is_ordered(rule, orders, space)
        for each in add_order_tests(rule, orders, space) if has_order else [rule]:
            if each.marked and each.body:
                if form := _form_of(each, strategy, orders, why_irregular, space):
                    decouple(form, space, saturations)
                else:
                    space.pass_on(each)
            elif strategy.cycles == LEVELS_2 and has_order and _can_guess_head(each, orders, space):
                decouple(Form(each, each.body, (), "guess", frozenset()), space, saturations, True)
            else:
                space.pass_on(each)


def _in_order(cycles: set[Cycle]) -> list[Cycle]:
    """For output that is the same in every run. A lone cycle may be too long to look through."""
    return sorted(cycles, key=min) if len(cycles) > 1 else list(cycles)


def _can_guess_head(rule: Rule, orders: Mapping[Cycle, str], space: Workspace) -> bool:
    cycles = space.dependencies.cycles(rule)
    return bool(cycles) and cycles <= orders.keys() and not invents_values(rule, space.dependencies)


def _form_of(
    rule: Rule,
    strategy: Strategy,
    orders: Mapping[Cycle, str],
    why_irregular: Callable[[Cycle], str | None],
    space: Workspace,
) -> Form | None:
    """The smallest exact form. Where it is not the one asked for, a note says why."""
    cycles = _in_order({c for c in space.dependencies.cycles(rule) if c not in orders})
    obstacle = None
    if strategy.cycles != SHARED_CYCLE:
        obstacle = next(filter(None, map(why_irregular, cycles)), None)
    choices = forms(rule, merge(cycles), strategy, obstacle is None)
    form = min(choices, key=Form.size, default=None)
    if form is None:
        detail = f", which has {obstacle}" if obstacle else ""
        space.note(rule, f"not decoupled: its whole body is on the head's cycle{detail}")
    elif obstacle and strategy.cycles != "auto":
        space.note(rule, f"decoupled as with {SHARED_CYCLE}: its cycle has {obstacle}")
    return form
