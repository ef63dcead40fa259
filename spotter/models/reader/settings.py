"""The reader's presets. docs/reader.md explains the keys."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field

from synthtext_zh.settings import Settings, Share

from ..preset import Preset

Count = Annotated[int, Field(ge=1, le=4096)]
Depth = Annotated[int, Field(ge=0, le=32)]
Strength = Annotated[float, Field(ge=0, le=8)]


class NetworkSettings(Settings):
    """What a model file needs to be read again."""

    kind: Literal["scene", "handwriting"] = "scene"  # how a line is cut out and normalised
    front_end: Literal["conv", "zones"] = "conv"
    height: int = Field(default=32, ge=16, le=128, multiple_of=8)  # of a normalised line, px
    stride: Literal[4, 8] = 8  # px a frame
    channels: tuple[Count, Count, Count] = (32, 80, 192)  # at 1/2, 1/4 and 1/8 of the height
    blocks: tuple[Depth, Depth, Depth] = (1, 1, 2)  # residual blocks at those sizes
    hidden: Count = 128  # LSTM cells each way
    layers: Count = 1
    embedding: Count = 160  # what the output layer sees

    @property
    def colours(self) -> int:
        """Channels of a crop."""
        return 3 if self.kind == "scene" else 1


class Distortion(Settings):
    """Augmentation on the device. Each key scales one kind, and 0 turns it off."""

    warp: Strength = 1  # a wandering baseline, size and slant
    elastic: Strength = 1
    weight: Strength = 1  # thicker and thinner strokes
    relief: Strength = 1  # hollow, raised and glowing letters
    light: Strength = 1  # colours, uneven light, other text showing through
    blots: Strength = 1
    blur: Strength = 1
    noise: Strength = 1


class Cropping(Settings):
    """How synthetic scene lines are cut out. Each share is of all lines."""

    tight: Share = 0.55  # boxes that touch or clip the characters; the others have room around them
    neighbours: Share = 0.25  # the edges of other lines show in the margins, where there is room
    watermarks: Share = 0.35  # of those on plain backgrounds: translucent, over a scene of the same batch
    small: Share = 0.38  # reduced to a few pixels, and compressed
    small_real: Share = 0.0  # the same, of the lines of --real
    min_hanzi_px: float = Field(default=9, ge=4)  # the least height of such text
    min_latin_px: float = Field(default=6, ge=4)
    scanned: Share = 0.25  # of the others, on plain backgrounds: black and white, with thin or broken strokes
    turned: Share = 0.015  # upside down or on their side; nothing is to be read there
    textless: Share = 0.4  # of the whole scenes: these also give a crop with no text in it


class ReaderPreset(Preset):
    network: NetworkSettings = NetworkSettings()
    distortion: Distortion = Distortion()
    cropping: Cropping = Cropping()
    charsets: tuple[str, ...] = ("gb2312", "ascii", "punctuation")  # (): the characters of --real
    strip: int = Field(640, ge=64, multiple_of=32)  # px; lines are packed side by side into strips this long
    squeeze: float = Field(1.35, ge=1, le=2)  # lines are made up to this much narrower or wider
    lines_per_image: int = Field(4, ge=1)  # the most that are taken from one picture of a whole scene
    aligned: float = Field(0.5, ge=0)  # weight of the per-frame loss, where the characters' places are known
    rivals: int = Field(512, ge=0)  # classes in the losses besides those of the batch; 0: all
    dropout: float = Field(0, ge=0, lt=1)
    frozen_statistics: bool = False  # batch normalisation keeps those of --from

    @classmethod
    def load(cls, name: str | Path) -> Self:
        return cls.read(name, Path(__file__).parent / "presets")
