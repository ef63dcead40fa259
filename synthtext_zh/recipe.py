"""The recipe: every setting of a render. Each table is defined beside its code, and the manual lists the keys."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field

from .backgrounds.settings import BackgroundSettings
from .effects.camera import CameraSettings
from .effects.paint import PaintSettings
from .errors import InputError, did_you_mean
from .files.storage import bundled
from .glyphs.settings import FontSource, GlyphSettings
from .layout.settings import LayoutSettings, LetteringSettings
from .parts import NamedPart, own_tables
from .scenes import SCENE_KINDS
from .settings import Location, Settings
from .text.settings import CoverageSettings, KeywordSettings, TextSettings, with_chosen_keywords

Side = Annotated[int, Field(ge=16, le=8192)]


def _built_in(kind: str) -> str:
    if kind not in SCENE_KINDS:
        hint = did_you_mean(kind, SCENE_KINDS) or '; name your own under [[scenes]] as "module:Class"'
        raise ValueError(f"{kind} is not {', '.join(SCENE_KINDS)}{hint}")
    return kind


class SceneSettings(BackgroundSettings):
    kind: Annotated[str, AfterValidator(_built_in)] = "street"


class OutputSettings(Settings):
    mask: bool = False
    clean: bool = False


class Recipe(own_tables(SCENE_KINDS)):  # type: ignore[misc]
    count: int = Field(default=1000, ge=1, le=100_000_000)
    size: tuple[Side, Side] = (800, 600)
    shard_size: int = Field(default=1000, ge=1, le=1_000_000)
    fonts: tuple[FontSource, ...] = ()
    backgrounds: Location | None = None
    palette: Location | None = None
    scene: SceneSettings = SceneSettings()
    text: TextSettings = TextSettings()
    keywords: KeywordSettings = KeywordSettings()
    coverage: CoverageSettings = CoverageSettings()
    glyphs: GlyphSettings = GlyphSettings()
    layout: LayoutSettings = LayoutSettings()
    lettering: LetteringSettings = LetteringSettings()
    paint: PaintSettings = PaintSettings()
    camera: CameraSettings = CameraSettings()
    outputs: OutputSettings = OutputSettings()

    # Parts that are added to the pipeline. Only a `Renderer` imports them.
    scenes: tuple[NamedPart, ...] = ()
    text_sources: tuple[NamedPart, ...] = ()
    text_effects: tuple[NamedPart, ...] = ()
    picture_effects: tuple[NamedPart, ...] = ()

    @classmethod
    def load(cls, name: str | Path = "street") -> Self:
        """A bundled recipe by its name, or a TOML file."""
        return cls.read(name, bundled("recipes"))

    @classmethod
    def merged(cls, base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
        if "size" in over and isinstance(advert := over.get("advert", {}), dict):
            over = {**over, "advert": {"sizes": 0, **advert}}  # a size that is asked for is every picture's
        return super().merged(base, with_chosen_keywords(over))

    def scene_kind(self, name: str) -> Any:
        """A built-in kind, with its settings from this recipe."""
        if name not in SCENE_KINDS:
            hint = did_you_mean(name, SCENE_KINDS)
            raise InputError(f"scenes: {name} is not module:Class, or one of {', '.join(SCENE_KINDS)}{hint}")
        return getattr(self, name, None) or SCENE_KINDS[name]()
