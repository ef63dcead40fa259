"""How much of a set of characters a face, or many faces together, can draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from .findings import code_points, text_of

_SEARCH_SECONDS = 5


@dataclass(frozen=True)
class Coverage:
    """Which faces draw which characters of one set."""

    chars: str
    counts: np.ndarray  # (characters,): how often each occurs
    drawn: np.ndarray  # bool (faces, characters)

    def share(self, face: int) -> float:
        return float(self.drawn[face].mean())

    def weighted_share(self, face: int) -> float:
        """The share of the running text, in which a frequent character counts for more."""
        return float(self.drawn[face] @ self.counts / self.counts.sum())

    def missing(self, face: int) -> str:
        return self._where(~self.drawn[face])

    def by_none(self) -> str:
        return self._where(self.drawn.sum(0) == 0)

    def by_one(self, fonts: Sequence[str]) -> dict[int, str]:
        """What only one font draws, under its first such face. Faces with the same entry in `fonts` are one font."""
        names = np.array(fonts)
        lone = sum(self.drawn[names == font].any(0).astype(int) for font in set(fonts)) == 1
        first = self.drawn.argmax(0)
        return {face: self._where(lone & (first == face)) for face in np.unique(first[lone]).tolist()}

    def fewest(self) -> list[int]:
        """The fewest faces that draw all that any face draws, the widest first."""
        # Characters that the same faces draw are one demand.
        demands = np.unique(np.packbits(self.drawn[:, self.drawn.any(0)].T, axis=1), axis=0)
        table = np.unpackbits(demands, axis=1, count=len(self.drawn)).astype(bool)
        chosen: list[int] = []
        left = table
        while len(left):
            chosen.append(int(left.sum(0).argmax()))
            left = left[~left[:, chosen[-1]]]
        if len(chosen) > 2:  # were one face enough, it would have been taken first
            chosen = min(chosen, _smallest_cover(table) or chosen, key=len)
        return sorted(chosen, key=self.share, reverse=True)

    def _where(self, mask: np.ndarray) -> str:
        return text_of(code_points(self.chars)[mask])


def coverage(counts: Mapping[str, int], faces: Sequence[str]) -> Coverage:
    """`faces`: the characters that each face draws. The result has the most frequent characters first."""
    chars = "".join(sorted(counts, key=counts.__getitem__, reverse=True))
    codes = code_points(chars)
    drawn = np.array([np.isin(codes, code_points(face), kind="table") for face in faces])
    return Coverage(chars, np.array([counts[char] for char in chars]), drawn)


def _smallest_cover(table: np.ndarray) -> list[int]:
    """Columns of bool `table` that touch every row; the best found in a few seconds, or none."""
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import csr_array

    ones = np.ones(table.shape[1])
    demands = LinearConstraint(csr_array(table), lb=1)
    found = milp(
        ones, constraints=demands, integrality=ones, bounds=Bounds(0, 1), options={"time_limit": _SEARCH_SECONDS}
    )
    return [] if found.x is None else np.flatnonzero(found.x > 0.5).tolist()
