"""Games with any other formulas: a numerical search, and then interval proofs."""
