"""Put what a search or a proof found into a result."""

from dataclasses import replace

from newground.explore.search.problem import Finding, Problem
from newground.results import ONLY_SATISFIABILITY, Result

_MOST_UNPROVED = 12


def _instances(problem: Problem, finding: Finding) -> str:
    if problem.strong:
        return "added program"
    words = "valid instance" if problem.assumptions else "instance"
    return f"{words} of {', '.join(map(str, finding.inputs))}" if finding.inputs else words


def coverage(problem: Problem, finding: Finding) -> str:
    if finding.covered is None:
        return "no size was completed"
    instances = _instances(problem, finding)
    if finding.learnt:
        instances += " that is like the given ones"
    if finding.is_exhaustive:
        return f"no difference on any {instances}"
    size = finding.covered.size
    return f"no difference up to size {size}, on any {instances} over {finding.covered}"


def of_search(problem: Problem, finding: Finding) -> Result:
    if (result := _without_verdict(problem, finding)) is not None:
        return result
    lines = [coverage(problem, finding)]
    if finding.is_proved:
        lines.append("a proof covers all other sizes and values too")
    elif not finding.has_answer_sets:
        lines.append("both programs are unsatisfiable on all of these instances")
    if finding.learnt and not finding.is_proved:
        lines += ["assumed, as constraints for --assume:", *finding.learnt]
    return Result(verdict="no difference", message="\n".join(lines))


def of_proof(problem: Problem, finding: Finding) -> Result:
    if finding.holds_for_all:
        return _proved(problem, finding)
    result = _without_verdict(problem, finding)
    if result is not None and result.verdict == "error":
        return result
    unproved = finding.attempt.unproved if finding.attempt else ()
    lines = [result.message if result is not None else coverage(problem, finding)]
    lines += (
        f"{place or 'an implicit rule'}: {reason}" for place, reason in unproved[:_MOST_UNPROVED]
    )
    if len(unproved) > _MOST_UNPROVED:
        lines.append(f"and {len(unproved) - _MOST_UNPROVED} more rules")
    return Result(
        verdict="undecided",
        message="\n".join(["neither a proof nor a difference was found", *lines]),
        location=next((each.place for each in unproved if each.place), None),
        limit=None if result is None else result.limit,
    )


def _proved(problem: Problem, finding: Finding) -> Result:
    lines = [f"proved for every {_instances(problem, finding)}"]
    if finding.constants:
        lines[0] += f" and every integer {', '.join(finding.constants)}"
    needed = [str(each) for each in finding.attempt.needed] if finding.attempt else []
    if not finding.is_proved:
        needed = list(finding.learnt)
    if needed:
        lines[0] += " that meets these assumptions, which are constraints for --assume:"
    relation = problem.comparison.relation
    lines += [*needed, *([] if finding.compared else [ONLY_SATISFIABILITY])]
    return Result(
        verdict="equivalent" if relation == "equal" else "holds",
        message="\n".join(
            lines if relation == "equal" else [f"{relation}: {lines[0]}", *lines[1:]]
        ),
        engine="first-order" if finding.is_proved else "search",
        assumptions=needed or None,
    )


def _without_verdict(problem: Problem, finding: Finding) -> Result | None:
    """If the search did not get to its end, or had nothing to search."""
    failure = finding.failure
    if failure and (failure.verdict == "error" or not finding.is_complete):
        cause = failure.message
        if finding.covered:
            cause = f"after size {finding.covered.size}: {cause}"
        is_plain_error = failure.verdict == "error" and not finding.covered
        lines = [cause] if is_plain_error else [cause, coverage(problem, finding)]
        return Result(verdict=failure.verdict, message="\n".join(lines), limit=failure.limit)
    if not finding.is_complete:
        return Result(verdict="undecided", message=coverage(problem, finding))
    if not finding.has_instances:
        # Learnt assumptions are no mistake of the user's: real instances meet them.
        is_learnt = bool(problem.like) and not problem.assumptions
        return Result(
            verdict="undecided" if is_learnt else "error",
            message=f"nothing was {'searched' if is_learnt else 'checked'}: the assumptions "
            f"admit no instance over {finding.covered}; "
            "raise --max-size, or add values with --value",
        )
    return None


def with_instance(result: Result, problem: Problem, finding: Finding) -> Result:
    noun = "added program" if problem.strong else "instance"
    text = " ".join(finding.statements) or "no facts"
    lines = [f"smallest {noun}: {text}" if finding.is_smallest else f"{noun}: {text}"]
    if not finding.is_smallest:
        known = "no fact can be dropped, but " if finding.is_irreducible else ""
        lines.append(f"{known}the search for a smaller one was cut short")
    if result:
        cause = "the difference did not show again, so a program is not deterministic"
        result = Result(verdict="error", message=cause)
    return replace(result, message="\n".join([*lines, result.message]), counterexample=finding.text)


def completed(result: Result, problem: Problem, finding: Finding, seconds: float) -> Result:
    projection = finding.compared if result.projection is None else result.projection
    return replace(
        result,
        projection=None if result.verdict == "error" else projection,
        seconds=round(seconds, 6),
        warnings=[*problem.left.warnings, *problem.right.warnings, *finding.warnings] or None,
    )
