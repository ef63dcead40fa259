"""From a recipe to samples: scene, plan, paint, camera."""

from .renderer import Renderer

__all__ = ["Renderer"]
