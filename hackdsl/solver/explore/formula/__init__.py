"""Search the formulas that a player could write."""
