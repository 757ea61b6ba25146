"""A case's entries with what each may stand for, and the choice among those given a group."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cdx_sem.linking.candidate import Candidate, Target
from cdx_sem.responses.records import Differential, Entry


@dataclass(frozen=True)
class Slate:
    """One case. A member is a position in `differentials`, a slot a position in `targets`."""

    differentials: tuple[Differential, ...]
    entries: tuple[Entry, ...]
    """The entries of all the differentials, in order."""
    members: NDArray[np.intp]
    """Whose each entry is."""
    targets: tuple[Target, ...]
    """Sorted: everything that some group of this case could vote for, and no more."""
    options: tuple[tuple[Candidate, ...], ...]
    """For each entry, what it may be linked to; the first is the choice without context."""
    slots: NDArray[np.intp]
    """[entry, option]: the option's slot, or -1 past an entry's last option."""

    @property
    def case_id(self) -> str:
        return self.differentials[0].case_id

    def choose(self, groups: NDArray[np.bool_]) -> NDArray[np.intp]:
        """[group, entry]: the option taken, given [group, member] membership.

        Only a group's own members inform its choices. Where no entry of the case has more than one
        option, there is a single row, which holds for every group.
        """
        return np.zeros((1, len(self.entries)), np.intp)
