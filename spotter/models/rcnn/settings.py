"""The R-CNN's presets. docs/spotter.md explains the keys; the defaults are those of the paper."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from synthtext_zh import InputError
from synthtext_zh.settings import Rising, Settings, Share

from ..preset import Preset
from .search_settings import SearchSettings, Side, Weight

Zoom = Annotated[float, Field(ge=0.05, le=8)]
Count = Annotated[int, Field(ge=1, le=100_000)]


class RegionSettings(Settings):
    """Proposals, boxes and the two mask branches."""

    anchors: tuple[Count, ...] = (32, 64, 128, 256, 512)  # px; one for each level, and at most one more
    ratios: tuple[Annotated[float, Field(gt=0)], ...] = Field(default=(0.1, 0.2, 0.5, 1, 2, 5, 10), min_length=1)
    box_width: Count = 1024
    line_width: Count = 256
    keyword_width: Count = 256
    candidates: Count = 2000  # proposals an image before suppression; half as many are kept
    boxes: int = Field(default=512, ge=4)  # RoIs an image that train the box head; at most a quarter are lines
    masks: Count = 64  # of those lines, how many train the mask branches


class NetworkSettings(Settings):
    backbone: str = Field(default="resnet50.a1_in1k", pattern=r"^resnex?t\d")  # timm's name
    stages: tuple[Annotated[int, Field(ge=1, le=4)], ...] = (1, 2, 3, 4)  # strides 4, 8, 16, 32
    context: bool = False  # a small stage after the last, at twice its stride
    width: Count = 256  # of the pyramid
    heads: tuple[Literal["regions", "maps"], ...] = Field(default=("regions",), min_length=1)
    regions: RegionSettings = RegionSettings()
    map_width: int = Field(default=128, ge=4)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if 2 not in self.stages or self.stages != tuple(range(self.stages[0], self.stages[-1] + 1)):
            raise ValueError("stages must follow one another and include 2")
        if len(self.regions.anchors) - len(self.stages) - self.context not in (0, 1):
            raise ValueError("regions.anchors needs one size for each level of the pyramid, and at most one more")
        return self


class LossSettings(Settings):
    regions: Weight = 1
    keywords: Weight = 2  # the per-pixel keyword map
    characters: Weight = 0.5
    hardest: Weight = 0.25  # each image's most keyword-like cells that hold no keyword
    clutter: Weight = 0  # each image's most line-like cells that hold no line
    background: float = Field(default=1, gt=0)  # of a pixel that holds no keyword, in the keyword mask branch


class ModelSettings(Settings):
    """What a model file's card holds."""

    network: NetworkSettings = NetworkSettings()
    search: SearchSettings = SearchSettings()

    def searching(self, changes: Mapping[str, Any]) -> Self:
        """With other values under keys such as `search.sizes`."""
        changed = self.changed(changes)
        if changed.network != self.network:
            raise InputError("network: a trained model's cannot be changed; only the keys under search can")
        return changed


class CropSettings(Settings):
    """How squares are cut from a picture."""

    count: int = Field(default=1, ge=1, le=64)  # from each picture
    zoom: Annotated[tuple[Zoom, Zoom], Rising] = (1, 1)
    overview: Share = 0  # show about the whole picture, as the coarse test scales do
    anywhere: Share = 0  # are not placed around a line
    turned: Share = 0


class GuidedSettings(Settings):
    """The schedule when both --from and --real are given."""

    steps: int = Field(default=1500, ge=1)
    minutes: float = Field(default=0, ge=0)
    learning_rate: float = Field(default=0.0005, gt=0)
    decay_at: tuple[float, ...] = ()


class RcnnPreset(Preset, ModelSettings):
    imagenet: str = "hub"  # or "none", or a file from `spotter backbone`
    crop: Side | None = None  # train on squares of this side; if not given, on whole images
    crops: CropSettings = CropSettings()
    short_side: Side = 800  # of whole images
    augment: bool = False
    frozen: tuple[str, ...] = ()  # modules that do not learn, such as backbone.layer1; a frozen head has no loss
    losses: LossSettings = LossSettings()
    guided: GuidedSettings = GuidedSettings()

    @classmethod
    def load(cls, name: str | Path = "lite") -> Self:
        return cls.read(name, Path(__file__).parent / "presets")
