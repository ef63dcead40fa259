"""Every character of a charset a given number of times, spread over the first samples."""

from functools import lru_cache
from random import Random

from ..errors import InputError
from ..glyphs import charset
from ..recipe import CoverageSettings

_LINE = 4  # characters; short lines find a place in any scene
_NAMED_IN_ERROR = 40


class Coverage:
    """The charset is shuffled anew for each of `times` rounds, and the samples take their shares in turn."""

    def __init__(self, settings: CoverageSettings, drawable: frozenset[str]):
        self.chars = charset(settings.charset) if settings.charset else ""
        if missing := "".join(char for char in self.chars if char not in drawable):
            more = f" and {len(missing) - _NAMED_IN_ERROR:,} more" if len(missing) > _NAMED_IN_ERROR else ""
            raise InputError(
                f"coverage.charset: no font draws {missing[:_NAMED_IN_ERROR]}{more}; "
                "add a font with --fonts, or give a file without them"
            )
        self._each, self._total = settings.per_image, len(self.chars) * settings.times
        self.images = -(-self._total // self._each)

    def lines(self, index: int) -> list[str]:
        places = range(index * self._each, min((index + 1) * self._each, self._total))
        text = "".join(_shuffled(self.chars, place // len(self.chars))[place % len(self.chars)] for place in places)
        return [text[start : start + _LINE] for start in range(0, len(text), _LINE)]


@lru_cache(maxsize=64)
def _shuffled(chars: str, round_: int) -> str:
    return "".join(Random(round_).sample(chars, len(chars)))
