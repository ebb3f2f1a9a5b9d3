// The prelude has already declared what this header holds.
