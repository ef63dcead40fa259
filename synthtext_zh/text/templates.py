"""Phrases from a TOML file of slots, as a source of lines."""

from pathlib import Path

from ..errors import InputError
from ..files.storage import digest
from .cutting import shorten, whole_pieces
from .settings import BUNDLED_TEMPLATES
from .slots import bundled_slots, compile_slots, expand, fillers_of, read_table
from .source import TextRequest

_TRIES = 3


class Templates:
    """A source of phrases: a bundled set by its name, or a file."""

    def __init__(self, name: str, drawable: frozenset[str] = frozenset()):
        self._takes_suggestions = name in BUNDLED_TEMPLATES
        if not Path(name).suffix:
            self._slots = bundled_slots(name, drawable)
            return
        path = Path(name)
        fillers = fillers_of(read_table(path), path)
        if "title" not in fillers:
            raise InputError(f"{path}: title: missing; it is the slot that every other role falls back on")
        self.fingerprint = digest(*(f"{slot} {' '.join(texts)}" for slot, texts in sorted(fillers.items())))
        self._slots = compile_slots(fillers, bundled_slots("shared", drawable), path)

    def line(self, request: TextRequest) -> str:
        """A phrase that fits: a whole one, if a few tries find one."""
        if self._takes_suggestions and (line := shorten(request.suggestion, request.max_chars)):
            return line
        slot = self._slots.get(request.role, self._slots["title"])
        for _ in range(_TRIES):
            pieces: list[str] = []
            expand(slot, request.rng, pieces)
            if len(line := "".join(pieces)) <= request.max_chars:
                return line
        return whole_pieces(request.rng, pieces, request.max_chars)
