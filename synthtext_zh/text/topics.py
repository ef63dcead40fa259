"""Phrases that belong together: those of one trade, one product or one subject.

A file of topics holds slots, and a table for each topic with the slots that differ. In a filler, `<slot>` is like
`{slot}`, but keeps its first value: so a text names the same firm or product throughout.
"""

import re
from functools import cache
from random import Random

from .slots import Slot, bundled_file, bundled_slots, compile_slots, expand, fill, fillers_of, read_table

_KEPT_SLOT = re.compile(r"<([a-z ]+)>")  # the notation has made a space of each `_`
_TRIES = 6


class Topic:
    """One of the topics of a bundled file, chosen at random."""

    def __init__(self, file: str, rng: Random, drawable: frozenset[str]) -> None:
        self._rng = rng
        self.name = rng.choice(_topic_names(file))
        self._slots = _topic_slots(file, self.name, drawable)
        self._kept: dict[str, str] = {}
        self._used: set[str] = set()

    def phrase(self, slot: str, max_chars: int = 1000) -> str:
        """A phrase of `slot`. A few tries are made to find one that fits and that has not been given before."""
        phrases = []
        for _ in range(_TRIES):
            phrases.append(self.any(slot))
            if len(phrases[-1]) <= max_chars and phrases[-1] not in self._used:
                self._used.add(phrases[-1])
                return phrases[-1]
        return min(phrases, key=len)

    def any(self, slot: str) -> str:
        """A phrase of `slot`. A few tries are made to find one that says nothing twice."""
        for _ in range(_TRIES):
            pieces: list[str] = []
            expand(self._slots[slot], self._rng, pieces)
            if len(pieces) == 1 or not _repeats(pieces):
                break
        return self._with_kept("".join(pieces))

    def each(self, slot: str) -> list[str]:
        """A phrase from every filler of `slot`, in their order."""
        return [self._with_kept(fill([filler], self._rng)) for filler in self._slots[slot]]

    def kept(self, slot: str) -> str:
        """The value of `<slot>`."""
        if slot not in self._kept:
            self._kept[slot] = self.any(slot)
        return self._kept[slot]

    def _with_kept(self, text: str) -> str:
        if "<" not in text:
            return text
        return _KEPT_SLOT.sub(lambda match: self.kept(match[1].replace(" ", "_")), text)


def _repeats(pieces: list[str]) -> bool:
    words = [piece for piece in pieces if len(piece) > 1]
    return len(set(words)) < len(words)


@cache
def _table(file: str) -> dict:
    return read_table(bundled_file(file))


@cache
def _topic_names(file: str) -> list[str]:
    return [name for name, value in _table(file).items() if isinstance(value, dict)]


@cache
def _topic_slots(file: str, topic: str, drawable: frozenset[str]) -> dict[str, Slot]:
    table, path = _table(file), bundled_file(file)
    own = {slot: value for slot, value in table.items() if isinstance(value, str)} | table.get(topic, {})
    extended = bundled_slots(own.pop("extends"), drawable)
    return compile_slots(fillers_of(own, path), extended, path)
