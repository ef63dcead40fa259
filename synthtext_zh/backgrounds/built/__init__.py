"""Rows of shops, in a street or a mall, built in code for each sample from textures that are painted once."""

from .face import Face
from .row import Row, Shopfront, Viewpoint, build_row
from .stage import Stage

__all__ = ["Face", "Row", "Shopfront", "Stage", "Viewpoint", "build_row"]
