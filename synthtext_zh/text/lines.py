"""The lines of one sample: each from the source whose turn it is, with a keyword where one is due."""

import math
from collections import Counter
from itertools import count
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from ..glyphs.charsets import has_hanzi
from .flow import Flow, best_end
from .mix import CheckedSource, Mix, can_draw
from .planting import set_along, set_into
from .rounds import Turn
from .source import Role, TextRequest
from .topics import Topic
from .traditional import CONVERSIONS, looks_traditional, to_traditional
from .uses import has_uses, use_of

if TYPE_CHECKING:
    from .mixer import TextMixer

MAX_FIELD_CHARS = 40
_ALONE = 0.25  # share of planted words that make a line by themselves
_IN_USUAL_PHRASE = 0.9  # share of the others that stand in a phrase of their own, where they have any
_HOST_LANES = 503  # the text around a planted word counts its turns so many lanes on
_KEYWORDS_TRIED = 16
_PASSAGE_LINE_CHARS = 24  # so much of a passage counts as one line in the shares of keywords and near misses
_SPACES_AROUND = 2  # that a Latin word may need


class Planted(NamedTuple):
    word: str  # a keyword or a near miss
    keyword: str  # that it is, or resembles
    turn: Turn  # of the text around it


class LineWriter:
    def __init__(self, mixer: "TextMixer", index: int, rng: Random, skipped: Counter[str]) -> None:
        self.mixer, self.index, self.rng, self.skipped = mixer, index, rng, skipped
        self.traditional, _ = mixer.is_traditional(Turn(0, index))
        self._conversion = rng.choice(CONVERSIONS) if self.traditional else ""
        self._lanes = count()
        self._postponed: list[Planted] = []

    def line(self, role: Role, max_chars: int) -> str:
        """1 to `max_chars` characters, with no outer or double spaces. Only a keyword by itself may be longer."""
        return self._line(TextRequest(self.rng, role, max(max_chars, 1)), can_plant=True)

    def field(self, role: Role, suggestion: str, max_chars: int, fixed: bool = False, flow: Flow | None = None) -> str:
        """A line for which the scene has a `suggestion`. The bundled templates take it; other sources replace it.

        A word that is due in a `fixed` caption, a number or Latin text is planted in the next line that suits it.
        """
        is_chinese = has_hanzi(suggestion) if suggestion else role != "latin"
        takes_words = is_chinese and not fixed and not any(map(str.isdigit, suggestion))
        request = TextRequest(self.rng, role, max(max_chars, 1), suggestion=suggestion)
        return self._line(request, takes_words or self.mixer.has_own_text, flow)

    def passage(self, suggestion: str, max_chars: int, flow: Flow | None) -> str:
        """Like `field`, for text of several lines: words are planted along it, and short answers are joined."""
        turns = [self._next_turn(max_chars) for _ in range(math.ceil(max_chars / _PASSAGE_LINE_CHARS))]
        source, _ = self.mixer.schedule.passages.choose(Turn(next(self._lanes), self.index))
        words: dict[int, str] = {}  # by where their lines start
        if self.mixer.schedule.is_host(source):
            for number, (planted, _) in enumerate(turns):
                if planted and (needed := len(planted.word) + _SPACES_AROUND) < max_chars:
                    words[number * _PASSAGE_LINE_CHARS] = planted.word
                    max_chars -= needed
        if not (text := flow.take(max_chars, self.in_script) if flow and source.source is flow.rows else ""):
            text = self._joined(source, suggestion[: best_end(suggestion, max_chars)].strip(), max_chars)
        for start, word in reversed(words.items()):
            if start < len(text):
                text = set_along(self.rng, word, text, range(start, start + _PASSAGE_LINE_CHARS))
        return text

    def verbatim(self, text: str) -> str:
        """`text` whatever the sources are, for numbers that must add up; "" if the fonts cannot draw it."""
        text = self.in_script(text)
        return text if self._can_draw(text) else ""

    def topic(self, file: str) -> Topic:
        return Topic(file, self.rng, self.mixer.drawable)

    def required(self) -> list[str]:
        """The lines that this sample must show, whole and legibly, for the recipe's `coverage`."""
        return self.mixer.coverage.lines(self.index, self.rng)

    def shorten(self, text: str, max_chars: int) -> str:
        return self.mixer.shorten(text, max_chars)

    def is_traditional(self, line: str) -> bool:
        """Whether `line` is to be set as in Taiwan and Hong Kong, with its punctuation centred."""
        return self.traditional or looks_traditional(line)

    def in_script(self, text: str) -> str:
        """`text` in this sample's characters, if the fonts draw them."""
        if not self.traditional:
            return text
        converted = to_traditional(text, self._conversion)
        new_chars = "".join(char for char in converted if char not in text)
        return converted if len(converted) == len(text) and self._can_draw(new_chars) else text

    def _can_draw(self, text: str) -> bool:
        return can_draw(text, self.mixer.drawable, self.skipped)

    def _next_turn(self, max_chars: int) -> tuple[Planted | None, Turn]:
        """The word to plant in the next line, if any; and the line's turn among those with none."""
        is_planted, turn = self.mixer.schedule.is_planted(Turn(next(self._lanes), self.index))
        if not is_planted:
            return None, turn
        host_turn = Turn(turn.lane + _HOST_LANES, turn.step)
        is_keyword, turn = self.mixer.schedule.is_keyword(turn)
        if is_keyword:
            word = keyword = self._keyword(turn)
        else:
            miss, keyword = self.mixer.keywords.near_miss(self.rng, max_chars)
            word = self.in_script(miss)
        return Planted(word, keyword, host_turn) if word and self._can_draw(word) else None, host_turn

    def _keyword(self, turn: Turn) -> str:
        """A keyword is planted as it is listed. Traditional text takes a bundled one that suits both scripts."""
        keywords = self.mixer.keywords
        word = keywords[turn]
        if self.traditional and self.mixer.bundled_keywords:
            choices = [word, *self.rng.choices(keywords.words, k=_KEYWORDS_TRIED)]
            return next((other for other in choices if to_traditional(other, self._conversion) == other), word)
        return word

    def _line(self, request: TextRequest, can_plant: bool, flow: Flow | None = None) -> str:
        planted, turn = self._next_turn(request.max_chars)
        if planted:
            self._postponed.append(planted)
        if not (can_plant and self._postponed):
            return self._from(self.mixer.schedule.plain, turn, request, flow)
        word, keyword, turn = self._postponed.pop()
        if len(word) >= request.max_chars or self.rng.random() < _ALONE:
            return word
        if has_uses(keyword) and not self.mixer.has_own_text and self.rng.random() < _IN_USUAL_PHRASE:
            before, _, after = use_of(self.rng, keyword, request.max_chars, self.mixer.drawable).partition(keyword)
            return self.in_script(before) + word + self.in_script(after)
        around = request._replace(max_chars=request.max_chars - len(word))
        if request.role in ("latin", "price") and not word.isascii():  # a Chinese word seldom stands in these
            around = around._replace(role="title", suggestion="")
        line = set_into(self.rng, word, self._from(self.mixer.schedule.hosts, turn, around, flow), request.max_chars)
        return line if self.mixer.drawable.issuperset(line) else word

    def _from(self, mix: Mix, turn: Turn, request: TextRequest, flow: Flow | None) -> str:
        source, turn = mix.choose(turn)
        if flow and source.source is flow.rows and (text := flow.take(request.max_chars, self.in_script)):
            return text
        rng, role, max_chars, _, _, suggestion = request
        request = TextRequest(rng, role, max_chars, turn.number, self.traditional, suggestion)
        return source.line(request, self.skipped, self.in_script)

    def _joined(self, source: CheckedSource, suggestion: str, max_chars: int) -> str:
        """Lines of `source`, until they are nearly as long as the suggestion."""
        text = ""
        while not text or len(text) + _PASSAGE_LINE_CHARS < len(suggestion):
            turn = Turn(next(self._lanes), self.index).number
            request = TextRequest(self.rng, "detail", max_chars, turn, self.traditional, "" if text else suggestion)
            longer = f"{text} {source.line(request, self.skipped, self.in_script)}".strip()
            if len(longer) > max_chars:
                break
            text = longer
        return text
