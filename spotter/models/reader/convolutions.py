"""The convolutional front end."""

import torch
from torch import nn

from .settings import NetworkSettings


def _edges(x: torch.Tensor) -> torch.Tensor:
    """The gradient's size. It is the same for dark and light text, which a network is slow to find out by itself."""
    wide = nn.functional.pad(x, (1, 1, 1, 1), mode="replicate")
    across, down = wide[..., 1:-1, 2:] - wide[..., 1:-1, :-2], wide[..., 2:, 1:-1] - wide[..., :-2, 1:-1]
    return (2 * (across.square() + down.square()).mean(1).sqrt() - 1)[:, None]


class _Layer(nn.Module):
    """A convolution that both directions of text share. Each has its own batch statistics, since the borders of a
    vertical line lie at its sides."""

    def __init__(self, before: int, after: int, directions: int, size: int = 3, stride: tuple[int, int] = (1, 1)):
        super().__init__()
        self.conv = nn.Conv2d(before, after, size, stride, (size - 1) // 2, bias=False)
        self.norms = nn.ModuleList(nn.BatchNorm2d(after) for _ in range(directions))

    def forward(self, x: torch.Tensor, vertical: bool) -> torch.Tensor:
        return self.norms[vertical](self.conv(x))


class _Stage(nn.Module):
    def __init__(self, before: int, after: int, directions: int, size: int, stride: tuple[int, int], blocks: int):
        super().__init__()
        self.down = _Layer(before, after, directions, size, stride)
        self.firsts = nn.ModuleList(_Layer(after, after, directions) for _ in range(blocks))
        self.seconds = nn.ModuleList(_Layer(after, after, directions) for _ in range(blocks))
        for name, parameter in self.seconds.named_parameters():
            if "norms" in name and name.endswith("weight"):
                nn.init.constant_(parameter, 0.3)  # blocks that start near the identity learn sooner

    def forward(self, x: torch.Tensor, vertical: bool) -> torch.Tensor:
        x = self.down(x, vertical).relu_()
        for first, second in zip(self.firsts, self.seconds, strict=True):
            x = (x + second(first(x, vertical).relu_(), vertical)).relu_()
        return x


class Convolutions(nn.Module):
    """Characters stay upright in vertical lines, so that what is learned in one direction serves the other."""

    def __init__(self, settings: NetworkSettings, features: int) -> None:
        super().__init__()
        directions = 2 if settings.kind == "scene" else 1
        widths = (settings.colours + 1, *settings.channels)
        shapes = [(4, (2, 2)), (3, (2, 2)), (3, (2, settings.stride // 4))]
        self.stages = nn.ModuleList(
            _Stage(widths[i], widths[i + 1], directions, *shapes[i], settings.blocks[i]) for i in range(3)
        )
        column = widths[-1] * settings.height // 8
        self.columns = nn.ModuleList(nn.Linear(column, features) for _ in range(directions))
        self.stages.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, strips: torch.Tensor, horizontal: int) -> torch.Tensor:
        """(strips, channels, height, length) to (strips, frames, features)."""
        strips = torch.cat([strips, _edges(strips)], 1)
        parts = [(strips[:horizontal], False), (strips[horizontal:].transpose(2, 3), True)]
        features = torch.cat([self._frames(x, vertical) for x, vertical in parts if len(x)])
        if self.training and len(self.columns) > 1 and not 0 < horizontal < len(strips):
            # Processes that train together must each have a gradient for every parameter.
            features = features + 0 * sum(p.sum() for p in self.parameters() if p.ndim < 3)
        return features

    def _frames(self, x: torch.Tensor, vertical: bool) -> torch.Tensor:
        x = x.contiguous(memory_format=torch.channels_last)
        for stage in self.stages:
            x = stage(x, vertical)
        return self.columns[vertical]((x.permute(0, 2, 3, 1) if vertical else x.permute(0, 3, 2, 1)).flatten(2))
