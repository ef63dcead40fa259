"""Which lines are given a keyword or a near miss, and how it is set into them."""

from random import Random
from string import ascii_lowercase, ascii_uppercase, digits

from ..glyphs import charset, lookalikes
from ..keywords import KeywordIndex
from .cutting import between_words, inside_latin
from .rounds import Rounds, Turn

_TRIES = 6
_NEAR_MISSES = {"look-alike": 50, "other character": 20, "part": 20, "reversed": 10}  # weights
_PLACES_TRIED = 8  # in search of a gap between two words


class Keywords:
    def __init__(self, words: tuple[str, ...], drawable: frozenset[str], seed: str):
        self.words, self._drawable = words, drawable
        self._rounds = Rounds(len(words), seed)
        self.occurrences = KeywordIndex(words).occurrences
        self._hanzi = [char for char in charset("gb2312-1") if char in drawable] if words else []

    def __getitem__(self, turn: Turn) -> str:
        return self.words[self._rounds[turn]]

    def undrawable(self) -> str:
        """A sentence on the keywords that no font draws; "" if there are none."""
        if not (bad := [word for word in self.words if not self._drawable.issuperset(word)]):
            return ""
        char = next(char for char in bad[0] if char not in self._drawable)
        more = f" (and {len(bad) - 1} more keywords)" if len(bad) > 1 else ""
        return (
            f"keywords.words: no font draws {char} (U+{ord(char):04X}) in {bad[0]}{more}; "
            "add a font with --fonts, give other --keywords, or --set keywords.share=0"
        )

    def near_miss(self, rng: Random, max_chars: int) -> tuple[str, str]:
        """Drawable text that fits, resembles a keyword and holds none, or "" if none is found; and that keyword."""
        for _ in range(_TRIES):
            keyword = rng.choice(self.words)
            miss = " ".join(self._altered(rng, keyword)[:max_chars].split())
            if miss and self._drawable.issuperset(miss) and not self.occurrences(miss):
                return miss, keyword
        return "", ""

    def _altered(self, rng: Random, word: str) -> str:
        [kind] = rng.choices(list(_NEAR_MISSES), list(_NEAR_MISSES.values()))
        if kind == "part" and len(word) > 1:
            kept = rng.randint((len(word) + 1) // 2, len(word) - 1)
            return rng.choice([word[:kept], word[-kept:]])
        if kind == "reversed" and len(word) > 1:
            return word[::-1]
        at = rng.randrange(len(word))
        alike = lookalikes(word[at]) if kind == "look-alike" else ""
        alphabet = next((a for a in (ascii_lowercase, ascii_uppercase, digits) if word[at] in a), self._hanzi)
        return word[:at] + rng.choice(alike or alphabet or word) + word[at + 1 :]


def set_into(rng: Random, word: str, text: str, max_chars: int) -> str:
    """`word` at the start of `text`, between two of its words or at its end; `word` alone if that does not fit.

    Latin words are kept apart by spaces, for which `text` gives up a word where it must.
    """
    places = [0, len(text)]
    if gap := _gap(rng, text, range(1, len(text))):
        places.append(gap)
    before, after = _parted(word, text, rng.choice(places))
    if len(before) + len(word) + len(after) > max_chars:
        if before.endswith(" ") and len(before) > len(after):
            before = before.partition(" ")[2]
        else:
            after = after.rpartition(" ")[0]
    line = (before + word + after).strip()
    return line if len(line) <= max_chars else word


def set_along(rng: Random, word: str, text: str, positions: range) -> str:
    """All of `text`, with `word` between two of its words: at one of `positions` if it can be, else at its start."""
    before, after = _parted(word, text, _gap(rng, text, positions[: len(text) - positions.start]))
    return before + word + after


def _gap(rng: Random, text: str, positions: range) -> int:
    """One of `positions` that lies between two words; 0 if none is found."""
    tried = rng.sample(positions, min(len(positions), _PLACES_TRIED))
    return next((position for position in tried if between_words(text, position)), 0)


def _parted(word: str, text: str, position: int) -> tuple[str, str]:
    """The text before and after `position`, with the spaces that `word` needs there."""
    before, after = text[:position], text[position:]
    if before and inside_latin(before + word, position):
        before += " "
    if after and inside_latin(word + after, len(word)):
        after = " " + after
    return before, after
