"""New lines in the manner of the user's own: the pattern of one line, filled with words from all of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, pairwise
from pathlib import Path
from random import Random
from string import digits

from ..errors import InputError
from ..files.storage import digest
from ..files.textfiles import stream_rows
from ..glyphs.charsets import is_hanzi
from .cutting import excerpt, shorten
from .source import TextRequest
from .words import dictionary, english_dictionary

Shape = tuple[str, int]  # hanzi, a letter case, digits or a mark; and the number of characters

MAX_ROWS = 50_000  # of each file
_TOKEN = re.compile(r"[0-9]+|[A-Za-z]+|[\u3400-\u9fff]+|.")
_MAX_WORD_HANZI = 4
_MAX_UNIT_CHARS = 2  # so short a word after a number is its unit, and stays: 元, 月, ml
_PATTERN_TRIES = 6
_KEPT = 0.1  # share of words that stay as they are in the pattern
_FOLLOWS = 0.5  # share of words that are chosen among those that followed the word before
_NEW_WORDS = (0.08, 0.4)  # the least and the greatest share of words from the bundled dictionaries
_NEW_PER_SINGLETON = 0.5  # where many words were seen only once, many others were not seen at all
_NEW_WORD_DRAWS = 20_000
_MAX_SMALL_DIGITS = 2
_YEAR, _YEARS_AWAY = re.compile(r"(?:19|20)\d\d"), 8
_CASES = {"upper": str.upper, "lower": str.lower, "title": str.capitalize}


class Imitation:
    """Each word gives way to one of the same script, case and length, so lengths and frequencies stay as they were."""

    def __init__(self, paths: Sequence[Path]) -> None:
        rows = [row for path in paths for row in _first_rows(path)]
        self.fingerprint = digest(*rows)
        self._latin = [row for row in rows if not any(map(is_hanzi, row))] or rows
        self._chinese = [row for row in rows if any(map(is_hanzi, row))] or rows
        self._words: dict[Shape, list[str]] = defaultdict(list)
        self._followers: dict[tuple[str, Shape], list[str]] = defaultdict(list)
        self._numbers: dict[tuple[str, Shape], list[str]] = defaultdict(list)  # by what follows them
        for tokens in map(_tokens, rows):
            for before, token in pairwise(["", *(token for token in tokens if token != " ")]):
                self._words[_shape(token)].append(token)
                self._followers[before, _shape(token)].append(token)
            for token, after in pairwise([*tokens, ""]):
                if token[0] in digits:
                    self._numbers[after, _shape(token)].append(token)
        self._new_shares = {shape: _new_share(words) for shape, words in self._words.items()}

    def line(self, request: TextRequest) -> str:
        """The pattern is the request's suggestion, or else one of the user's lines."""
        rng, tokens = request.rng, _tokens(_fitting(request, request.suggestion or self._pattern(request)))
        line, before = [], ""
        for token, after in pairwise([*tokens, ""]):
            if token[0] in digits:
                token = self._number(rng, token, after)
            elif _shape(token)[0] != "mark" and not (before.isdigit() and len(token) <= _MAX_UNIT_CHARS):
                token = self._word(rng, token, before)
            line.append(token)
            before = before if token == " " else token
        return "".join(line)

    def _pattern(self, request: TextRequest) -> str:
        rows = request.rng.choices(self._latin if request.role == "latin" else self._chinese, k=_PATTERN_TRIES)
        if len(rows[0]) <= request.max_chars:
            return rows[0]
        # In place of a long line comes the longest that fits, or lines would be shorter than the user's.
        return max((row for row in rows if len(row) <= request.max_chars), key=len, default=rows[0])

    def _word(self, rng: Random, old: str, before: str) -> str:
        shape = _shape(old)
        if rng.random() < _KEPT:
            return old
        if rng.random() < self._new_shares.get(shape, 1.0):
            return _new_word(rng, shape) or old
        followers = self._followers.get((before, shape))
        return rng.choice(followers if followers and rng.random() < _FOLLOWS else self._words[shape])

    def _number(self, rng: Random, old: str, after: str) -> str:
        """A month stays a month and a year a year. A long number keeps its first digits and its final zeros."""
        if len(old) <= _MAX_SMALL_DIGITS:
            return rng.choice(self._numbers.get((after, _shape(old)), [old]))
        if _YEAR.fullmatch(old):
            return str(int(old) + rng.randint(-_YEARS_AWAY, _YEARS_AWAY))
        start = old[: len(old) // 4] or ("0" if old[0] == "0" else rng.choice(digits[1:]))
        end = old[max(len(old.rstrip("0")), len(start)) :]
        return start + "".join(rng.choices(digits, k=len(old) - len(start) - len(end))) + end


def _first_rows(path: Path) -> list[str]:
    rows = list(islice((row for batch in stream_rows(path) for row in batch), MAX_ROWS))
    if not rows:
        raise InputError(f"{path}: holds no text")
    return rows


def _fitting(request: TextRequest, text: str) -> str:
    if len(text) <= request.max_chars:
        return text
    return shorten(text, request.max_chars) or excerpt(request.rng, text, request.max_chars)


def _tokens(text: str) -> list[str]:
    """Words, numbers and single marks, which together are the whole text."""
    return [word for run in _TOKEN.findall(text) for word in (_chinese_words(run) if is_hanzi(run[0]) else [run])]


def _chinese_words(run: str) -> Iterator[str]:
    """The longest word of the dictionary each time, or else one character."""
    known, start = dictionary().frequencies, 0
    while start < len(run):
        pieces = (run[start : start + length] for length in range(_MAX_WORD_HANZI, 1, -1))
        word = next((piece for piece in pieces if piece in known), run[start])
        yield word
        start += len(word)


def _shape(token: str) -> Shape:
    if is_hanzi(token[0]):
        return "hanzi", len(token)
    if not (token.isascii() and token.isalnum()):
        return "mark", 1
    kind = "digits" if token.isdigit() else "upper" if token.isupper() else "lower" if token.islower() else "title"
    return kind, len(token)


def _new_share(words: list[str]) -> float:
    singletons = sum(count == 1 for count in Counter(words).values())
    return min(max(_NEW_PER_SINGLETON * singletons / len(words), _NEW_WORDS[0]), _NEW_WORDS[1])


def _new_word(rng: Random, shape: Shape) -> str:
    """A word of this shape from a bundled dictionary; "" if it has none."""
    kind, length = shape
    words = _dictionary_words(kind == "hanzi").get(length)
    return _CASES.get(kind, str)(rng.choice(words)) if words else ""


@cache
def _dictionary_words(chinese: bool) -> dict[int, list[str]]:
    """By length, and each about as often as it is used."""
    source, rng, by_length = dictionary() if chinese else english_dictionary(), Random(0), defaultdict(list)
    for _ in range(_NEW_WORD_DRAWS):
        word = source.word(rng)
        by_length[len(word)].append(word)
    return dict(by_length)
