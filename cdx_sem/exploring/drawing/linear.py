"""Linear programs over differences of positions, to which both axes of a layout reduce."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

Terms = Mapping[int, float]
"""A linear expression: each variable's coefficient."""


class Program:
    """Minimises a cost over variables that are all zero or more."""

    def __init__(self, variables: int) -> None:
        self._costs = [0.0] * variables
        self._rows: list[Terms] = []
        self._least: list[float] = []

    def variable(self, cost: float) -> int:
        self._costs.append(cost)
        return len(self._costs) - 1

    def pay(self, terms: Terms) -> None:
        for variable, coefficient in terms.items():
            self._costs[variable] += coefficient

    def require(self, terms: Terms, at_least: float) -> None:
        self._rows.append(terms)
        self._least.append(at_least)

    def pay_distance(self, terms: Terms, cost: float, free: float = 0.0) -> None:
        """Pay `cost` for each unit by which the expression's size exceeds `free`."""
        excess = self.variable(cost)
        for sign in (1, -1):
            self.require({**{each: sign * by for each, by in terms.items()}, excess: 1}, -free)

    def solve(self) -> NDArray[np.float64]:
        if not self._rows:
            return np.zeros(len(self._costs))
        from scipy.optimize import linprog
        from scipy.sparse import coo_array

        cells = [(row, *term) for row, terms in enumerate(self._rows) for term in terms.items()]
        rows, columns, values = zip(*cells, strict=True)
        matrix = coo_array((values, (rows, columns)), (len(self._rows), len(self._costs)))
        # The simplex method ends on a vertex, which is what makes layers whole numbers.
        found = linprog(self._costs, -matrix, -np.array(self._least), method="highs-ds")
        assert found.success, found.message
        return np.asarray(found.x, np.float64)
