"""Shards in other tools' formats, a module each."""

from .crops import Margins
from .run import FORMATS, Exported, export

__all__ = ["FORMATS", "Exported", "Margins", "export"]
