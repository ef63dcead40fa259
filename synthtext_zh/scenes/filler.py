"""Text for regions that have no label. It takes no turn from a user's rows or from the keywords."""

from random import Random

from ..glyphs import FontSet
from ..text.english import phrase
from ..text.words import dictionary

ENGLISH_SHARE = 0.8
LETTERS_A_WORD = 5
LETTERS_A_HANZI = 1.8  # in width


def filler(rng: Random, fonts: FontSet, letters: int) -> str:
    """Words that are at most as wide as so many letters; "" if the fonts cannot draw them."""
    if rng.random() < ENGLISH_SHARE:
        text = rng.choice((str.upper, str.capitalize))(phrase(rng, 1 + letters // LETTERS_A_WORD, letters))
    else:
        hanzi = max(1, int(letters / LETTERS_A_HANZI))
        text = "".join(dictionary().word(rng) for _ in range(1 + hanzi // 2))[:hanzi]
    return text if fonts.chars.issuperset(text) else ""
