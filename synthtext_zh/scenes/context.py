"""What a scene kind is given to work with."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Protocol, TypeVar
from zlib import crc32

from ..backgrounds import Backgrounds, Crop, View
from ..backgrounds.places import ErasedPicture
from ..colour import Palette
from ..geometry import Size
from ..layout import Plan, TypesetLine
from ..layout.settings import LayoutSettings
from ..layout.typesetter import Typesetter
from ..randomness import Streams
from ..text import Role, SampleText, TextMixer

Background = TypeVar("Background", View, Crop, ErasedPicture)

USUAL_MAX_CHARS = (6, 24)  # of a line of bundled text
LIGHT_SPREAD = 0.9  # radians; shadows fall about downwards
# Samples that hold `coverage` leave one photograph in so many alone, which a validation set can then have to itself.
RESERVED_ONE_IN = 5
RESERVED_TRIES = 4


@dataclass(eq=False)
class SceneContext:
    """All that one sample is made from. Take every random choice from `rng` or from `streams`."""

    size: Size
    layout: LayoutSettings
    vary: bool  # False asks for backgrounds exactly as they are
    own_backgrounds: bool  # the user gave photographs, and expects to see them
    own_palette: bool
    palette: Palette
    backgrounds: Backgrounds
    mixer: TextMixer
    text: SampleText
    typesetter: Typesetter
    required: list[str]  # lines that must be in the picture, whole and legible; `next_text` gives them first
    holds_coverage: bool
    turn: int  # which photograph is next
    streams: Streams
    skipped: Counter[str]  # why lines or backgrounds were passed over

    @cached_property
    def rng(self) -> Random:
        return self.streams("layout")

    @cached_property
    def background_rng(self) -> Random:
        """For the background's own choices, so that it stays the same when the layout changes."""
        return self.streams("background")

    def view(self, size: Size | None = None) -> View:
        """This sample's photograph, with its surfaces."""
        return self.background(
            lambda turn: self.backgrounds.view(turn, self.background_rng, size or self.size, self.skipped)
        )

    def photograph(self, size: Size | None = None, zoom: float = 1.0) -> Crop:
        """A window of this sample's photograph, `zoom` times the largest of that shape. Ask for at most one."""
        return self.background(
            lambda turn: self.backgrounds.photo_crop(turn, self.background_rng, size or self.size, self.skipped, zoom)
        )

    def plan_on(self, background: View | Crop) -> Plan:
        """An empty plan on a background, with its name, its depth and the text that it already holds."""
        return Plan(
            background.image,
            background.name,
            photographs=(background.name,),
            ignore=list(background.ignore),
            nearness=background.nearness if isinstance(background, View) else None,
            light_angle=self.background_rng.gauss(math.pi / 2, LIGHT_SPREAD),
        )

    def next_text(self, role: Role, max_chars: int) -> str:
        """A required line while there are any, however long; then text from the recipe's sources."""
        return self.required.pop(0) if self.required else self.text.line(role, min(max_chars, self.layout.longest))

    def wants_latin(self) -> bool:
        """Whether the next line that is not vertical is to have no hanzi, so that `layout.latin` of all lines do."""
        may_be_latin = (1 - self.layout.vertical) * (1 - self.mixer.planted_share)
        return self.rng.random() * may_be_latin < self.layout.latin

    def line(self, height: float, max_chars: int, role: Role = "title", vertical: bool = False) -> TypesetLine:
        """The next text, typeset as the recipe says, to be placed about `height` pixels high."""
        return self.typesetter.line(self.next_text(role, max_chars), height, vertical=vertical)

    def background(self, load: Callable[[int], Background]) -> Background:
        """What `load` makes of this sample's turn."""
        background = load(self.turn)
        for _ in range(RESERVED_TRIES if self.holds_coverage else 0):
            if crc32(background.name.encode(errors="replace")) % RESERVED_ONE_IN:
                break
            background = load(self.background_rng.getrandbits(24))
        return background


class SceneKind(Protocol):
    def plan(self, context: SceneContext) -> Plan | None:
        """One picture's background and lines. None if this background will not do; another is then tried."""
