"""The camera: picture effects in order, and then the JPEG that is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..effects import Picture, PictureEffect
from ..files.pictures import encode_jpeg
from ..parts import Part
from ..randomness import Streams


class Shot(NamedTuple):
    """What the camera does to one sample. It does the same to the picture with text and to the one without."""

    early: list[Part[PictureEffect]]  # those that come before the text
    late: list[Part[PictureEffect]]
    quality: int
    streams: Streams

    def before_text(self, picture: Picture) -> None:
        self._apply(self.early, picture)

    def develop(self, picture: Picture) -> bytes:
        """The finished picture as JPEG."""
        self._apply(self.late, picture)
        return encode_jpeg(picture.image, self.quality)

    def _apply(self, effects: list[Part[PictureEffect]], picture: Picture) -> None:
        for name, effect, _ in effects:
            effect.apply(picture, self.streams(name))


@dataclass(frozen=True)
class Camera:
    effects: Sequence[Part[PictureEffect]]
    quality: tuple[int, int]

    @property
    def min_contrast(self) -> float:
        """In grey levels: fainter text would be lost in one of the effects."""
        used = (effect.code for effect in self.effects if effect.share > 0)
        return max((getattr(code, "min_contrast", 0.0) for code in used), default=0.0)

    def shot(self, streams: Streams) -> Shot:
        """Each effect takes one value, whatever its share, so that none disturbs another."""
        rng, (lowest, highest) = streams("effects"), self.quality
        quality = lowest + int(rng.random() * (highest - lowest + 1))
        shot = Shot([], [], quality, streams)
        # From the end, so that an effect that is added in front leaves the others their values.
        for effect, is_early in reversed(self._timed_effects):
            if rng.random() < effect.share:
                (shot.early if is_early else shot.late).insert(0, effect)
        return shot

    @cached_property
    def _timed_effects(self) -> list[tuple[Part[PictureEffect], bool]]:
        return [(effect, is_before_text(effect.code)) for effect in self.effects]


def is_before_text(effect: PictureEffect) -> bool:
    return getattr(effect, "before_text", False)
