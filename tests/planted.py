"""A rewriter that passes its input on with one fault: `python planted.py FAULT [FILE]`."""

import re
import sys

FAULTS = {
    "sum-as-sum-plus": (r"#sum ", "#sum+ "),
    # In bodies only: in a head it defines the atom, and grounding may then never end.
    "lost-not-not": (r"not not (?!.*:-)", ""),
    "at-least-as-more": (r">=", ">"),
    "min-as-max": (r"#min ", "#max "),
    "choice-as-normal-rule": (r"(?m)^\{ ([^;:{}]*) \} :-", r"\1 :-"),
}


def command(fault):
    """For `--rewriter`. Without site packages, Python starts sooner."""
    import shlex

    return shlex.join([sys.executable, "-S", __file__, fault])


if __name__ == "__main__":
    with open(sys.argv[2] if sys.argv[2:] else 0, encoding="utf-8") as source:  # noqa: PTH123
        print(re.sub(*FAULTS[sys.argv[1]], source.read()))
