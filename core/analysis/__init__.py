"""Q*, its maximisers, the equilibria and the hypotheses of the theorem."""
