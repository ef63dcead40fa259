"""The renderer: sample `i` is a pure function of the recipe, the assets, the seed and `i`."""

import math
import operator
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ..effects import Picture
from ..errors import InputError
from ..files.parallel import serial_opencv
from ..files.textfiles import clean
from ..labels import Sample, encode_mask
from ..layout import Plan
from ..layout.typesetter import Typesetter
from ..randomness import Streams
from ..recipe import Recipe
from ..scenes import SceneContext
from .camera import Shot
from .labelling import add_labels
from .painting import paint_plan
from .pipeline import Pipeline
from .user_parts import GivenParts

ATTEMPTS = 40  # backgrounds tried for one sample
LARGE_BLOCK_BYTES = 30 << 20
PIXELS_TOGETHER = 2_000_000  # of the pictures that `render_many` has in hand


class _Planned(NamedTuple):
    plan: Plan
    streams: Streams
    skipped: Counter[str]


class _Painted(NamedTuple):
    planned: _Planned
    shot: Shot
    picture: Picture
    without_text: np.ndarray | None


class Renderer:
    """Renders the samples of a recipe. It can be pickled, and is then loaded again where it arrives.

    The other arguments add your own parts to the pipeline; docs/extending.md explains them. Each item is a part, or a
    pair of a part and its share.
    """

    def __init__(
        self,
        recipe: Recipe,
        seed: int = 0,
        *,
        scenes: Iterable[Any] = (),
        text_sources: Iterable[Any] = (),
        text_effects: Iterable[Any] = (),
        picture_effects: Iterable[Any] = (),
    ) -> None:
        self.recipe, self.seed = recipe, operator.index(seed)
        self._given = GivenParts(tuple(scenes), tuple(text_sources), tuple(text_effects), tuple(picture_effects))
        self.problems = self._pipeline.problems  # a line for each asset that is left out
        self.images_for_coverage = self._pipeline.text.images_for_coverage

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_pipeline"}

    @cached_property
    def _pipeline(self) -> Pipeline:
        # Once glibc has freed a block this large, it keeps smaller ones instead of mapping each picture's pages anew.
        np.empty(LARGE_BLOCK_BYTES, np.uint8)
        return Pipeline(self.recipe, self.seed, self._given)

    @property
    def fingerprints(self) -> dict[str, str]:
        """A digest of the content of each kind of asset, and of the code of the user's parts."""
        return self._pipeline.fingerprints

    @serial_opencv()
    def render(self, index: int, text: str | None = None) -> Sample:
        """Sample `index`, from 0; the recipe's `count` is no limit.

        `text` is a line that it must hold, whole. In a picture of one line it is that line.
        """
        return self._developed(self._painted(self._planned(index, text)))

    def render_many(self, indices: Iterable[int]) -> Iterator[Sample]:
        """The same samples as `render` gives, a little sooner.

        Several go through each stage together, so that the stage's code stays in the processor's cache.
        """
        indices, together = iter(indices), max(1, PIXELS_TOGETHER // math.prod(self.recipe.size))
        while some := list(islice(indices, together)):
            with serial_opencv():
                planned = [self._planned(index) for index in some]
                painted = [self._painted(each) for each in planned]
                samples = [self._developed(each) for each in painted]
            yield from samples

    def _planned(self, index: int, text: str | None = None) -> _Planned:
        if (index := operator.index(index)) < 0:
            raise IndexError(f"no sample {index}: they run from 0 and have no end to count back from")
        streams, skipped = self._pipeline.streams.below(index), Counter[str]()
        plan = self._plan(index, None if text is None else self._checked(text), streams.below("scene"), skipped)
        return _Planned(plan, streams, skipped)

    def _painted(self, planned: _Planned) -> _Painted:
        pipeline, outputs = self._pipeline, self.recipe.outputs
        plan, streams, _ = planned
        shot = pipeline.camera.shot(streams.below("camera"))
        picture = Picture(plan.image, ignore=list(plan.ignore), nearness=plan.nearness, lit=plan.lit, paper=plan.paper)
        shot.before_text(picture)
        plan.image = picture.image
        without_text = picture.image.copy() if outputs.clean else None

        picture.mask = np.zeros(picture.image.shape[:2], np.uint8) if outputs.mask else None
        lines = paint_plan(picture, plan, pipeline.stylist, streams.below("paint"))
        add_labels(picture, lines, pipeline.text.keywords_in)
        return _Painted(planned, shot, picture, without_text)

    @staticmethod
    def _developed(painted: _Painted) -> Sample:
        (plan, _, skipped), shot, picture, without_text = painted
        clean_jpeg = None if without_text is None else shot.develop(replace(picture, image=without_text, mask=None))
        jpeg = shot.develop(picture)
        return Sample(
            jpeg,
            picture.size,
            tuple(picture.lines),
            tuple(picture.keywords),
            tuple(picture.ignore),
            plan.name,
            dict(skipped),
            counts=plan.counts,
            photographs=plan.photographs,
            mask_png=None if picture.mask is None else encode_mask(picture.mask),
            clean_jpeg=clean_jpeg,
        )

    def _checked(self, text: str) -> str:
        if not (line := clean(text)):
            raise InputError("text: the line is empty")
        if missing := self._pipeline.text.undrawable(line):
            raise InputError(f"text: no font draws {missing}; add a font to the recipe's `fonts`")
        return line

    def _plan(self, index: int, text: str | None, streams: Streams, skipped: Counter[str]) -> Plan:
        """A plan that holds `text`, or else the lines that `coverage` asks of this sample."""
        scene = self._pipeline.scene_kind(streams)
        empty_share = self.recipe.layout.empty
        is_empty = bool(empty_share) and streams("empty").random() < empty_share
        for attempt in range(ATTEMPTS):
            context = self._context(index, attempt, streams.below(attempt), skipped)
            required = [text] if text else context.text.required()
            context.required = list(required)
            if is_empty and not required:
                context.layout = context.layout.model_copy(update={"lines": (0, 0)})
            plan = scene.plan(context)
            if plan and _holds(plan, required):
                return plan
            skipped["scene with no space for its lines"] += 1
        cure = "give a shorter text" if text else "lower coverage.per_image" if required else "lower layout.height"
        raise InputError(
            f"no room for legible text in {ATTEMPTS} tries at sample {index}: "
            f"use other backgrounds or a larger size, or {cure}"
        )

    def _context(self, index: int, attempt: int, streams: Streams, skipped: Counter[str]) -> SceneContext:
        recipe, pipeline = self.recipe, self._pipeline
        text = pipeline.text.for_sample(index, streams("text"), skipped)
        return SceneContext(
            size=recipe.size,
            layout=recipe.layout,
            vary=recipe.scene.vary,
            own_backgrounds=recipe.backgrounds is not None,
            own_palette=recipe.palette is not None,
            palette=pipeline.palette,
            backgrounds=pipeline.backgrounds,
            mixer=pipeline.text,
            text=text,
            typesetter=Typesetter(
                pipeline.fonts, recipe.layout, recipe.lettering, text.is_traditional, streams("lettering")
            ),
            required=[],
            holds_coverage=index < self.images_for_coverage,
            turn=streams("turn").getrandbits(24) if attempt else index,
            streams=streams,
            skipped=skipped,
        )


def _holds(plan: Plan, required: list[str]) -> bool:
    labelled = [placed.line.text for placed in plan.lines if placed.labelled] if required else []
    return all(any(text in line for line in labelled) for text in required)
