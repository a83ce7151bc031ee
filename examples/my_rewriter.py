"""A small rewriter to start from. It writes each pool out: `p(1;2).` becomes `p(1). p(2).`"""

import sys

from clingo import ast


def emit(statement: ast.AST) -> None:
    for each in statement.unpool():
        print(each)


ast.parse_files(sys.argv[1:] or ["-"], emit)
