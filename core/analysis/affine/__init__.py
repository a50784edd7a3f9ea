"""Games whose payoffs are a matrix times the mix."""
