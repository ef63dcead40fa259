"""The bundled list of everyday Chinese words and their frequencies."""

from bisect import bisect
from functools import cache, cached_property
from itertools import accumulate
from random import Random

from ..storage import bundled, digest

_FLATTEN = 0.6  # signs hold fewer function words than running text, and a model learns more from the rarer words
_WORDS_A_LINE = (1, 1, 1, 1, 2, 2, 2, 3, 3, 5)


class Dictionary:
    """From rows of a frequency and the words that have it."""

    def __init__(self, content: str):
        rows = [row.split() for row in content.splitlines()]
        self._counts, self._groups = [int(row[0]) for row in rows], [row[1:] for row in rows]
        weights = (count**_FLATTEN * len(words) for count, words in zip(self._counts, self._groups, strict=True))
        self._totals = list(accumulate(weights))
        self.fingerprint = digest(content)

    @cached_property
    def frequencies(self) -> dict[str, int]:
        return {word: count for count, words in zip(self._counts, self._groups, strict=True) for word in words}

    def word(self, rng: Random) -> str:
        return rng.choice(self._groups[bisect(self._totals, rng.random() * self._totals[-1])])

    def compound(self, rng: Random) -> str:
        """A word that is nearly always of two characters or more: single ones are mostly grammar."""
        return max(self.word(rng), self.word(rng), key=lambda word: len(word) > 1)

    def line(self, rng: Random, room: int) -> str:
        """A few words, as many of them whole as fit."""
        line = self.word(rng)[:room]
        for _ in range(rng.choice(_WORDS_A_LINE) - 1):
            if len(line + (word := self.word(rng))) <= room:
                line += word
        return line


@cache
def dictionary() -> Dictionary:
    return Dictionary((bundled("recipes") / "text" / "words.txt").read_text(encoding="utf-8"))
