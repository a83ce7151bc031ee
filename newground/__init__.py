"""Check that a changed answer set program still has the same answer sets."""

from importlib import import_module

TYPE_CHECKING = False  # without importing `typing`: pytest loads this package on every start
if TYPE_CHECKING:
    from newground.api import assert_equivalent, check, prove, rewrite
    from newground.errors import NewgroundError
    from newground.results import Kept, Result, Witness

__version__ = "0.2.0"
__all__ = [
    "Kept",
    "NewgroundError",
    "Result",
    "Witness",
    "assert_equivalent",
    "check",
    "prove",
    "rewrite",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module("newground.api"), name)
    return value
