"""Augmentation of whole batches on the device. Nothing moves along a line by more than a few pixels, so frames
keep their labels. Strips are float32 (strips, channels, height, length), with a spread of about 1.

Each effect takes some strips and a strength, and draws its amount for each strip. `_EFFECTS` lists them.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from .settings import Distortion

_LIMIT = 2  # the range of the network's input
_WARPED_SHARE = 0.85
_SLANT, _ZOOM, _SHIFT = 0.25, 0.13, 0.13  # at strength 1
_WOBBLES = ((0.075, 1 / 2), (0.04, 1 / 5))  # (how far, within how many heights)
_GAIN = (0.8, 1.25)


def distort(strips: Tensor, settings: Distortion) -> Tensor:
    """New strips. Only the strips that an effect is drawn for are computed, which matters on a CPU."""
    x = strips.clone()
    if settings.warp or settings.elastic:
        chosen = _choose(x, _WARPED_SHARE)
        x[chosen] = _warp(x[chosen], settings.warp, settings.elastic)
    for effect in _EFFECTS:
        strength = getattr(settings, effect.key)
        share, amount = (effect.share * strength, 1) if effect.scales_share else (effect.share, strength)
        if strength and len(chosen := _choose(x, share)):
            x[chosen] = effect.apply(x[chosen], amount)
    if settings.light:
        x *= _spread(strips) / (_spread(x) + 1e-3) * _uniform(x, *_GAIN)
    return x.clamp_(-_LIMIT, _LIMIT)


def _choose(x: Tensor, share: float) -> Tensor:
    """Each strip's index, with probability `share`. They are drawn on the CPU, so that nothing waits for a GPU."""
    return (torch.rand(len(x)) < share).nonzero()[:, 0].to(x.device, non_blocking=True)


def _uniform(x: Tensor, low: float, high: float) -> Tensor:
    """A number for each strip."""
    return low + (high - low) * torch.rand(len(x), 1, 1, 1, device=x.device)


def _spread(x: Tensor) -> Tensor:
    return x.square().mean((1, 2, 3), keepdim=True).sqrt()


def _field(x: Tensor, channels: int, cell: float, flat: bool = False) -> Tensor:
    """Smooth noise with a spread of about 0.7 that changes within `cell` heights; if `flat`, only along the line."""
    count, _, height, length = x.shape
    rows = 1 if flat else round(1 / cell) + 1
    knots = torch.randn(count, channels, rows, round(length / height / cell) + 2, device=x.device)
    return functional.interpolate(knots, (1 if flat else height, length), mode="bilinear", align_corners=True)


def _extremes(x: Tensor) -> tuple[Tensor, Tensor]:
    """The least and the greatest of each pixel and the four beside it."""
    wide = functional.pad(x, (1, 1, 1, 1), mode="replicate")
    low = high = x
    for beside in (wide[..., 1:-1, :-2], wide[..., 1:-1, 2:], wide[..., :-2, 1:-1], wide[..., 2:, 1:-1]):
        low, high = torch.minimum(low, beside), torch.maximum(high, beside)
    return low, high


def _blurred(x: Tensor, factor: int) -> Tensor:
    return functional.interpolate(functional.avg_pool2d(x, factor), x.shape[2:], mode="bilinear")


def _warp(x: Tensor, warp: float, elastic: float) -> Tensor:
    if not len(x):
        return x
    height, length = x.shape[2:]
    down, across = ((torch.arange(n, device=x.device) * 2 + 1) / n - 1 for n in (height, length))
    down = down.view(1, 1, -1, 1)
    shift, zoom, slant = (_field(x, 3, cell=4, flat=True) * _uniform(x, 0, warp)).split(1, dim=1)
    wobble = sum(reach * _field(x, 2, cell) for reach, cell in _WOBBLES) * _uniform(x, 0, elastic)
    columns = across + (_SLANT * slant * down + wobble[:, :1]) * (height / length)
    rows = down * (1 + _ZOOM * zoom) + _SHIFT * shift + wobble[:, 1:]
    grid = torch.cat([columns, rows], 1).permute(0, 2, 3, 1)
    return functional.grid_sample(x, grid, padding_mode="border", align_corners=False)


def _stroke_weight(x: Tensor, strength: float, most: float = 0.7) -> Tensor:
    low, high = _extremes(x)
    amount = (_uniform(x, 0, 0.8 * strength) * _field(x, 1, cell=3, flat=True)).clamp(-most, most)
    return torch.lerp(x, torch.where(amount > 0, high, low), amount.abs())


def _outline(x: Tensor, strength: float) -> Tensor:
    low, high = _extremes(x)
    edges = high - low
    return x + strength * _uniform(x, low=-0.7, high=0.7) * (edges - edges.mean((2, 3), keepdim=True))


def _emboss(x: Tensor, strength: float) -> Tensor:
    offset = (1, 1) if torch.rand(()) < 0.5 else (1, -2)
    return x + strength * _uniform(x, low=-0.4, high=0.7) * (x - x.roll(offset, (2, 3)))


def _glow(x: Tensor, strength: float, brightness: float = 1.5) -> Tensor:
    return torch.lerp(x, brightness * _blurred(x, factor=4), strength * _uniform(x, low=-0.4, high=0.5))


def _mix_colours(x: Tensor, strength: float) -> Tensor:
    count, channels = x.shape[:2]
    mixing = torch.randn(count, channels, channels, device=x.device) * _uniform(x, low=0, high=0.3 * strength)[:, 0]
    return x + (mixing @ x.flatten(2)).view(x.shape)


def _uneven_colour(x: Tensor, strength: float) -> Tensor:
    return x * (_field(x, x.shape[1], cell=1) * _uniform(x, low=0, high=0.6 * strength)).exp()


def _uneven_contrast(x: Tensor, strength: float) -> Tensor:
    return x * (_field(x, 1, cell=1) * _uniform(x, low=0, high=0.6 * strength)).exp()


def _invert(x: Tensor, _: float) -> Tensor:
    return -x


def _invert_parts(x: Tensor, _: float) -> Tensor:
    """A headline may change from dark on light to light on dark."""
    return x * _field(x, 1, cell=3, flat=True).sign()


def _show_through(x: Tensor, strength: float) -> Tensor:
    """Behind a watermark lies a picture, or other text at another size."""
    height, length = x.shape[2:]
    other = x.roll(1, 0)[..., height // 4 : 3 * height // 4, length // 4 : 3 * length // 4]
    enlarged = functional.interpolate(other, (height, length), mode="bilinear")
    return x + _uniform(x, low=0, high=0.6 * strength) * enlarged


def _patches(x: Tensor, strength: float, sharpness: float = 4) -> Tensor:
    patches = (sharpness * _field(x, 1, cell=1)).tanh() * _field(x, x.shape[1], cell=3, flat=True)
    return x + _uniform(x, low=0, high=1.5 * strength) * patches


def _uneven_light(x: Tensor, strength: float, tint: float = 0.4) -> Tensor:
    return x + _uniform(x, 0, strength) * (_field(x, 1, cell=1) + tint * _field(x, x.shape[1], cell=1))


def _blots(x: Tensor, strength: float, threshold: float = 1.3, sharpness: float = 5) -> Tensor:
    """Small parts of characters go missing."""
    return x * (1 - strength * ((_field(x, 1, cell=1 / 5) - threshold) * sharpness).clamp(0, 1))


def _blur(x: Tensor, strength: float) -> Tensor:
    """Or, now and then, sharpening."""
    return torch.lerp(x, _blurred(x, factor=2), strength * _uniform(x, low=-0.6, high=1))


def _noise(x: Tensor, strength: float) -> Tensor:
    return x + torch.randn_like(x) * _uniform(x, low=0, high=0.15 * strength)


class _Effect(NamedTuple):
    apply: Callable[[Tensor, float], Tensor]
    key: str  # of `Distortion`
    share: float  # of the strips
    scales_share: bool = False  # the key's strength makes the effect more frequent, and not stronger


_EFFECTS = (
    _Effect(_stroke_weight, "weight", share=0.5),
    _Effect(_outline, "relief", share=0.1, scales_share=True),
    _Effect(_emboss, "relief", share=0.16, scales_share=True),
    _Effect(_glow, "relief", share=0.12, scales_share=True),
    _Effect(_mix_colours, "light", share=0.6),
    _Effect(_uneven_colour, "light", share=0.2),
    _Effect(_uneven_contrast, "light", share=0.4),
    _Effect(_invert, "light", share=0.3),
    _Effect(_invert_parts, "light", share=0.04, scales_share=True),
    _Effect(_show_through, "light", share=0.15),
    _Effect(_patches, "light", share=0.15),
    _Effect(_uneven_light, "light", share=0.3),
    _Effect(_blots, "blots", share=0.25, scales_share=True),
    _Effect(_blur, "blur", share=0.4, scales_share=True),
    _Effect(_noise, "noise", share=0.4),
)
