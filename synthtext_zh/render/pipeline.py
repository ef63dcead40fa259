"""The assets and the parts that a recipe names, loaded once in each worker."""

from functools import cached_property

from ..backgrounds import Backgrounds
from ..colour import Palette
from ..effects.camera import PICTURE_EFFECTS
from ..effects.paint import TEXT_EFFECTS
from ..errors import InputError
from ..files.storage import digest
from ..glyphs import FontSet
from ..parts import parts_of
from ..randomness import Streams
from ..recipe import Recipe
from ..scenes import SceneKind
from ..text import TextMixer
from .camera import Camera, is_before_text
from .code_digest import code_digest
from .styling import Stylist
from .user_parts import GivenParts, UserParts


class Pipeline:
    def __init__(self, recipe: Recipe, seed: int, given: GivenParts) -> None:
        self._users = UserParts.load(recipe, given)
        self._usual_scene = recipe.scene_kind(recipe.scene.kind)
        if sum(scene.share for scene in self._users.scenes) > 1 + 1e-9:
            raise InputError("scenes: the shares add up to more than 1; give each a `share`")

        self.fonts = FontSet.load(recipe.fonts, recipe.glyphs)
        self.palette = Palette.load(recipe.palette)
        self.backgrounds = Backgrounds(recipe.backgrounds, recipe.scene, seed)
        # A second set from other photographs or fonts must not repeat the text of the first, even with the same seed.
        self.streams = Streams(digest(str(seed), self.backgrounds.identity, self.fonts.identity))
        sources = [(source.code, source.share) for source in self._users.text_sources]
        self.text = TextMixer(
            recipe.text, recipe.keywords, recipe.coverage, self.fonts.chars, self.streams.key, sources
        )
        self.problems = self.fonts.problems + self.text.problems + self.backgrounds.problems

        camera_effects = parts_of(recipe.camera, PICTURE_EFFECTS)
        if not recipe.scene.vary:
            camera_effects = [effect for effect in camera_effects if not is_before_text(effect.code)]
        self.camera = Camera(self._users.picture_effects + camera_effects, recipe.camera.quality)
        self.stylist = Stylist(
            parts_of(recipe.paint, TEXT_EFFECTS) + self._users.text_effects,
            self.palette,
            max(recipe.paint.contrast, self.camera.min_contrast),
            recipe.paint.halo,
        )

    def scene_kind(self, streams: Streams) -> SceneKind:
        """One of the added kinds by their shares, or else the recipe's own."""
        chance = streams("kind").random() if self._users.scenes else 1.0
        for scene in self._users.scenes:
            if (chance := chance - scene.share) < 0:
                return scene.code
        return self._usual_scene

    @cached_property
    def fingerprints(self) -> dict[str, str]:
        assets = {
            "fonts": self.fonts.fingerprint,
            "text": self.text.fingerprint,
            "palette": self.palette.fingerprint,
            "backgrounds": self.backgrounds.fingerprint,
        }
        parts = [part for group in self._users for part in group]
        return assets | ({"code": code_digest(parts)} if parts else {})
