"""Making text fit. Every result is one contiguous piece of the text given."""

import re
from itertools import accumulate, groupby
from random import Random

# Inside a Latin word, a number, an address or a telephone number.
_INSIDE_WORD = re.compile(r"(?<=[!-~\xc0-\u052f])(?=[!-~\xc0-\u052f])")
_OPENING = " （《〈【「『〔“‘([{/|·-"
_CLOSING = " ，。、；：？！）》〉】」』〕”’,.;:?!)]}/|·-"


def inside_word(text: str, position: int) -> bool:
    """Whether a cut before `text[position]` would split a Latin word or a number."""
    return _INSIDE_WORD.match(text, position) is not None


def excerpt(rng: Random, text: str, room: int) -> str:
    """`text` if it fits, else up to `room` characters from anywhere in it, in whole words where there are any."""
    if len(text) <= room:
        return text
    # Starts beyond the ends are pulled in, so that the first and last characters are seen as often as the others.
    start = min(max(rng.randrange(1 - room, len(text)), 0), len(text) - room)
    end = start + room
    first = next((i for i in range(start, end) if not inside_word(text, i)), end)
    last = next((i for i in range(end, first, -1) if not inside_word(text, i)), first)
    return _trimmed(text[first:last]) or _trimmed(text[start:end]) or text[start:end].strip() or text[start - 1]


def whole_pieces(rng: Random, pieces: list[str], room: int) -> str:
    """The longest head or tail of a phrase that fits `room` and ends between two of its pieces."""
    text = "".join(pieces)
    joints = [i for i in accumulate(map(len, pieces)) if not inside_word(text, i)]
    head = text[: max((i for i in joints if i <= room), default=0)]
    tail = text[min(i for i in joints if len(text) - i <= room) :]
    return max(_trimmed(head), _trimmed(tail), key=len) or excerpt(rng, text, room)


def drawable_stretch(rng: Random, text: str, drawable: frozenset[str]) -> str:
    """One of the runs of drawable characters, by length; "" if none has a letter or a digit."""
    runs = [_trimmed("".join(run)) for fine, run in groupby(text, drawable.__contains__) if fine]
    runs = [run for run in runs if any(map(str.isalnum, run))]
    return rng.choices(runs, list(map(len, runs)))[0] if runs else ""


def _trimmed(text: str) -> str:
    return text.lstrip(_CLOSING).rstrip(_OPENING)
