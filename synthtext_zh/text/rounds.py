"""Even choices without a shared counter: exact shares, and items in shuffled rounds.

Samples are rendered in any order, so a choice may depend only on the sample's index and on the line's number in it.
The first lines of all samples form one lane, the second lines another, and so on. Each lane is even by itself.
"""

from random import Random
from typing import NamedTuple

_LANE_STEPS = 1_000_000_000_039  # a prime, so that `turn % n` starts elsewhere in each lane
_GOLDEN = 0.6180339887498949  # its multiples spread most evenly over the range from 0 to 1
_MILLION = 1_000_000  # shares are counted in whole millionths
_MASK = (1 << 64) - 1
_FEISTEL_ROUNDS = 4


class Turn(NamedTuple):
    lane: int
    step: int

    @property
    def number(self) -> int:
        return self.lane * _LANE_STEPS + self.step

    @classmethod
    def of(cls, number: int) -> "Turn":
        return cls(*divmod(number, _LANE_STEPS))

    @property
    def phase(self) -> float:
        """Where the lane starts, from 0 to 1: as far as possible from the lanes before it."""
        return self.lane * _GOLDEN % 1


class Split:
    """Chooses `share` of the turns. With a quarter, one turn at random is chosen out of each four."""

    def __init__(self, share: float, seed: str) -> None:
        self._chooses_most = share > 0.5
        self._rarer_share = round(min(share, 1 - share) * _MILLION)
        self._key = Random(seed).getrandbits(64)

    def __call__(self, turn: Turn) -> tuple[bool, Turn]:
        """Whether `turn` is chosen, and its place among the turns with the same answer."""
        if (share := self._rarer_share) <= 0:
            return self._chooses_most, turn
        lane, step = turn
        phase = int(turn.phase * _MILLION)
        group = (step * share + phase) // _MILLION
        first = -((phase - group * _MILLION) // share)
        end = -((phase - (group + 1) * _MILLION) // share)
        rare_step = first + _hash(self._key + lane * _LANE_STEPS + group) % (end - first)
        if step == rare_step:
            return not self._chooses_most, Turn(lane, group)
        return self._chooses_most, Turn(lane, max(step - group - (step > rare_step), 0))


class Rounds:
    """The numbers below `count`, each once in a round, and shuffled anew for each round."""

    def __init__(self, count: int, seed: str) -> None:
        self._count = count
        self._half_bits = (count.bit_length() + 1) // 2
        self._key = Random(seed).getrandbits(64)

    def __getitem__(self, turn: Turn) -> int:
        round_number, place = divmod(turn.step, self._count)
        key = _hash(self._key + round_number)
        number = self._shuffled((place + int(turn.phase * self._count)) % self._count, key)
        while number >= self._count:  # ends at the latest where it began, since a shuffle is made of cycles
            number = self._shuffled(number, key)
        return number

    def _shuffled(self, number: int, key: int) -> int:
        """A Feistel network: shuffles all numbers of so many bits without a table, for files of any size."""
        size = 1 << self._half_bits
        left, right = divmod(number, size)
        for stage in range(_FEISTEL_ROUNDS):
            left, right = right, (left + _hash(key + stage * size + right)) % size
        return left * size + right


def _hash(number: int) -> int:
    """64 well-mixed bits (the last steps of SplitMix64)."""
    number &= _MASK
    number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    number = (number ^ number >> 27) * 0x94D049BB133111EB & _MASK
    return number ^ number >> 31
