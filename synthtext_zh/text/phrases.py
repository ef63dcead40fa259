"""The text of each line, from the sources that a recipe names."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from random import Random

from ..errors import InputError
from ..glyphs import charset
from ..recipe import Recipe
from ..storage import digest
from .corpus import Corpus
from .coverage import Coverage
from .cutting import drawable_stretch, excerpt
from .keywords import Keywords, set_into
from .templates import ROLES, Role, Templates
from .words import dictionary

_TRIES = 8
_SPARES = 64
_PROBES = 50_000  # rows read in search of drawable text before giving up
_ALONE = 0.35  # share of planted words that make a line by themselves
_WINDOW = 256  # characters of a long row that are searched for a drawable stretch


class Phrases:
    """Lines that hold only `drawable` characters. They depend on nothing but the recipe and the generator given."""

    def __init__(self, recipe: Recipe, drawable: frozenset[str]):
        self._text, self._planting, self._drawable = recipe.text, recipe.keywords, drawable
        self._corpora = [Corpus(path) for path in recipe.text.files]
        self._rows = sum(map(len, self._corpora))
        self._templates = [] if self._corpora else [Templates(name) for name in recipe.text.templates]
        everyday = charset("gb2312") + charset("ascii") + charset("punctuation") if recipe.text.characters else ""
        self._alphabet = [char for char in everyday if char in drawable]
        self._spares = self._find_spares()
        self._keywords = Keywords(recipe.keywords.words, drawable)
        self.problems: tuple[str, ...] = ()
        if recipe.keywords.share and (problem := self._keywords.undrawable()):
            # Those who bring only fonts did not ask for the bundled keywords, so these must not stop them.
            if all(recipe.keywords.words != Recipe.load(name).keywords.words for name in ("street", "web")):
                raise InputError(problem)
            self.problems = (problem,)
        self._coverage = Coverage(recipe.coverage, drawable)
        self.images_for_coverage = self._coverage.images
        sources = [corpus.fingerprint for corpus in self._corpora]
        sources = sources or [dictionary().fingerprint, *(templates.fingerprint for templates in self._templates)]
        self.fingerprint = digest(*sources, self._coverage.chars)

    def line(self, rng: Random, role: Role, room: int, skipped: Counter[str]) -> str:
        """1 to `room` characters, with no outer or double spaces. Only a planted keyword may exceed `room`.

        Text that is passed over for a character that no font draws is counted in `skipped`.
        """
        room, planting = max(room, 1), self._planting
        if planting.share and planting.words:
            chance = rng.random()
            if chance < planting.share:
                if self._covered(word := rng.choice(planting.words), skipped):
                    return self._around(rng, word, role, room, skipped)
            elif chance < planting.share + planting.near_misses and (miss := self._keywords.near_miss(rng, room)):
                return self._around(rng, miss, role, room, skipped)
        return self._plain(rng, role, room, skipped)

    def keywords_in(self, text: str) -> list[tuple[int, str]]:
        """(start, keyword) of every occurrence, overlapping ones too, by start and then by length."""
        return self._keywords.occurrences(text)

    def required(self, index: int) -> list[str]:
        """The lines that sample `index` must draw for the recipe's `coverage`."""
        return self._coverage.lines(index)

    def _around(self, rng: Random, word: str, role: Role, room: int, skipped: Counter[str]) -> str:
        if len(word) >= room or rng.random() < _ALONE:
            return word
        # A Chinese word seldom stands in a price or in an English phrase.
        if role in ("latin", "price") and not word.isascii():
            role = "title"
        line = set_into(rng, word, self._plain(rng, role, room - len(word), skipped), room)
        return line if self._drawable.issuperset(line) else word

    def _plain(self, rng: Random, role: Role, room: int, skipped: Counter[str]) -> str:
        for _ in range(_TRIES):
            text = self._row(rng, room, skipped) if self._rows else self._composed(rng, role, room, skipped)
            if text:
                return text
        return excerpt(rng, rng.choice(self._spares), room)

    def _row(self, rng: Random, room: int, skipped: Counter[str]) -> str:
        row = self._read(rng, rng.randrange(self._rows), max(room, _WINDOW))
        if not self._covered(row, skipped):
            row = drawable_stretch(rng, row, self._drawable)
        return excerpt(rng, row, room)

    def _read(self, rng: Random, number: int, most: int) -> str:
        """Row `number`, counted through all the files; of a long one, `most` characters or more."""
        for corpus in self._corpora:
            if number < len(corpus):
                break
            number -= len(corpus)
        return corpus.row(number, rng, most)

    def _composed(self, rng: Random, role: Role, room: int, skipped: Counter[str]) -> str:
        chance = rng.random()
        if chance < self._text.characters:
            text = "".join(rng.choices(self._alphabet, k=room)) if self._alphabet else ""
        elif chance < self._text.characters + self._text.words:
            text = dictionary().line(rng, room)
        else:
            text = rng.choice(self._templates).line(rng, role, room)
        return text if self._covered(text, skipped) else ""

    def _covered(self, text: str, skipped: Counter[str]) -> bool:
        if self._drawable.issuperset(text):
            return True
        char = next(char for char in text if char not in self._drawable)
        skipped[f"no font draws {char} (U+{ord(char):04X})"] += 1
        return False

    def _find_spares(self) -> list[str]:
        """Some text known to be drawable, for when the tries run out."""
        skipped: Counter[str] = Counter()
        if spares := list(islice(filter(None, self._probes(Random(0), skipped)), _SPARES)):
            return spares
        source = ", ".join(map(str, self._text.files or self._text.templates))
        why = "; ".join(reason for reason, _ in skipped.most_common(3)) or "no font draws any of its characters"
        raise InputError(f"{source}: none of the text can be drawn: {why}; add a font with --fonts")

    def _probes(self, rng: Random, skipped: Counter[str]) -> Iterator[str]:
        if not self._rows:
            yield from (self._composed(rng, role, 8, skipped) for role in ROLES * 300)
            return
        # A stride coprime to the count visits each row once, and spreads the first visits over all the files.
        stride = next(n for n in range(int(self._rows * 0.618) + 1, self._rows + 2) if math.gcd(n, self._rows) == 1)
        for i in range(min(self._rows, _PROBES)):
            row = self._read(rng, i * stride % self._rows, _WINDOW)
            yield row if self._covered(row, skipped) else drawable_stretch(rng, row, self._drawable)
