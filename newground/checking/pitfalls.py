"""Ways in which a user's two programs can look alike although nothing of interest was compared."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from newground.checking.judge import Judgement
from newground.errors import NewgroundError
from newground.options import Comparison
from newground.phrases import listed
from newground.reading import Source, read
from newground.results import Result
from newground.solver.parsing import parse_atom, parse_constant
from newground.solver.symbols import signature_of
from newground.syntax.constants import without_value
from newground.syntax.dependencies import Dependencies
from newground.syntax.program import Constant, Defined, Program, join
from newground.syntax.rules import Signature, defined_predicates, predicates_in
from newground.syntax.terms import subterms


class Pair(NamedTuple):
    """Two programs, and the instance that both get."""

    left: Program
    right: Program
    instance: Program = Program()


def read_pair(
    left: Sequence[Source],
    right: Sequence[Source],
    instance: Sequence[Source] = (),
    common: Sequence[Source] = (),
    timeout: float | None = None,
) -> Pair:
    """Each side is named after its first source, and gets the `common` ones too."""
    given = read(*instance, name="instance", timeout=timeout)
    extras = read(*common, name="common", after=given, timeout=timeout)
    shared = Program(files=given.files + extras.files)
    first, second = (
        read(*sources[1:], *sources[:1] or [""], name=name, after=shared, timeout=timeout)
        for sources, name in ((left, "left"), (right, "right"))
    )
    if shared.files or (first.files and second.files):
        _refuse_shared_files(first, second, shared)
        _refuse_shared_files(second, first, shared)
    if first.name == second.name:  # as with a symmetry breaker
        first, second = (
            replace(side, name=" + ".join([side.name, *map(_name_of, sources[1:])]))
            for side, sources in ((first, left), (second, right))
        )
    return (
        Pair(join(extras, first), join(extras, second), given)
        if common
        else Pair(first, second, given)
    )


def _name_of(source: Source) -> str:
    return "text" if isinstance(source, str) else str(source)


def _refuse_shared_files(ours: Program, theirs: Program, shared: Program) -> None:
    own = {file.identity for file in ours.files} - {file.identity for file in theirs.files}
    for identity, place, _ in shared.files:
        if identity in own:
            cause = f"{place}: this includes" if place else "the instance or --with names"
            raise NewgroundError(
                f"{cause} {identity}, which belongs to {ours.name} alone; "
                f"{theirs.name} would get its rules too, and a change could not show"
            )
    # Two versions of a project would share the working directory's library.
    for identity, place, passed_over in ours.files:
        others = {each.passed_over for each in theirs.files if each.identity == identity}
        if passed_over and others and passed_over not in others:
            raise NewgroundError(
                f"{place}: both programs would include {identity} from the working directory, "
                f"and {passed_over} would not be compared; run this from another directory"
            )


def effective_instance(pair: Pair) -> Program:
    """Its `#show` does not count if that would leave only facts to compare."""
    return pair.instance.without_shows() if _shows_only_facts(pair) else pair.instance


def _shows_only_facts(pair: Pair) -> bool:
    """Programs that guess nothing have only facts, and then those that they derive do count."""
    if not (shows := [each for each in pair.instance.statements if each.is_show]):
        return False
    bodies = predicates_in(x for each in shows for rule in each.rules for x in rule.body)
    shown = bodies.union(pair.instance.shown or ())
    for side in (pair.left, pair.right):
        guessed = Dependencies([*pair.instance.written_rules, *side.written_rules]).guessed
        if shown & (guessed or defined_predicates(side.written_rules)):
            return False
    return True


def require_values(program: Program, but: str | None = None, has_steps: bool = False) -> None:
    """clingo takes such a constant for a name. Then it drops the rule, or the bound never binds."""
    for name, place in without_value(program).items():
        if name != but:
            other = f", or if it is the horizon, with --steps 3 --horizon {name}"
            raise NewgroundError(
                f"{place}: the constant {name} has no value, but a number is needed here; "
                f"set it with -c {name}=3{other if has_steps and not but else ''}"
            )


def assessed(judgement: Judgement, pair: Pair, comparison: Comparison) -> Result:
    """The result, with what a reader needs in order to tell what it is worth."""
    result, (left, right) = judgement.result, judgement.sides
    warnings = [*right.warnings, *idle_constants(left.program, right.program, comparison)]
    if (
        pair.left.is_empty
        and not pair.left.files[1:]
        and judgement.projection.predicates is not None
    ):
        warnings.append(f"{pair.left.name}: this has no statement, so little is compared")
    if _shows_only_facts(pair):
        warnings.append(f"{pair.instance.name}: its #show would leave only facts, and is ignored")
    result = result.with_warnings(warnings)
    if not result:
        return result
    if pair.left.text == pair.right.text:
        result = replace(result, message=f"{result.message}\nboth sides expand to the same text")
    is_bare = pair.instance.is_empty and _has_only_given_facts(judgement)
    if not (result.vacuous or is_bare):
        return result
    missing = {s: at for s, at in _missing(left.program).items() if result.vacuous or s.arity}
    if not missing:
        return result
    place = next(iter(missing.values()))
    return replace(result, vacuous=True, missing=list(map(str, missing)), location=place)


def _has_only_given_facts(judgement: Judgement) -> bool:
    ground, program = judgement.grounds[0], judgement.sides[0].program
    if len(ground.atoms) > len(ground.inputs):
        return False
    derived = defined_predicates(rule for rule in program.written_rules if rule.body)
    return derived.isdisjoint(map(signature_of, ground.facts))


def _missing(program: Program) -> dict[Signature, str]:
    """The predicates that are read and that nothing gives, each with its first place."""
    given = program.given.union(each.signature for each in program.values(Defined))
    missing: dict[Signature, str] = {}
    for rule in program.written_rules:
        for signature in sorted(predicates_in([rule.head, *rule.body]) - given):
            missing.setdefault(signature, rule.place or program.name)
    return missing


def without_input(result: Result) -> Result:
    """What a pass becomes if no other check of its programs had anything to compare either."""
    if not result or not result.missing:
        return result
    message = (
        f"{result.location}: there was nothing to compare, and nothing gives "
        f"{listed(result.missing)}; is the instance missing or empty? "
        f"If it is meant to be so, add: #defined {result.missing[0]}."
    )
    return replace(result, verdict="error", message=message)


def idle_constants(left: Program, right: Program, comparison: Comparison) -> Iterator[str]:
    """A misspelt name would check the default instead."""
    for text in comparison.constants:
        constant = parse_constant(text).value
        assert isinstance(constant, Constant)
        in_parts = {term.name for term in subterms(list(map(parse_atom, comparison.parts)))}
        if constant.name in ("imin", "imax", "istop"):  # clingo's incremental mode reads these
            continue
        if not any(constant.name in names for names in (in_parts, left.names, right.names)):
            yield f"-c {text}: neither program uses the constant {constant.name}"
