"""The reader as a task for the shared training loop."""

import random
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import numpy as np
import torch

from synthtext_zh import InputError, Recipe, Renderer
from synthtext_zh.files import digest
from synthtext_zh.formats import read_labelled
from synthtext_zh.glyphs import FontSet, charset, is_hanzi
from synthtext_zh.reading import BLANK, NOTHING, Alphabet

from ..models.card import Card, read_card
from ..models.modelfile import fill, load_model
from ..models.preset import Batch
from ..models.reader.batches import Batcher
from ..models.reader.distortion import distort
from ..models.reader.growing import grow_output, imprint
from ..models.reader.losses import losses
from ..models.reader.network import Network, as_input
from ..models.reader.settings import ReaderPreset
from .loop import Task
from .request import Request
from .sources import blend, synthetic

# Beside the renderer's named sets. The variants are forms that OpenCC's traditional text has outside those, and 囧.
_MORE_CHARSETS = {
    "latin-1": "".join(filter(str.isalpha, map(chr, range(0xC0, 0x100)))),
    "signs": "£¥€©®™°℃×÷の",
    "variants": "僞剮叄啓囧峯巋摳撣擯攢敍漚澇烴爲牀癰皁竈羣藴蟄衆衞裏説謅謾讕躥鄖鄲醖釺鈎鉢銥鋭鍁鍘鍺鐐閲閹顴饋",
}
_HARDSHIPS = ("tight", "neighbours", "watermarks", "small", "scanned", "turned", "textless")  # the shares of `cropping`
_IMPRINT_COPIES = 4  # of each new hanzi
_IMPRINT_KNOWN = 400  # known hanzi that are shown beside them
_IMPRINT_LINE_CHARS = 12
_IMPRINT_BATCH_LINES = 16


class Trainee(Network):
    """The network with its losses, each in nats a character."""

    def __init__(self, preset: ReaderPreset, labels: int) -> None:
        super().__init__(preset.network, labels, preset.dropout)
        self.preset = preset

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        for module in self.modules():
            if self.preset.frozen_statistics and isinstance(module, torch.nn.BatchNorm1d | torch.nn.BatchNorm2d):
                module.eval()
        return self

    def seen(self, batch: Batch) -> torch.Tensor:
        with torch.no_grad(), torch.autocast(batch["pixels"].device.type, enabled=False):
            return distort(as_input(batch["pixels"]).contiguous(), self.preset.distortion) * batch["filled"]

    def forward(self, batch: Batch) -> dict[str, torch.Tensor]:  # type: ignore[override]
        embeddings = self.embeddings(self.seen(batch), batch["horizontal"])
        return losses(self.output, embeddings, batch, self.preset.rivals, self.preset.aligned)


def _picture(model: Trainee, batch: Batch) -> np.ndarray:
    """A few strips as the network sees them, each above a bar that is dark where it reads a character."""
    strips = model.seen(batch)[:16]
    blank = Network.forward(model, strips, min(batch["horizontal"], len(strips)))[..., BLANK].exp().T
    bars = blank.repeat_interleave(model.preset.network.stride, 1)[:, None, None].expand(-1, 3, 6, -1)
    rows = torch.cat([(strips / 4 + 0.5).expand(-1, 3, -1, -1), bars], 2)
    return (rows * 255).byte().permute(0, 2, 3, 1).flatten(0, 1).cpu().numpy()


def preset_for(name: str | Path, start: Path | None) -> ReaderPreset:
    """The preset, with the network of the model to start from."""
    preset = ReaderPreset.load(name)
    continued = preset.changed({"network": read_card(start, "reader").settings}) if start else preset
    if continued.network.kind != preset.network.kind:
        fitting = "chinese" if continued.network.kind == "scene" else "handwriting"
        raise InputError(f"{start}: a {continued.network.kind} reader; continue it with --preset {fitting}")
    return continued


def _showing(added: str, known: str, recipe: Recipe, batcher: Batcher) -> Iterator[Batch]:
    """Plain lines in the recipe's fonts, with the hanzi of `added` a few times each, and with some known ones."""
    drawable, rng = FontSet.load(recipe.fonts, recipe.glyphs).chars, random.Random(0)
    new, old = ([char for char in chars if is_hanzi(char) and char in drawable] for chars in (added, known))
    if not new:
        return
    chars = new + rng.sample(old, min(len(old), _IMPRINT_KNOWN))
    text = "".join(char for _ in range(_IMPRINT_COPIES) for char in rng.sample(chars, len(chars)))
    rows = textwrap.wrap(text, _IMPRINT_LINE_CHARS)
    renderer = Renderer(Recipe.load("plain").model_copy(update={"fonts": recipe.fonts, "glyphs": recipe.glyphs}))
    for first in range(0, len(rows), _IMPRINT_BATCH_LINES):
        numbered = enumerate(rows[first : first + _IMPRINT_BATCH_LINES], first)
        yield batcher([renderer.render(index, text=row) for index, row in numbered], rng)


def reader_task(asked: Request) -> tuple[Task, ReaderPreset]:
    """The alphabet is that of `--from`, then what the keywords and the charsets (or else the transcriptions) add."""
    start, seed = asked.start, asked.seed
    preset = preset_for(asked.preset, start).overridden(asked.changes, asked.steps)
    card, weights = load_model(start, "reader") if start else (Card(kind="reader", settings={}), {})
    keywords = asked.keywords
    recipes = preset.load_recipes(asked.recipes) if asked.recipes or not asked.shards else []
    if keywords:
        recipes = [recipe.changed({"keywords.words": keywords}) for recipe in recipes]
    real = read_labelled(asked.real) if asked.real else []
    source = blend(synthetic(asked.shards, recipes, seed, card.samples), real, asked.mix, seed)
    transcribed = [text for picture in real for text in picture.texts]
    data = digest(*(str(path.resolve()) for path in asked.shards), *map(repr, recipes), *transcribed, repr(asked.mix))

    texts = [*keywords, *([] if preset.charsets else transcribed)]
    charsets = [_MORE_CHARSETS.get(name) or charset(name) for name in preset.charsets]
    wanted = Alphabet.of([*charsets, *("".join(text.split()) for text in texts)])
    alphabet = Alphabet("".join(dict.fromkeys(card.alphabet + wanted.chars)))
    if not 2 < len(alphabet) < NOTHING:
        raise InputError(f'charsets: a reader needs 2 to {NOTHING - 2} characters; give --real, or charsets=["ascii"]')
    torch.manual_seed(seed)
    model = Trainee(preset, len(alphabet))
    if start:
        added = alphabet.chars[len(card.alphabet) :]
        fill(model, grow_output(weights, card.alphabet, added), start)
        if added and recipes and preset.network.kind == "scene":
            easy = Batcher(preset.changed({"cropping": dict.fromkeys(_HARDSHIPS, 0)}), alphabet)
            imprint(model, _showing(added, card.alphabet, recipes[0], easy), first_new=len(card.alphabet) + 1)
    card = card.model_copy(update={"settings": preset.network.model_dump(mode="json"), "alphabet": alphabet.chars})
    return Task(model, card, source, Batcher(preset, alphabet), _picture, data=data), preset
