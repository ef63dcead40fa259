"""Backgrounds to write on: photographs, built scenes, and their flat surfaces."""

from .backgrounds import Backgrounds
from .scene import CELL, Crop, Scene

__all__ = ["CELL", "Backgrounds", "Crop", "Scene"]
