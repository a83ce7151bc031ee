"""Put what a search found into a result."""

from dataclasses import replace

from newground.explore.search.problem import Finding, Problem
from newground.results import Result
from newground.solver.parsing import with_constants


def coverage(problem: Problem, finding: Finding) -> str:
    if finding.covered is None:
        return "no size was completed"
    instances = f"{'valid ' * bool(problem.assumptions)}instance"
    instances += f" of {', '.join(map(str, problem.inputs))}" if problem.inputs else ""
    if not any(each.arity for each in problem.inputs):
        return f"no difference on any {instances}"
    size = finding.covered.size
    return f"no difference up to size {size}, on any {instances} over {finding.covered}"


def without_instance(problem: Problem, finding: Finding) -> Result:
    lines = [coverage(problem, finding)]
    if finding.failure:
        verdict, cause, _ = finding.failure
        if finding.covered:
            cause = f"at size {finding.covered.size + 1}: {cause}"
        lines = [cause, *lines] if finding.covered or verdict == "undecided" else [cause]
        return Result(verdict=verdict, message="\n".join(lines), projection=finding.compared)
    if not finding.has_instances:
        return Result(
            verdict="error",
            message=f"nothing was checked: the assumptions admit no instance over "
            f"{finding.covered}; raise --max-size, or add values with --value",
        )
    if (
        fixed := with_constants(problem.left, problem.comparison.constants).constants
        | with_constants(problem.right, problem.comparison.constants).constants
    ):
        lines.append(f"only with {', '.join(f'{name}={value}' for name, value in fixed.items())}")
    if not finding.has_answer_sets:
        lines.append("both programs are unsatisfiable on all of these instances")
    return Result(verdict="no difference", message="\n".join(lines), projection=finding.compared)


def with_instance(result: Result, finding: Finding) -> Result:
    quality = "smallest instance" if finding.is_smallest else "instance"
    lines = [f"{quality}: {' '.join(f'{f}.' for f in finding.instance or ()) or 'no facts'}"]
    if not finding.is_smallest:
        known = "no fact can be dropped, but " * finding.is_irreducible
        lines.append(f"{known}the search for a smaller one was cut short")
    if result:
        cause = "the difference did not show again, so a program is not deterministic"
        result = Result(verdict="error", message=cause)
    return replace(result, message="\n".join([*lines, result.message]))
