% weak constraints with a dense body, where equal tuples count once
:~ e(X,Y), e(Y,Z), X != Z. [1@1,X,Z]
:~ e(X,Y), not e(Y,X). [Y@0]
