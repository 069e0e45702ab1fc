"""The methods that the portfolio chooses among. Each gives a `Solution`."""
