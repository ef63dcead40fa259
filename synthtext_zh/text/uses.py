"""Phrases in which people write the keywords of the bundled recipes."""

from functools import cache
from random import Random

from .slots import Slot, bundled_file, bundled_slots, compile_slots, fill, fillers_of, read_table

_TRIES = 4


def has_uses(keyword: str) -> bool:
    return keyword in _templates_of()


def use_of(rng: Random, keyword: str, max_chars: int, drawable: frozenset[str]) -> str:
    """A phrase that holds the keyword; the keyword alone if a few tries find none that fits and can be drawn."""
    slot = _slots(_templates_of()[keyword], drawable)[keyword]
    for _ in range(_TRIES):
        if len(phrase := fill(slot, rng)) <= max_chars and drawable.issuperset(phrase):
            return phrase
    return keyword


@cache
def _table() -> dict[str, dict[str, str]]:
    return read_table(bundled_file("uses"))


@cache
def _templates_of() -> dict[str, str]:
    """For each keyword, the templates whose slots its phrases use."""
    return {keyword: templates for templates, uses in _table().items() for keyword in uses}


@cache
def _slots(templates: str, drawable: frozenset[str]) -> dict[str, Slot]:
    path = bundled_file("uses")
    return compile_slots(fillers_of(_table()[templates], path), bundled_slots(templates, drawable), path)
