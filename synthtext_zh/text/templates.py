"""Phrases from a TOML file of slots. docs/text.md gives the notation."""

import re
import tomllib
from collections.abc import Callable
from functools import partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from random import Random
from typing import Literal, get_args

from ..errors import InputError
from ..storage import bundled, digest
from ..textfiles import clean, read_text
from .cutting import whole_pieces
from .words import dictionary

Role = Literal["title", "detail", "latin", "price", "tag", "watermark"]
ROLES: tuple[Role, ...] = get_args(Role)

# A slot lists its fillers, each as often as its weight. A filler is plain text, or a tuple of parts.
Slot = list["str | tuple[str | Slot | Callable[[Random], str], ...]"]

_TRIES = 3
_MOST_PARTS = 200  # in one phrase
_WEIGHT = re.compile(r"(.+?)(?:\*([1-9]\d{0,2}))?")
_REFERENCE = re.compile(r"\{([^{}]+)\}")
_DIGITS = re.compile(r"#([1-9]\d?)")
_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")


class Templates:
    """A bundled set by its name, or a file; either may use the slots of `shared.toml`."""

    def __init__(self, name: str):
        folder = bundled("recipes") / "text"
        path = Path(name) if Path(name).suffix else folder / f"{name}.toml"
        fillers = _read(folder / "shared.toml") | _read(path)
        if "title" not in fillers:
            raise InputError(f"{path}: title: missing; it is the slot that every other role falls back on")
        self.fingerprint = digest(*(f"{slot} {' '.join(texts)}" for slot, texts in sorted(fillers.items())))
        slots = _compile(fillers, path)
        self._roles = {role: slots.get(role, slots["title"]) for role in ROLES}

    def line(self, rng: Random, role: Role, room: int) -> str:
        """A phrase of at most `room` characters: a whole one, if a few tries find one."""
        for _ in range(_TRIES):
            pieces: list[str] = []
            _expand(self._roles[role], rng, pieces)
            if len(text := "".join(pieces)) <= room:
                break
        else:
            text = whole_pieces(rng, pieces, room)
        return " ".join(text.split())


def _expand(slot: Slot, rng: Random, pieces: list[str]) -> None:
    filler = slot[int(rng.random() * len(slot))]
    if isinstance(filler, str):
        pieces.append(filler)
        return
    for part in filler:
        if isinstance(part, list):
            _expand(part, rng, pieces)
        else:
            pieces.append(part if isinstance(part, str) else part(rng))


def _read(path: Path) -> dict[str, list[str]]:
    try:
        table = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from error
    fillers = {slot: clean(value).split() if isinstance(value, str) else [] for slot, value in table.items()}
    for slot in (slot for slot in fillers if not fillers[slot]):
        raise InputError(f"{path}: {slot}: expected one string of fillers with spaces between them")
    return fillers


def _compile(fillers: dict[str, list[str]], path: Path) -> dict[str, Slot]:
    uses = {slot: [n for n in _REFERENCE.findall(" ".join(texts)) if n in fillers] for slot, texts in fillers.items()}
    try:
        order = list(TopologicalSorter(uses).static_order())
    except CycleError as error:
        raise InputError(f"{path}: slots use one another in a circle: {', '.join(error.args[1])}") from error
    slots: dict[str, Slot] = {}
    sizes: dict[str, int] = {}
    for slot in order:
        slots[slot] = [copy for text in fillers[slot] for copy in _filler(text, slots, f"{path}: {slot}")]
        sizes[slot] = 1 + max(sum(sizes.get(name, 1) for name in _REFERENCE.findall(text)) for text in fillers[slot])
        if sizes[slot] > _MOST_PARTS:
            raise InputError(f"{path}: {slot}: one phrase may use at most {_MOST_PARTS} slots")
    return slots


def _filler(text: str, slots: dict[str, Slot], where: str) -> Slot:
    """The filler, as often as its weight."""
    body, weight = _WEIGHT.fullmatch(text).groups("1")  # type: ignore[union-attr]
    parts = tuple(
        _reference(part, slots, where) if i % 2 else part.replace("_", " ")
        for i, part in enumerate(_REFERENCE.split(body))
        if part
    )
    return [parts[0] if len(parts) == 1 and isinstance(parts[0], str) else parts] * int(weight)


def _reference(name: str, slots: dict[str, Slot], where: str) -> Slot | Callable[[Random], str]:
    if name in slots:
        return slots[name]
    if name == "word":
        return dictionary().compound
    if match := _DIGITS.fullmatch(name):
        return partial(_number, 0, 10 ** int(match[1]) - 1, int(match[1]))
    if (match := _RANGE.fullmatch(name)) and int(match[1]) <= int(match[2]):
        return partial(_number, int(match[1]), int(match[2]), len(match[1]))
    raise InputError(f"{where}: {{{name}}} is not a slot, a range such as {{1-99}} or digits such as {{#4}}")


def _number(least: int, most: int, width: int, rng: Random) -> str:
    return str(rng.randint(least, most)).zfill(width)
