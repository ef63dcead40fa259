"""Keywords: finding them, setting them into lines, and making words that nearly are one."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from string import ascii_lowercase, ascii_uppercase, digits

from ..glyphs import charset, lookalikes
from .cutting import inside_word

_TRIES = 6


class Keywords:
    def __init__(self, words: Sequence[str], drawable: frozenset[str]):
        self._words, self._known, self._drawable = tuple(words), frozenset(words), drawable
        lengths = defaultdict(set)
        for word in words:
            lengths[word[0]].add(len(word))
        self._lengths = {first: sorted(found) for first, found in lengths.items()}
        self._hanzi = [char for char in charset("gb2312-1") if char in drawable] if words else []

    def undrawable(self) -> str:
        """A sentence on the keywords that no font draws; "" if there are none."""
        if not (bad := [word for word in self._words if not self._drawable.issuperset(word)]):
            return ""
        char = next(char for char in bad[0] if char not in self._drawable)
        more = f" (and {len(bad) - 1} more keywords)" if len(bad) > 1 else ""
        return (
            f"keywords.words: no font draws {char} (U+{ord(char):04X}) in {bad[0]}{more}; "
            "add a font with --fonts, give other --keywords, or --set keywords.share=0"
        )

    def occurrences(self, text: str) -> list[tuple[int, str]]:
        return [
            (start, word)
            for start, char in enumerate(text)
            for length in self._lengths.get(char, ())
            if start + length <= len(text) and (word := text[start : start + length]) in self._known
        ]

    def near_miss(self, rng: Random, room: int) -> str:
        """Drawable text of at most `room` characters that resembles a keyword and holds none; "" if none is found."""
        for _ in range(_TRIES):
            miss = " ".join(self._altered(rng, rng.choice(self._words))[:room].split())
            if miss and self._drawable.issuperset(miss) and not self.occurrences(miss):
                return miss
        return ""

    def _altered(self, rng: Random, word: str) -> str:
        chance, at = rng.random(), rng.randrange(len(word))
        if chance < 0.7 or len(word) == 1:
            alike = lookalikes(word[at]) if chance < 0.5 else ""
            kind = next((k for k in (ascii_lowercase, ascii_uppercase, digits) if word[at] in k), self._hanzi)
            return word[:at] + rng.choice(alike or kind or word) + word[at + 1 :]
        if chance < 0.9:
            kept = rng.randint((len(word) + 1) // 2, len(word) - 1)
            return word[:kept] if rng.random() < 0.5 else word[-kept:]
        return word[::-1]


def set_into(rng: Random, word: str, text: str, room: int) -> str:
    """`word` at the start, in the middle or at the end of `text`, which is at most `room - len(word)` long.

    Latin words are kept apart by spaces, for which `text` gives up characters where it must.
    """
    middle = [i for i in range(1, len(text)) if not inside_word(text, i)]
    place = rng.randrange(3 if middle else 2)
    at = rng.choice(middle) if place == 2 else place * len(text)
    before, after = text[:at], text[at:]
    if before and inside_word(before + word, at):
        before += " "
    if after and inside_word(word + after, len(word)):
        after = " " + after
    if len(before) + len(word) + len(after) > room:
        if before.endswith(" ") and len(before) > len(after):
            before = before.partition(" ")[2]
        else:
            after = after.rpartition(" ")[0]
    line = (before + word + after).strip()
    return line if len(line) <= room else word
