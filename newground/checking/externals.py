"""Turn `#external` atoms into plain rules, so that the engines need not know them."""

from collections.abc import Sequence
from dataclasses import replace

from newground.equivalence.ground import INPUT, Ground
from newground.errors import NewgroundError
from newground.solver.externals import still_external
from newground.syntax import aspif
from newground.syntax.aspif import GroundRule


def with_externals(
    ground: Ground, declarations: Sequence[tuple[int, ...]], are_inputs: bool, name: str
) -> Ground:
    """Each external atom becomes an input, or else gets its declared value."""
    values = {numbers[0]: numbers[1] for numbers in declarations}
    dead = (aspif.RELEASE,) if are_inputs else (aspif.RELEASE, aspif.FALSE)
    if not (live := {atom for atom, value in values.items() if value not in dead}):
        return ground
    live = still_external(ground.statements, live)
    if not are_inputs:
        rules = (GroundRule(values[atom] == aspif.FREE, (atom,), ()) for atom in sorted(live))
        return ground.extended(rules, ground.size)
    if not live <= ground.names.keys():
        raise NewgroundError(
            f"{name}: an external atom has no name, so it cannot be set alike on both sides; "
            "show it, or pass --externals declared"
        )
    inputs = {INPUT + ground.names[atom]: [atom] for atom in sorted(live)}
    choices = (GroundRule(True, (atom,), ()) for atom in sorted(live))
    return _with_inputs(ground.extended(choices, ground.size), inputs)


def with_inputs_of(ground: Ground, other: Ground) -> Ground:
    """An input that only the other side has may take any value here, to no effect."""
    missing = sorted(other.inputs - ground.inputs)
    return _with_inputs(ground, {symbol: [] for symbol in missing}) if missing else ground


def _with_inputs(ground: Ground, inputs: dict[bytes, list[int]]) -> Ground:
    """Each gets an atom of its own, which copies the external atom or else is free."""
    atoms = {symbol: atom for atom, symbol in enumerate(inputs, ground.size + 1)}
    rules = (GroundRule(not body, (atoms[s],), tuple(body)) for s, body in inputs.items())
    extended = ground.extended(rules, ground.size + len(atoms))
    return replace(extended, atoms=ground.atoms | atoms, inputs=ground.inputs.union(atoms))
