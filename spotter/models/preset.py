"""The settings that every training run has. Each model's preset adds its own to them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from synthtext_zh import Recipe
from synthtext_zh.settings import Settings, assignments

# Tensors go to the device, except those whose key ends in `_cpu`; other values stay as they are.
Batch = dict[str, Any]


class Preset(Settings):
    recipes: tuple[str, ...] = ()  # drawn from in turn, when neither --shards nor --recipe is given
    recipe: dict[str, Any] = Field(default_factory=dict)  # changes to every recipe: --set recipe.backgrounds=photos
    recipe_for: dict[str, dict[str, Any]] = Field(default_factory=dict)  # changes to one recipe, by its name
    photographs: str | None = None  # every recipe is rendered a second time, with these backgrounds
    steps: int = Field(1000, ge=1)
    minutes: float = Field(0, ge=0)  # if not 0, the schedule runs by the clock, and `steps` is not used
    batch: int = Field(16, ge=1)  # samples a step, over all processes
    optimiser: Literal["adamw", "sgd"] = "adamw"
    learning_rate: float = Field(1e-3, gt=0)
    weight_decay: float = Field(0.05, ge=0)
    # AdamW's epsilon for a layer called `output`. A larger one keeps faint gradients from wearing rare classes away.
    output_epsilon: float = Field(1e-8, gt=0)
    warmup: int = Field(100, ge=0)  # steps
    decay: Literal["cosine", "linear", "steps"] = "cosine"
    decay_at: tuple[Annotated[float, Field(gt=0, le=1)], ...] = ()  # shares of the run; each divides the rate by 10
    clip: float = Field(5, gt=0)  # the largest gradient norm
    average: float = Field(0.998, ge=0, lt=1)  # decay of the moving average of the weights; 0: the last weights
    precision: Literal["mixed", "full"] = "mixed"
    replay: float = Field(1, ge=1)  # rather than wait for the loader, use a batch up to this often on average
    replay_pool: int = Field(128, ge=1)  # recent batches kept on the device for that
    workers: int | None = Field(None, ge=0)  # loader processes; by default the cores that training leaves free
    log_every: int = Field(50, ge=1)  # steps
    checkpoint_seconds: float = Field(120, ge=0)

    def overridden(self, pairs: Iterable[str], steps: int | None = None) -> Self:
        """With the command line's `--set KEY=VALUE` and `--steps`. Steps replace a preset's schedule by the clock."""
        changes = ({"steps": steps} if steps else {}) | assignments(pairs)
        return self.changed(({"minutes": 0} if "steps" in changes else {}) | changes)

    def load_recipes(self, names: Sequence[str | Path] = ()) -> list[Recipe]:
        """The recipes called `names`, or else the preset's own, with the preset's changes.

        A recipe's own changes come first, so that `--set recipe.KEY` has the last word.
        """
        recipes = [
            Recipe.load(name).changed(self.recipe_for.get(str(name), {})).changed(self.recipe)
            for name in names or self.recipes
        ]
        return recipes + [recipe.changed({"backgrounds": self.photographs}) for recipe in recipes if self.photographs]
