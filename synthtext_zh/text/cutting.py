"""Where words end, and making text fit. Every result is one contiguous piece of the text given."""

import re
from itertools import accumulate, groupby
from random import Random

from ..glyphs.charsets import is_hanzi
from ..keywords import splits_word
from .words import dictionary

# Inside a Latin word, a number, a price, an address or a telephone number; in plain or full-width forms.
_WORD_CHAR = r"[!-~¥￥\xc0-\u052f\u1e00-\u1eff０-９Ａ-Ｚａ-ｚ]"
_INSIDE_LATIN = re.compile(rf"(?<={_WORD_CHAR})(?={_WORD_CHAR})|(?<=[A-Za-z])’(?=[A-Za-z])|(?<=[A-Za-z]’)(?=[A-Za-z])")
_OPENING = " （《〈【「『〔“‘([{/|·-"
_CLOSING = " ，。、；：？！）》〉】」』〕”’,.;:?!)]}/|·-"
_UNFINISHED = _OPENING + "：:，,、；;&"  # these promise more, so no cut piece ends with one
_MAX_WORD_CHARS = 4  # in the dictionary


def inside_latin(text: str, position: int) -> bool:
    """Whether a cut before `text[position]` would split a Latin word or a number."""
    return _INSIDE_LATIN.match(text, position) is not None or splits_word(text, position)


def between_words(text: str, position: int) -> bool:
    """Whether one word surely ends before `text[position]` and another starts there.

    Between two hanzi, a dictionary word must end or start there, and none may run across. So a name, whose
    characters make no word, stays whole.
    """
    if not 0 < position < len(text):
        return True
    if not (is_hanzi(text[position - 1]) and is_hanzi(text[position])):
        return not inside_latin(text, position)
    words, touches = dictionary().frequencies, False
    for length in range(2, _MAX_WORD_CHARS + 1):
        for start in range(max(position - length, 0), min(position, len(text) - length) + 1):
            if text[start : start + length] in words:
                if start < position < start + length:
                    return False
                touches = True
    return touches


def shorten(text: str, max_chars: int, keep: tuple[int, int] = (0, 0)) -> str:
    """`text` if it fits, else its earliest piece that holds `text[keep[0] : keep[1]]`; "" if there is none.

    It is cut between words, or else between hanzi, and never inside a Latin word or a number.
    """
    if len(text) <= max_chars:
        return text
    keep_start, keep_end = keep
    for can_cut in (between_words, _outside_latin):
        starts = (i for i in range(max(keep_end - max_chars, 0), keep_start + 1) if can_cut(text, i))
        if (start := next(starts, None)) is None:
            continue
        ends = range(min(start + max_chars, len(text)), max(keep_end - 1, start), -1)
        if (end := next((i for i in ends if can_cut(text, i)), None)) is None:
            continue
        before, after = text[start:keep_start].lstrip(_CLOSING), text[keep_end:end].rstrip(_UNFINISHED)
        if piece := before + text[keep_start:keep_end] + after:
            return piece
    return ""


def excerpt(rng: Random, text: str, max_chars: int) -> str:
    """`text` if it fits, else up to `max_chars` characters from anywhere in it, in whole Latin words if any fit."""
    if len(text) <= max_chars:
        return text
    # Starts beyond the ends are pulled in, so that the first and last characters are seen as often as the others.
    start = min(max(rng.randrange(1 - max_chars, len(text)), 0), len(text) - max_chars)
    end = start + max_chars
    first = next((i for i in range(start, end) if not inside_latin(text, i)), end)
    last = next((i for i in range(end, first, -1) if not inside_latin(text, i)), first)
    return _trimmed(text[first:last]) or _trimmed(text[start:end]) or text[start:end].strip() or text[start - 1]


def whole_pieces(rng: Random, pieces: list[str], max_chars: int) -> str:
    """The longest head or tail of a phrase that fits and ends between two of its pieces."""
    text = "".join(pieces)
    joints = [i for i in accumulate(map(len, pieces)) if not inside_latin(text, i)]
    head = text[: max((i for i in joints if i <= max_chars), default=0)]
    tail = text[min(i for i in joints if len(text) - i <= max_chars) :]
    return max(_trimmed(head).rstrip(_UNFINISHED), _trimmed(tail), key=len) or excerpt(rng, text, max_chars)


def drawable_stretch(rng: Random, text: str, drawable: frozenset[str]) -> str:
    """One of the runs of drawable characters, by length; "" if none has a letter or a digit."""
    runs = [_trimmed("".join(run)) for fine, run in groupby(text, drawable.__contains__) if fine]
    runs = [run for run in runs if any(map(str.isalnum, run))]
    return rng.choices(runs, list(map(len, runs)))[0] if runs else ""


def _outside_latin(text: str, position: int) -> bool:
    return not inside_latin(text, position)


def _trimmed(text: str) -> str:
    return text.lstrip(_CLOSING).rstrip(_OPENING)
