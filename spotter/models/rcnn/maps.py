"""Per-pixel heads on the pyramid's stride-8 level: keywords, the lines' cores and shapes, and (to teach) characters.

The keyword branch has no batch normalisation, through which a real image would reach its gradient.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from synthtext_zh.reading import CORE_STRIDE, LINE_INSET, STRIDE

from .boxes import pick
from .polygons import clamped, directions, extents, inset, paint
from .settings import LossSettings
from .truth import Truth, keyword_targets, weighted_mean

USUAL_THICKNESS = 24  # px
_FINE = STRIDE // CORE_STRIDE
_LOG_THICKNESS = (-3, 4)  # the least and most, against the usual
_HARDEST = 12  # cells an image
_CLUTTER_CELLS = 64  # of the map of cores, an image


def _convolution(features: int, width: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(features, width, 3, padding=1), nn.ReLU(inplace=True))


class MapHeads(nn.Module):
    def __init__(self, features: int, width: int, keywords: int, characters: int) -> None:
        super().__init__()
        self.line = nn.Sequential(_convolution(features, width // 2), nn.Conv2d(width // 2, _FINE**2 + 5, 1))
        self.reading = _convolution(features, width)
        self.keyword = nn.Conv2d(width, keywords + 1, 1)
        self.character = nn.Sequential(nn.Linear(width, width // 2, bias=False), nn.Linear(width // 2, characters + 1))
        nn.init.constant_(self.keyword.get_parameter("bias")[:1], 6)  # nearly all is background

    def _lines(self, level: Tensor) -> tuple[Tensor, Tensor]:
        """Logits of the cores (B, H, W), and (B, 5, h, w): the log of the relative thickness, and the directions."""
        output = self.line(level).float()
        return functional.pixel_shuffle(output[:, : _FINE**2], _FINE)[:, 0] - 2, output[:, _FINE**2 :]

    def predict(self, level: Tensor) -> tuple[Tensor, ...]:
        """The fields of `Maps`, for a batch of one image."""
        cores, shapes = (each[0] for each in self._lines(level))
        logits = self.keyword(self.reading(level))[0].float()
        keywords = logits.flatten(1).T.softmax(1).T.reshape(logits.shape)[1:]  # along the last axis it is much faster
        return cores.sigmoid(), shapes[0].clamp(*_LOG_THICKNESS).exp() * USUAL_THICKNESS, shapes[1:], keywords

    def losses(self, level: Tensor, truth: Truth, weights: LossSettings) -> dict[str, Tensor]:
        features = self.reading(level)
        keywords, hardest = _keyword_losses(self.keyword(features).float(), truth)
        return {
            **_line_losses(*self._lines(level), truth, weights.clutter),
            "keyword_map": weights.keywords * keywords + weights.hardest * hardest,
            "characters": weights.characters * self._character_loss(features, truth),
        }

    def _character_loss(self, features: Tensor, truth: Truth) -> Tensor:
        """Which character stands at each character's centre: thousands of classes teach strokes, not 30 outlines."""
        centres = truth.characters.mean(2)
        size = (truth.characters[:, :, 3] - truth.characters[:, :, 0]).norm(dim=-1)
        whole = (truth.characters - clamped(truth.characters, truth.height, truth.width)).abs().amax((2, 3)) < size / 4
        grid = torch.stack([centres[..., 0] / truth.width, centres[..., 1] / truth.height], -1) * 2 - 1
        sampled = functional.grid_sample(features.float(), grid[:, None], align_corners=False)[:, :, 0].transpose(1, 2)
        logits = self.character(sampled).flatten(0, 1).float()
        losses = functional.cross_entropy(logits, truth.character_ids.flatten(), reduction="none")
        return weighted_mean(losses, ((truth.character_ids > 0) & whole & (size >= 10) & (size <= 80)).flatten())


def _numbers(polygons: Tensor) -> Tensor:
    """(B, N): 1 to N."""
    return torch.arange(1, polygons.shape[1] + 1, device=polygons.device).expand(len(polygons), -1)


def _spread(values: Tensor, numbers: Tensor) -> Tensor:
    """(B, H, W, ...): the values (B, N, ...) of the polygon painted on each cell; the first one's where none is."""
    return pick(values, (numbers.flatten(1) - 1).clamp(min=0)).unflatten(1, numbers.shape[1:])


def _fair_weight(thickness: Tensor) -> Tensor:
    """For a cell of text this thick, so that large text does not drown small."""
    return (USUAL_THICKNESS / thickness.clamp(min=1)).clamp(0.3, 2)


def _line_losses(cores: Tensor, shapes: Tensor, truth: Truth, clutter_weight: float) -> dict[str, Tensor]:
    size = cores.shape[1], cores.shape[2]
    width, height = (side.clamp(min=1) for side in extents(truth.lines))
    thickness = torch.minimum(width, height)
    inner = inset(truth.lines, LINE_INSET * thickness / width, LINE_INSET * thickness / height)
    both = torch.cat([truth.lines, inner]) / CORE_STRIDE
    line, core = paint(both, _numbers(both), *size).chunk(2)
    legible = (paint(truth.ignore / CORE_STRIDE, 1, *size) == 0) | (line != 0)
    fair = _spread(_fair_weight(thickness), line)
    weights, wanted = torch.where(line > 0, 3 * fair, 1) * legible, (core != 0).float()
    entropies = functional.binary_cross_entropy_with_logits(cores, wanted, reduction="none")
    entropy = weighted_mean(entropies, weights)
    clutter = (entropies * (legible & (line == 0))).flatten(1).topk(_CLUTTER_CELLS).values.mean()
    chance = cores.sigmoid()
    dice = 1 - (2 * (chance * wanted * weights).sum() + 1) / (((chance + wanted) * weights).sum() + 1)

    # Every other point of the cores is enough for what varies only from cell to cell.
    core, fair = core[:, ::2, ::2], fair[:, ::2, ::2]
    true_shapes = torch.cat([(thickness / USUAL_THICKNESS).log()[..., None], directions(truth.lines)], -1)
    given = functional.interpolate(shapes, scale_factor=_FINE // 2).permute(0, 2, 3, 1)
    errors = functional.smooth_l1_loss(given, _spread(true_shapes, core), beta=0.05, reduction="none")
    # Real labels do not say which way up a line is.
    errors = errors[..., 0] + errors[..., 1:].mean(-1) * 2 * truth.synthetic[:, None, None]
    return {
        "line_map": 2 * entropy + dice + clutter_weight * clutter,
        "line_shapes": weighted_mean(errors, (core > 0) * fair**2),
    }


def _keyword_losses(logits: Tensor, truth: Truth) -> tuple[Tensor, Tensor]:
    """The mean over all cells, with text weighing most, and the mean over the hardest cells without a keyword."""
    size = logits.shape[2], logits.shape[3]
    classes, certain, rim = keyword_targets(truth.keywords / STRIDE, truth.shrunk / STRIDE, truth.keyword_ids, *size)
    line = paint(truth.lines / STRIDE, _numbers(truth.lines), *size)
    legible = paint(truth.ignore / STRIDE, 1, *size) == 0
    # A cell is too coarse to tell a keyword's rim from its middle, and trying would outweigh the real mistakes.
    counted = certain & ~rim & legible & truth.synthetic[:, None, None]
    fair = _spread(_fair_weight(torch.minimum(*extents(truth.lines))), line) ** 1.5
    weights = torch.where(line > 0, fair * (0.5 + 0.5 * (classes > 0)), 0.05) * counted
    losses = functional.cross_entropy(logits, classes, reduction="none")
    hardest = (losses * (counted & (classes == 0))).flatten(1).topk(_HARDEST).values.mean(1)
    return weighted_mean(losses, weights), weighted_mean(hardest, truth.synthetic)
