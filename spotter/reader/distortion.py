"""Augmentation of whole batches on the device. Nothing moves along a line by more than a few pixels, so frames
keep their labels. Strips are float32 (strips, channels, height, length), with a spread of about 1."""

import torch
from torch import Tensor
from torch.nn import functional

from .settings import Distortion


def distort(x: Tensor, how: Distortion) -> Tensor:
    steps = ((_weight, how.weight), (_relief, how.relief), (_light, how.light), (_blots, how.blots))
    if how.warp or how.elastic:
        x = _warp(x, how.warp, how.elastic)
    for step, strength in (*steps, (_blur, how.blur), (_noise, how.noise)):
        if strength:
            x = step(x, strength)
    return x.clamp(-2, 2)


def _sometimes(x: Tensor, share: float, low: float = 0, high: float = 1) -> Tensor:
    """For each strip: with probability `share` a number from `low` to `high`, or else 0."""
    chance, amount = torch.rand(2, len(x), 1, 1, 1, device=x.device)
    return (chance < share) * (low + (high - low) * amount)


def _field(x: Tensor, channels: int, cell: float, flat: bool = False) -> Tensor:
    """Smooth noise with a spread of about 0.7 that changes within `cell` heights; if `flat`, only along the line."""
    count, _, height, length = x.shape
    rows = 1 if flat else round(1 / cell) + 1
    knots = torch.randn(count, channels, rows, round(length / height / cell) + 2, device=x.device)
    return functional.interpolate(knots, (1 if flat else height, length), mode="bilinear", align_corners=True)


def _warp(x: Tensor, warp: float, elastic: float) -> Tensor:
    height, length = x.shape[2:]
    down, across = ((torch.arange(n, device=x.device) * 2 + 1) / n - 1 for n in (height, length))
    down = down.view(1, 1, -1, 1)
    shift, zoom, slant = (_field(x, 3, 4, flat=True) * _sometimes(x, 0.85, 0, warp)).split(1, dim=1)
    wobble = 0.075 * _field(x, 2, 1 / 2) + 0.04 * _field(x, 2, 1 / 5)
    dx, dy = (wobble * _sometimes(x, 0.75, 0, elastic)).split(1, dim=1)
    grid = [across + (0.25 * slant * down + dx) * (height / length), down * (1 + 0.13 * zoom) + 0.13 * shift + dy]
    return functional.grid_sample(x, torch.cat(grid, 1).permute(0, 2, 3, 1), padding_mode="border", align_corners=False)


def _extremes(x: Tensor) -> tuple[Tensor, Tensor]:
    """The least and the greatest of each pixel and the four beside it."""
    wide = functional.pad(x, (1, 1, 1, 1), mode="replicate")
    low = high = x
    for beside in (wide[..., 1:-1, :-2], wide[..., 1:-1, 2:], wide[..., :-2, 1:-1], wide[..., 2:, 1:-1]):
        low, high = torch.minimum(low, beside), torch.maximum(high, beside)
    return low, high


def _weight(x: Tensor, strength: float) -> Tensor:
    low, high = _extremes(x)
    amount = (_sometimes(x, 0.5, 0, 0.8 * strength) * _field(x, 1, 3, flat=True)).clamp(-0.7, 0.7)
    return x + amount.abs() * (torch.where(amount > 0, high, low) - x)


def _resampled(x: Tensor, factor: int) -> Tensor:
    return functional.interpolate(functional.avg_pool2d(x, factor), x.shape[2:], mode="bilinear")


def _relief(x: Tensor, strength: float) -> Tensor:
    low, high = _extremes(x)
    edges = high - low
    x = x + _sometimes(x, 0.1 * strength, -0.7, 0.7) * (edges - edges.mean((2, 3), keepdim=True))
    for offset in ((1, 1), (1, -2)):
        x = x + _sometimes(x, 0.08 * strength, -0.4, 0.7) * (x - x.roll(offset, (2, 3)))
    return torch.lerp(x, 1.5 * _resampled(x, 4), _sometimes(x, 0.12 * strength, -0.4, 0.5))


def _light(x: Tensor, strength: float) -> Tensor:
    count, channels = x.shape[:2]
    scale = x.square().mean((1, 2, 3), keepdim=True).sqrt()
    mixing = torch.randn(count, channels, channels, device=x.device) * _sometimes(x, 0.6, 0, 0.3 * strength)[:, 0]
    x = x + (mixing @ x.flatten(2)).view_as(x)
    x = x * (0.6 * _field(x, channels, 1) * _sometimes(x, 0.2, 0, strength)).exp()
    x = x * (0.6 * _field(x, 1, 1) * _sometimes(x, 0.4, 0, strength)).exp()
    x = x * (1 - _sometimes(x, 0.3, 2, 2))
    # Behind a watermark lies a picture, or other text at another size.
    height, length = x.shape[2:]
    other = x.roll(1, 0)[..., height // 4 : 3 * height // 4, : length // 2]
    x = x + _sometimes(x, 0.15, 0, 0.6 * strength) * functional.interpolate(other, (height, length), mode="bilinear")
    patches = (4 * _field(x, 1, 1)).tanh() * _field(x, channels, 3, flat=True)
    x = x + _sometimes(x, 0.15, 0, 1.5 * strength) * patches
    x = x + _sometimes(x, 0.3, 0, strength) * (_field(x, 1, 1) + 0.4 * _field(x, channels, 1))
    spread = x.square().mean((1, 2, 3), keepdim=True).sqrt()
    return x * (scale / (spread + 1e-3) * _sometimes(x, 1, 0.8, 1.25))


def _blots(x: Tensor, strength: float) -> Tensor:
    """Small parts of characters go missing."""
    hole = ((_field(x, 1, 1 / 5) - 1.3) * 5).clamp(0, 1) * _sometimes(x, 0.25 * strength, 1, 1)
    return x * (1 - hole)


def _blur(x: Tensor, strength: float) -> Tensor:
    """Or, now and then, sharpening."""
    return torch.lerp(x, _resampled(x, 2), _sometimes(x, 0.4 * strength, -0.6, 1))


def _noise(x: Tensor, strength: float) -> Tensor:
    return x + torch.randn_like(x) * _sometimes(x, 0.4, 0, 0.15 * strength)
