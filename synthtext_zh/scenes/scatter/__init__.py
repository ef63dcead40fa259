"""Signs of every size, scattered over the free surfaces of a background, as the recipe's `layout` table says."""

from .placer import SignPlacer
from .writer import SignWriter

__all__ = ["SignPlacer", "SignWriter"]
