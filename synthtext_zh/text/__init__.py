"""What the lines say: templates, dictionary words and users' files, with keywords planted in them."""

from .phrases import Phrases
from .templates import ROLES, Role

__all__ = ["ROLES", "Phrases", "Role"]
