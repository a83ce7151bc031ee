{a; b; c}.
