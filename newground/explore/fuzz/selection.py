"""Read `--features`."""

from collections.abc import Iterable

from newground.errors import NewgroundError
from newground.explore.generator.features import FEATURES, HOSTS, IMPLIES, usable_features


def select_features(values: Iterable[str]) -> tuple[str, ...]:
    """The named features, or else all, without those named as `no-NAME` and what needs them.

    >>> select_features(["sum,choice", "negation"])
    ('negation', 'choice', 'sum')
    >>> {"negation", "negative-cycle", "pool"} & set(select_features(["no-negation"]))
    {'pool'}
    """
    names = [name.strip().lower() for value in values for name in value.split(",")]
    for name in names:
        if name.removeprefix("no-") not in FEATURES and name != "none":
            raise NewgroundError(
                f"--features: unknown feature {name!r}; choose from {', '.join(FEATURES)}, or none"
            )
    wanted = [name for name in names if not name.startswith("no-")]
    chosen = [
        name for name in FEATURES if name in (wanted or FEATURES) and f"no-{name}" not in names
    ]
    usable = usable_features(chosen)
    for name in chosen if wanted else ():
        if name not in usable:
            missing = [each for each in IMPLIES.get(name, ()) if each not in chosen]
            needs = " and ".join(missing) or " or ".join(HOSTS[name])
            raise NewgroundError(f"--features: {name} cannot be written without {needs}")
    return usable
