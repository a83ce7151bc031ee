"""`python start_regression_tests.py ARGS` is `newground test ARGS`."""

import sys

from newground.cli import main

if __name__ == "__main__":
    main(["test", *sys.argv[1:]])
