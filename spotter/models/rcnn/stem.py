"""A ResNet's first convolution in a form that ONNX Runtime computes faster in 8 bits. The result is the same."""

from typing import TypeGuard

import torch
from torch import Tensor, nn
from torch.nn import functional

_PADDING = (4, 2)  # px before and after: the 7 taps become 8, which are 4 cells


class CellStem(nn.Module):
    """A 7x7 convolution of stride 2, as a 4x4 one over cells of 2x2 pixels. Three channels are too few to be fast."""

    def __init__(self, convolution: nn.Conv2d) -> None:
        super().__init__()
        filters = _in_cells(functional.pad(convolution.weight.detach(), (1, 0, 1, 0)))
        self.convolution = nn.Conv2d(filters.shape[1], len(filters), filters.shape[2])
        self.convolution.weight, self.convolution.bias = nn.Parameter(filters.contiguous()), convolution.bias

    @staticmethod
    def fits(layer: nn.Module) -> TypeGuard[nn.Conv2d]:
        return isinstance(layer, nn.Conv2d) and (layer.kernel_size, layer.stride) == ((7, 7), (2, 2))

    def forward(self, images: Tensor) -> Tensor:
        return self.convolution(_in_cells(functional.pad(images, 2 * _PADDING)))


def _in_cells(images: Tensor) -> Tensor:
    """(N, C, H, W) to (N, 4C, H / 2, W / 2), by moves that are cheap where the channels come last in memory."""
    count, channels, height, width = images.shape
    rows = torch.reshape(images.permute(0, 2, 3, 1), (count, height // 2, 2, width // 2, 2 * int(channels)))
    return rows.transpose(2, 3).flatten(3).permute(0, 3, 1, 2)
