"""Letters, digits and marks that are another character or a blot, and letters in the wrong case."""

import string
import unicodedata
from collections.abc import Iterator, Mapping

import numpy as np

from .findings import Flaw
from .reference import letter_reference, measures
from .verdict import BLOT, Verdict, blots, drawn_as, preference

_ALPHANUMERIC = string.ascii_letters + string.digits
_FULL_WIDTH = 0xFEE0
# Small letters whose shape is not that of their capital made smaller.
_TWO_SHAPED = "abdeghnqrt"
# Sound faces draw these alike, or nearly, once size and place are taken out.
_TWINS = ("Il1|!ijJ/[]t", "0OoDQ", "9gq", "5Ss", "2Zz", "6bG", "8B", "UuVv", "7T", "ft", "xX*")
_STEMS = "1IJijl"  # a serif or a hook changes these altogether
_UNLIKE = Flaw("wrong", "looks unlike this character")


def plain_form(char: str) -> str:
    """The ASCII character for a full-width one."""
    return "¥" if char == "￥" else chr(ord(char) - _FULL_WIDTH) if "！" <= char <= "～" else char


def twins(first: str, second: str) -> bool:
    return any(first in group and second in group for group in _TWINS)


def check_letters(inks: Mapping[str, np.ndarray]) -> Verdict:
    """`inks`: a face's glyphs other than hanzi, drawn at `shapes.SIZE`."""
    reference = letter_reference()
    flaws: dict[str, Flaw] = {}
    likeness: dict[str, float] = {}
    for wide in (False, True):  # often two designs, from two sources
        chars = [char for char in inks if (plain_form(char) != char) == wide and plain_form(char) in reference.chars]
        if not chars:
            continue
        plain = "".join(map(plain_form, chars))
        shapes = reference.project([inks[char] for char in chars])
        table = reference.likeness(shapes)
        own = table[np.arange(len(chars)), [reference.chars.index(char) for char in plain]]
        likeness |= zip(chars, own.tolist(), strict=True)
        wrong = {chars[place]: flaw for place, flaw in _wrong(plain, table, own)}
        if len(wrong) >= 8:  # another alphabet in the place of ours, as in Symbol
            flaws |= {char: _UNLIKE for char in chars if char.isalpha() and likeness[char] < 0.8}
        flaws |= wrong
        flaws |= dict.fromkeys(_blotted([char for char in chars if char.isalnum()], inks), BLOT)
        flaws |= _wrong_case(dict(zip(chars, shapes, strict=True)), dict(zip(chars, table, strict=True)), inks)
    return Verdict(flaws, likeness)


def _wrong(chars: str, table: np.ndarray, own: np.ndarray) -> Iterator[tuple[int, Flaw]]:
    """`table`: (len(chars), reference characters) similarities."""
    known = letter_reference().chars
    alphanumeric = own[[char in _ALPHANUMERIC for char in chars]]
    usual = float(np.median(alphanumeric)) if len(alphanumeric) >= 20 else 0.8
    for place, char in enumerate(chars):
        rivals = [c for c in _ALPHANUMERIC + "¥" if c.lower() != char.lower() and not twins(c, char)]
        scores = table[place, [known.index(rival) for rival in rivals]]
        bar = 1.1 if char in _ALPHANUMERIC else 1.8  # marks vary more, and are nearly letters: ( and C
        if usual < 0.35:  # dingbats
            yield place, _UNLIKE
        elif scores.max() > 0.7 and own[place] < 0.65 and preference(own[place], scores.max()) > bar:
            yield place, drawn_as(rivals[scores.argmax()])
        elif char in _ALPHANUMERIC and char not in _STEMS and len(alphanumeric) >= 20 and own[place] < usual - 0.65:
            yield place, _UNLIKE


def _blotted(chars: list[str], inks: Mapping[str, np.ndarray]) -> list[str]:
    if len(chars) < 10:
        return []
    thickness = measures([inks[char] for char in chars])[:, 1]
    return [chars[place] for place in np.flatnonzero(blots(thickness, thickness, 0.65))]


def _wrong_case(
    shapes: Mapping[str, np.ndarray], likeness: Mapping[str, np.ndarray], inks: Mapping[str, np.ndarray]
) -> dict[str, Flaw]:
    """Letters with the shape of the other case. If most are so, the face has one case, and o and s go with them."""
    known = letter_reference().chars
    telling = [char for char in shapes if plain_form(char).lower() in _TWO_SHAPED]
    lead, wrong = {}, []
    for char in telling:
        own, other = (likeness[char][known.index(plain_form(form))] for form in (char, char.swapcase()))
        lead[char] = preference(own, other)
        same = char.swapcase() in shapes and shapes[char] @ shapes[char.swapcase()] > 0.75
        # Script faces make capitals from large small letters, and no reader is misled.
        enlarged = char.isupper() and same and len(inks[char]) > 1.15 * len(inks[char.lower()])
        if lead[char] > (0.3 if same else 1.0) and not enlarged:
            wrong.append(char)
    for is_case in (str.islower, str.isupper):
        voters = [char for char in telling if is_case(char)]
        votes = sum(lead[char] > 0 for char in voters)
        if len(voters) >= 4 and votes >= 0.7 * len(voters) and sum(map(is_case, wrong)) >= 0.4 * len(voters):
            wrong += [char for char in inks if is_case(char) and _alphabet(char) == _alphabet(voters[0])]
    return {char: wrong_case(char) for char in wrong if len(char.swapcase()) == 1}


def wrong_case(char: str) -> Flaw:
    reason = "small letter drawn as a capital" if char.islower() else "capital drawn as a small letter"
    return Flaw("case", reason, char.swapcase())


def _alphabet(char: str) -> str:
    return unicodedata.name(char, "?").split()[0]
