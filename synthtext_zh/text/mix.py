"""Lines from several sources, each at its share, checked so that whatever a source answers can be drawn."""

from collections import Counter
from collections.abc import Callable, Sequence
from random import Random

from ..errors import InputError
from ..files.textfiles import clean
from .cutting import drawable_stretch, excerpt, shorten
from .rounds import Split, Turn
from .source import ROLES, TextRequest
from .sources import MixedSource

_TRIES = 8
_RETRY_LANES = 1009  # a new try takes its turn from a lane so far on
_PROBES = 12  # lines asked of each source at the start
_MAX_PROBES = {True: 50_000, False: 300}  # of the user's own text, and of bundled text, while none can be drawn
_PROBE_CHARS = 64


class CheckedSource:
    """A source whose lines are never empty, too long or undrawable."""

    def __init__(self, entry: MixedSource, drawable: frozenset[str]) -> None:
        self.source, self.share, self.name, self.own, self.takes_bundled_keywords = entry
        self._drawable = drawable
        self.spares: list[str] = []  # lines known to be drawable, for when the tries run out
        self._faults: Counter[str] = Counter()
        rng = Random(0)
        for turn in range(_MAX_PROBES[self.own]):
            if turn >= _PROBES and self.spares:
                break
            if line := self._checked(TextRequest(rng, ROLES[turn % len(ROLES)], _PROBE_CHARS, turn), self._faults):
                self.spares.append(line)

    def error(self) -> InputError:
        """Why there are no `spares`."""
        why = "; ".join(reason for reason, _ in self._faults.most_common(3))
        cure = (
            "; add a font with --fonts, or, if `synthzh fonts audit` flags a glyph that is right, "
            "list it under glyphs.allow"
        )
        return InputError(f"{self.name}: none of the text can be drawn: {why}{cure if 'no font' in why else ''}")

    def line(self, request: TextRequest, skipped: Counter[str], in_script: Callable[[str], str]) -> str:
        """`in_script` converts the line before it is checked, since a font may have only traditional characters."""
        for _ in range(_TRIES):
            if line := self._checked(request, skipped, in_script):
                return line
            request = request._replace(turn=request.turn + Turn(_RETRY_LANES, 0).number, suggestion="")
        return in_script(excerpt(request.rng, request.rng.choice(self.spares), request.max_chars))

    def _checked(self, request: TextRequest, skipped: Counter[str], in_script: Callable[[str], str] = str) -> str:
        answer = self.source.line(request)
        if not isinstance(answer, str):
            raise InputError(f"{self.name}.line gave {type(answer).__name__}; it must return a str")
        if not (line := in_script(clean(answer) if self.own else " ".join(answer.split()))):
            skipped[f"empty text from {self.name}"] += 1
        if not can_draw(line, self._drawable, skipped):
            line = drawable_stretch(request.rng, line, self._drawable)
        if len(line) > request.max_chars:
            skipped[f"end of a text from {self.name} that was too long"] += 1
            line = shorten(line, request.max_chars) or excerpt(request.rng, line, request.max_chars)
        return line


class Mix:
    """Gives each source its share of the turns."""

    def __init__(self, sources: Sequence[CheckedSource], shares: Sequence[float], seed: str) -> None:
        self._splits: list[tuple[CheckedSource, Split]] = []
        for number, source in enumerate(sources):
            if shares[number] > 0:
                self._splits.append((source, Split(shares[number] / sum(shares[number:]), f"{seed}/{number}")))

    def choose(self, turn: Turn) -> tuple[CheckedSource, Turn]:
        """The source for `turn`, and the source's own turn."""
        for source, split in self._splits[:-1]:
            chosen, turn = split(turn)
            if chosen:
                return source, turn
        return self._splits[-1][0], turn


def can_draw(text: str, drawable: frozenset[str], skipped: Counter[str]) -> bool:
    """Whether all of `text` can be drawn. If not, the first character that cannot is counted."""
    if drawable.issuperset(text):
        return True
    char = next(char for char in text if char not in drawable)
    skipped[f"no font draws {char} (U+{ord(char):04X})"] += 1
    return False
