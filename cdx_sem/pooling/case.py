"""One linked case, as the arrays that scoring works on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdx_sem.aggregation.arrays import Flags, Floats, Ints
from cdx_sem.aggregation.votes import first_mentions, sum_by_slot
from cdx_sem.linking.slate import Slate
from cdx_sem.similarity.measure import Positions


@dataclass(frozen=True)
class Ballots:
    """What some groups of a case voted for. A single row of an array holds for every group."""

    groups: Flags
    """[group, member]"""
    options: Ints
    """[group, entry]: which of its options the entry was linked to."""
    slots: Ints
    """[group, entry]: the slot of that option."""
    counted: Flags
    """[group, entry]: it is a member's, and the member's first mention of its slot."""
    size: int

    def total(self, values: Floats) -> Floats:
        """[group, slot]: the sum of the counted entries' values."""
        return sum_by_slot(values * self.counted, self.slots, self.size)

    @cached_property
    def votes(self) -> Floats:
        return sum_by_slot(self.counted, self.slots, self.size)

    @cached_property
    def nominated(self) -> Flags:
        return self.votes > 0


@dataclass(frozen=True)
class Case:
    number: int
    """Its position in the crowd."""
    slate: Slate

    @property
    def id(self) -> str:
        return self.slate.case_id

    @property
    def members(self) -> int:
        return len(self.slate.differentials)

    @property
    def everyone(self) -> Flags:
        return np.ones((1, self.members), bool)

    @cached_property
    def ranks(self) -> Floats:
        return np.array([entry.rank for entry in self.slate.entries], np.float64)

    @cached_property
    def positions(self) -> Positions:
        return np.array([target.position for target in self.slate.targets], np.int32)

    def ballots(self, groups: Flags) -> Ballots:
        slate = self.slate
        options = slate.choose(groups)
        slots = slate.slots[np.arange(len(slate.entries)), options]
        counted = first_mentions(slots, slate.members) & groups[:, slate.members]
        return Ballots(groups, options, slots, counted, len(slate.targets))

    def rank_table(self) -> Floats:
        """[member, slot]: the best rank given, or infinity; as linked with everyone present."""
        ballots = self.ballots(self.everyone)
        counted = ballots.counted[0]
        table = np.full((self.members, ballots.size), np.inf)
        table[self.slate.members[counted], ballots.slots[0, counted]] = self.ranks[counted]
        return table
